/** A ticket made of the changes that are already in the working files, taken through every gate as far as review. */
import path from 'node:path';
import { baseBranch, newestBase } from '../core/git/branches/branches';
import { commitMessages } from '../core/git/branches/commit-message';
import { assertCarriable, startBranch } from '../core/git/checkouts/start-branch';
import { commitAll } from '../core/git/files/commit';
import { openRepository } from '../core/git/files/fingerprint';
import { assertGitState } from '../core/git/files/git-state';
import { switchBranch } from '../core/git/files/guard';
import { ownerOfChanges } from '../core/git/files/owner';
import { captureWork, park } from '../core/git/files/parking';
import { skipped, type StepReport } from '../core/git/files/step-report';
import { unpark } from '../core/git/files/unparking';
import { pickup } from '../core/lifecycle/pickup';
import { seal } from '../core/lifecycle/seal';
import { submit } from '../core/lifecycle/submit';
import { filesChanged } from '../core/reviews/change';
import { createTicket, type NewTicket, titleFault } from '../core/tickets/create';
import { isVaguePath } from '../core/tickets/sealing/seal-gate';
import { weaknessOf } from '../core/tickets/sealing/wording';
import { slotHolders } from '../core/tickets/slot';
import { touchedBy } from '../core/tickets/touched-files';
import { announced, type CheckProgress, type CheckResult, claimOf } from '../core/verify/run-checks';
import { recordClaim, runJob } from '../core/verify/runner';
import { setTicks } from '../core/verify/tick';
import { LEDGER } from '../ledger/model/paths';
import { Refusal } from '../ledger/model/problem';
import type { Ledger, WritableLedger } from '../ledger/reader/ledger';
import { isLive, listActivities } from '../ledger/records/activity';
import { LOOSE, parkedRecord, quickRecord, worktreeRecord } from '../ledger/records/checkout-records';
import { formatJson } from '../ledger/text/json';
import { listSome, plural } from '../ledger/text/lines';
import { Catalog, openTicket } from '../ledger/tickets/catalog';
import { unbindable } from '../ledger/tickets/criteria';
import type { Ticket } from '../ledger/tickets/ticket';
import { describeError } from '../system/errors';
import { Git } from '../system/git';
import { oneLine } from '../system/terminal-text';
import { withWorkingTree } from '../system/working-tree';
import { drop } from './drop';

export interface QuickFix {
  title: string;
  checks: string[];
  /** The files or folders to take, relative to the project. By default, all that has changed. */
  files?: string[];
  /** More frontmatter. */
  fields?: NewTicket['fields'];
}

export interface Diff {
  git: Git;
  fingerprint: string;
  /** Relative to the project. */
  files: string[];
  /** Those of them that git has never been told of. */
  untracked: string[];
  /** The ticket in progress here, and those of the files that it names. */
  holder?: { id: string; files: string[] };
}

/** The ticket that is in progress in this very folder. */
function holderHere(ledger: Ledger): Ticket | undefined {
  const catalog = new Catalog(ledger);
  const holder = catalog
    .files(['in-progress'])
    .find(({ id }) => (worktreeRecord.read(ledger, id)?.workdir ?? ledger.project) === ledger.workdir);
  if (holder && (listActivities(ledger, holder.id).some(isLive) || worktreeRecord.read(ledger, holder.id)))
    throw new Refusal(
      'conflict',
      `This folder is in use for ${holder.name}. Make the fix in ${ledger.project}, once no agent is at work there.`,
    );
  return holder && catalog.open(holder.name);
}

/** What a quick fix would hold. It refuses where there can be none, and changes nothing. */
export async function currentDiff(ledger: Ledger): Promise<Diff> {
  const git = await openRepository(ledger);
  if (!git || !(await git.resolve('HEAD')))
    throw new Refusal(
      'git',
      'A quick fix is made of a diff, which needs a git repository with a commit. Use "ct2 new".',
    );
  await assertGitState(git);
  const holder = holderHere(ledger);
  const owner = await ownerOfChanges(ledger, git);
  if (owner) {
    const way = worktreeRecord.read(ledger, owner.id)
      ? `Make the fix in ${ledger.project}.`
      : `Pick ${owner.id} up and put it back to park them; then make the fix.`;
    throw new Refusal('conflict', `The changes here are the work of ${owner.name}. ${way}`);
  }
  return withWorkingTree(git, { without: LEDGER, keep: true }, async (fingerprint) => {
    const changes = await filesChanged(git, 'HEAD', fingerprint);
    if (changes.length === 0) throw new Refusal('not-found', 'There are no uncommitted changes. Make the fix first.');
    const files = changes.flatMap(({ from, path }) => (from ? [from, path] : path));
    const others = new Set(await git.paths('ls-files', '-z', '--others', '--exclude-standard', '--', ':/'));
    return {
      git,
      fingerprint,
      files,
      untracked: files.filter((file) => others.has(file) || others.has(`${file}/`)),
      holder: holder && { id: holder.id, files: files.filter(touchedBy(holder.touchedFiles)) },
    };
  });
}

const draftOf = ({ title, checks, fields }: QuickFix, files: string[]): NewTicket => ({
  title,
  size: 'small',
  requirements: ['Make the change that the title names.'],
  constraints: ['Keep to the touched files.'],
  context: `A quick fix to ${plural(files.length, 'file')}, made before its ticket was written.`,
  // A title may well be short, or speak of a TODO, which a criterion may not.
  criteria: [
    { text: weaknessOf(oneLine(title)) ? 'The check passes with the change in place.' : title, commands: checks },
  ],
  touchedFiles: files.map((file) => (isVaguePath(file) ? `./${file}` : file)),
  fields: { 'plan-exempt': 'quick fix', quick: 'true', ...fields },
});

export const CHECK_FAILS = 'The check fails';

/** The checks run before anything is made, so a failure or a mistyped command leaves nothing to clear up. */
async function checkFirst(
  ledger: Ledger,
  checks: string[],
  diff: Diff,
  progress: CheckProgress,
): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const command of checks) {
    const result = await runJob(
      ledger,
      { ac: 1, command },
      { ...announced(progress), purpose: 'check', record: false },
    );
    if (!result.ok)
      throw new Refusal('unproven', `${CHECK_FAILS}: ${command}. No ticket was made, and nothing was committed.`);
    results.push({ ...result, fingerprint: diff.fingerprint });
  }
  const { fingerprint } = await currentDiff(ledger);
  if (fingerprint === diff.fingerprint) return results;
  const files = listSome((await filesChanged(diff.git, diff.fingerprint, fingerprint)).map(({ path }) => path));
  throw new Refusal(
    'unproven',
    `${files} changed while the check ran, so it proves nothing. If the check writes them, have git ignore them.`,
  );
}

/** The fix starts from the base, so that it takes no other branch's commits along. */
async function startingCommit(ledger: Ledger, git: Git): Promise<string | undefined> {
  const base = await baseBranch(ledger, git);
  if (ledger.config.gitStrategy === 'none' || (await git.currentBranch()) === base) return git.resolve('HEAD');
  const tip = await newestBase(ledger, git);
  if (tip) await assertCarriable(git, tip, base);
  return tip;
}

export async function quick(ledger: WritableLedger, fix: QuickFix, progress: CheckProgress = {}): Promise<Ticket> {
  const checks = fix.checks.map((check) => check.trim());
  const noCheck = checks.length === 0 ? 'Give a --check: the command that shows that the fix works.' : undefined;
  const fault = titleFault(fix.title) ?? noCheck ?? checks.map(unbindable).find(Boolean);
  if (fault) throw new Refusal('usage', fault);
  const whole = await currentDiff(ledger);
  const { git } = whole;
  const others = fix.files || !whole.holder ? filesLeftOut(whole, fix.files) : whole.holder.files;
  if (others.length === whole.files.length)
    throw new Refusal(
      'conflict',
      `${listSome(others)} may be the work of ${whole.holder?.id}, which is in progress. Name the files of the fix with --file.`,
    );
  const home = whole.holder && (await git.currentBranch());
  if (others.length === 0 && !home) return makeQuickFix(ledger, { ...fix, checks }, whole, progress);

  // The check has to pass on what is committed, so the other changes wait outside the folder meanwhile.
  await startingCommit(ledger, git);
  const earlier = parkedRecord.read(ledger, LOOSE);
  try {
    if (others.length > 0) await park(ledger, git, LOOSE, others);
    const diff = await currentDiff(ledger);
    const stuck = diff.files.filter((file) => others.includes(file));
    if (stuck.length > 0)
      throw new Refusal(
        'git',
        `${listSome(stuck)} is a repository of its own, and cannot be left out. Have git ignore it.`,
      );
    return await makeQuickFix(ledger, { ...fix, checks }, diff, progress);
  } finally {
    const restore = async () => {
      // The work that was in progress goes on where it was.
      if (home && (await git.currentBranch()) !== home) await switchBranch(git, home);
      return others.length > 0 ? unpark(ledger, git, LOOSE, { except: earlier }) : { warnings: [] };
    };
    const { warnings } = await restore().catch((error) => skipped(describeError(error)));
    warnings.forEach((warning) => progress.onWarning?.(warning));
  }
}

function filesLeftOut({ files }: Diff, chosen: string[] | undefined): string[] {
  if (!chosen) return [];
  if (chosen.length === 0) throw new Refusal('usage', 'No file was chosen, so there is nothing to fix.');
  const holds = (choice: string, file: string) => choice === '.' || `${file}/`.startsWith(`${choice}/`);
  const choices = chosen.map((choice) => path.posix.normalize(choice).replace(/\/$/, ''));
  const unknown = choices.find((choice) => !files.some((file) => holds(choice, file)));
  if (unknown) throw new Refusal('usage', `${unknown} has no uncommitted change. These have: ${listSome(files)}.`);
  return files.filter((file) => !choices.some((choice) => holds(choice, file)));
}

/** Drops its ticket, which hands the changes back. */
export const cancelQuick = (ledger: WritableLedger, name: string): Promise<StepReport> =>
  drop(ledger, name, 'The quick fix was cancelled.');

async function makeQuickFix(
  ledger: WritableLedger,
  fix: QuickFix,
  diff: Diff,
  progress: CheckProgress,
): Promise<Ticket> {
  const from = await startingCommit(ledger, diff.git);
  const results = await checkFirst(ledger, fix.checks, diff, progress);
  const home = formatJson({ branch: await diff.git.currentBranch(), work: await captureWork(diff.git, 'quick') });
  const { name, front } = await createTicket(ledger, draftOf(fix, diff.files), ({ id }) => [
    { do: 'write', path: quickRecord.pathOf(id), text: home },
  ]);
  try {
    return await finishQuick(ledger, name, progress, { from, results });
  } catch (error) {
    // Auto's ticket stays, since its run can be resumed.
    if (!progress.signal?.aborted || front.text('quick') !== 'true') throw error;
    const { notes, warnings } = await cancelQuick(ledger, name);
    notes.forEach((note) => progress.onNote?.(note));
    warnings.forEach((warning) => progress.onWarning?.(warning));
    throw progress.signal.reason;
  }
}

/** Takes its ticket as far as review, from wherever a kill left it. */
export async function finishQuick(
  ledger: WritableLedger,
  name: string,
  progress: CheckProgress,
  { from, results = [] }: { from?: string; results?: CheckResult[] } = {},
): Promise<Ticket> {
  const isIn = (state: string) => openTicket(ledger, name).state === state;
  try {
    if (isIn('draft')) await seal(ledger, name);
    if (isIn('backlog'))
      await pickup(ledger, { query: name, owner: slotHolders(new Catalog(ledger)).length > 0 ? 'parallel' : 'person' });
    if (!isIn('in-progress')) return openTicket(ledger, name);
    const ticket = openTicket(ledger, name);
    for (const result of results) recordClaim(ledger, result, claimOf(ticket, result));
    const { warnings } = await startBranch(ledger, name, { changes: 'carry', from });
    warnings.forEach((warning) => progress.onWarning?.(warning));
    // Criteria from the project's template are for the confirmation to vouch for.
    await setTicks(
      ledger,
      name,
      ticket.criteria.map(({ number }) => number),
      true,
    );
    const [git, record] = [new Git(ledger.workdir), quickRecord.read(ledger, ticket.id)];
    // The title is in the user's own words, so it is reworded only for a template or a hook.
    const messages = [
      ...(ledger.config.commitTemplate ? [] : [ticket.title]),
      ...(await commitMessages(ledger, git, ticket, '')),
    ];
    if (ledger.config.gitStrategy !== 'none' && (await commitAll(ledger, git, messages)) && record)
      quickRecord.write(ledger, ticket.id, { ...record, commit: await git.resolve('HEAD') });
    const submitted = await submit(ledger, name, { ...progress, trustProof: true });
    for (const { code, message } of submitted.warnings) if (code === 'doubt') progress.onWarning?.(message);
    return openTicket(ledger, name);
  } catch (error) {
    const where = `${name} stays in ${new Catalog(ledger).find(name).state}, with your changes.`;
    const { code = 'git', problems = [] } = error instanceof Refusal ? error : {};
    throw new Refusal(code, `${describeError(error)} ${where}`, problems);
  }
}
