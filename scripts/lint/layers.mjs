/** The order of the source's folders, and the ESLint rule that holds it. docs/architecture.md says what each is for. */
import path from 'node:path';
import { ROOT } from '../support/paths.mjs';

const within = (parent, names) => names.split(/\s+/).map((name) => path.posix.join(parent, name));

/** A folder imports only itself and folders listed before it. `.` is a folder's own files. */
const SHARED = [
  'src/system',
  ...within('src/ledger', 'model text config reader tickets store records setup live backup'),
  ...within(
    'src/core',
    'tickets tickets/sealing git/files git/branches git/setup git/checkouts verify/reports verify verify/trials reviews lifecycle landing',
  ),
  ...within(
    'src/features',
    'proof github activity authoring decisions board canvas goals attention insights health import setup',
  ),
  ...within('src/agents', '. interactive interactive/guard interactive/setup'),
  ...within('src/runtime', 'guard .'),
  'src/app',
  ...within('src/flows', 'plan discover build review backlog supervisor auto autoplan .'),
];

/** Each of these comes after all that is shared, and none imports another. */
const DOORS = [
  within('src/cli', 'support commands .'),
  within('src/mcp', 'tools .'),
  within(
    'src/extension',
    `ui projects webviews tasks editor moves proof authoring reviews git canvas attention
     board ticket insights run-panel agents setup views .`,
  ),
];

const PAGES = [
  within('webview', 'ui'),
  within('webview/board', 'model store problems card lanes notices toolbar .'),
  within('webview/canvas', 'store panels summary .'),
  within('webview/ticket', 'store form sections .'),
  within('webview', 'run'),
  within('webview', 'insights'),
];

const CHAINS = [...DOORS.map((door) => [...SHARED, ...door]), ...PAGES.slice(1).map((page) => [...PAGES[0], ...page])];
const folderOf = (file) => path.relative(ROOT, path.dirname(file)).replaceAll(path.sep, '/');

export const layers = {
  meta: { type: 'problem' },
  create(context) {
    const folder = folderOf(context.filename);
    const chain = CHAINS.find((each) => each.includes(folder));
    if (!chain)
      return {
        Program: (node) => context.report({ node, message: `Give ${folder} its place in scripts/lint/layers.mjs.` }),
      };
    const allowed = chain.slice(0, chain.indexOf(folder) + 1);

    function check({ source: node }) {
      // Briefs, templates and package.json are data. What a page may take from src/ has a rule of its own.
      if (!node?.value?.startsWith('.') || /\.(md|yaml|json)$/.test(node.value)) return;
      const target = folderOf(path.resolve(path.dirname(context.filename), node.value));
      if (allowed.includes(target) || (folder.startsWith('webview') && target.startsWith('src'))) return;
      const message = `${folder} may not import ${target}. Move what is shared down, or what orchestrates up.`;
      context.report({ node, message });
    }
    const kinds = ['ImportDeclaration', 'ImportExpression', 'ExportNamedDeclaration', 'ExportAllDeclaration'];
    return Object.fromEntries(kinds.map((kind) => [kind, check]));
  },
};
