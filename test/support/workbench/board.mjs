import { until } from './until.mjs';

/** The ticket board inside its webview. */
export class Board {
  constructor(frame, root) {
    this.frame = frame;
    this.root = root;
  }

  column(state) {
    return this.root.locator(`[data-column="${state}"]`);
  }

  /** A ticket's card, anywhere or in one column. */
  card(id, column) {
    return (column ? this.column(column) : this.root).locator(`[data-ticket="${id}"]`);
  }

  /** The ids of the cards that a column has drawn, in order. */
  ids(column) {
    return this.column(column)
      .locator('[data-ticket]')
      .evaluateAll((cards) => cards.map((card) => card.dataset.ticket));
  }

  /** Opens a ticket's panel. */
  open(id) {
    return this.card(id).press('Enter');
  }

  /** Takes the card's next step, which in the sidebar shows only under the mouse. */
  async press(id, name) {
    await this.card(id).and(this.root.locator(':not([aria-busy])')).hover();
    await this.card(id).getByRole('button', { name, exact: true }).click();
  }

  /** The sidebar starts with Done closed. */
  async showDone() {
    const heading = this.column('done').locator('.lane-header');
    if ((await heading.getAttribute('aria-expanded')) === 'false') await heading.click();
    return this;
  }

  /** Drags a card to just above another. */
  async dragAbove(id, other) {
    const { mouse } = this.frame.page();
    await this.card(id).hover({ position: { x: 40, y: 10 } });
    const [from, to] = [await this.card(id).boundingBox(), await this.card(other).boundingBox()];
    await mouse.down();
    await mouse.move(from.x + 60, from.y + 12, { steps: 3 });
    await until(`a place above ${other}`, async () => {
      await mouse.move(to.x + 60, to.y + 4, { steps: 3 });
      return (await this.card(other).getAttribute('data-drop')) === 'before';
    });
    await mouse.up();
  }

  /** Drags a card onto a column. `whileOver` runs before the drop, to look at how the columns answer. */
  async drag(id, column, { whileOver } = {}) {
    const { mouse } = this.frame.page();
    const grip = { x: 12, y: 12 };
    await this.card(id).and(this.root.locator(':not([aria-busy])')).hover({ position: grip });
    const from = await this.card(id).boundingBox();
    await mouse.down();
    await mouse.move(from.x + 2 * grip.x, from.y + 2 * grip.y, { steps: 3 });

    // Measured once the drag is under way, since the board may then make room for the drop.
    await this.column(column).scrollIntoViewIfNeeded();
    const to = await this.column(column).boundingBox();
    await mouse.move(to.x + to.width / 2, to.y + Math.min(to.height / 2, 80), { steps: 5 });
    await whileOver?.();
    await mouse.up();
  }
}
