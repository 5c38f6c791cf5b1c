import fc from 'fast-check';
import { createHook } from 'node:async_hooks';
import { once } from 'node:events';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { revise } from '../../src/app/revise';
import { seal } from '../../src/core/lifecycle/seal';
import { createTicket } from '../../src/core/tickets/create';
import { searchTextOf } from '../../src/core/tickets/search';
import { describeCard } from '../../src/features/board/describe';
import { LiveBoard } from '../../src/features/board/live-board';
import { initLedger } from '../../src/features/setup/init';
import { Refusal } from '../../src/ledger/model/problem';
import { Ledger } from '../../src/ledger/reader/ledger';
import { Catalog } from '../../src/ledger/tickets/catalog';
import { cases } from '../support/effort.mjs';
import { Project } from '../support/scratch-project.mjs';
import { draftText, reviewText } from '../support/ticket-text.mjs';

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
  const cards = [...catalog.tickets()].map((ticket) => ({
    ...describeCard(catalog, ticket, { shallow: ticket.state === 'done' }),
    text: searchTextOf(ticket),
  }));
  // Nothing here tells the board of the working files, without which it shows no proof for them.
  return byPath(cards.map((card) => (card.state === 'in-progress' ? { ...card, proof: undefined } : card)));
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

test('while nothing changes, nothing is looked at', async ({ onTestFinished }) => {
  const started = [];
  const hook = createHook({
    init: (_, type) => void (/^(FS|STATWATCHER|PROCESS)/.test(type) && started.push(type)),
  }).enable();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'], shouldAdvanceTime: true });
  onTestFinished(() => [vi.useRealTimers(), hook.disable()]);
  await create('Idle');
  await openBoard();
  edit('draft/001-idle.md', 'Idle', 'Watched');
  await equalsFreshRead();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(started).not.toContain('STATWATCHER');
  const looks = ['openSync', 'statSync', 'readdirSync'].map((name) => vi.spyOn(fs, name));
  async function looksInAnHour() {
    started.length = 0;
    for (const look of looks) look.mockClear();
    await vi.advanceTimersByTimeAsync(3_600_000);
    return [started.length, ...looks.map(({ mock }) => mock.calls.length)];
  }
  // The system's last reports of the edit come in real time. A board that polled would never have a quiet hour.
  await expect.poll(looksInAnHour, PATIENCE).toEqual([0, 0, 0, 0]);
});

test('proof follows a log of claims that is rewritten to a longer one', async () => {
  const p = await new Project(root).add('done', { checks: [[1, 'true']] });
  await openBoard();
  const proof = () => board.card(p.fileOf()).proof[0];
  board.deepen([p.fileOf()]);
  expect(proof()).toBe('proven');
  const claims = p.read('.ct2/evidence/claims.jsonl');
  put('evidence/claims.jsonl', claims.replaceAll('"ok": true', '"ok": false') + claims.replaceAll('001', '777'));
  await expect.poll(proof, PATIENCE).toBe('failing');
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

test('more changes than the system can queue are all followed', async () => {
  for (const title of ['One', 'Two', 'Last']) await create(title);
  await openBoard();
  // Linux keeps 16,384 events, and joins repeats.
  for (let n = 0; n < 20_000; n++) fs.utimesSync(at(n % 2 ? 'draft/001-one.md' : 'draft/002-two.md'), n, n);
  edit('draft/003-last.md', 'Last', 'Dropped');
  await equalsFreshRead();
});

const STATES = ['draft', 'backlog', 'in-progress', 'in-review', 'rejected', 'escalated', 'done'];
const ticketsOnDisk = () =>
  STATES.flatMap((state) =>
    ledger()
      .list(`.ct2/${state}`)
      .map((name) => `${state}/${name}`),
  );
const put = (file, text) => {
  fs.mkdirSync(path.dirname(at(file)), { recursive: true });
  fs.writeFileSync(at(file), text);
};
const withTicket = (change) => (n) => {
  const files = ticketsOnDisk();
  return files.length > 0 && change(files[n % files.length], n);
};
const idOf = (file) => path.basename(file).slice(0, 3);
const retitled = (file, n) => fs.readFileSync(at(file), 'utf8').replace(/^title: .*/m, `title: Title ${n % 10}`);
const unlessRefused = (move) => move.catch((error) => expect(error).toBeInstanceOf(Refusal));
const stateAt = (n) => STATES[n % STATES.length];

/** What commands, editors, git and people do to a ledger. Each takes a number to choose by. */
const CHANGES = {
  create: (n) => unlessRefused(create(`Ticket ${n}`)),
  seal: withTicket((file) => unlessRefused(seal(ledger(), idOf(file)))),
  'write a ticket': (n) =>
    put(`${stateAt(n)}/00${n % 9}-by-hand.md`, draftText({ id: `00${n % 9}`, fields: [`depends-on: [00${n % 4}]`] })),
  'edit in place': withTicket((file, n) => put(file, retitled(file, n))),
  'save by renaming': withTicket((file, n) => {
    put('.tmp/saved', retitled(file, n));
    fs.renameSync(at('.tmp/saved'), at(file));
  }),
  'edit and keep the time': withTicket((file, n) => {
    const { atime, mtime } = fs.statSync(at(file));
    put(file, retitled(file, n));
    fs.utimesSync(at(file), atime, mtime);
  }),
  empty: withTicket((file) => put(file, '')),
  delete: withTicket((file) => fs.rmSync(at(file))),
  move: withTicket((file, n) => {
    fs.mkdirSync(at(stateAt(n)), { recursive: true });
    fs.renameSync(at(file), at(`${stateAt(n)}/${path.basename(file)}`));
  }),
  review: withTicket((file, n) =>
    put(`reviews/${idOf(file)}-cc-r0.md`, reviewText('cc', n % 2 ? 'approved' : 'rejected', { id: idOf(file) })),
  ),
  configure: (n) => put('config/harness.yaml', `max_review_rounds: ${1 + (n % 5)}\n`),
  'delete a folder': (n) => fs.rmSync(at([...STATES, 'reviews', 'config'][n % 9]), { recursive: true, force: true }),
  'replace a folder': withTicket((file, n) => {
    const [folder, spare] = [at(path.dirname(file)), path.join(root, 'spare')];
    fs.cpSync(folder, spare, { recursive: true });
    fs.writeFileSync(path.join(spare, path.basename(file)), retitled(file, n));
    fs.renameSync(folder, fs.mkdtempSync(path.join(root, 'old-')));
    fs.renameSync(spare, folder);
  }),
  'delete the ledger': () => fs.rmSync(at('.'), { recursive: true, force: true }),
  init: () => unlessRefused(initLedger(root, { repair: true })),
  pause: (n) => sleep(n % 60),
};

const bursts = fc.array(
  fc.array(fc.tuple(fc.constantFrom(...Object.keys(CHANGES)), fc.nat(999)), { minLength: 1, maxLength: 12 }),
  { minLength: 4, maxLength: 4 },
);

test.for(fc.sample(bursts, { ...cases(12), unbiased: true }).map((each, index) => [index, each]))(
  'after each burst of changes in sequence %i, the board equals a fresh read',
  async ([, sequence]) => {
    for (const title of ['One', 'Two', 'Three']) await create(title);
    await openBoard();
    for (const burst of sequence) {
      for (const [name, n] of burst) await CHANGES[name](n);
      await expect
        .poll(() => byPath(board.cards), { ...PATIENCE, message: JSON.stringify(sequence) })
        .toEqual(freshRead());
    }
  },
);

test('after the system refuses a watch, the board catches up and follows again', async () => {
  await create('Before');
  fs.rmSync(at('backlog'), { recursive: true });
  const real = fs.watch;
  const refusing = vi.spyOn(fs, 'watch').mockImplementation((file, ...rest) => {
    if (!file.includes('backlog')) return real(file, ...rest);
    throw Object.assign(new Error('ENOSPC: System limit for number of file watchers reached'), { code: 'ENOSPC' });
  });
  syncBuiltinESMExports();
  await openBoard();
  await seal(ledger(), '001');
  await expect.poll(() => troubles.length, PATIENCE).toBeGreaterThan(0);
  await equalsFreshRead();
  edit('backlog/001-before.md', 'Before', 'Unwatched');
  await equalsFreshRead();

  refusing.mockRestore();
  syncBuiltinESMExports();
  edit('backlog/001-before.md', 'Unwatched', 'Later');
  await equalsFreshRead();
  expect(troubles.splice(0)).toMatchObject([{ code: 'ENOSPC' }]);
});
