import type { Ledger } from '../../ledger/ledger';
import { readSubmission } from '../../ledger/records/submission';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { Git } from '../../system/git';
import { changedFiles } from '../proof/fingerprint';
import { patchOf } from '../proof/snapshot';
import { baseTips } from './branches';

/** How many of the commits that touch a ticket's files are tried as its squash. */
const MOST_CANDIDATES = 100;

/** Done is not merged. This tells whether a done ticket's patch has arrived somewhere, by merge, rebase or squash. */
export class Landings {
  private readonly histories = new Map<string, Promise<Set<string>>>();
  private tips: Promise<string[]> | undefined;

  constructor(
    private readonly ledger: Ledger,
    private readonly git: Git | undefined,
  ) {}

  /** Whether it is on the base branch. A ticket with no branch lands at once. */
  async isLanded(ticket: Ticket): Promise<boolean> {
    if (!this.git) return true;
    for (const tip of await (this.tips ??= baseTips(this.ledger, this.git)))
      if (await this.isIn(tip, ticket)) return true;
    return (await this.reviewedCommit(ticket)) === undefined;
  }

  async isIn(tip: string, ticket: Ticket): Promise<boolean> {
    const { git } = this;
    const commit = await this.reviewedCommit(ticket);
    if (!git || !commit || (await this.historyOf(git, tip)).has(commit)) return true;
    const fork = await git.ask('merge-base', commit, tip);
    if (!fork) return false;
    const files = await changedFiles(git, fork, commit);
    const isRebased = !/^\+/m.test(await git.run('cherry', tip, commit));
    return files.length === 0 || isRebased || hasSquash(git, { fork, commit, tip, files });
  }

  /** Other tools pin no commit, so there the branch stands in, for as long as it exists. */
  private async reviewedCommit(ticket: Ticket): Promise<string | undefined> {
    const submission = readSubmission(this.ledger, ticket.id, ticket.round);
    if (submission) return submission.branch && submission.head;
    return ticket.branch && this.ledger.config.gitStrategy === 'branch-per-ticket'
      ? this.git?.localBranch(ticket.branch)
      : undefined;
  }

  /** One listing answers for every merged ticket, where asking git would cost a process each. */
  private historyOf(git: Git, tip: string): Promise<Set<string>> {
    if (!this.histories.has(tip))
      this.histories.set(
        tip,
        git.ask('rev-list', tip, '--').then((list) => new Set(list?.split('\n'))),
      );
    return this.histories.get(tip)!;
  }
}

/** A later commit that makes the same change, or that leaves the ticket's files exactly as they were reviewed. */
async function hasSquash(
  git: Git,
  { fork, commit, tip, files }: { fork: string; commit: string; tip: string; files: string[] },
): Promise<boolean> {
  const touching = await git.run(
    'rev-list',
    '--reverse',
    '--no-merges',
    `${fork}..${tip}`,
    '--',
    `:(top,literal)${files[0]}`,
  );
  const patch = await patchOf(git, fork, commit);
  for (const candidate of touching.split('\n').filter(Boolean).slice(0, MOST_CANDIDATES)) {
    const different = new Set(await changedFiles(git, commit, candidate));
    if (
      !files.some((file) => different.has(file)) ||
      (await patchOf(git, await git.resolve(`${candidate}^`), candidate)) === patch
    )
      return true;
  }
  return false;
}
