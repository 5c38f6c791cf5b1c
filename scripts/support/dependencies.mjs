import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './paths.mjs';
import { npm } from './programs.mjs';

/** Installs the npm packages, unless those in the lock file are already there. */
export function installDependencies() {
  if (isInstalled()) return;
  console.log('Installing npm packages...');
  npm(['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error']);
}

function isInstalled() {
  // npm writes this record last, so an interrupted install has none.
  const record = path.join(ROOT, 'node_modules', '.package-lock.json');
  if (!fs.existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(path.join(ROOT, 'package-lock.json'))).every(
    ([folder, wanted]) => folder === '' || wanted.optional || installed[folder]?.version === wanted.version,
  );
}

const packagesIn = (lockFile) => JSON.parse(fs.readFileSync(lockFile, 'utf8')).packages;
