import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const CORE = ['system', 'ledger', 'workflow', 'agents', 'supervisor'];
const DOORS = ['cli', 'mcp', 'extension'];

/** Modules with no Node import, which the webviews may bundle. Anything else gives them types only. */
const PURE = [
  'ledger/vocabulary',
  'workflow/moves/table',
  'workflow/board/card',
  'workflow/time',
  'workflow/canvas/plan',
  'workflow/canvas/token',
];

const restrict = (files, patterns) => ({
  files,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});

function layer(name) {
  const forbidden = CORE.includes(name)
    ? [...CORE.slice(CORE.indexOf(name) + 1), ...DOORS]
    : DOORS.filter((door) => door !== name);
  return restrict(
    [`src/${name}/**`],
    [
      { regex: `^(\\.\\./)+(${forbidden.join('|')})/`, message: 'Imports point towards system/, never at a door.' },
      ...(name === 'extension' ? [] : [{ regex: '^vscode$', message: 'Only src/extension imports vscode.' }]),
    ],
  );
}

const onlyPureSource = {
  regex: `/src/(?!(${PURE.join('|')})$)|^node:|^vscode$`,
  allowTypeImports: true,
  message: 'A webview takes only types and pure functions from src/.',
};
const noToolkit = { group: ['@vscode/webview-ui-toolkit*'], message: 'It is deprecated: wrap it in webview/ui.' };

export default defineConfig(
  { ignores: ['dist', '.vscode-test', 'test-results'] },
  js.configs.recommended,
  { files: ['**/*.{js,mjs,cjs}'], languageOptions: { globals: globals.node } },
  { files: ['test/host/**'], languageOptions: { globals: globals.mocha } },
  { files: ['test/{e2e,support,bench}/**', 'scripts/screenshots.mjs'], languageOptions: { globals: globals.browser } },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  ...[...CORE, ...DOORS].map(layer),
  { files: ['webview/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  restrict(['webview/**/*.{ts,tsx}'], [onlyPureSource, noToolkit]),
  restrict(['webview/ui/**/*.{ts,tsx}'], [onlyPureSource]),
);
