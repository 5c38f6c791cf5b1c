// What the workbench lays over itself: toasts, modal dialogs and context menus.

export class Notifications {
  constructor(page) {
    this.toasts = page.locator('.notifications-toasts .notification-list-item');
  }

  toast(text) {
    return this.toasts.filter({ hasText: text }).first();
  }

  /** Waits for a toast and returns its whole message. */
  waitFor(text) {
    return this.toast(text).locator('.notification-list-item-message').innerText();
  }

  async choose(text, button) {
    await this.toast(text).getByRole('button', { name: button, exact: true }).click();
  }

  async dismiss(text) {
    // Its button shows only under the pointer, and a toast moves whenever another comes or goes.
    await this.toast(text)
      .getByRole('button', { name: 'Clear Notification', includeHidden: true })
      .dispatchEvent('click');
  }
}

export class Dialog {
  constructor(page) {
    this.box = page.locator('.monaco-dialog-box');
  }

  /** Waits for the dialog and returns its message and detail. */
  text() {
    return this.box.locator('.dialog-message-container').innerText();
  }

  async choose(button) {
    await this.box.getByRole('button', { name: button, exact: true }).click();
  }
}

export class ContextMenu {
  constructor(page) {
    this.page = page;
    this.items = page.locator('.context-view .monaco-menu').getByRole('menuitem');
  }

  /** Right-clicks `target`, which may be inside a webview. */
  async open(target) {
    await target.click({ button: 'right' });
    await this.items.first().waitFor();
  }

  async labels() {
    await this.items.first().waitFor();
    return this.items.locator('.action-label').allInnerTexts();
  }

  async choose(label) {
    const item = this.items.filter({ has: this.page.getByText(label, { exact: true }) });
    // A menu ignores clicks for its first 100 ms, but never the keyboard.
    await item.hover();
    await item.press('Enter');
    await item.waitFor({ state: 'hidden' });
  }

  async close() {
    await this.page.keyboard.press('Escape');
    await this.items.first().waitFor({ state: 'hidden' });
  }
}
