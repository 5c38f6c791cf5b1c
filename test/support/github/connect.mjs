/** Puts a scratch project on a mock GitHub. The real gh gets an empty home, a dummy token and one socket to talk to. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
// First, since the cache folder is found from HOME, which the scratch project replaces.
import { provideGh } from '../../../scripts/programs/gh.mjs';
import { findProgram } from '../../../scripts/support/programs.mjs';
import { lines, repository } from '../day.mjs';
import { CONFIG } from '../scratch-project.mjs';
import { MockGitHub, TOKEN } from './server.mjs';

export { BAD_CREDENTIALS, RATE_LIMITED } from './server.mjs';

/** All that is on PATH, so that no other gh can be found. */
const PROGRAMS = { gh: provideGh(), git: findProgram('git'), sh: findProgram('sh') };

/** `project` has a bare origin. The mock lives in this process, so run commands with `ct2` or `p.start`, which do not block it. */
export async function connect(project, { host = 'github.localhost' } = {}) {
  // A socket's path has to be short.
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'ct2-gh-'));
  const [socket, bin] = ['gh.sock', 'bin'].map((name) => path.join(home, name));
  fs.writeFileSync(path.join(home, 'config.yml'), `version: "1"\nhttp_unix_socket: ${socket}\n`);
  fs.mkdirSync(bin);
  for (const [name, program] of Object.entries(PROGRAMS)) fs.symlinkSync(program, path.join(bin, name));

  const hub = new MockGitHub(project.path('../origin.git'), host);
  await hub.listen(socket);
  onTestFinished(async () => {
    await hub.close();
    fs.rmSync(home, { recursive: true });
    expect(hub.gaps).toEqual([]);
  });
  // gh finds the repository from this remote. Git itself may reach files only.
  project.git('remote', 'add', 'github', `${hub.url}.git`);
  const p = project.withEnv({
    HOME: home,
    PATH: bin,
    GIT_CONFIG_GLOBAL: path.join(process.env.HOME, '.gitconfig'),
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ALLOW_PROTOCOL: 'file',
    GH_CONFIG_DIR: home,
    GH_HOST: host,
    GH_TOKEN: TOKEN,
    GH_ENTERPRISE_TOKEN: TOKEN,
    GH_TELEMETRY: 'false',
    DO_NOT_TRACK: '1',
    // With no token gh asks the desktop's keyring, which it must not find.
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/no-bus`,
  });

  return {
    p,
    hub,
    /** Runs a command with `--json`. */
    ct2: (...args) => p.start(...args, '--json'),
    /** Calls the core in this process, under the same environment and no other. */
    async within(call) {
      const outer = process.env;
      process.env = { ...p.env };
      try {
        return await call(p.ledger);
      } finally {
        process.env = outer;
      }
    },
    signOut() {
      for (const name of ['GH_HOST', 'GH_TOKEN', 'GH_ENTERPRISE_TOKEN']) delete p.env[name];
    },
    uninstallGh: () => fs.rmSync(path.join(bin, 'gh')),
  };
}

/** Ticket 001 at a stage. From `ready` on it changes line 10 of `src/app.js`, and from `in-review` on it has `pull`. */
export async function onGitHub(stage, { reviews = false, issues = false, host, ...draft } = {}) {
  const world = await connect(await repository({ remote: true }), { host });
  const { p, hub } = world;
  if (stage) await p.add(stage, { work: { 'src/app.js': lines({ 10: 'retry' }) }, ...draft });
  if (reviews) p.set('mode', 'pr-and-sidecar');
  if (issues) p.edit(CONFIG, 'enabled: false', 'enabled: true');
  if (!['in-review', 'rejected', 'done'].includes(stage)) return world;

  const head = p.git('branch', '--show-current');
  p.git('push', 'origin', head);
  const pull = hub.addPull({ head });
  p.editTicket('pr: null', `pr: ${pull.url}`);
  return { ...world, pull };
}
