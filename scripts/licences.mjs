import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './support/paths.mjs';

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const texts = fs
    .readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => fs.readFileSync(path.join(folder, file), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} is bundled and names no licence.`);
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** The licence of every package that one of esbuild's results took code from. */
export function writeLicences(results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((file) => /^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = new Set([...folders].map((folder) => noticeOf(path.resolve(ROOT, folder))).sort());
  const text = ['CT2 bundles these packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`);
  fs.writeFileSync(path.join(ROOT, 'dist', 'THIRD-PARTY-LICENSES.txt'), `${text}\n`);
}
