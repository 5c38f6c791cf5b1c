// The self-contained page, in a plain browser.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/support/paths.mjs';
import { makeScratchFolder, removeFolder } from '../../scripts/support/scratch.mjs';
import { openCanvasPage } from '../support/canvas-page.mjs';
import { canvasSpec } from '../support/canvas-spec.mjs';
import { greeter } from './support.mjs';

test('it works from file://, keeps edits over a reload, and its token recovers', async () => {
  const scratch = makeScratchFolder('page');
  const project = greeter(scratch);
  project.ct2('init');
  const title = '</script><!--<script><b>Export</b> \u2028 & more';
  const { page, noise, close } = await openCanvasPage(project, canvasSpec({ title }));
  onTestFinished(() => close().then(() => removeFolder(scratch)));
  expect(await page.locator('h1').textContent()).toBe(title);

  await page.getByRole('button', { name: 'Hold: XLSX' }).click();
  await page.getByRole('textbox', { name: 'Note to helm' }).fill("It's urgent");
  await page.reload();
  await page.getByText('Scope: "XLSX" hold → in').waitFor();
  await page.getByRole('button', { name: 'Confirm' }).click();
  const token = await page.getByRole('textbox', { name: 'Token' }).inputValue();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Download', exact: true }).click(),
  ]);
  await page.screenshot({ path: path.join(ROOT, 'test-results', 'canvas-page.png') });

  const record = JSON.parse(project.ct2('helm-canvas', 'recover', token, '--json'));
  expect(record.answer).toMatchObject({ note: "It's urgent", scope: { XLSX: 'in' } });
  expect(JSON.parse(fs.readFileSync(await download.path(), 'utf8')).answer).toEqual(record.answer);
  expect(noise).toEqual([]);
});
