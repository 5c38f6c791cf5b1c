/** No test runs against a stale build: whatever needs one asks here, and gets a new one if any source is newer. */
import fs from 'node:fs';
import path from 'node:path';
import { ROOT, VSIX } from './paths.mjs';
import { node, npm } from './programs.mjs';

const SOURCES = ['src', 'webview', 'spec', 'media', 'scripts', 'package.json', 'package-lock.json', '.vscodeignore'];
const timeOf = (file) => fs.statSync(path.resolve(ROOT, file), { throwIfNoEntry: false })?.ctimeMs ?? 0;

/** Folders count too, since that is how a deleted file shows. */
function isOlderThanSources(...outputs) {
  const within = (source) =>
    fs.statSync(path.join(ROOT, source)).isDirectory()
      ? fs.readdirSync(path.join(ROOT, source), { recursive: true }).map((name) => path.join(source, name))
      : [];
  const built = Math.min(...outputs.map(timeOf));
  return SOURCES.flatMap((source) => [source, ...within(source)]).some((file) => timeOf(file) >= built);
}

export function buildCommands() {
  if (isOlderThanSources('dist/cli.js', 'dist/bin/ct2', 'dist/mcp.js', 'dist/acp.js', 'dist/webview/canvas.js'))
    node(['scripts/build.mjs', 'cli', 'mcp', 'acp', 'canvas']);
}

export function buildPackage() {
  if (isOlderThanSources(VSIX, 'dist/extension.js')) npm(['run', '--silent', 'package']);
}
