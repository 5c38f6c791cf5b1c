// Bundles the CLI, the MCP server, the extension and the webviews into dist/. Name targets to build only those.
import * as esbuild from 'esbuild';
import fs from 'node:fs';
import path from 'node:path';
import { writeLaunchers } from './launchers.mjs';
import { writeLicences } from './licences.mjs';

const root = path.join(import.meta.dirname, '..');

/** gray-matter loads js-yaml for a default engine that we always replace. Leaving it out speeds up every command. */
const withoutJsYaml = {
  name: 'without-js-yaml',
  setup(bundler) {
    bundler.onResolve({ filter: /^js-yaml$/ }, ({ path }) => ({ path, namespace: 'absent' }));
    bundler.onLoad({ filter: /./, namespace: 'absent' }, () => ({
      contents: 'exports.safeLoad = exports.safeDump = () => { throw new Error("js-yaml is not bundled"); };',
    }));
  },
};

const results = [];
async function build(options) {
  results.push(await esbuild.build({ ...options, metafile: true }));
  return results.at(-1);
}

const common = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  logLevel: 'warning',
  logOverride: { 'direct-eval': 'silent' },
  outdir: 'dist',
};
const node = {
  ...common,
  platform: 'node',
  plugins: [withoutJsYaml],
  target: 'node20',
  // Its build for Node is some seventy modules that cannot be left out or joined.
  alias: { yaml: path.join(root, 'node_modules/yaml/browser/index.js') },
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

/** As src/cli/start.ts loads it: one function, in ASCII. esbuild escapes all but regular expressions and comments. */
function makeScript(bundle) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const code = fs.readFileSync(bundle, 'utf8').replace(/[\x80-\uffff]/g, escape);
  fs.writeFileSync(bundle, `(function (module, exports, require, __dirname, __filename) {${code}\n})`);
}

const TARGETS = {
  async cli() {
    await build({ ...node, entryPoints: { cli: 'src/cli/main.ts', start: 'src/cli/start.ts' } });
    makeScript(path.join(root, 'dist', 'cli.js'));
    writeLaunchers(path.join(root, 'dist'));
  },
  // The SDK is larger than all the rest, so it stays out of the bundle that every command loads.
  mcp: () => build({ ...node, entryPoints: { mcp: 'src/mcp/main.ts' } }),
  acp: () => build({ ...node, entryPoints: { acp: 'src/agents/acp-sdk.ts' } }),
  extension: () => build({ ...node, entryPoints: { extension: 'src/extension/activate.ts' }, external: ['vscode'] }),
  async schema() {
    const { outputFiles } = await build({
      ...node,
      entryPoints: ['src/ledger/config/schema.ts'],
      format: 'esm',
      write: false,
    });
    const { configSchema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
    fs.mkdirSync(path.join(root, 'dist'), { recursive: true });
    fs.writeFileSync(path.join(root, 'dist', 'harness.schema.json'), JSON.stringify(configSchema(), null, 2));
  },
  // The canvas is also inlined into a page of its own, so its font goes with it.
  canvas: () =>
    build({ ...browser, entryPoints: { canvas: 'webview/canvas/main.tsx' }, loader: { '.ttf': 'dataurl' } }),
  panels: () =>
    build({
      ...browser,
      entryPoints: {
        board: 'webview/board/main.tsx',
        ticket: 'webview/ticket/main.tsx',
        run: 'webview/run/main.tsx',
        insights: 'webview/insights/main.tsx',
      },
    }),
};

const asked = process.argv.slice(2);
await Promise.all((asked.length > 0 ? asked : Object.keys(TARGETS)).map((name) => TARGETS[name]()));
if (asked.length === 0) writeLicences(results);
