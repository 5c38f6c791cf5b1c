/** A pickup with what it means for the working files: making room, parked work, unrelated changes and worktrees. */
import { startMerge } from '../core/git/checkouts/merge';
import {
  mixedIn,
  startBranch,
  type StartOptions,
  startProblems,
  unrelatedChanges,
} from '../core/git/checkouts/start-branch';
import { type OpenedWorktree, openWorktree, repositoryForWorktree } from '../core/git/checkouts/worktree';
import { gitStateError } from '../core/git/files/git-state';
import { uncommittedFiles } from '../core/git/files/parking';
import { addTo, type StepReport } from '../core/git/files/step-report';
import { reconnectWorktree } from '../core/git/files/workdir';
import { pickup, type Pickup, type PickupRequest, whyPassedOver } from '../core/lifecycle/pickup';
import { refuseUnless } from '../core/tickets/gate-check';
import { slotHolders } from '../core/tickets/slot';
import { inFile, Refusal } from '../ledger/model/problem';
import type { Ledger, WritableLedger } from '../ledger/reader/ledger';
import { parkedRecord, worktreeRecord } from '../ledger/records/checkout-records';
import { Catalog, openTicket } from '../ledger/tickets/catalog';
import type { Ticket } from '../ledger/tickets/ticket';
import { describeError } from '../system/errors';
import { Git } from '../system/git';
import { gitPlaceOf } from '../system/git-folder';
import { putBack } from './put-back';

export interface StartRequest extends PickupRequest, StartOptions {
  /** Put back the ticket in progress first, with its work parked. */
  makeRoom?: boolean;
  worktree?: boolean;
  /** Check out its branch too. Each of the other options implies that, as does parked work. */
  start?: boolean;
}

export interface StartedTicket extends Pickup, StepReport {
  worktree?: OpenedWorktree;
}

async function assertStartable(ledger: Ledger, ticket: Ticket, request: StartRequest): Promise<void> {
  reconnectWorktree(ledger, ticket.id);
  if (request.worktree) return void (await repositoryForWorktree(ledger, ticket));
  const problems = inFile(ticket.path, await startProblems(ledger, ticket, request));
  if (problems.length > 0) throw new Refusal('git', `${ticket.name} cannot be picked up yet.`, problems);
}

/** The ticket in progress stays where it is unless the other can follow it. */
async function makeRoom(ledger: WritableLedger, request: StartRequest): Promise<string[]> {
  if (request.query === undefined) throw new Refusal('usage', 'Name the ticket to switch to, with --ticket.');
  const catalog = new Catalog(ledger);
  const next = catalog.open(request.query, ['backlog', 'rejected']);
  const [holder] = slotHolders(catalog);
  if (!holder) return [];
  refuseUnless(next, 'picked up', await whyPassedOver(catalog, next));
  // Changes here are about to be parked, unless the ticket in progress works elsewhere.
  await assertStartable(
    ledger,
    next,
    worktreeRecord.read(ledger, holder.id) ? request : { ...request, changes: 'park' },
  );
  const { notes } = await putBack(ledger, holder.name);
  return [`${holder.name} is now in the backlog.`, ...notes];
}

/** A plain pickup leaves git to `git-start`, and says what that will run into. */
async function pickupWarnings(
  ledger: Ledger,
  ticket: Ticket,
  changes: Promise<string[] | undefined>,
): Promise<string[]> {
  const uncommitted = await changes;
  if (!uncommitted || worktreeRecord.read(ledger, ticket.id)) return [];
  const git = new Git(ledger.workdir);
  const isClean = uncommitted.length === 0;
  const stateError = await gitStateError(git, { isClean });
  const files = stateError || isClean ? [] : await unrelatedChanges(ledger, git, ticket);
  return stateError
    ? [stateError]
    : files.length > 0
      ? [`"ct2 git-start ${ticket.id}" comes next. ${mixedIn(files)}`]
      : [];
}

/** Asked while the ticket moves. Undefined where git is not used. */
const lookAtChanges = async ({ config, workdir }: Ledger): Promise<string[] | undefined> =>
  config.gitStrategy === 'none' || !gitPlaceOf(workdir)
    ? undefined
    : uncommittedFiles(new Git(workdir)).catch(() => undefined);

export async function startTicket(ledger: WritableLedger, request: StartRequest = {}): Promise<StartedTicket> {
  const notes = request.makeRoom ? await makeRoom(ledger, request) : [];
  const startsBranch = ({ id }: { id: string }) =>
    Boolean(request.start || request.makeRoom || request.worktree || request.changes || parkedRecord.read(ledger, id));
  const changes = lookAtChanges(ledger);
  const result = await pickup(ledger, request, async (ticket) => {
    if (startsBranch(ticket)) await assertStartable(ledger, ticket, request);
  });
  if (!result.picked) return { ...result, notes, warnings: [] };

  const ticket = new Catalog(ledger).open(result.picked.ticket.name, ['in-progress']);
  if (!startsBranch(ticket)) return { ...result, notes, warnings: await pickupWarnings(ledger, ticket, changes) };
  try {
    const worktree = request.worktree ? await openWorktree(ledger, ticket) : undefined;
    const outcome = worktree ?? (await startBranch(ledger, ticket.name, request));
    addTo(outcome, await startMerge(ledger, openTicket(ledger, ticket.name)));
    return {
      ...result,
      worktree,
      branch: outcome.branch,
      notes: [...notes, ...outcome.notes],
      warnings: outcome.warnings,
    };
  } catch (error) {
    // The ticket has moved, and git follows when it can.
    return { ...result, notes, warnings: [describeError(error)] };
  }
}
