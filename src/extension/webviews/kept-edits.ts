import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { parseObject } from '../../ledger/text/json';
import { sha256 } from '../../ledger/text/stamps';
import { rename } from '../../system/files';

/**
 * What has been typed in a panel and not yet confirmed. It is kept in files beside the extension, since VS Code saves
 * a panel's own state, and a memento, only now and then, and a reload loses the latest.
 */
export class KeptEdits {
  private readonly folder: string;

  constructor({ storageUri, globalStorageUri }: vscode.ExtensionContext) {
    this.folder = path.join((storageUri ?? globalStorageUri).fsPath, 'edits');
  }

  private fileOf = (key: string): string => path.join(this.folder, `${sha256(key)}.json`);

  get(key: string): unknown {
    const file = this.fileOf(key);
    return fs.existsSync(file) ? parseObject(fs.readFileSync(file, 'utf8')) : undefined;
  }

  set(key: string, edits: object | undefined): void {
    const file = this.fileOf(key);
    if (!edits) return fs.rmSync(file, { force: true });
    fs.mkdirSync(this.folder, { recursive: true });
    fs.writeFileSync(`${file}.part`, JSON.stringify(edits));
    rename(`${file}.part`, file);
  }
}
