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

  /** Where release 0.1.0 kept the edits of a canvas. */
  private readonly memento: vscode.Memento;

  constructor({ storageUri, globalStorageUri, workspaceState }: vscode.ExtensionContext) {
    this.memento = workspaceState;
    this.folder = path.join((storageUri ?? globalStorageUri).fsPath, 'edits');
  }

  private fileOf = (key: string): string => path.join(this.folder, `${sha256(key)}.json`);

  get(key: string): unknown {
    const file = this.fileOf(key);
    return fs.existsSync(file) ? parseObject(fs.readFileSync(file, 'utf8')) : this.memento.get(key);
  }

  set(key: string, edits: object | undefined): void {
    const file = this.fileOf(key);
    if (this.memento.get(key)) void this.memento.update(key, undefined);
    if (!edits) return fs.rmSync(file, { force: true });
    fs.mkdirSync(this.folder, { recursive: true });
    fs.writeFileSync(`${file}.part`, JSON.stringify(edits));
    rename(`${file}.part`, file);
  }
}
