import * as vscode from 'vscode';
import type { FileChange } from '../../core/reviews/change';
import type { TicketChanges } from '../../features/board/changes';
import { baseName } from '../../ledger/model/paths';
import { Git } from '../../system/git';
import { type Project, RESTRICTED } from '../projects/project';
import { VirtualFiles } from '../projects/virtual-files';

const MAX_SHOWN_BYTES = 8 * 1024 * 1024;

export async function textAt(
  { view }: Project,
  { revision, path }: { revision: string; path: string },
): Promise<string> {
  if (!vscode.workspace.isTrusted) return RESTRICTED;
  if (!revision) return '';
  const git = new Git(view.workdir);
  const blob = await git.resolve(`${revision}:./${path}`);
  const size = blob && (await git.ask('cat-file', '-s', blob));
  if (!blob || size === undefined) return blob ? `Submodule at ${blob}` : '';
  const text = Number(size) > MAX_SHOWN_BYTES ? '\0' : (await git.attempt('cat-file', 'blob', blob)).stdout;
  return text.includes('\0') ? `Binary or very large file, ${size} bytes (${blob})` : text;
}

/** A project file as it is in a commit or a fingerprint. */
export const codeFiles = new VirtualFiles('ct2-code', textAt);

export const workingFile = ({ view }: Project, path: string, workdir = view.workdir): vscode.Uri =>
  vscode.Uri.joinPath(vscode.Uri.file(workdir), path);

/** With no revision, the working file. */
export const fileAt = (project: Project, path: string, revision: string | undefined, workdir?: string): vscode.Uri =>
  revision ? codeFiles.uri(project, path, { revision, path }) : workingFile(project, path, workdir);

/** With no `base` the files are shown whole, and with no `commit` as they are now. */
export interface Revisions {
  base?: string;
  commit?: string;
  /** The ticket's own worktree. */
  workdir?: string;
}

export function sidesOf(
  project: Project,
  { path, from = path, status }: FileChange,
  { base, commit, workdir }: Revisions,
) {
  return {
    before: base && status !== 'added' ? fileAt(project, from, base) : undefined,
    after: status === 'deleted' ? undefined : fileAt(project, path, commit, workdir),
  };
}

export async function openMultiDiff(
  project: Project,
  title: string,
  files: FileChange[],
  revisions: Revisions,
): Promise<void> {
  const resources = files.map((file) => {
    const { before, after } = sidesOf(project, file, revisions);
    return [workingFile(project, file.path), before, after];
  });
  await vscode.commands.executeCommand('vscode.changes', title, resources);
}

/** One changed file, or without a path all of them. */
export async function openChanges(
  project: Project,
  { id }: { id: string },
  { files, revisions }: TicketChanges,
  path?: string,
): Promise<void> {
  const file = files.find((each) => each.path === path);
  if (!file) return openMultiDiff(project, `Changes of ${id}`, files, revisions);
  // A file that a revision lacks reads as empty there.
  const before = fileAt(project, file.from ?? file.path, revisions.base);
  const after =
    sidesOf(project, file, revisions).after ?? codeFiles.uri(project, file.path, { revision: '', path: '' });
  await vscode.commands.executeCommand('vscode.diff', before, after, `${baseName(file.path)} (changes of ${id})`);
}
