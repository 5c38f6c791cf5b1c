/** The merge that a follow-up exists for: the base, into the work of a done ticket that could not land. */

import type { Problem } from '../../../ledger/model/problem';
import type { Ledger } from '../../../ledger/reader/ledger';
import { listSome } from '../../../ledger/text/lines';
import type { Ticket } from '../../../ledger/tickets/ticket';
import { Git } from '../../../system/git';
import { mergeTrees, privateCommit } from '../../../system/trees';
import { rootOf } from '../../../system/worktrees';
import { baseBranch, newestBase } from '../branches/branches';
import { stackParentOf } from '../branches/stack';
import { isMerging } from '../files/git-state';
import { fastForward, rewriteFiles } from '../files/guard';
import type { StepReport } from '../files/step-report';
import { workdirOf } from '../files/workdir';

const MARKER = '^(<{7}|>{7}) ';

/** The id of the done ticket that lands with this one. */
export const mendedBy = ({ front }: Ticket): string | undefined => front.text('mends');

/** From the folder that git runs in. */
export const unmergedFiles = async (git: Git): Promise<string[]> => {
  const entries = await git.paths('ls-files', '--unmerged', '-z', '--', ':/');
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
};

const literal = (files: string[]): string[] => files.map((file) => `:(literal)${file}`);

/** Those of the working files that still hold conflict markers. */
async function markedFiles(git: Git, files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const { stdout } = await git.attempt('grep', '-lzE', MARKER, '--', ...literal(files));
  return [...new Set(stdout.split('\0').filter(Boolean))];
}

/** Takes the working version of each conflicted file as its resolution. If any still has markers, it only returns those. */
export async function takeResolutions(git: Git): Promise<string[]> {
  const files = await unmergedFiles(git);
  const marked = await markedFiles(git, files);
  if (marked.length === 0)
    await git.runOn(literal(files), 'add', '--all', '--pathspec-from-file=-', '--pathspec-file-nul');
  return marked;
}

/** The base's tip, and the newest commit of the base that `commit` holds, unless the done ticket had that already. */
async function sidesOf(ledger: Ledger, git: Git, ticket: Ticket, commit: string) {
  const parent = mendedBy(ticket) ? stackParentOf(ledger, ticket.id) : undefined;
  const tip = parent && (await newestBase(ledger, git, parent));
  if (!parent || !tip) return undefined;
  const met = await git.ask('merge-base', commit, tip);
  const taken = met && !(await git.isAncestor(met, parent.commit)) ? met : undefined;
  return { parent, tip, taken, isMissing: !taken && met !== tip };
}

/** Where somebody has made the merge on the done ticket's own branch, the follow-up starts from that. */
async function takeOverResolution(ledger: Ledger, git: Git, ticket: Ticket): Promise<StepReport | undefined> {
  const parent = stackParentOf(ledger, ticket.id);
  const tip = parent && (await git.localBranch(parent.branch));
  if (!tip || (await git.resolve('HEAD')) !== parent.commit || (await git.currentBranch()) !== ticket.branch)
    return undefined;
  if (!(await git.isAncestor(parent.commit, tip)) || !(await sidesOf(ledger, git, ticket, tip))?.taken)
    return undefined;
  const note = `The resolution on ${parent.branch} is now the work of ${ticket.id}. Submit ${ticket.id} to have it reviewed.`;
  return { notes: [note], warnings: await fastForward(git, tip) };
}

/** Starts the merge in the ticket's folder, unless it is made or under way. Any other ticket is left alone. */
export async function startMerge(ledger: Ledger, ticket: Ticket): Promise<StepReport> {
  const report: StepReport = { notes: [], warnings: [] };
  if (!mendedBy(ticket)) return report;
  const git = new Git(workdirOf(ledger, ticket));
  const takenOver = isMerging(git) ? undefined : await takeOverResolution(ledger, git, ticket);
  if (takenOver) return takenOver;
  const sides = isMerging(git) ? undefined : await sidesOf(ledger, git, ticket, 'HEAD');
  if (sides?.isMissing && (await git.currentBranch()) === ticket.branch) {
    const base = await git.run('merge-base', 'HEAD', sides.tip);
    const { tree } = await mergeTrees(git, { base, ours: 'HEAD', theirs: sides.tip });
    const message = `Merge branch '${await baseBranch(ledger, git, sides.parent)}' into ${ticket.branch}`;
    const merge = async () => {
      const flags = ['--no-ff', '--no-commit', '--no-autostash', '--no-rerere-autoupdate', '--message', message];
      // Conflicts are a failure to git, and what is expected here.
      const { failure } = await git.feed([], 'merge', '--quiet', ...flags, sides.tip);
      if (!isMerging(git)) throw new Error(`The merge could not be started: ${failure}`);
    };
    report.warnings.push(...(await rewriteFiles(git, { from: 'HEAD', to: tree, dropsRules: true }, merge)));
  }
  if (!isMerging(git)) return report;
  const files = await unmergedFiles(git);
  report.notes.push(
    files.length > 0
      ? `The merge is started in ${git.cwd}. Resolve ${listSome(files)}, and commit.`
      : `The merge is started in ${git.cwd}, and has no conflict. Make the checks pass, and commit.`,
  );
  return report;
}

/** Whether a follow-up's commit holds its merge, with no marker left. `unresolved` is that merge as git would leave it. */
export async function inspectMerge(
  ledger: Ledger,
  ticket: Ticket,
  commit: string | undefined,
): Promise<{ problems: Problem[]; unresolved?: string }> {
  const git = new Git(ledger.project);
  const sides = commit && (await sidesOf(ledger, git, ticket, commit));
  const refuse = (message: string) => ({
    problems: [{ code: 'merge_made', line: ticket.front.lineOf('mends'), message }],
  });
  if (!sides || !commit) return { problems: [] };
  const { parent, taken, isMissing } = sides;
  if (isMissing) {
    const base = await baseBranch(ledger, git, parent);
    return refuse(
      `It is to merge ${base} into the work of ${parent.id}, and holds no such merge. Run "git merge ${base}" on its branch, resolve the conflicts and commit.`,
    );
  }
  if (!taken) return { problems: [] };
  const base = await git.run('merge-base', parent.commit, taken);
  const { tree, conflicts } = await mergeTrees(new Git(await rootOf(git)), {
    base,
    ours: parent.commit,
    theirs: taken,
  });
  const markedIn = async (revision: string) => {
    const pathspecs = conflicts.map((file) => `:(top,literal)${file}`);
    const { stdout } = await git.attempt('grep', '-lzE', MARKER, revision, '--', ...pathspecs);
    return stdout.split('\0').flatMap((entry) => entry.slice(revision.length + 1) || []);
  };
  // A file may be about conflict markers, and have had some all along.
  const [now, ...before] = conflicts.length > 0 ? await Promise.all([commit, parent.commit, taken].map(markedIn)) : [];
  const marked = now?.filter((file) => !before.flat().includes(file)) ?? [];
  if (marked.length > 0) return refuse(`${listSome(marked)} still has conflict markers. Resolve them and commit.`);
  return { problems: [], unresolved: await privateCommit(git, tree, [parent.commit, taken], 'The merge, unresolved') };
}
