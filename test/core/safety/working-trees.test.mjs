/** Random working trees, and random commands on them. No byte that was in a working file or the index may be lost. */
import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cliWorker } from '../../support/cli-workers.mjs';
import { withFilters, workingState } from '../../support/day.mjs';
import { cases, tally, TIMEOUT_MS } from '../../support/effort.mjs';

const run = cliWorker();

/** Few enough to collide: each is a file in one case and a folder in another. */
const PATHS = ['a.txt', 'a.txt/inner', 'book.nb', 'data', 'data/db', 'logs', 'logs/.keep', '.env', 'ü b*.csv', 'lib/x'];
const RULES = ['data/', '/logs', 'a.txt', 'lib/', '*.csv'];

const edits = fc.array(
  fc.record({
    kind: fc.constantFrom('write', 'write', 'crlf', 'output', 'link', 'repository', 'delete', 'ignore'),
    file: fc.constantFrom(...PATHS),
    mode: fc.constantFrom(0o644, 0o600, 0o755),
    rule: fc.constantFrom(...RULES),
    then: fc.constantFrom('', '', '', 'add', 'commit', 'add -N', 'rm --cached', 'update-index --skip-worktree'),
  }),
  { minLength: 1, maxLength: 4 },
);

const COMMANDS = [
  'put-back 001',
  'pickup --ticket 001 --switch',
  'pickup --ticket 002 --switch',
  'pickup --start --park',
  'pickup --start --carry',
  'unpark --markers',
  'unpark 001 --markers',
  'worktree 001',
  'worktree 001 --remove',
  'worktree 003 --remove',
  'put-back 001; revise 001 --from backlog --discard',
  'drop 001 --reason No; drop 001 --undo',
  'put-back 001; quick Fix --check true; drop 004 --reason No',
  'refresh 003',
  'land 003',
];

let serial = 0;

/** As a person would: whatever is in the way goes. Git may turn down what they ask of it. */
function edit(p, { kind, file, mode, rule, then }) {
  const [target, mark] = [p.path(file), `mine ${++serial}`];
  const source = kind === 'output' && fs.statSync(p.path('book.nb'), { throwIfNoEntry: false })?.isFile();
  if (kind === 'ignore') p.write('.gitignore', `.env\n${rule}\n`);
  else if (source) fs.appendFileSync(p.path('book.nb'), `OUTPUT ${mark}\n`);
  else {
    if (fs.lstatSync(path.dirname(target), { throwIfNoEntry: false })?.isDirectory() === false)
      fs.rmSync(path.dirname(target));
    fs.rmSync(target, { recursive: true, force: true });
    fs.mkdirSync(path.dirname(target), { recursive: true });
    if (kind === 'link') fs.symlinkSync(`/nowhere/${mark}`, target);
    else if (kind === 'repository') {
      p.from(file).git('init');
      p.from(file).commit({ nested: mark });
    } else if (kind !== 'delete') fs.writeFileSync(target, kind === 'crlf' ? `${mark}\r\n` : `${mark}\n`, { mode });
  }
  try {
    if (then === 'commit') p.commit();
    // Git does not let a path inside another repository be marked again.
    else if (then && (kind !== 'repository' || then === 'add'))
      p.git(...then.split(' '), '--', kind === 'ignore' ? '.gitignore' : file);
  } catch (error) {
    if (!error.stderr) throw error;
  }
}

function bytesUnder(folder, isSkipped) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (isSkipped(entry.name)) return [];
    if (entry.isDirectory()) return bytesUnder(file, isSkipped);
    return entry.isSymbolicLink() ? fs.readlinkSync(file) : fs.readFileSync(file, 'latin1');
  });
}

function blobs(p, ...revisions) {
  const input = p.git(
    'rev-list',
    '--objects',
    '--no-object-names',
    '--filter=object:type=blob',
    '--filter-provided-objects',
    ...revisions,
  );
  const text = execFileSync('git', ['cat-file', '--batch=@@%(objectsize)'], { cwd: p.dir, input, encoding: 'latin1' });
  return [...text.matchAll(/^@@(\d+)\n/gm)].map((head) => text.substr(head.index + head[0].length, Number(head[1])));
}

const working = (p) => [
  ...bytesUnder(p.path('..'), (name) => ['.git', '.ct2'].includes(name)),
  ...blobs(p, '--indexed-objects'),
];

/** An object that nothing points to does not count, since git deletes it in time. */
const recoverable = (p) =>
  new Set([
    ...working(p),
    ...bytesUnder(p.path('.git/ct2'), (name) => name === 'ledger'),
    ...blobs(p, '--all', '--reflog'),
  ]);

/** 001 is in progress, 002 waits, and 003 is done and not landed, with a worktree. */
async function startingPoint() {
  const p = await withFilters();
  p.commit({ 'a.txt': 'committed\n', 'logs/.keep': '' });
  await p.add('done', { id: '003', title: 'Done', work: { 'data/db': 'sample\n', 'book.nb': 'other cell\n' } });
  p.git('switch', 'main');
  await p.add('backlog', { id: '002', title: 'Other' });
  return p.add('in-progress');
}

const places = (p) => [
  p,
  ...p.ledger.list('../project.worktrees').map((name) => p.from(`../project.worktrees/${name}`)),
];

test(
  'no sequence of commands makes a byte unrecoverable',
  async () => {
    const start = await startingPoint();
    const outcomes = { done: 0, refused: 0 };
    const step = fc.record({ edits, place: fc.nat(2), line: fc.constantFrom(...COMMANDS) });
    const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 5 }), async (steps) => {
      const p = start.copy();
      expect((await run(p, ['worktree', '003'])).code).toBe(0);
      let owed = [];
      for (const { edits, place, line } of steps) {
        for (const each of edits) edit(places(p)[place] ?? p, each);
        // What the person has overwritten is owed no longer.
        const before = recoverable(p);
        owed = [...owed.filter((bytes) => before.has(bytes)), ...working(p)];
        for (const command of line.split('; ')) {
          const { code, stderr } = await run(p, command.split(' '));
          outcomes[code === 0 ? 'done' : 'refused']++;
          const after = recoverable(p);
          expect(
            owed.filter((bytes) => !after.has(bytes)),
            `${command}: ${stderr}`,
          ).toEqual([]);
        }
      }
    });
    await fc.assert(property, { ...cases(20), endOnFailure: true });
    tally(`Commands on random working trees: ${JSON.stringify(outcomes)}`);
    expect(outcomes.done).toBeGreaterThan(outcomes.refused / 2);
  },
  TIMEOUT_MS,
);

test(
  'parked work comes back exactly, or is refused and left exactly as it was',
  async () => {
    const start = await startingPoint();
    let parked = 0;
    const property = fc.asyncProperty(edits, edits, async (first, second) => {
      const p = start.copy();
      for (const each of [...first, ...second]) edit(p, each);
      const before = workingState(p);
      const { code, stderr } = await run(p, ['put-back', '001']);
      if (code === 0) parked++;
      else expect(stderr).toMatch(/That would overwrite/);
      if (code === 0) expect((await run(p, ['pickup', '--ticket', '001'])).code).toBe(0);
      expect(workingState(p)).toEqual(before);
    });
    await fc.assert(property, { ...cases(25), endOnFailure: true });
    expect(parked).toBeGreaterThan(15);
  },
  TIMEOUT_MS,
);
