/** Whatever is missing is said before a ticket moves. */

import { agentFor } from '../../agents/choose';
import { openRepository } from '../../core/git/files/fingerprint';
import { uncommittedFiles } from '../../core/git/files/parking';
import { landingObstacle } from '../../core/landing/readiness';
import { touchedBy } from '../../core/tickets/touched-files';
import { MOST_PARALLEL } from '../../ledger/config/settings';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { ownerOf } from '../../ledger/records/running';
import { readStartingCommit } from '../../ledger/records/submission';
import { Catalog } from '../../ledger/tickets/catalog';
import type { RunContext } from '../../runtime/run-context';
import { Git } from '../../system/git';

export function assertAgentsReady(ledger: Ledger): void {
  for (const role of ['forge', 'lens-cc', 'lens-cx'] as const) agentFor(ledger, role);
}

/** For a run that is to land its work. */
export async function assertCanLand(ledger: Ledger): Promise<void> {
  const obstacle = await landingObstacle(ledger);
  if (obstacle) throw new Refusal('git', `The work could not land, so no agent was started. ${obstacle}`);
}

/** Why tickets cannot be built side by side here, if they cannot. */
export async function parallelObstacle(ledger: Ledger): Promise<string | undefined> {
  const git = ledger.config.gitStrategy === 'branch-per-ticket' ? await Git.open(ledger.project) : undefined;
  return (await git?.resolve('HEAD'))
    ? undefined
    : 'Tickets that are built at once each need a worktree. That takes a git repository with a commit, and git_strategy: branch-per-ticket.';
}

/** The width that was asked for, else the setting as it is at each moment. */
export function widthOf(asked?: number): (context: RunContext) => Promise<number> {
  const obstacles = new Map<string, Promise<string | undefined>>();
  return async (context) => {
    const { parallel = 1, gitStrategy } = context.ledger.config;
    const width = Math.min(asked ?? parallel, MOST_PARALLEL);
    if (width > 1 && !obstacles.has(gitStrategy)) obstacles.set(gitStrategy, parallelObstacle(context.ledger));
    const obstacle = width > 1 && (await obstacles.get(gitStrategy));
    if (obstacle) context.warn(`One ticket is built at a time. ${obstacle}`);
    return obstacle ? 1 : width;
  };
}

/** The ids of tickets that were picked up by hand, as the protocol has forge do, and on which nobody has begun. */
export async function unbegunTickets(ledger: Ledger): Promise<string[]> {
  const fresh = [...new Catalog(ledger).tickets(['in-progress'])].filter(
    ({ id, branch }) => !branch && ownerOf(ledger, id) === 'person',
  );
  const git = fresh.length > 0 ? await openRepository(ledger) : undefined;
  const changed = git ? await uncommittedFiles(git) : [];
  const head = await git?.resolve('HEAD');
  const hasCommits = (id: string) => head !== undefined && head !== readStartingCommit(ledger, id);
  return fresh
    .filter(({ id, touchedFiles }) => !hasCommits(id) && !changed.some(touchedBy(touchedFiles)))
    .map(({ id }) => id);
}
