import type { Ledger } from '../../ledger/reader/ledger';
import { readStartingCommit, type Submission } from '../../ledger/records/submission';
import { timestamp } from '../../ledger/text/stamps';
import type { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { privateCommit } from '../../system/trees';
import { forkPoint } from '../git/branches/branches';
import { patchOf } from '../git/branches/patch';
import { pin } from '../git/files/pins';
import type { Checkout, Work } from './work';

async function baseOf(
  ledger: Ledger,
  ticket: Ticket,
  git: Git,
  { head, branch }: Checkout,
): Promise<string | undefined> {
  if (!head) return undefined;
  const fork =
    branch !== undefined && branch === ticket.branch ? await forkPoint(ledger, git, ticket, head) : undefined;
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
  const git = new Git(ledger.workdir);
  const { head, uncommitted } = checkout;
  const message = `Snapshot of ticket ${ticket.id}, round ${ticket.round}`;
  const commit =
    head && uncommitted.length === 0 ? head : await privateCommit(git, fingerprint, head ? [head] : [], message);
  await pin(git, ticket.id, `r${ticket.round}`, commit);

  const base = await baseOf(ledger, ticket, git, checkout);
  const branch = checkout.branch === ticket.branch ? ticket.branch : undefined;
  return { timestamp: timestamp(), fingerprint, commit, base, branch, head, patch: await patchOf(git, base, commit) };
}

/** Whether the ticket's branch now holds another change than the one submitted. A rebase alone is no change. */
export async function branchChangedSince(
  ledger: Ledger,
  ticket: Ticket,
  { branch, head, patch }: Submission,
): Promise<boolean> {
  const git = new Git(ledger.workdir);
  const tip = branch && (await git.localBranch(branch));
  if (!tip || tip === head) return false;
  return (await patchOf(git, await forkPoint(ledger, git, ticket, tip), tip)) !== patch;
}
