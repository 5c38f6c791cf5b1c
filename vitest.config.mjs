import { defineConfig } from 'vitest/config';
import { TIMEOUT_MS } from './test/support/workbench/until.mjs';

/** The source imports its templates as text, as the loaders in scripts/build.mjs allow. */
const textFiles = {
  name: 'text-files',
  enforce: 'pre',
  transform: (text, id) =>
    /\.(md|yaml)$/.test(id) ? { code: `export default ${JSON.stringify(text)};`, map: null } : null,
};

const project = (name, more) => ({
  plugins: [textFiles],
  test: {
    name,
    include: [`test/${name}/**/*.test.mjs`],
    globalSetup: 'test/support/build-commands.mjs',
    testTimeout: 180_000,
    maxWorkers: '100%',
    ...more,
  },
});

export default defineConfig({
  test: {
    projects: [
      // Commands run on a thread here, so a test that kills one or gives it a terminal belongs in core.
      project('fast', { provide: { inProcess: true } }),
      project('core'),
      project('github'),
      project('agents'),
      project('install', { testTimeout: 900_000 }),
      project('e2e', {
        globalSetup: 'test/support/build-package.mjs',
        fileParallelism: false,
        // The first test of a file also starts its workbench.
        hookTimeout: 180_000,
        expect: { poll: { timeout: TIMEOUT_MS } },
      }),
    ],
  },
});
