// The views in the bottom panel: Problems and the terminal.
import { matches, plain } from './text.mjs';
import { until } from './until.mjs';

export class Problems {
  constructor(page, palette) {
    this.palette = palette;
    this.view = page.locator('.markers-panel');
    this.summary = page.locator('[id="status.problems"]');
    this.rows = this.view.getByRole('treeitem', { level: 2 });
  }

  async open() {
    await this.palette.run('Problems: Focus on Problems View');
    await this.view.waitFor();
  }

  /** The entry that mentions some text. Clicking it opens its line. */
  row(text) {
    return this.rows.filter({ hasText: text });
  }
}

/** The active terminal, be it a shell or a task's. */
export class Terminal {
  constructor(page, palette) {
    this.page = page;
    this.palette = palette;
    this.screen = page.locator('.terminal-wrapper.active .xterm');
  }

  /** Starts a new shell and waits for its prompt. */
  async open() {
    const earlier = await this.screen.elementHandles();
    await this.palette.run('Terminal: Create New Terminal');
    for (const screen of earlier) await screen.waitForElementState('hidden');
    await this.waitFor(/\$$/);
  }

  async run(commandLine) {
    await this.screen.locator('textarea').focus();
    await this.page.keyboard.insertText(commandLine);
    await this.page.keyboard.press('Enter');
  }

  /** The rows on screen. A long line is wrapped into several. */
  async text() {
    const rows = await this.screen.locator('.xterm-rows > div').allTextContents();
    return rows
      .map((row) => plain(row).trimEnd())
      .join('\n')
      .trimEnd();
  }

  /** Waits until the screen shows a string or matches a regular expression, and returns the screen. */
  waitFor(wanted) {
    return until(`${wanted} in the terminal`, async () => {
      const text = await this.text();
      return matches(text, wanted) && text;
    });
  }
}
