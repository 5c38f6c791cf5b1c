import type { Ledger } from '../../ledger/ledger';
import { readStartingCommit, type Submission } from '../../ledger/records/submission';
import { sha256, timestamp } from '../../ledger/text/stamps';
import type { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { forkPoint } from '../delivery/branches';
import { ALL_CODE } from './fingerprint';
import { type Checkout, emptyTree, type Work } from './work';

/** A snapshot is ours and never pushed, so it needs no identity from the user. */
const SNAPSHOT_AUTHOR = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'CT2'],
    [`GIT_${role}_EMAIL`, 'ct2@localhost'],
  ]),
);

/**
 * Names a change whatever it is based on. Unlike `git patch-id`, it minds blank space, which can be meaning.
 * One line of context says where each edit is, and no rebase can change that line without a conflict.
 */
export async function patchOf(git: Git, base: string | undefined, commit: string): Promise<string> {
  const from = base ?? (await emptyTree(git));
  const diff = await git.run(
    'diff-tree',
    '-r',
    '-p',
    '-U1',
    '--binary',
    '--no-renames',
    from,
    commit,
    '--',
    ...ALL_CODE,
  );
  return sha256(diff.replace(/^(index |@@ ).*\n/gm, ''));
}

async function baseOf(
  ledger: Ledger,
  ticket: Ticket,
  git: Git,
  { head, branch }: Checkout,
): Promise<string | undefined> {
  if (!head) return undefined;
  const fork = branch !== undefined && branch === ticket.branch ? await forkPoint(ledger, git, head) : undefined;
  const start = readStartingCommit(ledger, ticket.id);
  if (fork && fork !== head) return fork;
  if (start === 'unborn') return undefined;
  return (start && (await git.ask('merge-base', start, head))) ?? fork ?? head;
}

/** Pins the working files as a commit under `refs/ct2/`. `work` must have been taken with `keep`. */
export async function pinSnapshot(
  ledger: Ledger,
  ticket: Ticket,
  { fingerprint, checkout }: Work,
): Promise<Submission> {
  if (!checkout) return { timestamp: timestamp(), fingerprint };
  const git = new Git(ledger.workdir, SNAPSHOT_AUTHOR);
  const { head, uncommitted } = checkout;
  const message = `Snapshot of ticket ${ticket.id}, round ${ticket.round}`;
  const commit =
    head && uncommitted.length === 0
      ? head
      : await git.run('commit-tree', '--no-gpg-sign', '-m', message, ...(head ? ['-p', head] : []), fingerprint);
  // The hash is in the name, since a revised ticket starts again at round 0.
  await git.run(
    'update-ref',
    `refs/ct2/${ticket.id.replace(/\W/g, '_')}/r${ticket.round}-${commit.slice(0, 12)}`,
    commit,
  );

  const base = await baseOf(ledger, ticket, git, checkout);
  const branch = checkout.branch === ticket.branch ? ticket.branch : undefined;
  return { timestamp: timestamp(), fingerprint, commit, base, branch, head, patch: await patchOf(git, base, commit) };
}

/** Whether the ticket's branch now holds another change than the one submitted. A rebase alone is no change. */
export async function branchChangedSince(ledger: Ledger, { branch, head, patch }: Submission): Promise<boolean> {
  const git = new Git(ledger.workdir);
  const tip = branch && (await git.localBranch(branch));
  if (!tip || tip === head) return false;
  return (await patchOf(git, await forkPoint(ledger, git, tip), tip)) !== patch;
}
