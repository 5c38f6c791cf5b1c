import { test } from 'vitest';
import { makeScratchFolder, removeFolder } from '../../../scripts/support/scratch.mjs';
import { openWorkbench } from './workbench.mjs';

/**
 * Vitest's `test` with a `workbench` that the tests of one file share, in order. `prepare` fills an empty scratch
 * folder and returns the options of `openWorkbench`:
 *
 *     const test = journey((scratch) => ({ folder: makeDemo(scratch) }));
 *     test('opens the board', async ({ workbench }) => { ... });
 */
export function journey(prepare) {
  return test.extend({
    workbench: [
      // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's dependencies from this pattern.
      async ({}, use) => {
        const scratch = makeScratchFolder('journey');
        try {
          const workbench = await openWorkbench(await prepare(scratch));
          await use(workbench);
          await workbench.close();
        } finally {
          removeFolder(scratch);
        }
      },
      { scope: 'file' },
    ],
    failureReport: [
      async ({ workbench, task, onTestFailed }, use) => {
        onTestFailed(async () => {
          console.error(`The CT2 log:\n${workbench.log() || '(empty)'}`);
          console.error(`Screenshot: ${await workbench.screenshot(`failed ${task.file.name} ${task.name}`)}`);
        });
        await use();
      },
      { auto: true },
    ],
  });
}
