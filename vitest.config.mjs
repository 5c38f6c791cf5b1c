import { defineConfig } from 'vitest/config';
import { TIMEOUT_MS } from './test/support/workbench/until.mjs';

/** The source imports its templates as text, as the loaders in scripts/build.mjs allow. */
const textFiles = {
  name: 'text-files',
  enforce: 'pre',
  transform: (text, id) =>
    /\.(md|yaml)$/.test(id) ? { code: `export default ${JSON.stringify(text)};`, map: null } : null,
};

export default defineConfig({
  test: {
    projects: [
      {
        plugins: [textFiles],
        test: { name: 'core', include: ['test/core/**/*.test.mjs'], testTimeout: 180_000, maxWorkers: '100%' },
      },
      {
        plugins: [textFiles],
        test: { name: 'github', include: ['test/github/**/*.test.mjs'], testTimeout: 180_000, maxWorkers: '100%' },
      },
      {
        plugins: [textFiles],
        test: { name: 'agents', include: ['test/agents/*.test.mjs'], testTimeout: 180_000, maxWorkers: '100%' },
      },
      { test: { name: 'install', include: ['test/install/*.test.mjs'], testTimeout: 900_000 } },
      {
        plugins: [textFiles],
        test: {
          name: 'e2e',
          include: ['test/e2e/*.test.mjs'],
          fileParallelism: false,
          // The first test of a file also starts its workbench.
          testTimeout: 180_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: TIMEOUT_MS } },
        },
      },
    ],
  },
});
