/** Puts a scratch project on a mock GitHub. */
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
// First, since gh's cache folder is found from HOME, which the scratch project replaces.
import { serveGitHub } from './serve.mjs';
import { lines, repository } from '../day.mjs';
import { CONFIG } from '../scratch-project.mjs';

export { BAD_CREDENTIALS, RATE_LIMITED } from './server.mjs';

/** `project` has a bare origin. The mock lives in this process, so run commands with `ct2` or `p.start`, which do not block it. */
export async function connect(project, { host } = {}) {
  const { hub, env, close } = await serveGitHub(project.path('../origin.git'), host);
  onTestFinished(async () => {
    await close();
    expect(hub.gaps).toEqual([]);
  });
  // gh finds the repository from this remote. Git itself may reach files only.
  project.git('remote', 'add', 'github', `${hub.url}.git`);
  const p = project.withEnv(env);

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
    uninstallGh: () => fs.rmSync(path.join(env.PATH, 'gh')),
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
