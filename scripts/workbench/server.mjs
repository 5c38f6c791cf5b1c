// Runs code-server on loopback.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../support/failure.mjs';
import { run } from '../support/programs.mjs';
import { provideCodeServer } from './code-server.mjs';

const START_TIMEOUT_MS = 60_000;
const STOP_TIMEOUT_MS = 5_000;
const FLAGS = [
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-getting-started-override',
  '--disable-proxy',
  '--ignore-last-opened',
];

/** code-server lets these outrank its arguments, or hands the folder to an editor that is already open. */
const OVERRIDES = ['PORT', 'PASSWORD', 'HASHED_PASSWORD', 'CODE_SERVER_HOST', 'VSCODE_IPC_HOOK_CLI'];

/**
 * Starts code-server on `profile`, with the `vsix` installed if one is given. Without a `password` anyone on this
 * machine can connect. With `askForTrust`, folders are untrusted until the user says otherwise.
 */
export async function startServer({ profile, vsix, password, port = 0, askForTrust = false, env = process.env }) {
  const [program, ...entry] = provideCodeServer();
  const args = [...entry, '--config', writeConfig(profile, password), ...profile.args];
  const options = { cwd: profile.folder, env: serverEnvironment(env) };
  if (vsix) run(program, [...args, '--install-extension', vsix], { ...options, stdio: 'pipe' });

  args.push('--bind-addr', `127.0.0.1:${port}`, ...FLAGS, ...(askForTrust ? [] : ['--disable-workspace-trust']));
  // In a process group of its own, so that one signal reaches its extension hosts too. Terminals end with them.
  const child = spawn(program, args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
  const reaper = startReaper(child);

  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (output = (output + chunk).slice(-8192)));

  async function stop() {
    signalGroup(child, 'SIGTERM');
    await within(STOP_TIMEOUT_MS, exited);
    signalGroup(child, 'SIGKILL');
    reaper.kill();
  }

  const listening = new Promise((resolve) => {
    child.stdout.on('data', () => {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (address) resolve(address);
    });
  });
  const origin = await within(START_TIMEOUT_MS, Promise.race([listening, exited.then(() => undefined)]));
  if (!origin) {
    await stop();
    throw new Failure(`code-server (${program}) did not start.\n${output}`.trimEnd());
  }
  return { origin, exited, stop, output: () => output, urlFor: (target) => urlFor(origin, target) };
}

/** The address that opens a folder or a .code-workspace file. */
function urlFor(origin, target) {
  const url = new URL(origin);
  const key = target.endsWith('.code-workspace') ? 'workspace' : 'folder';
  url.search = `${key}=${encodeURIComponent(target).replaceAll('%2F', '/')}`;
  return url;
}

/** The password goes in a private file: arguments are public, and the environment is passed on to terminals. */
function writeConfig(profile, password) {
  const file = path.join(profile.folder, 'code-server.yaml');
  fs.writeFileSync(file, password ? `auth: password\npassword: "${password}"\n` : 'auth: none\n', { mode: 0o600 });
  return file;
}

function serverEnvironment(env) {
  // `npm start` sets npm_config_prefix, with which nvm refuses to load in a terminal.
  const kept = Object.entries(env).filter(([name]) => !OVERRIDES.includes(name) && name !== 'npm_config_prefix');
  // VSCODE_CLI keeps this PATH, which has the user's Node on it, from being replaced by a login shell's.
  return { ...Object.fromEntries(kept), VSCODE_CLI: '1' };
}

/** Kills the server's group when this process ends, however it ends: that closes the pipe the reaper reads. */
function startReaper(child) {
  const options = { detached: true, stdio: ['pipe', 'ignore', 'ignore'] };
  return spawn('/bin/sh', ['-c', 'read line; kill -s KILL -- "-$0"', String(child.pid)], options);
}

function signalGroup(child, signal) {
  try {
    if (child.pid) process.kill(-child.pid, signal);
  } catch (error) {
    // macOS answers EPERM for a group whose members have all ended.
    if (error.code !== 'ESRCH' && error.code !== 'EPERM') throw error;
  }
}

/** The value of `promise`, or undefined if it takes too long. */
function within(ms, promise) {
  let timer;
  const late = new Promise((resolve) => (timer = setTimeout(resolve, ms)));
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}
