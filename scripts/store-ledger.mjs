// Keeps a ledger written by this release in test/fixtures/ledgers/VERSION/, with what this release reads in it.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as tar from 'tar';
import { makeDemo } from './demo.mjs';
import { DemoProject } from './demo/project.mjs';
import { playHistory } from './stored-ledger/history.mjs';
import { Failure, script } from './support/failure.mjs';
import { ROOT } from './support/paths.mjs';
import { makeScratchFolder, removeFolder } from './support/scratch.mjs';

const LISTINGS = [
  ['decision', 'list', '--all'],
  ['inbox', 'list', '--all'],
  ['lesson', 'list'],
  ['goal', 'status'],
  ['auto', 'status'],
  ['cost'],
  ['needs-you'],
  ['gate', '--list'],
];

const UNUSED_BY_GIT = /[/\\]\.git[/\\](hooks|logs|COMMIT_EDITMSG)$/;

/** Copies the project, with a stand-in for each path of this machine that a log or a transcript names. */
function copyAnonymously(from, to, scratch) {
  fs.cpSync(from, to, { recursive: true, preserveTimestamps: true, filter: (file) => !UNUSED_BY_GIT.test(file) });
  const standIns = { [scratch]: '/scratch', [process.execPath]: 'node', [ROOT]: '/ct2', [os.tmpdir()]: '/scratch' };
  for (const name of fs.readdirSync(to, { recursive: true })) {
    const file = path.join(to, name);
    if (!/\.(md|log|jsonl?|yaml)$/.test(name)) continue;
    const text = fs.readFileSync(file, 'utf8');
    const plain = Object.entries(standIns).reduce((each, [real, standIn]) => each.replaceAll(real, standIn), text);
    if (plain !== text) fs.writeFileSync(file, plain);
  }
}

/** The clock, and sentences that a later release may word better. */
const FREE_TO_CHANGE = new Set(['generated_at', 'handoff', 'message', 'detail']);
const lasting = (key, value) => (FREE_TO_CHANGE.has(key) ? undefined : value);

function readingsOf(project) {
  const read = (...args) => ({ args, json: JSON.parse(project.ct2(...args, '--json'), lasting) });
  const status = read('status');
  return [status, ...status.json.tickets.map(({ id }) => read('show', id)), ...LISTINGS.map((args) => read(...args))];
}

function storeLedger(scratch) {
  const { version } = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
  const fixture = path.join(ROOT, 'test', 'fixtures', 'ledgers', version);
  if (fs.existsSync(fixture)) throw new Failure(`${fixture} exists, and a release's ledger is never replaced.`);

  const written = makeDemo(scratch);
  playHistory(new DemoProject(written));
  const kept = path.join(scratch, 'kept');
  copyAnonymously(written, kept, scratch);
  removeFolder(written);
  const readings = readingsOf(new DemoProject(kept));

  fs.mkdirSync(fixture, { recursive: true });
  fs.writeFileSync(
    path.join(fixture, 'readings.json'),
    `[\n${readings.map((each) => JSON.stringify(each)).join(',\n')}\n]\n`,
  );
  // An archive keeps empty folders, line endings and the repository inside it. Brotli stores the canvas's code once.
  tar.create({ file: path.join(fixture, 'project.tar.br'), cwd: kept, brotli: true, portable: true, sync: true }, [
    '.',
  ]);
  console.log(`Wrote ${path.relative(ROOT, fixture)}`);
}

await script(() => {
  const scratch = makeScratchFolder('stored-ledger');
  try {
    storeLedger(scratch);
  } finally {
    removeFolder(scratch);
  }
});
