import { expect } from 'vitest';
import { violationsIn } from '../support/workbench/axe.mjs';
import { journey } from '../support/workbench/journey.mjs';
import { unpackLedger } from '../support/stored-ledger.mjs';

const test = journey((scratch) => {
  unpackLedger('0.1.0', scratch);
  return { folder: scratch, viewport: { width: 1600, height: 1000 } };
});

/** Each is the command that opens it, what shows once it has loaded, and the row to pick on the way. */
const VIEWS = {
  board: ['CT2: Open Board', '[data-board="editor"] [data-ticket="001"]'],
  sidebar: ['CT2: Focus on Board View', '[data-board="sidebar"] [data-ticket]'],
  canvas: ['CT2: Open Helm Canvas', '[data-canvas="editor"] h1'],
  run: ['Show Auto Run', '.run table'],
  insights: ['CT2: Show Insights', '.insights table'],
};
const THEMES = {
  'Dark Modern': 'vscode-dark',
  'Light Modern': 'vscode-light',
  'Dark High Contrast': 'vscode-high-contrast',
  'Light High Contrast': 'vscode-high-contrast-light',
};

async function open(workbench, name) {
  const [command, marker] = VIEWS[name];
  await (command.startsWith('CT2: ') ? workbench.palette.run(command) : workbench.palette.more(command));
  return workbench.webview(marker);
}

async function expectNoViolations(workbench, frame, name) {
  const found = {};
  for (const [theme, kind] of Object.entries(THEMES)) {
    await workbench.setTheme(theme);
    await frame.locator(`body[data-vscode-theme-kind="${kind}"]`).waitFor();
    found[theme] = await violationsIn(frame);
    await workbench.screenshot(`${name}-${theme}`);
  }
  expect(found).toEqual(Object.fromEntries(Object.keys(THEMES).map((theme) => [theme, []])));
}

test.for(Object.keys(VIEWS))('%s has no axe-core violation in any theme', async (name, { workbench }) => {
  await expectNoViolations(workbench, await open(workbench, name), name);
});

test('nor has the board with its filters open, a card selected and a refusal', async ({ workbench }) => {
  const frame = await open(workbench, 'board');
  await frame.getByRole('button', { name: 'Filters' }).click();
  await frame.getByRole('button', { name: 'Low', exact: true }).click();
  await frame.locator('[data-ticket="011"]').press('Shift+ArrowRight');
  await frame.locator('[data-refusal="011"]').waitFor();
  await expectNoViolations(workbench, frame, 'board-in-use');
});

test.for(['canvas', 'run'])('Tab reaches every control of the %s', async (name, { workbench }) => {
  const frame = await open(workbench, name);
  const controls = frame.locator(
    ':is(button, input, textarea, select, summary, a[href], [role="combobox"], [role="checkbox"]):not(:disabled, [disabled], [aria-disabled="true"]):visible',
  );
  const count = await controls.evaluateAll((all) => {
    globalThis.unreached = new Set(all);
    document.addEventListener('focusin', (event) =>
      event.composedPath().forEach((each) => globalThis.unreached.delete(each)),
    );
    return all.length;
  });
  const unreached = () =>
    frame.evaluate(() => [...globalThis.unreached].map(({ outerHTML }) => outerHTML.slice(0, 150)));
  await controls.first().focus();
  for (let presses = 0; presses < 2 * count && (await unreached()).length > 0; presses++)
    await workbench.page.keyboard.press('Tab');
  expect([count > 1, await unreached()]).toEqual([true, []]);
});
