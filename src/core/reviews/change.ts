import path from 'node:path';
import type { Ledger } from '../../ledger/reader/ledger';
import { readSubmission } from '../../ledger/records/submission';
import type { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { emptyTree } from '../../system/trees';
import { forkPoint } from '../git/branches/branches';
import { mendedBy } from '../git/checkouts/merge';
import { ALL_CODE, openRepository, withWorkingFiles } from '../git/files/fingerprint';
import { takeManifest } from '../git/files/manifest';
import { isLockOf } from '../git/setup/installers';
import { touchedBy } from '../tickets/touched-files';
import { isTestFile } from '../verify/trials/file-kinds';

export interface FileChange {
  /** Relative to the project, so it starts with `../` for a file elsewhere in the repository. */
  path: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** Where a renamed file was. */
  from?: string;
}

/** What a ticket's reviewers are to read. */
export interface Change {
  /** Absent where there is no git to compare with. `files` are then the touched files as they are now. */
  range?: { base: string; commit: string };
  files: FileChange[];
  /** Why this may not be exactly what was submitted. */
  caveat?: string;
  outsideScope: FileChange[];
  /** Tests that were there before and no longer say the same, which is one way to make a check pass. */
  alteredTests: FileChange[];
}

const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
export async function filesChanged(git: Git, from: string, to: string): Promise<FileChange[]> {
  const prefix = await git.run('rev-parse', '--show-prefix');
  const fields = await git.paths(
    'diff-tree',
    '-r',
    '-z',
    '--name-status',
    '--find-renames',
    from,
    to,
    '--',
    ...ALL_CODE,
  );
  const nextPath = () => path.posix.relative(`/${prefix}`, `/${fields.shift()}`);
  const changes: FileChange[] = [];
  while (fields.length > 0) {
    const status = STATUSES[fields.shift()![0]!] ?? 'modified';
    changes.push(status === 'renamed' ? { status, from: nextPath(), path: nextPath() } : { status, path: nextPath() });
  }
  return changes;
}

async function rangeOf(ledger: Ledger, git: Git, ticket: Ticket): Promise<Pick<Change, 'range' | 'caveat'>> {
  const submission = readSubmission(ledger, ticket.id, ticket.round);
  if (submission?.commit && (await git.resolve(`${submission.commit}^{commit}`))) {
    const { base, commit, head, unresolved } = submission;
    if (unresolved && !submission.refreshed_from) {
      const caveat = `This is only what was changed to resolve the merge. The rest was reviewed as ticket ${mendedBy(ticket)}.`;
      return { range: { base: unresolved, commit }, caveat };
    }
    const caveat =
      commit === head ? undefined : 'This includes all work that was uncommitted, whichever ticket it was for.';
    return { range: { base: base ?? (await emptyTree(git)), commit }, caveat };
  }
  const commit = ticket.branch && (await git.localBranch(ticket.branch));
  const base = commit && (await forkPoint(ledger, git, ticket, commit));
  return commit && base
    ? { range: { base, commit }, caveat: `No snapshot was pinned, so this is ${ticket.branch} as it is now.` }
    : {};
}

/** Outside git no copy is kept, so reviewers read the working files. These are the ones that are no longer as submitted. */
export async function unpinnedChanges(ledger: Ledger, ticket: Ticket): Promise<string[]> {
  const submission = readSubmission(ledger, ticket.id, ticket.round);
  if (!submission || submission.commit) return [];
  return (
    (await withWorkingFiles(ledger, ticket, { keep: false }, (files) => files.changedSince(submission.fingerprint))) ??
    []
  );
}

async function touchedFilesNow(ledger: Ledger, ticket: Ticket): Promise<Pick<Change, 'files' | 'caveat'>> {
  const changed = await unpinnedChanges(ledger, ticket);
  const since = changed.length > 0 ? ` Changed since submitting: ${changed.join(', ')}.` : '';
  const files = Object.keys(await takeManifest(ledger.workdir, ticket.touchedFiles)).sort();
  return {
    files: files.map((file) => ({ path: file, status: 'modified' })),
    caveat: `There is no snapshot to compare, so these are the touched files as they are now.${since}`,
  };
}

export async function submittedChange(ledger: Ledger, ticket: Ticket): Promise<Change> {
  const git = await openRepository(ledger);
  const { range, caveat } = git ? await rangeOf(ledger, git, ticket) : {};
  if (!git || !range) return { ...(await touchedFilesNow(ledger, ticket)), outsideScope: [], alteredTests: [] };

  const files = await filesChanged(git, range.base, range.commit);
  const [isTouched, names] = [touchedBy(ticket.touchedFiles), files.map(({ path }) => path)];
  return {
    range,
    caveat,
    files,
    outsideScope: files.filter(
      ({ path, from = path }) => (!isTouched(path) || !isTouched(from)) && !isLockOf(names, path),
    ),
    alteredTests: files.filter(({ path, from = path, status }) => status !== 'added' && isTestFile(from)),
  };
}

/** In a later round, what has changed since the reviewers last read it. Undefined where that is not known, or nothing. */
export async function changeSinceLastRound(
  ledger: Ledger,
  ticket: Ticket,
  whole: Change,
): Promise<Required<Pick<Change, 'range' | 'files'>> | undefined> {
  const last = ticket.round > 0 ? readSubmission(ledger, ticket.id, ticket.round - 1) : undefined;
  const git = new Git(ledger.workdir);
  if (!whole.range || !last?.commit || !last.base || !(await git.resolve(`${last.commit}^{commit}`))) return undefined;
  // What the base branch brought in meanwhile is no part of it.
  const own = new Set([...whole.files, ...(await filesChanged(git, last.base, last.commit))].map(({ path }) => path));
  const files = (await filesChanged(git, last.commit, whole.range.commit)).filter(({ path }) => own.has(path));
  return files.length > 0 ? { range: { base: last.commit, commit: whole.range.commit }, files } : undefined;
}
