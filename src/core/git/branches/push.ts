import type { Ledger, WritableLedger } from '../../../ledger/reader/ledger';
import { createFile, removeFile, stagingPath } from '../../../ledger/store/disk';
import { openTicket } from '../../../ledger/tickets/catalog';
import type { Ticket } from '../../../ledger/tickets/ticket';
import { gh, pullRequestUrlIn } from '../../../system/gh';
import { Git, IN_ENGLISH } from '../../../system/git';
import { maskSecrets } from '../../../system/secrets';
import { ALL_CODE } from '../files/fingerprint';
import { skipped, type StepReport } from '../files/step-report';
import { enterWorkdir } from '../files/workdir';
import { baseBranch, derivedBranch, NOT_A_REPOSITORY, recordOnTicket, unusedStrategy } from './branches';
import { forkedFrom } from './fork';
import { Landings } from './landings';
import { pullRequestBody } from './pull-request-body';
import { type StackParent, stackParentOf } from './stack';

export type PushPlan =
  /** `parent` is the unlanded dependency whose branch is the `base`. */
  { branch: string; base: string; parent?: StackParent; git: Git; isFirst: boolean } | { instead: StepReport };

/** Never by force. Returns why it failed, if it did. */
export async function pushCommit(
  git: Git,
  { branch, commit }: { branch: string; commit: string },
): Promise<string | undefined> {
  const { ok, failure } = await git
    .withEnv(IN_ENGLISH)
    .attempt('push', '--quiet', await git.remote(), `${commit}:refs/heads/${branch}`);
  return ok ? undefined : failure;
}

/** For a run that may have been killed just after its push. */
export async function pushOnce(git: Git, change: { branch: string; commit: string }): Promise<string | undefined> {
  const there = await git.ask('ls-remote', await git.remote(), `refs/heads/${change.branch}`);
  return there?.startsWith(change.commit) ? undefined : pushCommit(git, change);
}

export const pullRequestOf = (ticket: Ticket): string | undefined => pullRequestUrlIn(ticket.front.text('pr') ?? '');

/** What `git-submit` would push, or why it would push nothing. */
export async function planPush(ledger: Ledger, ticket: Ticket): Promise<PushPlan> {
  if (ledger.config.gitStrategy !== 'branch-per-ticket') return { instead: unusedStrategy(ledger.config) };
  const git = await Git.open(enterWorkdir(ledger, ticket));
  if (!git) return { instead: skipped(NOT_A_REPOSITORY) };
  const nothing = (why: string) => ({ instead: skipped(`Nothing was pushed: ${why}`) });

  const branch = ticket.branch ?? derivedBranch(ledger.config, ticket);
  const base = await baseBranch(ledger, git, ticket);
  if ((await git.currentBranch()) !== branch)
    return nothing(`${branch} is not checked out. Run "ct2 git-start ${ticket.id}".`);
  if (branch === base) return nothing(`${branch} is the base branch. Give the ticket a branch of its own.`);
  if (!(await git.hasRemote())) return nothing('the repository has no remote.');
  const below = stackParentOf(ledger, ticket.id);
  const parent = below && !(await new Landings(ledger, git).isLanded(below)) ? below : undefined;
  return { branch, base: parent?.branch ?? base, parent, git, isFirst: !(await git.remoteBranch(branch)) };
}

/** Adopts the branch's open pull request, if it has one. */
export async function openPullRequest(
  ledger: WritableLedger,
  { branch, base, title, body: text }: { branch: string; base: string; title: string; body: string },
): Promise<{ pr?: string; failure: string }> {
  const fork = await forkedFrom(new Git(ledger.workdir));
  const repository = fork ? ['--repo', `${fork.upstream.host}/${fork.upstream.owner}/${fork.upstream.name}`] : [];
  // --head matches anybody's branch of that name.
  const isOurs = fork
    ? `(.headRepositoryOwner.login // "" | ascii_downcase) == "${fork.owner.toLowerCase()}"`
    : '.isCrossRepository | not';
  const filter = [
    '--json',
    'url,isCrossRepository,headRepositoryOwner',
    '-q',
    `map(select(${isOurs})) | .[0].url // ""`,
  ];
  const open = await gh(ledger.workdir, 'pr', 'list', '--head', branch, '--state', 'open', ...filter, ...repository);
  const existing = pullRequestUrlIn(open.stdout);
  if (existing || open.missing) return { pr: existing, failure: open.failure };

  const body = stagingPath();
  createFile(ledger, body, text);
  try {
    const fields = [
      '--base',
      base,
      '--head',
      fork ? `${fork.owner}:${branch}` : branch,
      '--title',
      maskSecrets(title),
      '--body-file',
      ledger.absolute(body),
    ];
    const created = await gh(ledger.workdir, 'pr', 'create', ...fields, ...repository);
    return { pr: pullRequestUrlIn(created.stdout), failure: created.failure || 'gh printed no address' };
  } finally {
    removeFile(ledger, body);
  }
}

/** Pushes the ticket's branch and sees that it has one pull request. It makes no commit. */
export async function pushBranch(ledger: WritableLedger, query: string): Promise<StepReport> {
  if (ledger.config.gitStrategy !== 'branch-per-ticket') return unusedStrategy(ledger.config);
  const ticket = openTicket(ledger, query, ['in-progress']);
  const plan = await planPush(ledger, ticket);
  if ('instead' in plan) return plan.instead;

  const { branch, base, parent, git } = plan;
  const push = await git.attempt(
    'push',
    '--set-upstream',
    await git.remote(),
    `refs/heads/${branch}:refs/heads/${branch}`,
  );
  if (!push.ok) return skipped(`Nothing was pushed: ${push.failure}`);
  const dirty = await git.ask('status', '--porcelain', '--', ...ALL_CODE);
  const warnings = dirty ? ['There is uncommitted work, which the pull request does not have.'] : [];
  const notes = [`Pushed ${branch}.`];
  // Its commits have gone along already. As the pull request's base, it needs its name there too.
  if (parent && !(await git.remoteBranch(base)) && !(await pushCommit(git, parent))) notes.push(`Pushed ${base}.`);

  const known = pullRequestOf(ticket);
  const { pr, failure } = known
    ? { pr: known, failure: '' }
    : await openPullRequest(ledger, {
        branch,
        base,
        title: ticket.title,
        body: pullRequestBody(ledger, ticket),
      });
  if (!pr) return { branch, notes, warnings: [...warnings, `No pull request was opened: ${failure}`] };
  await recordOnTicket(ledger, ticket, 'pr', pr);
  return { branch, pr, notes: [...notes, pr], warnings };
}
