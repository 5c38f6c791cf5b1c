/** A mock GitHub, and the environment in which the real gh has an empty home, a dummy token and one socket to talk to. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { provideGh } from '../../../scripts/programs/gh.mjs';
import { findProgram } from '../../../scripts/support/programs.mjs';
import { MockGitHub, TOKEN } from './server.mjs';

/** All that is on PATH, so that no other gh can be found. */
const PROGRAMS = { gh: provideGh(), git: findProgram('git'), sh: findProgram('sh') };

/** `origin` is a bare repository. */
export async function serveGitHub(origin, host = 'github.localhost') {
  // A socket's path has to be short.
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'ct2-gh-'));
  const [socket, bin] = ['gh.sock', 'bin'].map((name) => path.join(home, name));
  fs.writeFileSync(path.join(home, 'config.yml'), `version: "1"\nhttp_unix_socket: ${socket}\n`);
  fs.mkdirSync(bin);
  for (const [name, program] of Object.entries(PROGRAMS)) fs.symlinkSync(program, path.join(bin, name));

  const hub = new MockGitHub(origin, host);
  await hub.listen(socket);
  const env = {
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
  };
  return { hub, env, close: () => hub.close().then(() => fs.rmSync(home, { recursive: true })) };
}
