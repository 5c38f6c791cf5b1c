/** Brings the base into a submitted ticket by a merge commit, which leaves its own patch, and so its approvals, as they are. */
import { LEDGER, paths } from '../../ledger/model/paths';
import { AdvisedRefusal, Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { readSubmission, type Submission } from '../../ledger/records/submission';
import { commitEffects } from '../../ledger/store/journal';
import { withLedgerLock } from '../../ledger/store/lock';
import { logged } from '../../ledger/store/move';
import { formatJson } from '../../ledger/text/json';
import { listSome } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { Git } from '../../system/git';
import { treeWithout, userCommit } from '../../system/trees';
import { advanceBranch, usableCheckoutOf } from '../git/branches/advance';
import { baseBranch, deletedBranch, divergence, fetchRemote, forkPoint, newestBase } from '../git/branches/branches';
import { mergeTarget } from '../git/branches/fork';
import { Landings } from '../git/branches/landings';
import { patchOf } from '../git/branches/patch';
import { pullRequestOf } from '../git/branches/push';
import { stackParentOf } from '../git/branches/stack';
import { openRepository } from '../git/files/fingerprint';
import { assertGitState } from '../git/files/git-state';
import { pin } from '../git/files/pins';
import type { StepReport } from '../git/files/step-report';
import { enterWorkdir } from '../git/files/workdir';
import { runOnCommit } from '../verify/clean-runs';
import { announced, type CheckProgress, checksOf, claimOf } from '../verify/run-checks';
import { recordClaim } from '../verify/runner';
import { branchChangedSince } from '../verify/snapshot';
import { failedChecks } from './keep-green';

export interface Refreshed extends StepReport {
  ticket: string;
  changed: boolean;
  /** Whether every check passed. A ticket in review is refreshed either way, and a failure then holds it there. */
  ok: boolean;
  /** What to do about a check that failed. */
  advice?: string;
}

const wayOut = ({ id, state }: Ticket): string =>
  state === 'done'
    ? `"ct2 follow-up ${id}" drafts a ticket to fix that.`
    : `"ct2 send-back ${id} --reason TEXT" returns it for rework.`;

const diverged = (ticket: Ticket, why: string) =>
  new AdvisedRefusal('diverged', `${why} Nothing was changed.`, wayOut(ticket));

/** The dependency that it stands on until that lands, and from then on the base branch. */
async function baseOf(ledger: Ledger, git: Git, ticket: Ticket): Promise<{ name: string; commit: string }> {
  const parent = stackParentOf(ledger, ticket.id);
  if (parent && !(await new Landings(ledger, git).isLanded(parent)))
    return { name: parent.branch, commit: parent.commit };
  const name = await baseBranch(ledger, git, ticket);
  const commit = (pullRequestOf(ticket) && (await mergeTarget(git, name))) || (await newestBase(ledger, git, ticket));
  if (!commit) throw new Refusal('git', `There is no branch ${name}. Set git_default_base.`);
  return { name, commit };
}

/** The tip of the ticket's branch, which may have been rebased but must hold the patch that was submitted. */
async function submittedTip(ledger: Ledger, git: Git, ticket: Ticket, submission: Submission, branch: string) {
  const tip = await git.localBranch(branch);
  if (!tip) throw new Refusal('git', deletedBranch(branch, submission.head!));
  if (submission.commit !== submission.head || (await branchChangedSince(ledger, ticket, submission)))
    throw diverged(ticket, `${branch} does not hold the change that was submitted.`);
  await usableCheckoutOf(git, branch);
  return tip;
}

function recordRefresh(
  ledger: WritableLedger,
  ticket: Ticket,
  old: Submission,
  now: Partial<Submission>,
): Promise<void> {
  const { id, round } = ticket;
  const earlier = [...(old.refreshed_from ?? []), old.fingerprint, ...(old.commit ? [old.commit] : [])];
  return withLedgerLock(ledger, () => {
    // Approved meanwhile, it needs the new record all the same, since its branch has moved.
    commitEffects(ledger, [
      { do: 'write', path: paths.submission(id, round), text: formatJson({ ...old, ...now, refreshed_from: earlier }) },
      logged(`refresh ticket=${id} -> ${now.commit?.slice(0, 12)}`),
    ]);
  });
}

export async function refresh(ledger: WritableLedger, query: string, progress: CheckProgress = {}): Promise<Refreshed> {
  const ticket = openTicket(ledger, query, ['in-review', 'done']);
  const { id, round } = ticket;
  const git = await openRepository(ledger);
  const submission = readSubmission(ledger, id, round);
  const branch = submission?.branch;
  if (!git || !submission || !branch)
    throw new Refusal(
      'git',
      `${ticket.name} was not submitted from a branch of its own, so there is nothing to refresh.`,
    );
  await assertGitState(git);
  enterWorkdir(ledger, ticket);
  const unchanged = { ticket: ticket.name, branch, changed: false, ok: true, warnings: await fetchRemote(git) };
  unchanged.warnings.push(...[(await divergence(ledger, git, ticket)) ?? []].flat());
  const landings = new Landings(ledger, git);
  if (ticket.state === 'done' && (await landings.isLanded(ticket)))
    return { ...unchanged, notes: [`${id} has landed already.`] };

  const tip = await submittedTip(ledger, git, ticket, submission, branch);
  const base = await baseOf(ledger, git, ticket);
  let commit = tip;
  if (!(await git.isAncestor(base.commit, tip))) {
    const change = { branch, commit: tip, base: await forkPoint(ledger, git, ticket, tip) };
    const { tree, conflicts } = await landings.merge(git, base.commit, ticket, change);
    if (conflicts.length > 0) throw diverged(ticket, `${id} conflicts with ${base.name} in ${listSome(conflicts)}.`);
    commit = await userCommit(git, tree, [tip, base.commit], `Merge branch '${base.name}' into ${branch}`);
  }
  if (commit === submission.head) return { ...unchanged, notes: [`${id} has all of ${base.name} already.`] };
  const fork = (await forkPoint(ledger, git, ticket, commit)) ?? base.commit;
  if ((await patchOf(git, fork, commit)) !== submission.patch)
    throw diverged(ticket, `With ${base.name} brought in, the patch of ${id} is no longer the one that was submitted.`);

  const results = await runOnCommit(ledger, commit, checksOf(ledger, ticket), {
    ...announced(progress),
    purpose: 'check',
    ticket,
    mustStart: ticket.touchedFiles,
  });
  for (const run of results) recordClaim(ledger, run, claimOf(ticket, run));
  const failed = failedChecks(results);
  const unproven = results.find(({ fingerprint }) => !fingerprint);
  // A done ticket keeps the proof that it has.
  if (failed && openTicket(ledger, ticket.name).state === 'done')
    throw diverged(ticket, `With ${base.name} brought in, ${id} fails ${failed}.`);
  if (unproven) {
    const files = listSome(unproven.changedFiles ?? []) || 'files';
    throw new Refusal(
      'unproven',
      `The check of AC${unproven.ac} changed ${files}, so it proves nothing. Have git ignore them.`,
    );
  }
  const fingerprint = await treeWithout(git, commit, LEDGER);
  await pin(git, id, `r${round}`, commit);
  if (commit !== tip) unchanged.warnings.push(...(await advanceBranch(git, branch, tip, commit)));
  await recordRefresh(ledger, ticket, submission, { commit, head: commit, base: fork, fingerprint });
  const outcome = failed ? `It now fails ${failed}.` : 'Its patch is unchanged, so its reviews hold.';
  return {
    ...unchanged,
    changed: true,
    ok: !failed,
    advice: failed ? wayOut(ticket) : undefined,
    notes: [`Brought ${base.name} into ${branch}. ${outcome}`],
  };
}
