import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { COMMANDS } from '../../../src/cli/commands/index';
import { verify } from '../../../src/features/health/verify';
import { backUpNow } from '../../../src/ledger/backup/mirror';
import { STATES } from '../../../src/ledger/model/vocabulary';
import { withLedgerLock } from '../../../src/ledger/store/lock';
import { cliWorker } from '../../support/cli-workers.mjs';
import { IS_SOAK, SEED, tally, TIMEOUT_MS } from '../../support/effort.mjs';
import { CONFIG, project, projectAt } from '../../support/scratch-project.mjs';
import { WITHOUT_ROW, WRITERS } from './writers.mjs';

const PRELOAD = path.join(import.meta.dirname, '../../support/fault-preload.cjs');
const CAUSES = { full: 'The disk is full', error: 'could not read or write' };
const SAMPLE = 3;

const run = cliWorker();
const struck = { kill: 0, full: 0, error: 0 };
afterAll(() => tally(`Faults: ${JSON.stringify(struck)}`));

/** Without what differs between two runs: times, generated names and commits. */
const timeless = (text) =>
  text
    .replace(/\d{4}-?\d\d-?\d\dT[\d:.]+Z/g, 'TIME')
    .replace(/TIME(-\d+)?-[0-9a-f]{8,}|\b([0-9a-f]{12}|[0-9a-f]{32,40})\b|'sha256-\S+'/g, 'GENERATED');

/** The ledger's files, without the half line that a torn append leaves for readers to skip. */
function filesOf(p, { torn = '', repeats } = {}) {
  const whole = (text) => text.split('\n').filter((line) => line !== '' && line !== torn);
  const files = Object.entries(p.exists('.ct2') ? p.contents('.ct2') : {})
    .filter(
      ([name, text]) => text !== null && !/^(\.tmp|\.cache|worktrees)\/|\.part$/.test(name) && !repeats?.test(name),
    )
    .map(([name, text]) => [name, /\.(log|jsonl)$/.test(name) ? whole(text).join('\n') : text])
    .filter(([name, text]) => text !== '' || !name.endsWith('.jsonl'));
  return [...new Set(files.map(([name, text]) => timeless(`${name}\n${text}`)))].sort();
}

const ticketsOf = (p) =>
  STATES.flatMap((state) =>
    p.ledger.list(`.ct2/${state}`).map((name) => ({ name, text: timeless(p.read(`.ct2/${state}/${name}`)) })),
  );

const stateOf = (p, options) => ({ files: filesOf(p, options), code: p.exists('src/app.js') && p.read('src/app.js') });
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const problemsIn = async (p) => (await verify(p.ledger, {})).invariants.flatMap(({ problems }) => problems);

/** Returns a function that puts everything back, in the same place, since git's worktrees know their paths. */
function checkpoint(p) {
  const folder = path.dirname(p.dir);
  execFileSync('cp', ['-a', folder, `${folder}.saved`]);
  return () => execFileSync('sh', ['-c', 'rm -rf "$0" && cp -a "$0.saved" "$0"', folder]);
}

async function setUp(line, stage, { project: options, prepare }) {
  const p = await (stage ? projectAt(stage, options) : project(options));
  const made = await prepare?.(p, async (earlier) => {
    const result = await run(p, earlier.split(' '));
    expect(result.code, result.stderr).toBe(0);
    return result;
  });
  backUpNow(p.ledger, { changed: [CONFIG] });
  // The worker forgets its ledger when it changes folder.
  await run(p.from('..'), ['--version']);
  return { p, args: line.split(' ').map((word) => (word === '$' ? made : word)) };
}

/** Errors strike a process that lives on, as the editor and the MCP server do. */
const strike = (p, args, fault) =>
  fault.startsWith('kill')
    ? p.withEnv({ NODE_OPTIONS: `--require "${PRELOAD}"`, FAULT: fault }).start(...args)
    : run(p, args, { fault });

function expectWholeTickets(p, before, after, { steps }, where) {
  const tickets = ticketsOf(p);
  const names = tickets.map(({ name }) => name);
  const lasting = before.filter(({ name }) => after.some((each) => each.name === name)).map(({ name }) => name);
  expect(names, where).toEqual([...new Set(names)]);
  expect(names, where).toEqual(expect.arrayContaining(lasting));
  const bodyOf = ({ text }) => text.split('\n---\n')[1]?.split('\n## Settled')[0].replaceAll('[x]', '[ ]');
  for (const ticket of tickets) {
    if (steps) expect([...before, ...after].map(bodyOf), where).toContain(bodyOf(ticket));
    else expect([...before, ...after], where).toContainEqual(ticket);
  }
}

async function sweep(line, stage, row = {}) {
  const { always, steps, handsOver, mends, repeats, exit = 0 } = row;
  const { p, args } = await setUp(line, stage, row);
  const reset = checkpoint(p);
  const before = { state: stateOf(p, row), tickets: ticketsOf(p), all: stateOf(p) };

  const faults = [];
  for (const modes of [['kill', 'error'], ['full']]) {
    reset();
    const { code, stderr, operations } = await run(p, args, { fault: `${modes.at(-1)}:Infinity` });
    expect(code, stderr).toBe(exit);
    for (const mode of modes) for (let at = 1; at <= operations; at++) faults.push(`${mode}:${at}`);
  }
  const after = { state: stateOf(p, row), tickets: ticketsOf(p), problems: await problemsIn(p) };
  expect(stateOf(p), 'the row must write').not.toEqual(before.all);
  if (!line.startsWith('migrate')) expect(after.problems).toEqual([]);

  const length = Math.min(SAMPLE, faults.length);
  const some = fc.shuffledSubarray(faults, { minLength: length, maxLength: length });
  const seed = SEED + WRITERS.findIndex(([each]) => each === line);
  const endings = new Set();
  for (const fault of IS_SOAK || always ? faults : fc.sample(some, { seed, numRuns: 1, unbiased: true })[0]) {
    reset();
    const [mode] = fault.split(':');
    const { code, stderr } = await strike(p, args, fault);
    const where = `${fault}, ${stderr}`;
    const [, report] = /^fault at (.*)/m.exec(stderr) ?? [];
    const state = () => stateOf(p, { repeats, torn: report && JSON.parse(report).torn });
    // The copy in the git folder skips a folder whose time has not moved, so the last operations can vary.
    if (!row.project?.git) expect(report, where).toBeDefined();
    if (report) struck[mode]++;

    if (report && mode === 'kill') expect(code, where).toBe('SIGKILL');
    else if (code !== exit) expect(stderr, where).toContain(CAUSES[mode]);
    if (code === 0) expect(state(), `exit 0 is on disk: ${where}`).toEqual(after.state);
    expectWholeTickets(p, before.tickets, after.tickets, row, where);

    if (!mends) {
      // Every command that changes a ticket starts like this.
      await withLedgerLock(p.ledger, () => undefined);
      expect(await problemsIn(p), where).toEqual([]);
    }
    const isFinished = same(state(), after.state);
    endings.add(isFinished ? 'finished' : 'undone');
    if (!isFinished && !steps && !mends) expect(state(), `whole or not at all: ${where}`).toEqual(before.state);
    if ((!isFinished && !handsOver) || mends) {
      const again = await run(p, args);
      expect(again.code, `${where}, then ${again.stderr}`).toBe(exit);
      if (mends) await withLedgerLock(p.ledger, () => undefined, { anyProtocol: true });
      expect(state(), `after a second attempt: ${where}`).toEqual(after.state);
      expect(await problemsIn(p), where).toEqual(after.problems);
    }
    // A process that lives on clears its own the next time that it takes the lock.
    const staged = p.list('.ct2/.tmp').filter((name) => mode === 'kill' || !report?.includes(name));
    expect(staged, where).toEqual([]);
  }
  if (always) expect([...endings].sort()).toEqual(['finished', 'undone']);
}

for (const [line, ...row] of WRITERS)
  test(`${line} loses nothing to a kill, a full disk or an I/O error`, () => sweep(line, ...row), TIMEOUT_MS);

test('every command has a row, or a reason to have none', async () => {
  const p = await project();
  const names = [];
  for (const command of Object.keys(COMMANDS)) {
    const { stdout } = await run(p, [command, '--help']);
    const listed = /^Commands:\n([^]*?)\n\n/m.exec(stdout)?.[1].match(/(?<=^ {2})(?!help )\S+/gm);
    names.push(...(listed?.map((name) => `${command} ${name}`) ?? [command]));
  }
  const hasRow = (name) => WRITERS.some(([line]) => `${line} `.startsWith(`${name} `));
  const rest = names.filter((name) => !hasRow(name));
  expect(rest.sort()).toEqual(Object.values(WITHOUT_ROW).flat().sort());
});
