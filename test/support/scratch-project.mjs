/** A scratch project with real files and real git. Importing this shuts out the user's own git settings and `gh`. */
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, inject } from 'vitest';
import { startBranch } from '../../src/core/git/checkouts/start-branch';
import { pickup } from '../../src/core/lifecycle/pickup';
import { reconcile } from '../../src/core/lifecycle/reconcile';
import { seal } from '../../src/core/lifecycle/seal';
import { submit } from '../../src/core/lifecycle/submit';
import { setTicks } from '../../src/core/verify/tick';
import { initLedger } from '../../src/features/setup/init';
import { STATES } from '../../src/ledger/model/vocabulary';
import { Ledger } from '../../src/ledger/reader/ledger';
import { NO_AGENTS } from './no-agents.mjs';
import { runInProcess } from './in-process.mjs';
import { draftText, reviewText, swap } from './ticket-text.mjs';

export const CT2 = path.join(import.meta.dirname, '../../dist/bin/ct2');
const CLOCK = path.join(import.meta.dirname, 'clock-preload.cjs');
export const CONFIG = '.ct2/config/harness.yaml';
export const LONG_AGO = '2020-01-01T00:00:00Z';

const sandbox = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ct2-core-')));
afterAll(() => fs.rmSync(sandbox, { recursive: true, force: true }), 120_000);

const standIn = path.join(import.meta.dirname, 'gh-stand-in.cjs');
fs.writeFileSync(path.join(sandbox, 'gh'), `#!/bin/sh\nexec "${process.execPath}" "${standIn}" "$@"\n`, {
  mode: 0o755,
});
fs.writeFileSync(
  path.join(sandbox, '.gitconfig'),
  '[user]\nname = Ana\nemail = ana@example.test\n[init]\ndefaultBranch = main\n',
);
for (const name of Object.keys(process.env)) if (/^(GIT|GH|CT2|XDG)_/.test(name)) delete process.env[name];
const environment = {
  HOME: sandbox,
  TMPDIR: sandbox,
  PATH: `${sandbox}${path.delimiter}${process.env.PATH}`,
  // No test may start an agent that is installed on this machine.
  ...NO_AGENTS,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CEILING_DIRECTORIES: sandbox,
};
Object.assign(process.env, environment);

/** Whatever a test is about, no command may show a stack trace or a programming error. */
export function outcome(code, stdout, stderr) {
  expect(stdout + stderr).not.toMatch(/^\s+at .+:\d+:\d+\)?$|Cannot read prop|is not a function|is not iterable/m);
  return {
    code,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}

/** The pid of a process that has ended. */
export const deadPid = () => spawnSync('true').pid;

export class Project {
  /** Its parent folder is the test's too, for whatever has to lie outside the project. */
  constructor(dir = path.join(fs.mkdtempSync(path.join(sandbox, 'case-')), 'project'), env = {}) {
    this.dir = dir;
    this.env = env;
    fs.mkdirSync(dir, { recursive: true });
  }

  /** The same commands, run from another folder or with more variables. */
  from = (folder) => new Project(this.path(folder), this.env);
  withEnv = (env) => new Project(this.dir, env);
  /** The same commands, on a clock that reads `time` as each starts. */
  at = (time) => this.withEnv({ NODE_OPTIONS: `--require ${JSON.stringify(CLOCK)}`, TEST_CLOCK_MS: String(time) });

  /** The same commands, on a clock that jumps an hour ahead once `file` exists. Time limits within that hour then end. */
  jumpingAt = (file) => this.withEnv({ ...this.at(Date.now()).env, TEST_CLOCK_JUMP: this.path(file) });

  copy() {
    const twin = new Project();
    execFileSync('cp', ['-Rp', `${this.dir}/.`, twin.dir]);
    return twin;
  }

  get ledger() {
    return new Ledger(this.dir);
  }

  path = (file) => path.resolve(this.dir, file);
  exists = (file) => fs.existsSync(this.path(file));
  read = (file) => fs.readFileSync(this.path(file), 'utf8');
  list = (folder) => fs.readdirSync(this.path(folder)).sort();
  remove = (file) => fs.rmSync(this.path(file), { recursive: true });
  rename = (from, to) => fs.renameSync(this.path(from), this.path(to));
  edit = (file, from, to) => this.write(file, swap(this.read(file), from, to));
  set = (key, value) => this.edit(CONFIG, new RegExp(`(?<=^ *${key}: ).*`, 'm'), String(value));

  write(file, content) {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), content);
  }

  /** Every file and folder with its bytes, for showing that nothing changed. */
  contents(folder = '.') {
    const bytesOf = (file) => (fs.lstatSync(file).isFile() ? fs.readFileSync(file, 'latin1') : null);
    const names = fs.readdirSync(this.path(folder), { recursive: true });
    return Object.fromEntries(names.map((name) => [name, bytesOf(path.join(this.path(folder), name))]));
  }

  git = (...args) => execFileSync('git', args, { cwd: this.dir, encoding: 'utf8', stdio: 'pipe' }).trim();

  commit(files = {}) {
    for (const [file, content] of Object.entries(files)) this.write(file, content);
    this.git('add', '--all');
    this.git('commit', '--allow-empty', '-m', 'Change the code');
    return this.git('rev-parse', 'HEAD');
  }

  ghCalls = () => (this.exists('../gh-calls') ? this.read('../gh-calls').trim().split('\n').map(JSON.parse) : []);

  ct2(...args) {
    const options = { cwd: this.dir, env: { ...environment, ...this.env }, encoding: 'utf8', timeout: 120_000 };
    if (inject('inProcess') && !this.env.NODE_OPTIONS) {
      const { code, stdout, stderr } = runInProcess(args, options);
      return outcome(code, stdout, stderr);
    }
    const { status, signal, stdout, stderr } = spawnSync(process.execPath, [CT2, ...args], options);
    return outcome(status ?? signal, stdout, stderr);
  }

  /** Like `ct2`, without waiting. Its stdin stays open, as a terminal's would. */
  start(...args) {
    const child = spawn(process.execPath, [CT2, ...args], { cwd: this.dir, env: { ...environment, ...this.env } });
    const output = { stdout: '', stderr: '' };
    for (const stream of Object.keys(output)) child[stream].on('data', (chunk) => (output[stream] += chunk));
    const ended = new Promise((resolve) => child.on('close', (code, signal) => resolve(code ?? signal)));
    const result = ended.then((code) => outcome(code, output.stdout, output.stderr));
    return Object.assign(result, { child });
  }

  filesOf = (id) =>
    STATES.flatMap((state) =>
      this.ledger
        .list(`.ct2/${state}`)
        .filter((name) => name.startsWith(`${id}-`))
        .map((name) => `.ct2/${state}/${name}`),
    );

  fileOf(id = '001') {
    const files = this.filesOf(id);
    expect(files).toHaveLength(1);
    return files[0];
  }

  stateOf = (id) => this.fileOf(id).split('/')[1];
  ticket = (id) => this.read(this.fileOf(id));
  editTicket = (from, to, id) => this.edit(this.fileOf(id), from, to);

  messages = (mailbox) =>
    this.list(`.ct2/inbox/${mailbox}`)
      .filter((name) => name.endsWith('.md'))
      .map((name) => this.read(`.ct2/inbox/${mailbox}/${name}`));

  /** Puts both reviews in place, unvalidated, as other tools may. */
  reviews(cc, cx, options = {}) {
    const { id = '001', round = 0 } = options;
    for (const [side, verdict] of Object.entries({ cc, cx })) {
      this.write(`.ct2/reviews/${id}-${side}-r${round}.md`, reviewText(side, verdict, options));
    }
  }

  /** Writes a draft and takes it to a stage by the real moves. `ready` is in progress, planned and ticked, with `work` committed. */
  async add(stage, { id = '001', text, work, ...draft } = {}) {
    const settle = (verdict) => {
      this.reviews('approved', verdict, { id });
      return reconcile(this.ledger, id, 0);
    };
    const steps = {
      draft: () => this.write(`.ct2/draft/${id}-ticket.md`, text ?? draftText({ id, ...draft })),
      backlog: () => seal(this.ledger, id),
      'in-progress': () => pickup(this.ledger, { query: id }).then(() => startBranch(this.ledger, id)),
      ready: () => {
        if (work) this.commit(work);
        this.write(`.ct2/plans/${id}-r0.md`, 'Lessons consulted: none\n');
        return setTicks(this.ledger, id, [1, 2], true);
      },
      'in-review': () => submit(this.ledger, id),
      [stage === 'done' ? 'done' : 'rejected']: () => settle(stage === 'done' ? 'approved' : 'rejected'),
    };
    for (const [name, step] of Object.entries(steps)) {
      await step();
      if (name === stage) return this;
    }
    throw new Error(`There is no stage ${stage}.`);
  }
}

/** `git` is a git strategy; without one there is no repository. `remote` adds a bare origin. */
export async function project({ git, commit = true, remote = false } = {}) {
  const scratch = new Project();
  scratch.write('src/app.js', 'one\n');
  if (git) scratch.git('init');
  if (git && commit) scratch.commit();
  if (remote) {
    scratch.git('init', '--bare', '../origin.git');
    scratch.git('remote', 'add', 'origin', scratch.path('../origin.git'));
    scratch.git('push', 'origin', 'main');
  }
  await initLedger(scratch.dir, { chooseStrategy: () => git });
  return scratch;
}

/** A project whose ticket 001 is at a stage. The options are those of `project` and of `draftText`. */
export const projectAt = async (stage, options = {}) => (await project(options)).add(stage, options);

/** Gives the submitted ticket 001 a doubt that a person can accept. */
export function withDoubt(p) {
  const file = '.ct2/evidence/submissions/001-r0.json';
  const submission = JSON.parse(p.read(file));
  const doubts = [{ code: 'tests-changed', message: 'An old test fails.', files: ['test/app.test.js'] }];
  const trials = { fingerprint: submission.fingerprint, with_change: [], without_change: [], old_tests: [], doubts };
  p.write(file, JSON.stringify({ ...submission, trials }));
}
