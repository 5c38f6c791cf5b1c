import { paths } from '../../../ledger/model/paths';
import type { Landing } from '../../../ledger/model/vocabulary';
import type { Ledger } from '../../../ledger/reader/ledger';
import { autoplanRecord } from '../../../ledger/records/autoplan';
import { landedRecord } from '../../../ledger/records/checkout-records';
import { readSubmission } from '../../../ledger/records/submission';
import type { Git } from '../../../system/git';
import { type Merged, mergeTrees, treeOf } from '../../../system/trees';
import { withScratchIndex } from '../../../system/working-tree';
import { changedFiles, openRepository } from '../files/fingerprint';
import { baseBranch, baseTips, newestBase } from './branches';
import { forkedFrom, mergeTarget } from './fork';
import { patchOf } from './patch';
import { stackParentOf } from './stack';

/** As much of a done ticket as landing needs. A card will do. */
export interface Done {
  id: string;
  round: number;
  branch?: string;
}

export interface ReviewedChange {
  branch: string;
  commit: string;
  /** What the reviewers compared it with, where that is on record. */
  base?: string;
}

/** What git has said, by ticket id. */
export type KnownLandings = ReadonlyMap<string, Landing>;

/** How many of the commits that touch a ticket's files are tried as its squash. */
const MOST_CANDIDATES = 100;

/** Done is not merged. This tells whether a done ticket's patch has arrived somewhere, by merge, rebase or squash. */
export class Landings {
  private readonly histories = new Map<string, Promise<Set<string>>>();
  /** By a ticket's own base, where it has one. */
  private readonly tips = new Map<string | undefined, Promise<string[]>>();

  constructor(
    private readonly ledger: Ledger,
    private readonly git: Git | undefined,
  ) {}

  /** Whether it is on the base branch. A ticket with no branch lands at once. */
  async isLanded(ticket: Done): Promise<boolean> {
    return (await this.reviewedChange(ticket)) === undefined || (await this.tipWith(ticket)) !== undefined;
  }

  /** The tip of the base, here or on origin, that holds the ticket. */
  async tipWith(ticket: Done): Promise<string | undefined> {
    const base = autoplanRecord.read(this.ledger, ticket.id)?.base;
    if (this.git && !this.tips.has(base)) this.tips.set(base, this.tipsOf(this.git, ticket));
    for (const tip of (await this.tips.get(base)) ?? []) if (await this.isIn(tip, ticket)) return tip;
    return undefined;
  }

  private async tipsOf(git: Git, ticket: Done): Promise<string[]> {
    const upstream = (await forkedFrom(git)) && (await mergeTarget(git, await baseBranch(this.ledger, git, ticket)));
    return [...(await baseTips(this.ledger, git, ticket)), ...(upstream ? [upstream] : [])];
  }

  async unlanded<T extends Done>(tickets: T[]): Promise<T[]> {
    const landed = await Promise.all(tickets.map((ticket) => this.isLanded(ticket)));
    return tickets.filter((_, index) => !landed[index]);
  }

  async stateOf(ticket: Done): Promise<Landing> {
    if (!this.git || (await this.isLanded(ticket))) return 'landed';
    // Whether it fits cannot be told before what it stands on has landed.
    const parent = stackParentOf(this.ledger, ticket.id);
    if (parent && !(await this.isLanded(parent))) return 'not-landed';
    const tip = await newestBase(this.ledger, this.git, ticket);
    const merged = tip ? await this.trialMerge(this.git, tip, ticket) : undefined;
    return merged?.conflicts.length ? 'conflicting' : 'not-landed';
  }

  async isIn(tip: string, ticket: Done): Promise<boolean> {
    const { git } = this;
    const change = await this.reviewedChange(ticket);
    if (!git || !change) return true;
    const { commit } = change;
    const history = await this.historyOf(git, tip);
    if (history.has(commit) || history.has(landedRecord.read(this.ledger, ticket.id)?.commit ?? commit)) return true;

    const fork = await git.ask('merge-base', commit, tip);
    if (!fork) return false;
    // Until its stack parent has arrived, a stacked ticket has landed only if the whole stack has, as one change.
    const parent = stackParentOf(this.ledger, ticket.id);
    const standsAlone = !parent || history.has(change.base ?? '') || (await this.isIn(tip, parent));
    const base = (standsAlone && change.base) || fork;
    const files = await changedFiles(git, base, commit);
    if (files.length === 0) return standsAlone;
    const isRebased = !/^\+/m.test(await git.run('cherry', tip, commit, base));
    if (isRebased || (await hasSquash(git, { fork, base, commit, tip, files }))) return true;
    return (await this.trialMerge(git, tip, ticket))?.tree === (await treeOf(git, tip));
  }

  /** Other tools pin no commit, so there the branch stands in, for as long as it exists. */
  async reviewedChange({ id, round, branch }: Done): Promise<ReviewedChange | undefined> {
    if (!this.git) return undefined;
    const submission = readSubmission(this.ledger, id, round);
    if (submission) {
      const { branch, head, base } = submission;
      return branch && head ? { branch, commit: head, base } : undefined;
    }
    const commit =
      branch && this.ledger.config.gitStrategy === 'branch-per-ticket' && (await this.git.localBranch(branch));
    return commit ? { branch, commit } : undefined;
  }

  /** The ticket merged into `tip`. Where `tip` has its stack parent as a squash, git could not tell, so only its own patch is applied. */
  async merge(git: Git, tip: string, ticket: Done, { commit, base }: ReviewedChange): Promise<Merged> {
    const parent = stackParentOf(this.ledger, ticket.id);
    const isSquashed = base && parent && !(await git.isAncestor(base, tip)) && (await this.isIn(tip, parent));
    const from = isSquashed ? base : await git.run('merge-base', commit, tip);
    return mergeTrees(git, { base: from, ours: tip, theirs: commit });
  }

  /** Leaves nothing in the repository. Undefined where git cannot say. */
  private async trialMerge(repository: Git, tip: string, ticket: Done): Promise<Merged | undefined> {
    const change = await this.reviewedChange(ticket);
    return withScratchIndex(
      repository,
      { keep: false },
      async (git) => change && this.merge(git, tip, ticket, change),
    ).catch(() => undefined);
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
  { fork, base, commit, tip, files }: { fork: string; base: string; commit: string; tip: string; files: string[] },
): Promise<boolean> {
  const touching = await git.run(
    'rev-list',
    '--reverse',
    '--no-merges',
    `${fork}..${tip}`,
    '--',
    `:(top,literal)${files[0]}`,
  );
  const patch = await patchOf(git, base, commit);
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

const isAwaited = (ledger: Ledger, id: string): boolean => ledger.exists(paths.stamp(id, 'unlanded'));

/** Without git's word, a ticket is unlanded from the moment it is done until a command sees it land. */
export const landingOf = (ledger: Ledger, id: string, known?: KnownLandings): Landing =>
  known?.get(id) ?? (isAwaited(ledger, id) ? 'not-landed' : 'landed');

/** For this long a landing may yet be undone, by a reset of the base. */
const FRESH_MS = 7 * 24 * 60 * 60_000;

const hasJustLanded = (ledger: Ledger, id: string): boolean =>
  Date.now() - (ledger.modifiedAt(landedRecord.pathOf(id)) ?? 0) < FRESH_MS;

/** Asks git about those that are awaited or have just landed, and those of other tools whose branch is unmerged. */
export async function readLandings(ledger: Ledger, tickets: Done[]): Promise<KnownLandings> {
  const known = new Map<string, Landing>();
  const withBranch = tickets.filter(({ branch }) => branch);
  const awaited = withBranch.filter(({ id }) => isAwaited(ledger, id) || hasJustLanded(ledger, id));
  const foreign = withBranch.filter(({ id, round }) => !ledger.exists(paths.submission(id, round)));
  const git = awaited.length + foreign.length > 0 ? await openRepository(ledger) : undefined;
  if (!git) return known;

  const filters = (await baseTips(ledger, git)).map((tip) => `--no-merged=${tip}`);
  const unmerged = new Set(
    (await git.run('for-each-ref', '--format=%(refname:lstrip=2)', ...filters, 'refs/heads')).split('\n'),
  );
  const landings = new Landings(ledger, git);
  for (const ticket of [...awaited, ...foreign.filter(({ branch }) => unmerged.has(branch!))])
    known.set(ticket.id, await landings.stateOf(ticket));
  return known;
}
