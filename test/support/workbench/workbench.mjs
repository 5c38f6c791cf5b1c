import fs from 'node:fs';
import path from 'node:path';
import { ROOT, VSIX } from '../../../scripts/support/paths.mjs';
import { ActivityBar, Sidebar, StatusBar } from './bars.mjs';
import { Board } from './board.mjs';
import { Editor } from './editor.mjs';
import { readChannel } from './logs.mjs';
import { Problems, Terminal } from './panel.mjs';
import { ContextMenu, Dialog, Notifications } from './popups.mjs';
import { Palette, QuickInput } from './quick-input.mjs';
import { startSession, withPayload } from './session.mjs';
import { until } from './until.mjs';

const LOAD_TIMEOUT_MS = 90_000;
const THEMES = {
  dark: 'Dark Modern',
  light: 'Light Modern',
  'high-contrast': 'Default High Contrast',
  'high-contrast-light': 'Default High Contrast Light',
};

/**
 * Opens a real VS Code workbench with the packaged extension installed. Close it when done.
 *
 * @param {object} options
 * @param {string} [options.folder] The folder to open, or a .code-workspace file.
 * @param {string[]} [options.folders] Instead of `folder`: the roots of a multi-root workspace.
 * @param {object} [options.settings] User settings, on top of the harness's own.
 * @param {boolean} [options.usual] Leaves the harness's own settings out, as a user has it.
 * @param {string} [options.theme] A key of THEMES, or the id of any colour theme.
 * @param {boolean} [options.restricted] Opens in Restricted Mode.
 * @param {{ width: number, height: number }} [options.viewport]
 * @param {number} [options.deviceScaleFactor]
 * @param {object} [options.env] More variables for the extension host and its terminals.
 * @param {string} [options.beside] The folder of a second extension to load.
 * @param {string} [options.vsix] Another package than dist/ct2.vsix.
 */
export async function openWorkbench({ folder, folders, theme = 'dark', settings, vsix = VSIX, beside, ...options }) {
  if (!fs.existsSync(vsix)) throw new Error(`${vsix} is missing. Run \`npm run package\`.`);
  const themed = { 'workbench.colorTheme': THEMES[theme] ?? theme, ...settings };
  const session = await startSession({ ...options, vsix, settings: themed });
  try {
    const workbench = new Workbench(session, folders ?? [folder]);
    const target = folders ? writeWorkspaceFile(session.profile.folder, folders) : folder;
    const url = withPayload(session.server.urlFor(target), { extensionDevelopmentPath: beside });
    await session.page.goto(url, { timeout: LOAD_TIMEOUT_MS });
    await waitUntilLoaded(session.page);
    return workbench;
  } catch (error) {
    await session.close();
    throw error;
  }
}

function writeWorkspaceFile(parent, folders) {
  const file = path.join(parent, 'test.code-workspace');
  fs.writeFileSync(file, JSON.stringify({ folders: folders.map((folder) => ({ path: folder })) }));
  return file;
}

async function waitUntilLoaded(page) {
  const patience = { timeout: LOAD_TIMEOUT_MS };
  await page.locator('.monaco-workbench .part.statusbar').waitFor(patience);
  await page.waitForFunction(() => performance.getEntriesByName('code/didLoadExtensions').length > 0, null, patience);
}

class Workbench {
  #session;

  constructor(session, folders) {
    const { page } = session;
    this.#session = session;
    this.page = page;
    this.folders = folders;
    this.folder = folders[0];
    this.palette = new Palette(page);
    this.quickInput = new QuickInput(page);
    this.activityBar = new ActivityBar(page);
    this.sidebar = new Sidebar(page);
    this.statusBar = new StatusBar(page);
    this.editor = new Editor(page, this.palette, this.folder);
    this.problems = new Problems(page, this.palette);
    this.terminal = new Terminal(page, this.palette);
    this.notifications = new Notifications(page);
    this.dialog = new Dialog(page);
    this.contextMenu = new ContextMenu(page);
  }

  /** The frame of the webview that shows `marker`, a selector. A view that was hidden comes back as a new frame. */
  webview(marker) {
    return until(`a webview with ${marker}`, async () => {
      for (const frame of this.page.frames()) {
        if (frame.parentFrame() && (await shows(frame, marker))) return frame;
      }
    });
  }

  /** The board that is open in the `sidebar` or in an `editor`. */
  async board(place) {
    const marker = `[data-board="${place}"]`;
    const frame = await this.webview(marker);
    return new Board(frame, frame.locator(marker));
  }

  /** The panel of a ticket, once it is on screen. */
  async ticket(id) {
    const marker = `[data-ticket-panel="${id}"]`;
    return (await this.webview(marker)).locator(marker);
  }

  /** By its name in the picker. */
  async setTheme(label) {
    await this.palette.run('Preferences: Color Theme');
    await this.quickInput.pick(label);
  }

  async reload() {
    const loaded = this.page.waitForEvent('load', { timeout: LOAD_TIMEOUT_MS });
    await Promise.all([loaded, this.palette.run('Developer: Reload Window')]);
    await waitUntilLoaded(this.page);
  }

  /** Leaves Restricted Mode, as a user does. */
  async grantTrust() {
    await this.palette.run('Workspaces: Manage Workspace Trust');
    await this.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await this.statusBar.item('Restricted Mode').waitFor({ state: 'hidden' });
    await this.page
      .locator('.monaco-modal-editor-block')
      .getByRole('button', { name: /^Close/ })
      .first()
      .click();
    await this.page.locator('.workspace-trust-editor').waitFor({ state: 'hidden' });
  }

  /** Saves the window, or one locator, as test-results/NAME.png and returns that path. */
  async screenshot(name, target = this.page) {
    const file = path.join(ROOT, 'test-results', `${name.replace(/[^\w.-]+/g, '-').slice(0, 150)}.png`);
    await target.screenshot({ path: file });
    return file;
  }

  log(channel = 'CT2') {
    return readChannel(this.#session.profile, channel);
  }

  close() {
    return this.#session.close();
  }
}

async function shows(frame, marker) {
  try {
    return await frame.locator(marker).first().isVisible();
  } catch (error) {
    // A webview replaces its frame while it loads.
    if (frame.isDetached()) return false;
    throw error;
  }
}
