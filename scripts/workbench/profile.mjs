import fs from 'node:fs';
import path from 'node:path';

/** Keeps a new VS Code from greeting the user or calling home. */
const QUIET = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'workbench.startupEditor': 'none',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'remote.autoForwardPorts': false,
};

export const ON_THE_BOARD = { 'ct2.openBoardOnStartup': true };

/** Makes a VS Code profile in `folder`, apart from the user's own. `args` select it, on the desktop or the server. */
export function makeProfile(folder, settings = {}) {
  const data = path.join(folder, 'data');
  fs.mkdirSync(path.join(data, 'User'), { recursive: true });
  fs.writeFileSync(path.join(data, 'User', 'settings.json'), JSON.stringify({ ...QUIET, ...settings }, null, 2));
  return {
    folder,
    logs: path.join(data, 'logs'),
    args: ['--user-data-dir', data, '--extensions-dir', path.join(folder, 'extensions')],
  };
}
