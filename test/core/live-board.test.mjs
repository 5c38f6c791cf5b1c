import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Ledger } from '../../src/ledger/ledger';
import { Catalog } from '../../src/ledger/tickets/catalog';
import { describeCard } from '../../src/workflow/board/describe';
import { LiveBoard } from '../../src/workflow/board/live-board';
import { revise } from '../../src/workflow/moves/revise';
import { seal } from '../../src/workflow/moves/seal';
import { initLedger } from '../../src/workflow/setup/init';
import { createTicket } from '../../src/workflow/tickets/create';

const PATIENCE = { timeout: 20_000 };
const SEALABLE = {
  requirements: ['Greet people by name.'],
  constraints: ['Use no dependency.'],
  context: 'Visitors find the bare hello cold.',
  criteria: [{ text: 'The greeting holds the name.' }],
  touchedFiles: ['greet.js'],
};

let root, board, troubles;
const ledger = () => new Ledger(root);
const at = (file) => path.join(root, '.ct2', file);
const create = (title, more) => createTicket(ledger(), { title, ...SEALABLE, ...more });
const edit = (file, from, to) => fs.writeFileSync(at(file), fs.readFileSync(at(file), 'utf8').replace(from, to));
const byPath = (cards) => Object.fromEntries(cards.map((card) => [card.path, card]));

function freshRead() {
  const catalog = new Catalog(ledger());
  return byPath(
    [...catalog.tickets()].map((ticket) => describeCard(catalog, ticket, { shallow: ticket.state === 'done' })),
  );
}

const equalsFreshRead = () => expect.poll(() => byPath(board.cards), PATIENCE).toEqual(freshRead());

async function openBoard() {
  board = new LiveBoard(ledger()).on('trouble', (error) => troubles.push(error));
  await equalsFreshRead();
}

beforeEach(async () => {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ct2-live-')));
  troubles = [];
  await initLedger(root);
});

afterEach(async () => {
  vi.restoreAllMocks();
  await board.close();
  fs.rmSync(root, { recursive: true });
  expect(troubles).toEqual([]);
});

test('a change to one title reads one file and patches one card', async () => {
  for (let number = 0; number < 20; number++) await create(`Ticket ${number}`);
  for (const id of ['001', '002', '003']) await seal(ledger(), id);
  await openBoard();
  // The watcher reports files as young as these once more, and this edit arrives after those reports.
  edit('draft/020-ticket-19.md', 'Ticket 19', 'Marker');
  await equalsFreshRead();
  edit('draft/020-ticket-19.md', 'Marker', 'Second marker');
  await equalsFreshRead();

  const text = fs.readFileSync(at('backlog/002-ticket-1.md'), 'utf8').replace('Ticket 1', 'Renamed');
  fs.writeFileSync(at('.tmp/next'), text);
  const opened = vi.spyOn(fs, 'openSync');
  fs.renameSync(at('.tmp/next'), at('backlog/002-ticket-1.md'));
  const [patch] = await once(board, 'patch');

  expect(patch).toMatchObject({ cards: [{ id: '002', title: 'Renamed' }], removed: [] });
  expect(opened.mock.calls.map(([file]) => file)).toEqual([at('backlog/002-ticket-1.md')]);
});

test('a ticket that moves three times in a row is one card at every moment', async () => {
  await create('Restless');
  await openBoard();
  const counts = new Set();
  board.on('patch', () => counts.add(board.cards.length));

  await seal(ledger(), '001');
  await revise(ledger(), '001', 'backlog');
  await seal(ledger(), '001');
  await equalsFreshRead();
  expect(board.cards).toMatchObject([{ state: 'backlog' }]);
  expect([...counts]).toEqual([1]);
});

test('a card learns when what it depends on is done, and when a cycle closes', async () => {
  await create('First');
  await create('Second', { dependsOn: ['001'] });
  await create('Third', { dependsOn: ['002'] });
  await seal(ledger(), '002');
  await openBoard();
  expect(board.card('.ct2/backlog/002-second.md').passedOver).toBe(true);

  edit('draft/001-first.md', 'verdict:', 'depends-on:\n  - 003\nverdict:');
  await equalsFreshRead();
  expect(board.card('.ct2/draft/003-third.md').blockers[0].message).toContain('003 → 002 → 001 → 003');

  fs.renameSync(at('draft/001-first.md'), at('done/001-first.md'));
  await equalsFreshRead();
  expect(board.card('.ct2/backlog/002-second.md').passedOver).toBeUndefined();
});

test('both tickets with one id are marked, and only while there are two', async () => {
  await create('Original');
  await openBoard();
  const marks = () => board.cards.map((card) => card.marks.map(({ label }) => label));

  fs.copyFileSync(at('draft/001-original.md'), at('draft/001-copy.md'));
  await expect.poll(marks, PATIENCE).toEqual([['Duplicate id'], ['Duplicate id']]);
  fs.rmSync(at('draft/001-copy.md'));
  await expect.poll(marks, PATIENCE).toEqual([[]]);
});

test('a changed setting reaches the cards', async () => {
  await create('Capped');
  await seal(ledger(), '001');
  edit('backlog/001-capped.md', 'review-round: 0', 'review-round: 1');
  fs.renameSync(at('backlog/001-capped.md'), at('rejected/001-capped.md'));
  await openBoard();

  edit('config/harness.yaml', 'max_review_rounds: 3', 'max_review_rounds: 1');
  await expect.poll(() => board.cards[0].blockers, PATIENCE).toMatchObject([{ code: 'round_cap' }]);
});

test('the reviews of a done ticket are read only once it is on screen', async () => {
  await create('Finished');
  fs.renameSync(at('draft/001-finished.md'), at('done/001-finished.md'));
  await openBoard();
  expect(board.cards[0]).toMatchObject({ shallow: true });

  board.deepen([board.cards[0].path]);
  expect(board.cards[0]).toMatchObject({ lenses: { cc: 'pending', cx: 'pending' } });
  expect(board.cards[0].marks.map(({ label }) => label)).toContain('Unverified');
});

test('a ledger that is deleted and made again is followed', async () => {
  await create('Before');
  await openBoard();
  fs.rmSync(at('.'), { recursive: true });
  await expect.poll(() => [board.exists, board.cards], PATIENCE).toEqual([false, []]);

  await initLedger(root);
  await create('After');
  await equalsFreshRead();
  edit('draft/001-after.md', 'After', 'Later');
  await expect.poll(() => board.cards[0].title, PATIENCE).toBe('Later');
});

test('a ledger that is swapped for another in one go is followed', async () => {
  await create('Before');
  await openBoard();
  fs.cpSync(at('.'), path.join(root, 'next'), { recursive: true });
  edit('../next/draft/001-before.md', 'Before', 'Swapped');
  fs.rmSync(at('.'), { recursive: true });
  fs.renameSync(path.join(root, 'next'), at('.'));
  await equalsFreshRead();

  await create('Another');
  await equalsFreshRead();
});
