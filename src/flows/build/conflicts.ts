/** A follow-up's merge is ours to start and to commit. Its builder only edits the files. */

import { mendedBy, startMerge, takeResolutions, unmergedFiles } from '../../core/git/checkouts/merge';
import { isMerging } from '../../core/git/files/git-state';
import type { Ledger } from '../../ledger/reader/ledger';
import type { Ticket } from '../../ledger/tickets/ticket';
import { quoted } from '../../runtime/prompt';
import { Git } from '../../system/git';

/** What the builder is told, for as long as the merge is under way. */
export async function mergeBriefing(ticket: Ticket, workdir: string): Promise<string[]> {
  const git = new Git(workdir);
  if (!mendedBy(ticket) || !isMerging(git)) return [];
  const files = await unmergedFiles(git);
  return [
    '## The merge\n\nCT2 has merged the base branch into this folder, and commits that merge when you are done. Run no git command that changes anything. Edit each file below so that it keeps what both sides meant, with no conflict marker left. If one side deleted the file, keep it or delete it. Then make the checks pass.',
    ...quoted('The files in conflict', files.join('\n')),
  ];
}

/** Returns what is still wrong with it. */
export async function settleMerge(ticket: Ticket, workdir: string): Promise<string[]> {
  const git = new Git(workdir);
  if (!mendedBy(ticket) || !isMerging(git)) return [];
  const marked = await takeResolutions(git);
  return marked.length > 0 ? [`These files still have conflict markers: ${marked.join(', ')}`] : [];
}

/** For a builder that gave the merge up. Its other work is committed by now, so the merge can start again. */
export async function restartMerge(ledger: Ledger, ticket: Ticket): Promise<string[]> {
  const { notes } = await startMerge(ledger, ticket);
  return notes.length > 0
    ? ['The merge was undone, so CT2 has started it again. Resolve it by editing the files.']
    : [];
}
