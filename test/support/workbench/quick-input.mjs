import { errors } from 'playwright-core';
import { until } from './until.mjs';

const LISTING_MS = 2_000;

/** The quick pick and the input box. */
export class QuickInput {
  constructor(page) {
    this.page = page;
    this.widget = page.locator('.quick-input-widget');
    this.input = this.widget.locator('.quick-input-box input');
    /** The prompt of an input box, or why its value is refused. */
    this.message = this.widget.locator('.quick-input-message');
    this.rows = this.widget.locator('.quick-input-list .monaco-list-row').filter({ visible: true });
  }

  /** The row whose label contains a string or matches a regular expression. */
  item(label) {
    return this.rows.filter({ has: this.page.locator('.label-name', { hasText: label }) }).first();
  }

  async labels() {
    await this.rows.first().waitFor();
    return this.rows.locator('.quick-input-list-row:first-child .label-name').allInnerTexts();
  }

  async pick(label) {
    await this.item(label).click();
  }

  /** Fills in the input box and accepts it. Name its `prompt` or placeholder when one box follows another. */
  async answer(text, { prompt } = {}) {
    if (prompt) {
      await this.message.filter({ hasText: prompt }).or(this.widget.getByPlaceholder(prompt)).first().waitFor();
    }
    await this.input.fill(text);
    await this.input.press('Enter');
  }

  async cancel() {
    await this.input.press('Escape');
    await this.widget.waitFor({ state: 'hidden' });
  }
}

export class Palette {
  constructor(page) {
    this.page = page;
    this.quickInput = new QuickInput(page);
  }

  /** Runs a command by its whole title, such as `CT2: Open Board`. */
  async run(title) {
    const row = this.quickInput.rows.filter({ has: this.page.getByText(title, { exact: true }) }).first();
    // An open palette never learns of a command that is enabled later, so waiting means opening it again.
    // It also closes when an editor that was still opening takes the focus.
    await until(`the command "${title}"`, async () => {
      const patience = { timeout: LISTING_MS };
      const isListed = this.search(`>${title}`, patience).then(() => row.click({ trial: true, ...patience }));
      if (await inTime(isListed)) return true;
      if (await this.quickInput.widget.isVisible()) await this.quickInput.cancel();
    });
    await row.click();
  }

  /** Runs one of those that "CT2: More Commands…" lists. */
  async more(title) {
    await this.run('CT2: More Commands…');
    await this.quickInput.widget.getByPlaceholder('Choose a CT2 command').fill(title);
    await this.quickInput.rows
      .filter({ has: this.page.getByText(title, { exact: true }) })
      .first()
      .click();
  }

  /** The titles now on offer that start with `prefix`, as far as they fit on the screen. */
  async titles(prefix) {
    await this.search(`>${prefix}`);
    const labels = await this.quickInput.labels();
    await this.quickInput.cancel();
    return labels.filter((label) => label.startsWith(prefix));
  }

  /** Opens the palette on `query`: commands start with `>`, a line number with `:`, files with nothing. */
  async search(query, patience) {
    await this.page.keyboard.press('F1');
    await this.quickInput.widget.getByPlaceholder('Type the name of a command').waitFor(patience);
    await this.quickInput.input.fill(query, patience);
  }
}

async function inTime(waiting) {
  try {
    await waiting;
    return true;
  } catch (error) {
    if (error instanceof errors.TimeoutError) return false;
    throw error;
  }
}
