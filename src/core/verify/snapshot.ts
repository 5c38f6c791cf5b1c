import type { Problem } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { readStartingCommit, type Submission } from '../../ledger/records/submission';
import { timestamp } from '../../ledger/text/stamps';
import type { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { describeEmptyLinks, emptyLinks } from '../../system/submodules';
import { emptyTree, privateCommit } from '../../system/trees';
import { forkPoint, hasStarted } from '../git/branches/branches';
import { patchOf } from '../git/branches/patch';
import { changedFiles } from '../git/files/fingerprint';
import type { Checkout, Work } from './work';

/** The commit that a ticket's work is compared with. */
export async function baseOfWork(
  ledger: Ledger,
  ticket: Ticket,
  git: Git,
  { head, branch }: Checkout,
): Promise<string | undefined> {
  if (!head) return undefined;
  const fork =
    branch !== undefined && branch === ticket.branch ? await forkPoint(ledger, git, ticket, head) : undefined;
  const start = readStartingCommit(ledger, ticket.id);
  if (fork && (fork !== head || hasStarted(ledger, ticket))) return fork;
  if (start === 'unborn') return undefined;
  return (start && (await git.ask('merge-base', start, head))) ?? fork ?? head;
}

/** The working files as a commit, with what they are compared with. `work` must have been taken with `keep`. */
export async function snapshotOf(ledger: Ledger, ticket: Ticket, { fingerprint, checkout }: Work): Promise<Submission> {
  if (!checkout) return { timestamp: timestamp(), fingerprint };
  const git = new Git(ledger.workdir);
  const { head, uncommitted } = checkout;
  const message = `Snapshot of ticket ${ticket.id}, round ${ticket.round}`;
  const commit =
    head && uncommitted.length === 0 ? head : await privateCommit(git, fingerprint, head ? [head] : [], message);
  const base = await baseOfWork(ledger, ticket, git, checkout);
  const branch = checkout.branch === ticket.branch ? ticket.branch : undefined;
  return { timestamp: timestamp(), fingerprint, commit, base, branch, head, patch: await patchOf(git, base, commit) };
}

/** A folder with a repository of its own is committed as a bare link, so nobody else would get its files. */
export async function emptyLinkProblems(
  ledger: Ledger,
  ticket: Ticket,
  { commit, base }: Submission,
): Promise<Problem[]> {
  const folders = commit ? await emptyLinks(new Git(ledger.workdir), base, commit) : [];
  return folders.length > 0
    ? [{ code: 'nested_repository', line: ticket.front.lineOf('touched-files'), message: describeEmptyLinks(folders) }]
    : [];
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

/** The submitted files to which a later commit has given other contents. */
export async function filesCommittedSince(ledger: Ledger, { base, commit, head }: Submission): Promise<string[]> {
  const git = new Git(ledger.workdir);
  const tip = await git.resolve('HEAD');
  if (!commit || !tip || tip === head) return [];
  const since = async (from: string | undefined, to: string) => changedFiles(git, from ?? (await emptyTree(git)), to);
  const [committed, different] = [new Set(await since(head, tip)), new Set(await since(commit, tip))];
  return (await since(base, commit)).filter((file) => committed.has(file) && different.has(file));
}
