// A code-server and a browser page on a throwaway profile.
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { makeScratchFolder, removeFolder } from '../../../scripts/support/scratch.mjs';
import { provideChromium } from '../../../scripts/workbench/chromium.mjs';
import { makeProfile } from '../../../scripts/workbench/profile.mjs';
import { startServer } from '../../../scripts/workbench/server.mjs';
import { NO_AGENTS } from '../no-agents.mjs';
import { TEST_SETTINGS } from './settings.mjs';
import { TIMEOUT_MS } from './until.mjs';

const BROWSER_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export const launchBrowser = async () =>
  chromium.launch({ executablePath: await provideChromium(), args: BROWSER_FLAGS });

export async function startSession({ vsix, settings, usual, env, restricted, viewport, deviceScaleFactor } = {}) {
  const scratch = makeScratchFolder('workbench');
  let server, browser;

  async function close() {
    await browser?.close();
    await server?.stop();
    removeFolder(scratch);
  }

  try {
    const profile = makeProfile(scratch, { ...(!usual && TEST_SETTINGS), ...settings });
    server = await startServer({ profile, vsix, askForTrust: restricted, env: { ...isolatedEnv(scratch), ...env } });
    browser = await launchBrowser();
    const page = await browser.newPage({
      viewport: viewport ?? { width: 1440, height: 900 },
      deviceScaleFactor,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    page.setDefaultTimeout(TIMEOUT_MS);
    return { page, server, profile, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** An address that has the workbench load files of the server's, such as an extension under development. */
export function withPayload(url, files) {
  const payload = Object.entries(files)
    .filter(([, file]) => file)
    .map(([key, file]) => [key, `vscode-remote://${url.host}${encodeURI(file)}`]);
  if (payload.length > 0) url.searchParams.set('payload', JSON.stringify(payload));
  return url.href;
}

/** A home of its own, so that no test sees the developer's shell set-up, git settings or tokens. */
function isolatedEnv(scratch) {
  const home = path.join(scratch, 'home');
  fs.mkdirSync(home);
  fs.writeFileSync(path.join(home, '.gitconfig'), '[user]\nname = Test User\nemail = test@example.com\n');
  fs.writeFileSync(path.join(home, '.bashrc'), "PS1='$ '\n");
  return { HOME: home, PATH: process.env.PATH, LANG: 'C.UTF-8', EXTENSIONS_GALLERY: '{}', ...NO_AGENTS };
}
