/** What the tests of a working day share: tickets with real commits, a colleague, and a person at a terminal. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect } from 'vitest';
import { Catalog } from '../../src/ledger/tickets/catalog';
import { CT2, project } from './scratch-project.mjs';

export const lines = (...changes) =>
  Array.from({ length: 20 }, (_, index) => `${Object.assign({}, ...changes)[index + 1] ?? `line ${index + 1}`}\n`).join(
    '',
  );

/** A repository whose `src/app.js` is long enough for two tickets to change it apart. */
export async function repository({ remote = false, git = 'branch-per-ticket' } = {}) {
  const p = await project({ git, remote });
  p.commit({ 'src/app.js': lines(), '.gitignore': 'node_modules/\n' });
  if (remote) p.git('push', 'origin', 'main');
  return p;
}

/** Git turns CRLF into LF there, and strips the output of `book.nb`, as nbstripout does. */
export async function withFilters() {
  const p = await repository();
  p.git('config', 'filter.strip.clean', 'sed /^OUTPUT/d');
  p.git('config', 'filter.strip.smudge', 'cat');
  p.commit({ '.gitattributes': '* text=auto\n*.nb filter=strip\n', '.gitignore': '.env\n', 'book.nb': 'cell\n' });
  return p;
}

/** Each working file with its bytes and mode, and the index with what is only intended to be added. */
export function workingState(p) {
  const files = Object.entries(p.contents()).flatMap(([name, bytes]) => {
    const stats = fs.lstatSync(p.path(name));
    if (/(^|\/)\.(git|ct2)\//.test(name) || stats.isDirectory()) return [];
    return [[name, { bytes: bytes ?? fs.readlinkSync(p.path(name)), mode: stats.mode }]];
  });
  return {
    files: Object.fromEntries(files),
    index: p.git('ls-files'),
    staged: p.git('diff', '--cached', '--raw'),
  };
}

/** Runs a command that has to succeed. */
export function ok(p, ...args) {
  const result = p.ct2(...args);
  expect([result.code, result.code === 0 ? '' : result.stderr], args.join(' ')).toEqual([0, '']);
  return result;
}

/** Runs a command that has to refuse, naming the cause, with the ledger, the branches and the working files as they were. */
export function refused(p, cause, ...args) {
  const state = () => [
    p.contents('src'),
    p.git('status', '--porcelain', '--branch'),
    p.git('branch', '-v'),
    [...new Catalog(p.ledger).tickets()].map(({ path, text }) => path + text),
  ];
  const before = state();
  const result = p.ct2(...args);
  expect(result.stderr).toMatch(cause);
  expect([result.code > 0, ...state()]).toEqual([true, ...before]);
}

export const branchOf = (p) => p.git('branch', '--show-current');
export const landingOf = (p, id) => ok(p, 'show', id, '--json').json.landing;
export const dependsOn = (...ids) => ['depends-on:', ...ids.map((id) => `  - "${id}"`)];

/** Commits on main without disturbing the checkout: from another clone where there is a remote. */
export function moveMain(p, files) {
  const hasRemote = p.exists('../origin.git');
  const isHere = !hasRemote && branchOf(p) === 'main';
  if (hasRemote) p.git('clone', '../origin.git', '../colleague');
  else if (!isHere) p.git('worktree', 'add', '../colleague', 'main');
  const colleague = isHere ? p : p.from('../colleague');
  const commit = colleague.commit(files);
  if (hasRemote) colleague.git('push');
  if (!isHere) p.remove('../colleague');
  p.git('worktree', 'prune');
  return commit;
}

/** Runs ct2 on a real pseudo-terminal, and types each answer when its question has been asked. */
export async function atTerminal(p, answers, ...args) {
  const line = [process.execPath, CT2, ...args].map((word) => `'${word}'`).join(' ');
  const scriptArgs =
    process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', line] : ['-qec', line, '/dev/null'];
  const env = { HOME: process.env.HOME, PATH: process.env.PATH, ...p.env };
  const child = spawn('script', scriptArgs, { cwd: p.dir, env, timeout: 120_000, killSignal: 'SIGKILL' });
  const left = [answers].flat();
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text;
    // Readline ends a prompt by placing the cursor after it.
    if (!/ \W\[\d+G$/.test(output)) return;
    if (left.length > 0) child.stdin.write(`${left.shift()}\n`);
    else child.stdin.end();
  });
  const [code] = await once(child, 'close');
  return { code, output };
}
