// Provides desktop VS Code.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../support/failure.mjs';
import { CACHE, ROOT } from '../support/paths.mjs';
import { findProgram, run } from '../support/programs.mjs';
import { makeProfile, ON_THE_BOARD } from './profile.mjs';

const { engines } = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
const OLDEST_SUPPORTED = engines.vscode.replace('^', '');

export function hasDisplay() {
  const { DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION } = process.env;
  return ['darwin', 'win32'].includes(process.platform) ? !SSH_CONNECTION : Boolean(DISPLAY || WAYLAND_DISPLAY);
}

/** Opens `folder` with the extension loaded from this repository, so that nothing is installed in the user's editor. */
export async function openDesktop(folder) {
  const args = ['--new-window', `--extensionDevelopmentPath=${ROOT}`, folder];
  const own = findProgram('code');
  if (own && isRecentEnough(own)) return run(own, args);
  if (own) console.log(`Your VS Code is older than ${OLDEST_SUPPORTED}, so another is used.`);

  const program = await downloadDesktop();
  const profile = makeProfile(path.join(CACHE, 'desktop-profile'), ON_THE_BOARD);
  // Left set by a VS Code terminal, this would start the editor as plain Node.
  run(program, [...profile.args, ...args], { env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined } });
}

function isRecentEnough(program) {
  const version = /^\d+\.\d+\.\d+/m.exec(run(program, ['--version'], { stdio: 'pipe' }))?.[0] ?? '0';
  return version.localeCompare(OLDEST_SUPPORTED, 'en', { numeric: true }) >= 0;
}

/** The oldest version we support, since code-server already stands for a recent one. */
export async function downloadDesktop() {
  const { downloadAndUnzipVSCode } = await import('@vscode/test-electron');
  try {
    return await downloadAndUnzipVSCode({ version: OLDEST_SUPPORTED, cachePath: path.join(CACHE, 'desktop') });
  } catch (error) {
    throw new Failure(`Could not download VS Code ${OLDEST_SUPPORTED}: ${error.message}`);
  }
}
