import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../../../ledger/model/problem';
import type { Ledger } from '../../../ledger/reader/ledger';
import { worktreeRecord } from '../../../ledger/records/checkout-records';
import { openForWriting } from '../../../ledger/store/lock';
import { gitPlaceOf, outermostRoot } from '../../../system/git-folder';
import { linkOf, relink } from '../../../system/worktree-links';

/** Beside the repository, where no test runner or linter will find it. */
export function worktreeFolderOf(ledger: Ledger, mainRoot: string): string {
  const [{ worktreeFolder }, outer] = [ledger.config, outermostRoot(mainRoot)];
  return worktreeFolder
    ? ledger.absolute(worktreeFolder)
    : path.join(`${outer}.worktrees`, path.relative(outer, mainRoot));
}

/** Where the files of a ticket's worktree are, if the project was moved or copied and git has lost track of them. */
function unlinkedRoot(ledger: Ledger, root: string): string | undefined {
  const mainRoot = gitPlaceOf(ledger.project)?.root ?? ledger.project;
  const beside = path.join(path.dirname(mainRoot), path.basename(path.dirname(root)));
  return [
    root,
    ...[worktreeFolderOf(ledger, mainRoot), beside].map((folder) => path.join(folder, path.basename(root))),
  ].find((candidate) => linkOf(ledger.project, candidate) === 'unlinked');
}

/** Why the ticket's worktree cannot be used as it is, if it has one. */
export function lostWorktree(ledger: Ledger, id: string): string | undefined {
  const root = worktreeRecord.read(ledger, id)?.root;
  const link = root && linkOf(ledger.project, root);
  if (!root || link === 'own') return undefined;
  const unlinked = unlinkedRoot(ledger, root);
  if (unlinked)
    return `This project was moved or copied, and git has lost track of the worktree of ${id}, ${unlinked}. "ct2 worktree ${id}" connects it again.`;
  const ways = `"ct2 worktree ${id}" makes it again from its branch, and "ct2 worktree ${id} --remove" forgets it.`;
  return `The worktree of ${id}, ${root}, ${link === 'foreign' ? 'belongs to the project that this one was copied from' : 'has been removed'}. ${ways}`;
}

/** Connects a ticket's worktree to a project that was moved, or that was copied with it. For commands that write. */
export function reconnectWorktree(ledger: Ledger, id: string): void {
  const known = worktreeRecord.read(ledger, id);
  const found = known && linkOf(ledger.project, known.root) !== 'own' ? unlinkedRoot(ledger, known.root) : undefined;
  const root = found && fs.realpathSync(found);
  if (!known || !root) return;
  const writable = openForWriting(ledger);
  if (relink(ledger.project, known.root, root))
    worktreeRecord.write(writable, id, {
      ...known,
      root,
      workdir: path.join(root, path.relative(known.root, known.workdir)),
    });
}

/** Where a ticket's code is: its own worktree if it has one, whichever folder asks. */
export function workdirOf(ledger: Ledger, { id }: { id: string }): string {
  const lost = lostWorktree(ledger, id);
  if (lost) throw new Refusal('git', lost);
  return worktreeRecord.read(ledger, id)?.workdir ?? ledger.workdir;
}

/** The same, for a command that is about to work there. */
export function enterWorkdir(ledger: Ledger, ticket: { id: string }): string {
  reconnectWorktree(ledger, ticket.id);
  return workdirOf(ledger, ticket);
}
