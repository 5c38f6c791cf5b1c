import type { Config } from '../../../ledger/config/config';
import { paths } from '../../../ledger/model/paths';
import type { Ledger, WritableLedger } from '../../../ledger/reader/ledger';
import { autoplanRecord } from '../../../ledger/records/autoplan';
import { forkRecord, stampedWith } from '../../../ledger/records/checkout-records';
import { readStartingCommit } from '../../../ledger/records/submission';
import { replaceFile } from '../../../ledger/store/disk';
import { withLedgerLock } from '../../../ledger/store/lock';
import { setFields } from '../../../ledger/text/frontmatter-edit';
import { writeScalar } from '../../../ledger/text/scalar';
import { openTicket } from '../../../ledger/tickets/catalog';
import type { Ticket } from '../../../ledger/tickets/ticket';
import { Git } from '../../../system/git';
import type { StepReport } from '../files/step-report';
import { forkedFrom, UPSTREAM } from './fork';
import { stackParentOf } from './stack';

export const USUAL_BASES = ['main', 'master', 'trunk', 'develop'];
const TYPE_PREFIX = /^\s*(feat|fix|docs|test|refactor|perf|build|ci|chore)\s*:/i;
const MAX_SLUG_LENGTH = 60;

/** The commits of a ticket that was planned from an issue are never squashed. */
export const mergeMethodOf = (ledger: Ledger, { id }: Named): Config['mergeMethod'] =>
  autoplanRecord.read(ledger, id) ? 'merge' : ledger.config.mergeMethod;

export const NOT_A_REPOSITORY = 'This is not a git repository, so there is nothing to do. Set git_strategy to none.';

export const unusedStrategy = ({ gitStrategy }: Config): StepReport => ({
  notes: [`git_strategy is ${gitStrategy}, so there is nothing to do.`],
  warnings: [],
});

type Named = { id: string };

/** The project's base, unless the ticket has one of its own. */
export async function baseBranch(ledger: Ledger, git: Git, ticket?: Named): Promise<string> {
  const { config } = ledger;
  const own = ticket && autoplanRecord.read(ledger, ticket.id)?.base;
  if (own) return own;
  if (config.gitBase !== 'auto') return config.gitBase;
  const prefix = `refs/remotes/${await git.remote()}/`;
  const remoteHead = await git.ask('rev-parse', '--quiet', '--verify', '--symbolic-full-name', `${prefix}HEAD`);
  return remoteHead?.startsWith(prefix) ? remoteHead.slice(prefix.length) : likeliestBase(ledger, git);
}

/** Where no remote says. A repository with none of the usual names goes by a branch that no ticket has started. */
async function likeliestBase(ledger: Ledger, git: Git): Promise<string> {
  const branches = await localBranches(git);
  const usual = USUAL_BASES.find((name) => branches.includes(name));
  if (usual) return usual;
  const started = stampedWith(ledger, 'branch').map((id) => ledger.readIfAble(paths.stamp(id, 'branch')));
  const others = branches.filter((name) => !started.includes(`started ${name}\n`));
  const preferred = [await git.ask('config', 'init.defaultBranch'), await new Git(ledger.project).currentBranch()];
  return preferred.find((name) => name && others.includes(name)) ?? others[0] ?? 'main';
}

export const localBranches = async (git: Git): Promise<string[]> =>
  (await git.ask('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'))?.split('\n').filter(Boolean) ?? [];

/** The base's tips, here and on origin. Either may be ahead. */
export async function baseTips(ledger: Ledger, git: Git, ticket?: Named): Promise<string[]> {
  const base = await baseBranch(ledger, git, ticket);
  return (await Promise.all([git.localBranch(base), git.remoteBranch(base)])).filter((tip) => tip !== undefined);
}

/** The local base, unless origin's has all of it. */
export async function newestBase(ledger: Ledger, git: Git, ticket?: Named): Promise<string | undefined> {
  const [first, origin] = await baseTips(ledger, git, ticket);
  return first && origin && (await git.isAncestor(first, origin)) ? origin : first;
}

/** Says so if the local base and origin's each have commits that the other lacks. */
export async function divergence(ledger: Ledger, git: Git, ticket?: Named): Promise<string | undefined> {
  const [local, origin] = await baseTips(ledger, git, ticket);
  if (!local || !origin || (await git.isAncestor(local, origin)) || (await git.isAncestor(origin, local)))
    return undefined;
  const base = await baseBranch(ledger, git, ticket);
  const remote = await git.remote();
  return `${base} and ${remote}/${base} have diverged. Run "git pull --no-rebase" on ${base} to bring ${remote}'s commits in.`;
}

export const hasStarted = (ledger: Ledger, { id, branch }: Ticket): boolean =>
  ledger.readIfAble(paths.stamp(id, 'branch')) === `started ${branch}\n`;

/** The commit before the first of the ticket's own that `fork` holds. Git's reflog tells which were made on its branch. */
async function beforeOwnWork(ledger: Ledger, git: Git, ticket: Ticket, fork: string): Promise<string | undefined> {
  const log =
    hasStarted(ledger, ticket) &&
    (await git.ask(
      'log',
      '--walk-reflogs',
      '--no-show-signature',
      '--format=%H %gs',
      `refs/heads/${ticket.branch}`,
      '--',
    ));
  const own = [...(log || '').matchAll(/^(\w+) (?:commit|cherry-pick|revert|am)\b/gm)]
    .map(([, commit]) => commit!)
    .reverse();
  if (own.length === 0) return undefined;
  const outside = new Set((await git.ask('rev-list', ...own, '--not', fork))?.split('\n'));
  const start = readStartingCommit(ledger, ticket.id);
  for (const commit of own.filter((each) => !outside.has(each)))
    if (!start || !(await git.isAncestor(commit, start))) return git.resolve(`${commit}^`);
  return undefined;
}

/**
 * What a commit of a ticket is compared with. Work of its own stays part of the change even if it has been pushed to the
 * base, and so does whatever an agent brought in during a step.
 */
export async function forkPoint(ledger: Ledger, git: Git, ticket: Ticket, commit: string): Promise<string | undefined> {
  const held = forkRecord.read(ledger, ticket.id)?.commit;
  const fork =
    (held && (await git.ask('merge-base', held, commit))) || (await leavesBaseAt(ledger, git, ticket, commit));
  return fork && ((await beforeOwnWork(ledger, git, ticket, fork)) ?? fork);
}

/** Where a commit left the base as that is now, or the dependency that the ticket was built on. */
export async function leavesBaseAt(
  ledger: Ledger,
  git: Git,
  ticket: Ticket,
  commit: string,
): Promise<string | undefined> {
  const tips = await baseTips(ledger, git, ticket);
  const onBase = tips.length > 0 ? await git.ask('merge-base', commit, ...tips) : undefined;
  const parent = stackParentOf(ledger, ticket.id);
  const onParent = parent && (await git.ask('merge-base', commit, parent.commit, parent.start ?? parent.commit));
  // Once the branch has taken in a newer base than its stack parent has, that is what it differs from.
  return onParent && (!onBase || (await git.isAncestor(onBase, onParent))) ? onParent : onBase;
}

/** The last merge that `land` made here. Until origin has it, new branches start from the local base. */
export const LAST_LANDING = 'refs/ct2/landed';

/** Returns a warning if there is a remote and it cannot be reached. */
export async function fetchRemote(git: Git): Promise<string[]> {
  if (!(await git.hasRemote())) return [];
  const remote = await git.remote();
  if (!(await git.succeeds('fetch', '--quiet', '--prune', remote)))
    return [`${remote} could not be reached, so this goes by what was last fetched.`];
  if (await forkedFrom(git)) await git.attempt('fetch', '--quiet', UPSTREAM);
  // Only a clone learns the remote's default branch by itself.
  if (!(await git.remoteBranch('HEAD'))) await git.attempt('remote', 'set-head', remote, '--auto');
  return [];
}

export const deletedBranch = (branch: string, tip: string): string =>
  `The branch ${branch} has been deleted. "git branch ${branch} ${tip.slice(0, 12)}" brings it back.`;

export const legacyBranch = ({ stem }: Ticket): string => `feat/${stem}`;

/** `fix: Lock out guessers` has the type `fix`, and a title with none is a `feat`. */
export const typeAndSubjectOf = (title: string) => ({
  type: TYPE_PREFIX.exec(title)?.[1]!.toLowerCase() ?? 'feat',
  subject: title.replace(TYPE_PREFIX, '').trim(),
});

export function derivedBranch(config: Config, ticket: Ticket): string {
  if (config.tracePreset === 'legacy-branded') return legacyBranch(ticket);
  const { type, subject } = typeAndSubjectOf(ticket.title);
  const slugOf = (text: string, others: RegExp) => text.toLowerCase().replace(others, '-').replace(/^-|-$/g, '');
  const slug = slugOf(subject, /[^a-z0-9]+/g) || slugOf(ticket.stem.replace(/^\d+/, ''), /[^\p{L}\p{N}]+/gu);
  const parts: Record<string, string> = {
    type,
    'title-slug': [...slug].slice(0, MAX_SLUG_LENGTH).join('').replace(/-$/, '') || 'work',
    'ticket-id': ticket.id,
    'ticket-stem': ticket.stem,
  };
  const pattern =
    config.branchPattern || (config.branchNaming === 'ticket-id' ? '{type}/{ticket-stem}' : '{type}/{title-slug}');
  const name = pattern.replace(/\{([\w-]+)\}/g, (whole, key: string) => parts[key] ?? whole);
  return name.split('/').filter(Boolean).join('/');
}

/** Remembers whether the ticket made its branch or found it there, which decides if it may ever be deleted. */
export function recordBranchOrigin(
  ledger: WritableLedger,
  ticket: Ticket,
  branch: string,
  origin: 'started' | 'adopted',
): void {
  const path = paths.stamp(ticket.id, 'branch');
  if (origin === 'started' || ledger.readIfAble(path) !== `started ${branch}\n`)
    replaceFile(ledger, path, `${origin} ${branch}\n`);
}

export async function isOwnBranch(ledger: Ledger, git: Git, ticket: Ticket, branch: string): Promise<boolean> {
  if ([...USUAL_BASES, await baseBranch(ledger, git, ticket)].includes(branch) || !(await git.isBranchName(branch)))
    return false;
  const record = ledger.readIfAble(paths.stamp(ticket.id, 'branch'));
  if (record !== undefined) return record === `started ${branch}\n`;
  // Other tools keep no record, so the name has to show it.
  const derived = derivedBranch(ledger.config, ticket);
  return [derived, legacyBranch(ticket)].includes(branch) || branch.replace(/-\d+$/, '') === derived;
}

/** Rewrites that one line. `updated` is left alone, since the ticket did not move. */
export function recordOnTicket(
  ledger: WritableLedger,
  { name }: Ticket,
  key: 'branch' | 'pr',
  value: string,
): Promise<void> {
  return withLedgerLock(ledger, () => {
    const { path, text } = openTicket(ledger, name);
    const edited = setFields(text, { [key]: writeScalar(value) });
    if (edited !== text) replaceFile(ledger, path, edited, text);
  });
}
