// What a key costs on a canvas of 200 criteria, beside one of 2. Build first.
import { makeScratchFolder, removeFolder } from '../../scripts/support/scratch.mjs';
import { greeter } from '../e2e/support.mjs';
import { openCanvasPage } from '../support/canvas-page.mjs';
import { canvasSpec } from '../support/canvas-spec.mjs';
import { pairedRatio } from './support.mjs';

const TARGET_MS = 50;

/** Each key is timed from its press until the frame after it has been drawn. */
async function typist(project, count) {
  const criteria = Array.from({ length: count }, (_, index) => ({
    text: `Criterion ${index} holds.`,
    check: `npm test -- ${index}`,
  }));
  const { page, close } = await openCanvasPage(project, {
    ...canvasSpec({ acceptance_criteria: criteria }),
    ticket: `${count}-typing`,
  });
  await page.getByRole('textbox', { name: `Criterion ${count / 2}`, exact: true }).click();
  const press = async () => {
    await page.keyboard.press('x');
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  };
  return { press, close };
}

const scratch = makeScratchFolder('bench');
const typists = [];
try {
  const project = greeter(scratch);
  project.ct2('init');
  for (const count of [200, 2]) typists.push(await typist(project, count));
  const { ratio, oursMs, yardstickMs } = await pairedRatio(...typists.map(({ press }) => press));
  const verdict = oursMs < TARGET_MS ? 'met' : 'MISSED';
  console.log(
    `a key at 200 criteria: ${ratio.toFixed(2)}× (${oursMs.toFixed(0)} ms against ${yardstickMs.toFixed(0)} ms at 2), target ${TARGET_MS} ms ${verdict}`,
  );
  if (oursMs >= TARGET_MS) process.exitCode = 1;
} finally {
  for (const { close } of typists) await close();
  removeFolder(scratch);
}
