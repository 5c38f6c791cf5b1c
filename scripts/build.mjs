// Bundles the CLI, the extension and the webviews into dist/. Name targets to build only those.
import { build } from 'esbuild';
import path from 'node:path';
import { writeLaunchers } from './launchers.mjs';

const root = path.join(import.meta.dirname, '..');
const common = { absWorkingDir: root, bundle: true, minify: true, logLevel: 'warning', outdir: 'dist' };
const node = {
  ...common,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  loader: { '.md': 'text', '.yaml': 'text' },
};
const browser = {
  ...common,
  target: 'es2022',
  outdir: 'dist/webview',
  loader: { '.ttf': 'file' },
  assetNames: '[name]',
};

const TARGETS = {
  async cli() {
    await build({ ...node, entryPoints: { cli: 'src/cli/main.ts' } });
    writeLaunchers(path.join(root, 'dist'));
  },
  extension: () => build({ ...node, entryPoints: { extension: 'src/extension/activate.ts' }, external: ['vscode'] }),
  webview: () => build({ ...browser, entryPoints: { board: 'webview/board/main.tsx' } }),
};

const asked = process.argv.slice(2);
await Promise.all((asked.length > 0 ? asked : Object.keys(TARGETS)).map((name) => TARGETS[name]()));
