import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** A new temporary folder, by its real path: git and VS Code report that one, and macOS links its /tmp. */
export const makeScratchFolder = (purpose) =>
  fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), `ct2-${purpose}-`)));

/** A process that was just killed may still be writing its log, hence the further attempts. */
export const removeFolder = (folder) => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
