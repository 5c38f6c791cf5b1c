import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { plain } from './text.mjs';
import { until } from './until.mjs';

const SETTLE_MS = 600;

/** The active editor group. Only the lines on screen, and their lenses, are in the DOM. */
export class Editor {
  constructor(page, palette, folder) {
    this.page = page;
    this.folder = folder;
    this.palette = palette;
    this.group = page.locator('.editor-group-container.active');
    this.activeTab = this.group.getByRole('tab', { selected: true });
    // A lens with no command is a span, and so is the bar between two lenses.
    this.lenses = this.group.locator('.codelens-decoration > *').filter({ visible: true, hasText: /\w/ });
    this.lines = this.group.locator('.editor-instance .view-lines > .view-line');
    this.position = page.locator('[id="status.editor.selection"]');
  }

  /** A tab in any group. */
  tab(name) {
    return this.page.locator('.part.editor').getByRole('tab', { name });
  }

  /** Opens a file of the first folder, or any by its absolute path. Typing that finds files that search leaves out. */
  async open(file) {
    await this.palette.search(path.resolve(this.folder, file));
    await this.palette.quickInput.pick(path.basename(file));
    await this.waitForActive(path.basename(file));
    await this.lines.first().waitFor();
  }

  async waitForActive(name) {
    await this.activeTab.filter({ hasText: name }).waitFor();
  }

  async cursorLine() {
    return Number(/Ln (\d+)/.exec(await this.position.innerText())[1]);
  }

  async goToLine(line) {
    await this.palette.search(`:${line}`);
    await this.palette.quickInput.pick(`line ${line}`);
    await this.position.filter({ hasText: `Ln ${line},` }).waitFor();
  }

  /** The lines on screen, top to bottom. */
  async text() {
    return (await this.#placed(this.lines)).map((line) => line.text).join('\n');
  }

  /** Enters text at the cursor as a paste, so that it is not indented or completed on the way in. */
  async type(text) {
    await this.page.evaluate((value) => navigator.clipboard.writeText(value), text);
    await this.#press('ControlOrMeta+V');
    await this.group.locator('.tab.active.dirty').waitFor();
  }

  async replaceAll(text) {
    await this.#press('ControlOrMeta+A');
    await this.type(text);
  }

  async replaceLine(line, text) {
    await this.goToLine(line);
    // The cursor is in column 1.
    await this.#press('Shift+End');
    await this.type(text);
  }

  async save() {
    await this.#press('ControlOrMeta+S');
    await this.group.locator('.tab.active:not(.dirty)').waitFor();
  }

  /** The lenses whose title contains a string or matches a regular expression, in no particular order. */
  lens(title) {
    return this.lenses.filter({ hasText: title });
  }

  /** The titles of the lenses on screen, top to bottom. */
  async lensTitles() {
    return (await this.#placed(this.lenses)).map((lens) => lens.text.trim());
  }

  /** Clicks a lens: the only one with that title, or the one right `above` the line that contains some text. */
  async clickLens(title, { above } = {}) {
    await this.#lensesSettle();
    // While an editor waits for its lenses, it shows the last ones as plain text.
    if (above === undefined) return this.lens(title).and(this.group.locator('a')).click();
    const row = await until(`the lens "${title}" above "${above}"`, () =>
      this.lens(title).evaluateAll(rowAbove, above),
    );
    await this.lens(title)
      .and(this.group.locator(`[widgetid="${row}"] a`))
      .click();
  }

  /** A click is lost if the lens is redrawn under it. */
  async #lensesSettle() {
    const marked = () => this.lenses.evaluateAll((all) => all.map((lens) => (lens.mark ??= Math.random())).join());
    await until('the lenses to settle', async () => {
      const before = await marked();
      await setTimeout(SETTLE_MS);
      return before === (await marked());
    });
  }

  /** Monaco reuses its elements, so their order on screen is not their order in the DOM. */
  async #placed(locator) {
    const items = await locator.evaluateAll((elements) =>
      elements.map((element) => {
        const { top, left } = element.getBoundingClientRect();
        return { top, left, text: element.textContent };
      }),
    );
    return items.map((item) => ({ ...item, text: plain(item.text) })).sort((a, b) => a.top - b.top || a.left - b.left);
  }

  #press(keys) {
    return this.group.locator('.editor-instance').getByRole('textbox').first().press(keys);
  }
}

/** Runs in the page, and in one go, because lines shift as lenses arrive. Returns the id of a row of lenses. */
function rowAbove(lenses, text) {
  const box = (element) => element.getBoundingClientRect();
  const rows = lenses.map((lens) => lens.closest('[widgetid]'));
  const row = rows.find((candidate) =>
    [...candidate.closest('.monaco-editor').querySelectorAll('.view-lines > .view-line')].some(
      (line) =>
        Math.abs(box(line).top - box(candidate).bottom) < box(line).height / 2 &&
        line.textContent.replaceAll('\u00a0', ' ').includes(text),
    ),
  );
  return row?.getAttribute('widgetid');
}
