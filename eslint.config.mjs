import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { layers } from './scripts/lint/layers.mjs';

/** Modules with no Node import, which the webviews may bundle. Anything else gives them types only. */
const PURE = [
  'system/time',
  'ledger/model/plain-words',
  'ledger/model/vocabulary',
  'core/tickets/move-table',
  'core/tickets/pickup-order',
  'core/tickets/search',
  'features/activity/wording',
  'features/board/card',
  'features/board/status',
  'features/canvas/plan',
  'features/canvas/token',
];

const restrict = (files, patterns) => ({
  files,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});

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
  {
    files: ['{src,webview}/**/*.{ts,tsx}'],
    ignores: ['**/*.d.ts'],
    plugins: { ct2: { rules: { layers } } },
    rules: { 'ct2/layers': 'error' },
  },
  {
    ...restrict(['src/**'], [{ regex: '^vscode$', message: 'Only src/extension imports vscode.' }]),
    ignores: ['src/extension/**'],
  },
  { files: ['webview/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  restrict(['webview/**/*.{ts,tsx}'], [onlyPureSource, noToolkit]),
  restrict(['webview/ui/**/*.{ts,tsx}'], [onlyPureSource]),
);
