/** What a ticket has changed so far, for a person to look at. */
import { ALL_CODE, withWorkingFiles } from '../../core/git/files/fingerprint';
import { workdirOf } from '../../core/git/files/workdir';
import { type FileChange, filesChanged, submittedChange } from '../../core/reviews/change';
import { baseOfWork } from '../../core/verify/snapshot';
import { describeWork } from '../../core/verify/work';
import { Ledger } from '../../ledger/reader/ledger';
import { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { emptyTree } from '../../system/trees';

export interface TicketChanges {
  files: FileChange[];
  added?: number;
  removed?: number;
  /** Without `commit`, the files are compared as they are now, in `workdir`. */
  revisions: { base?: string; commit?: string; workdir?: string };
}

async function lineCounts(git: Git, from: string, to: string): Promise<Pick<TicketChanges, 'added' | 'removed'>> {
  const rows = await git.run('diff-tree', '-r', '--numstat', '--find-renames', from, to, '--', ...ALL_CODE);
  const sum = (column: number) =>
    rows.split('\n').reduce((total, row) => total + (Number(row.split('\t')[column]) || 0), 0);
  return { added: sum(0), removed: sum(1) };
}

/** Undefined where there is nothing to compare. */
export async function changesOf(ledger: Ledger, ticket: Ticket): Promise<TicketChanges | undefined> {
  if (ticket.state === 'draft' || ticket.state === 'backlog') return undefined;
  if (ticket.state !== 'in-progress') {
    const { files, range } = await submittedChange(ledger, ticket);
    return (
      range && { files, revisions: range, ...(await lineCounts(new Git(ledger.workdir), range.base, range.commit)) }
    );
  }
  return withWorkingFiles(ledger, ticket, { keep: false }, async (working) => {
    const [{ git, fingerprint }, { checkout }] = [working, await describeWork(ledger, ticket, working)];
    if (!git || !checkout) return undefined;
    const base = (await baseOfWork(ledger, ticket, git, checkout)) ?? (await emptyTree(git));
    const revisions = { base, workdir: workdirOf(ledger, ticket) };
    return {
      files: await filesChanged(git, base, fingerprint),
      revisions,
      ...(await lineCounts(git, base, fingerprint)),
    };
  });
}
