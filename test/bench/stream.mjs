// A ticket panel with 10,000 events: how soon a new one shows, and how smoothly it scrolls. Package first.

import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeScratchFolder, removeFolder } from '../../scripts/support/scratch.mjs';
import { greeter } from '../e2e/support.mjs';
import { builds, scriptAgents } from '../support/agent-script.mjs';
import { openWorkbench } from '../support/workbench/workbench.mjs';
import { changeToScreen, countNodes } from './board.mjs';
import { median, report, reportAmount } from './support.mjs';

const EVENTS = 10_000;

/** Runs in the page. The time between frames, while the stream moves by `step` pixels in each. */
async function frameTimes(step) {
  const [stream, times] = [document.querySelector('[data-activity]'), []];
  for (let last = await new Promise(requestAnimationFrame); times.length < 200;) {
    stream.scrollTop -= step;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times.reduce((sum, each) => sum + each) / times.length;
}

const scratch = makeScratchFolder('bench');
const project = greeter(scratch);
project.git('config', 'user.name', 'Bench');
project.git('config', 'user.email', 'bench@example.com');
project.ct2('init');
project.draft('Talk a lot');
project.ct2('seal', '001');
const feed = path.join(scratch, 'feed');
fs.writeFileSync(feed, Array.from({ length: EVENTS }, (_, at) => `Reading line ${at} of the file\n`).join(''));
scriptAgents(project.root, { build: { ...builds({}), sh: `tail -n +1 -f ${feed}` } });
const workbench = await openWorkbench({ folder: project.root });
try {
  await workbench.activityBar.open('CT2');
  await (await workbench.board('sidebar')).open('001');
  const panel = await workbench.ticket('001');
  await panel.getByRole('button', { name: 'Run Agents' }).click();
  await panel
    .locator('[data-activity]')
    .getByText(`line ${EVENTS - 1} of`)
    .waitFor({ timeout: 120_000 });
  await sleep(2_000);
  const frame = await workbench.webview('[data-ticket-panel]');
  const delays = [];
  for (let at = 0; at < 9; at++)
    delays.push(await changeToScreen(frame, `News ${at}`, () => fs.appendFileSync(feed, `News ${at}\n`)));
  reportAmount(`a stream of ${EVENTS} events, from an agent's line to the screen`, median(delays), ' ms', 500);
  reportAmount(`a stream of ${EVENTS} events, DOM nodes`, await countNodes(frame), '', 5_000);
  const [yardstickMs, oursMs] = [await frame.evaluate(frameTimes, 0), await frame.evaluate(frameTimes, 60)];
  report(
    `a stream of ${EVENTS} events, a frame while scrolling, to one at rest`,
    { ratio: oursMs / yardstickMs, oursMs, yardstickMs },
    2,
  );
} finally {
  project.ct2('stop');
  await workbench.close();
  removeFolder(scratch);
}
