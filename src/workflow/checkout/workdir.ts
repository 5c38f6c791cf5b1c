import fs from 'node:fs';
import path from 'node:path';
import type { Ledger } from '../../ledger/ledger';
import { Refusal } from '../../ledger/problem';
import { worktreeRecord } from '../../ledger/records/whereabouts';

export function lostWorktree(ledger: Ledger, id: string): string | undefined {
  const root = worktreeRecord.read(ledger, id)?.root;
  if (!root || fs.existsSync(path.join(root, '.git'))) return undefined;
  const ways = `"ct2 worktree ${id}" makes it again from its branch, and "ct2 worktree ${id} --remove" forgets it.`;
  return `The worktree of ${id}, ${root}, has been removed. ${ways}`;
}

/** Where a ticket's code is: its own worktree if it has one, whichever folder asks. */
export function workdirOf(ledger: Ledger, { id }: { id: string }): string {
  const lost = lostWorktree(ledger, id);
  if (lost) throw new Refusal('git', lost);
  return worktreeRecord.read(ledger, id)?.workdir ?? ledger.workdir;
}
