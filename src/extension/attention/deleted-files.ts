import * as vscode from 'vscode';
import path from 'node:path';
import { forgetMissing, missingRecords } from '../../ledger/backup/missing';
import { restoreLedger } from '../../ledger/backup/restore';
import { baseName, folderOf } from '../../ledger/model/paths';
import { ownBackup } from '../../ledger/reader/backup-place';
import { listSome, plural } from '../../ledger/text/lines';
import type { Project } from '../projects/project';
import { confirm } from '../ui/failures';
import { inert } from '../ui/text';

async function chooseDeleted(project: Project, title: string): Promise<string[]> {
  const files = missingRecords(project.fresh());
  if (files.length <= 1) return files;
  const items = files.map((path) => ({
    path,
    label: inert(baseName(path)),
    description: inert(folderOf(path)),
    picked: true,
  }));
  const picked = await vscode.window.showQuickPick(items, { title, canPickMany: true, ignoreFocusOut: true });
  return picked?.map(({ path }) => path) ?? [];
}

export async function restoreDeleted(project: Project): Promise<void> {
  const only = await chooseDeleted(project, 'Which deleted files do you want back?');
  if (only.length === 0) return;
  const ledger = project.writable({ anyProtocol: true });
  restoreLedger(ledger, { from: ownBackup(ledger)?.id, only });
  project.board.reload();
}

export async function forgetDeleted(project: Project): Promise<void> {
  const only = await chooseDeleted(project, 'Which files did you mean to delete?');
  const detail = `${listSome(only)}\n\nThe backup holds the last copy. Once it is forgotten, it cannot be restored.`;
  if (only.length === 0 || !(await confirm(`Forget ${plural(only.length, 'deleted file')}?`, detail, 'Forget'))) return;
  forgetMissing(project.writable(), only);
  project.backup.request();
}

/** Opens the backup of the first file, so that a person can see what it was. */
export async function showDeleted(project: Project): Promise<void> {
  const ledger = project.fresh();
  const [backup, [first]] = [ownBackup(ledger), missingRecords(ledger)];
  if (backup && first)
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path.join(backup.folder, first)));
}
