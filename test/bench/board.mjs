// The board in a real workbench, beside Backlog.md's in the same browser.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser } from '../support/workbench/session.mjs';
import { until } from '../support/workbench/until.mjs';
import { openWorkbench } from '../support/workbench/workbench.mjs';
import { titleOf } from './ledgers.mjs';
import { median, report, reportAmount, time } from './support.mjs';

const OPENINGS = 3;
const CHANGES = 9;
const IDLE_MS = 4_000;
const PATIENCE = { timeout: 300_000 };
const QUERY = 'retry uploads 42';

const ratioOf = (oursMs, yardstickMs) => ({ ratio: oursMs / yardstickMs, oursMs, yardstickMs });
export const countNodes = (frame) => frame.evaluate(() => document.querySelectorAll('*').length);

async function medianOf(count, measure) {
  const values = [];
  for (let index = 0; index < count; index++) values.push(await measure(index));
  return median(values);
}

/** From `change` until the page holds the text. The page reads the clock, so the driver's round trips are left out. */
export async function changeToScreen(frame, text, change) {
  await sleep(500);
  await frame.evaluate((wanted) => {
    const holds = ({ target, addedNodes, type }) =>
      (type === 'characterData' ? [target] : [...addedNodes]).some((node) => node.textContent.includes(wanted));
    globalThis.shownAt = new Promise((resolve) => {
      const observer = new MutationObserver((records) => {
        if (!records.some(holds)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
      });
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    });
  }, text);
  const changedAt = Date.now();
  change();
  return (await frame.evaluate(() => globalThis.shownAt)) - changedAt;
}

/** From the key's event until the frame after it has been drawn. */
async function slowestKey({ frame, root }) {
  await root.getByRole('textbox', { name: 'Search' }).click();
  await frame.evaluate(() => {
    globalThis.keyTimes = [];
    document.addEventListener(
      'keydown',
      ({ timeStamp }) =>
        requestAnimationFrame(() => setTimeout(() => globalThis.keyTimes.push(performance.now() - timeStamp))),
      true,
    );
  });
  await frame.page().keyboard.type(QUERY, { delay: 200 });
  const times = await frame.evaluate(() => globalThis.keyTimes);
  return { keyMs: median(times), slowestKeyMs: Math.max(...times) };
}

/** Opens a window on the folder, with the probe beside our extension. */
async function withWindow(folder, use) {
  const portFile = `${folder}.port`;
  fs.rmSync(portFile, { force: true });
  const beside = path.join(import.meta.dirname, 'probe');
  const workbench = await openWorkbench({ folder, beside, env: { PROBE_PORT_FILE: portFile } });
  const probe = async (what = '') => {
    const port = await until('the probe', () => fs.existsSync(portFile) && fs.readFileSync(portFile, 'utf8'));
    return (await fetch(`http://127.0.0.1:${port}/${what}`)).json();
  };
  try {
    return await use(workbench, probe);
  } finally {
    await workbench.close();
  }
}

async function atRest(probe) {
  await probe('rest');
  const idleMs = await medianOf(5, async () => {
    const before = await probe();
    await sleep(IDLE_MS);
    return (await probe()).cpuMs - before.cpuMs;
  });
  return { idleMs, mebibytes: (await probe()).mebibytes };
}

async function timeOpening(workbench) {
  await workbench.palette.run('View: Close All Editors');
  await sleep(1_000);
  await workbench.palette.run('CT2: Open Board');
  return time(async () => (await workbench.board('editor')).root.locator('[data-ticket]').first().waitFor());
}

const measureOurs = ({ ours, count }) =>
  withWindow(ours.folder, async (workbench, probe) => {
    const firstOpenMs = await timeOpening(workbench);
    const startBlockedMs = (await probe()).blockedMs;
    const loaded = async () => {
      const board = await workbench.board('editor');
      await board.frame.locator('main[aria-busy="true"]').waitFor({ state: 'detached', ...PATIENCE });
      return board;
    };
    // Backlog.md's server has started by the time that its page is timed, and so has our window.
    const openMs = await medianOf(OPENINGS, () => loaded().then(() => timeOpening(workbench)));
    const board = await loaded();
    const file = `.ct2/draft/${count}-ticket.md`;
    const changeMs = await medianOf(CHANGES, (index) =>
      changeToScreen(board.frame, `Changed ${index}`, () =>
        ours.write(file, ours.read(file).replace(/^title: .*/m, `title: Changed ${index}`)),
      ),
    );
    const nodes = await countNodes(board.frame);
    const keys = await slowestKey(board);
    const { blockedMs } = await probe();
    const rest = await atRest(probe);
    return { firstOpenMs, openMs, changeMs, nodes, startBlockedMs, blockedMs, ...keys, ...rest };
  });

async function measureTheirs({ theirs, count }) {
  const browser = await launchBrowser();
  const server = await theirs.serve();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const openMs = await medianOf(OPENINGS, () =>
      time(async () => {
        await page.goto(server.url, { waitUntil: 'commit', ...PATIENCE });
        await page.waitForFunction((text) => document.body?.textContent.includes(text), titleOf(count), PATIENCE);
      }),
    );
    const changeMs = await medianOf(CHANGES, (index) =>
      changeToScreen(page, `Changed ${index}`, () => theirs.retitle(count, `Changed ${index}`)),
    );
    return { openMs, changeMs, nodes: await countNodes(page) };
  } finally {
    await browser.close();
    await server.stop();
  }
}

export async function benchBoard(small, large) {
  const bare = await withWindow(small.theirs.folder, async (_, probe) => {
    await sleep(5_000);
    return { ...(await probe()), ...(await atRest(probe)) };
  });
  const [few, ours] = [await measureOurs(small), await measureOurs(large)];
  const title = `board at ${large.count}`;
  report(`${title}, open to first cards, to ours at ${small.count}`, ratioOf(ours.openMs, few.openMs), 1.5);
  report(`${title}, the same in a window that has just started`, ratioOf(ours.firstOpenMs, few.firstOpenMs), 1.5);
  reportAmount(`${title}, DOM nodes`, ours.nodes, '', 5_000);
  reportAmount(`${title}, a key of a search`, ours.keyMs, ' ms', 50);
  reportAmount(`${title}, the slowest key`, ours.slowestKeyMs, ' ms', 50);
  reportAmount(`${title}, memory added to the host`, ours.mebibytes - bare.mebibytes, ' MiB', 100);
  reportAmount(`${title}, the host's longest block after the first cards`, ours.blockedMs, ' ms', 50);
  report(`${title}, its longest before, to a window without CT2`, ratioOf(ours.startBlockedMs, bare.blockedMs), 1.5);
  report(`${title}, the host's idle work, to a window without CT2`, ratioOf(ours.idleMs, bare.idleMs), 1.5);

  const theirs = await measureTheirs(large);
  report(`${title}, open to first cards, to Backlog.md`, ratioOf(ours.openMs, theirs.openMs), 0.1);
  reportAmount(`${title}, file change to screen`, ours.changeMs, ' ms', 50);
  report(`${title}, file change to screen, to Backlog.md`, ratioOf(ours.changeMs, theirs.changeMs), 0.05);
  reportAmount(`${title}, Backlog.md's DOM nodes`, theirs.nodes, '');
}
