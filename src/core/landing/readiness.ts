import path from 'node:path';
import { Ledger } from '../../ledger/reader/ledger';
import { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { checkoutOf } from '../../system/worktrees';
import { baseBranch, fetchRemote, newestBase } from '../git/branches/branches';
import { openRepository } from '../git/files/fingerprint';
import { gitStateError } from '../git/files/git-state';
import { uncommittedFiles } from '../git/files/parking';
import { touchedBy } from '../tickets/touched-files';

/** Why finished work could not land here, if it could not. It is asked before any agent is paid to build. */
export async function landingObstacle(ledger: Ledger): Promise<string | undefined> {
  const git =
    ledger.config.gitStrategy === 'branch-per-ticket' ? await openRepository({ workdir: ledger.project }) : undefined;
  if (!git) return undefined;
  if (!(await git.resolve('HEAD')))
    return 'The repository has no commit yet, so there is no branch to land on. Commit what you have first: git add --all && git commit --allow-empty -m "Start"';
  if (!(await git.remoteBranch('HEAD'))) await fetchRemote(git);
  const base = await baseBranch(ledger, git);
  if (!(await newestBase(ledger, git)))
    return `There is no branch ${base} to land on. Set git_default_base in harness.yaml.`;
  if (!(await git.succeeds('merge-tree', '--write-tree', 'HEAD', 'HEAD'))) return 'Landing needs git 2.38 or later.';
  const holder = await checkoutOf(git, base);
  return (await gitStateError(git)) ?? (holder && (await gitStateError(new Git(holder))));
}

/** Uncommitted changes on the base, in files that a ticket may change. Git would refuse to land it over them. */
export async function changesInTheWay(ledger: Ledger, ticket: Ticket): Promise<string[]> {
  const git = new Git(ledger.project);
  if ((await git.currentBranch()) !== (await baseBranch(ledger, git, ticket))) return [];
  const prefix = await git.run('rev-parse', '--show-prefix');
  return (await uncommittedFiles(git))
    .map((file) => path.posix.relative(`/${prefix}`, `/${file}`))
    .filter(touchedBy(ticket.touchedFiles));
}
