// Takes the pictures in media/ from the demo project, in a real workbench. Run `npm run package` first.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { canvasSpec } from '../test/support/canvas-spec.mjs';
import { launchBrowser } from '../test/support/workbench/session.mjs';
import { openWorkbench } from '../test/support/workbench/workbench.mjs';
import { addDemoAgent, makeDemo } from './demo.mjs';
import { script } from './support/failure.mjs';
import { ROOT } from './support/paths.mjs';
import { makeScratchFolder, removeFolder } from './support/scratch.mjs';

/** The Marketplace takes no SVG. */
async function drawIcon() {
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 256, height: 256 } });
  await page.goto(pathToFileURL(path.join(ROOT, 'media', 'icon.svg')).href);
  await page.screenshot({ path: path.join(ROOT, 'media', 'icon.png'), omitBackground: true });
  await browser.close();
}

await script(async () => {
  await drawIcon();
  const scratch = makeScratchFolder('screenshots');
  const folder = addDemoAgent(makeDemo(scratch), { pauseMs: 200 });
  const workbench = await openWorkbench({ folder, viewport: { width: 1440, height: 900 } });
  async function save(name) {
    for (const frame of workbench.page.frames()) await frame.evaluate(async () => void (await document.fonts.ready));
    await workbench.page.screenshot({ path: path.join(ROOT, 'media', `${name}.png`) });
  }
  try {
    await workbench.activityBar.open('CT2');
    await workbench.palette.run('CT2: Open Board');
    const board = await workbench.board('editor');
    await board.card('001').getByText('Proven', { exact: true }).waitFor();
    await board.card('006').getByText('are settled too" fails').waitFor();
    await save('board');

    await workbench.palette.run('CT2: Show Insights');
    await workbench.webview('.insights table');
    await save('insights');
    await workbench.palette.run('CT2: Open Board');

    await (await workbench.board('editor')).drag('005', 'done');
    await workbench.page.locator('.multiDiffEntry .view-line', { hasText: 'export' }).first().waitFor();
    await workbench.sidebar.part.getByRole('treeitem', { name: 'report.js' }).first().waitFor();
    await save('review');

    await workbench.palette.run('View: Close All Editors');
    await workbench.activityBar.open('CT2');
    execFileSync(process.execPath, [path.join(ROOT, 'dist/bin/ct2'), 'helm-canvas', 'generate', '--spec', '-'], {
      cwd: folder,
      input: JSON.stringify({ ...canvasSpec(), ticket: '020-export-orders' }),
    });
    await workbench.palette.run('CT2: Open Helm Canvas');
    const canvas = await workbench.webview('[data-canvas="editor"] h1');
    await canvas.getByText('Ready to seal').first().waitFor();
    await save('canvas');

    await workbench.palette.run('View: Close All Editors');
    await (await workbench.board('sidebar')).open('009');
    const panel = await workbench.ticket('009');
    await panel.getByRole('button', { name: 'Run Agents' }).click();
    await panel.locator('[data-question]').waitFor({ timeout: 120_000 });
    await save('ticket');
    await workbench.setTheme('Light Modern');
    await workbench.palette.run('CT2: Open Board');
    await workbench.board('editor');
    await workbench.screenshot('board-light');
  } finally {
    await workbench.close();
    removeFolder(scratch);
  }
});
