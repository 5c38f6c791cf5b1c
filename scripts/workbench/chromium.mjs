// Provides the browser that the tests drive.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../support/failure.mjs';
import { ROOT } from '../support/paths.mjs';
import { findProgram, node, programFromVariable, run } from '../support/programs.mjs';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const findOnPath = () => NAMES.map(findProgram).find(Boolean);

/** The path of Chromium: the user's own, else one installed on first use. */
export async function provideChromium() {
  const own = programFromVariable('CHROMIUM') ?? findOnPath();
  if (own) return own;

  const { chromium } = await import('playwright-core');
  const findDownloaded = () => findProgram(chromium.executablePath());
  if (findDownloaded()) return findDownloaded();

  const causes = [];
  for (const install of isRootOnDebian() ? [installWithApt, download] : [download]) {
    try {
      install();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      causes.push(`  ${error.message}`);
    }
    const installed = findOnPath() ?? findDownloaded();
    if (installed) return installed;
  }
  throw new Failure(
    ['Could not install Chromium.', ...causes, 'Install it or Chrome, then put it on PATH or in CHROMIUM.'].join('\n'),
  );
}

/** Not its relatives: Ubuntu's package is only a pointer to a snap. */
function isRootOnDebian() {
  const release = '/etc/os-release';
  return process.getuid?.() === 0 && fs.existsSync(release) && /^ID=debian$/m.test(fs.readFileSync(release, 'utf8'));
}

function installWithApt() {
  console.log("Installing Debian's chromium...");
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', 'chromium', 'fonts-liberation'], { env });
}

function download() {
  console.log("Downloading Playwright's Chromium (once)...");
  node([path.join(ROOT, 'node_modules/playwright-core/cli.js'), 'install', '--no-shell', 'chromium']);
}
