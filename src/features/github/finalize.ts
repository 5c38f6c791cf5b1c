import { legacyBranch, mergeMethodOf, NOT_A_REPOSITORY, unusedStrategy } from '../../core/git/branches/branches';
import { forkedFrom } from '../../core/git/branches/fork';
import { mergePullRequest } from '../../core/git/branches/merge-pull-request';
import { pullRequestOf } from '../../core/git/branches/push';
import { skipped, type StepReport } from '../../core/git/files/step-report';
import { landingHold } from '../../core/reviews/doubts';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { worktreeRecord } from '../../ledger/records/checkout-records';
import { readSubmission } from '../../ledger/records/submission';
import type { Ticket } from '../../ledger/tickets/ticket';
import { gh } from '../../system/gh';
import { Git } from '../../system/git';
import { needsConsent, publishesReviews } from './consent';
import { notePosted, postKey, wasPosted } from './posted';

export const REVIEW_OUTCOMES = ['approved', 'rejected', 'escalated'] as const;
export type ReviewOutcome = (typeof REVIEW_OUTCOMES)[number];

const ESCALATION_COMMENT = 'This change has used all its review rounds. A person should now revise it or close it.';

async function merge(ledger: Ledger, ticket: Ticket, pullRequest: string): Promise<StepReport> {
  if (ticket.state !== 'done')
    return skipped(`${ticket.name} is in ${ticket.state}, and only a done ticket is merged.`);
  const hold = landingHold(ledger, ticket);
  if (hold) return skipped(`${pullRequest} was not merged. ${hold}`);
  const reviewed = readSubmission(ledger, ticket.id, ticket.round)?.head;
  // gh would remove a worktree that has the branch, or fail on it after merging.
  const isInWorktree = worktreeRecord.read(ledger, ticket.id) !== undefined || ledger.workdir !== ledger.project;
  const failure = await mergePullRequest(ledger.workdir, {
    pr: pullRequest,
    method: mergeMethodOf(ledger, ticket),
    head: reviewed,
    deletesBranch: !isInWorktree,
  });
  if (failure) return skipped(`${pullRequest} was not merged: ${failure}`);
  const state = await gh(ledger.workdir, 'pr', 'view', pullRequest, '--json', 'state', '-q', '.state');
  const note =
    state.stdout.trim() === 'OPEN' ? `GitHub will merge ${pullRequest} when its turn comes.` : `Merged ${pullRequest}.`;
  const warnings = reviewed ? [] : ['No reviewed commit is on record, so whatever the branch held was merged.'];
  return { notes: [note], warnings };
}

async function escalate(ledger: WritableLedger, ticket: Ticket, pullRequest: string): Promise<StepReport> {
  const key = postKey(ticket, ticket.round, 'escalation');
  if (wasPosted(ledger, ticket, key)) return { notes: [`${pullRequest} has the comment already.`], warnings: [] };
  const { ok, failure } = await gh(ledger.workdir, 'pr', 'comment', pullRequest, '--body', ESCALATION_COMMENT);
  if (!ok) return skipped(`No comment was posted: ${failure}`);
  notePosted(ledger, ticket, key);
  return { notes: [`Commented on ${pullRequest}.`], warnings: [] };
}

/** Carries a verdict to the pull request. It never edits or moves the ticket. */
export async function finalize(ledger: WritableLedger, ticket: Ticket, outcome: ReviewOutcome): Promise<StepReport> {
  if (ledger.config.gitStrategy !== 'branch-per-ticket') return unusedStrategy(ledger.config);
  if (outcome === 'rejected' || (outcome === 'approved' && !ledger.config.autoMerge)) {
    return { notes: ['The pull request is left as it is.'], warnings: [] };
  }
  const git = await Git.open(ledger.workdir);
  if (!git) return skipped(NOT_A_REPOSITORY);
  const branch = ticket.branch ?? legacyBranch(ticket);
  // To gh, a bare name is a branch of the repository itself, and never a stranger's.
  const owner = (await forkedFrom(git))?.owner;
  const pullRequest =
    pullRequestOf(ticket) ?? ((await git.isBranchName(branch)) ? (owner ? `${owner}:${branch}` : branch) : undefined);
  if (!pullRequest) return skipped(`${ticket.name} names no pull request and no valid branch.`);
  return (outcome === 'approved' ? merge : escalate)(ledger, ticket, pullRequest);
}

/** Whether the configuration asks for this verdict to reach GitHub by itself. */
export function isPublished(ledger: Ledger, ticket: Ticket, outcome: ReviewOutcome): boolean {
  const { config } = ledger;
  if (config.gitStrategy !== 'branch-per-ticket') return false;
  if (outcome === 'approved') return config.autoMerge;
  return (
    outcome === 'escalated' && publishesReviews(config) && pullRequestOf(ticket) !== undefined && !needsConsent(ledger)
  );
}
