/**
 * The one way to move a ticket:
 *
 *   1. write a journal of the move   2. rewrite the ticket where it lies   3. apply the effects
 *   4. rename the ticket             5. delete the journal
 *
 * Step 2 commits. The next holder of the ledger lock drops a move that stopped before it and finishes one that
 * stopped after it. The ticket is whole and in one folder throughout, and recovery never rewrites it.
 */
import { describeError } from '../../system/errors';
import { paths } from '../model/paths';
import { Refusal } from '../model/problem';
import type { State } from '../model/vocabulary';
import type { WritableLedger } from '../reader/ledger';
import { type FieldMap, setFields } from '../text/frontmatter-edit';
import { sha256, timestamp } from '../text/stamps';
import { type Ticket, ticketFile, type TicketFile } from '../tickets/ticket';
import { assertFree, replaceFile } from './disk';
import { assertPossible, beginJournal, completeJournal, type Effect, type Journal, recoverJournal } from './journal';
import { type HeldLock, tryLock } from './lock-file';

export interface MoveRequest {
  to: State;
  /** The log line, without its time. */
  log: string;
  /** Besides `status` and `updated`. */
  fields?: FieldMap;
  /** The text to start from, when the move edits more than fields. */
  text?: string;
  effects?: Effect[];
  now?: string;
}

export const logged = (line: string, now = timestamp()): Effect => ({
  do: 'append',
  path: paths.log,
  text: `[${now}] ${line}`,
});

const moved = new Set<string>();

/** The ids that this process has moved since it last asked, for whoever tells the outside world. */
export const takeMovedIds = (): string[] => [...moved].filter((id) => moved.delete(id));

/** The reference's movers each have a lock of their own, and only its pickup takes ours. */
function referenceLocks({ id, state, round }: Ticket): string[] {
  if (state === 'in-progress') return [`${id}-duration-check`];
  return state === 'in-review' ? [`${id}-r${round}-reconcile`, `${id}-review-watchdog`] : [];
}

/** Call it under the ledger lock, with a ticket that was read under that lock. */
export function moveTicket(ledger: WritableLedger, ticket: Ticket, request: MoveRequest): TicketFile {
  const { to, now = timestamp() } = request;
  const target = ticketFile(to, ticket.name);
  const text = setFields(request.text ?? ticket.text, { status: to, updated: now, ...request.fields });
  const effects: Effect[] = [
    ...(request.effects ?? []),
    logged(ledger.actor ? `${request.log} by=${ledger.actor}` : request.log, now),
  ];
  const before = text === ticket.text ? undefined : sha256(ticket.text);
  const journal: Journal = { effects, move: { name: ticket.name, from: ticket.state, to, before } };

  const locks: HeldLock[] = [];
  try {
    for (const path of referenceLocks(ticket).map(paths.lock)) {
      const lock = tryLock(ledger, path);
      if (!lock) throw new Refusal('busy', `Another process is moving ${ticket.name}: it holds ${path}. Try again.`);
      locks.push(lock);
    }
    assertFree(ledger, target.path);
    for (const effect of effects) assertPossible(ledger, effect);

    beginJournal(ledger, journal);
    try {
      replaceFile(ledger, ticket.path, text, ticket.text);
      completeJournal(ledger, journal);
    } catch (error) {
      if (error instanceof Refusal) {
        recoverJournal(ledger);
        throw error;
      }
      const next = 'Nothing is lost: the next ct2 command that changes a ticket will finish or undo the move.';
      throw new Error(`${ticket.name} could not be moved. ${describeError(error)} ${next}`, { cause: error });
    }
    moved.add(ticket.id);
    return target;
  } finally {
    for (const lock of locks) lock.release();
  }
}
