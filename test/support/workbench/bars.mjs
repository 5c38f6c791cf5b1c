// The frame around the editors: the activity bar, the sidebar and the status bar.

export class ActivityBar {
  constructor(page) {
    this.bar = page.locator('.part.activitybar');
  }

  entry(name) {
    return this.bar.getByRole('tab', { name });
  }

  /** Shows an entry's views. Clicking the selected entry would hide them. */
  async open(name) {
    if ((await this.entry(name).getAttribute('aria-selected')) !== 'true') await this.entry(name).click();
    await this.bar.getByRole('tab', { name, selected: true }).waitFor();
  }
}

export class Sidebar {
  constructor(page) {
    this.page = page;
    this.part = page.locator('.part.sidebar');
    this.welcome = this.part.locator('.welcome-view-content').filter({ visible: true });
  }

  /** A button in a view's title or in its welcome text. */
  button(name) {
    return this.part.getByRole('button', { name });
  }

  /** Drags the sidebar's right edge. */
  async resize(width) {
    const box = await this.part.boundingBox();
    const y = box.y + box.height / 2;
    await this.page.mouse.move(box.x + box.width, y);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + width, y, { steps: 4 });
    await this.page.mouse.up();
  }
}

export class StatusBar {
  constructor(page) {
    this.items = page.locator('.part.statusbar .statusbar-item').filter({ visible: true });
  }

  /** The item that shows some text. */
  item(text) {
    return this.items.filter({ hasText: text });
  }
}
