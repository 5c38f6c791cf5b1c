/**
 * The one way to move a ticket:
 *
 *   1. write a journal of the move   2. rewrite the ticket where it lies   3. apply the effects
 *   4. rename the ticket             5. delete the journal
 *
 * Step 2 commits. The next holder of the ledger lock drops a move that stopped before it and finishes one that
 * stopped after it. The ticket is whole and in one folder throughout, and recovery never rewrites it.
 */
import * as z from 'zod/mini';
import { describeError } from '../../system/errors';
import type { Ledger } from '../ledger';
import { paths } from '../paths';
import { Refusal } from '../problem';
import { type FieldMap, setFields } from '../text/frontmatter-edit';
import { formatJson, parseObject } from '../text/json';
import { sha256, timestamp } from '../text/stamps';
import { readTicket, type Ticket, ticketFile, type TicketFile } from '../tickets/ticket';
import { type State, STATES } from '../vocabulary';
import {
  appendLine,
  assertFree,
  assertPlainFile,
  createFile,
  removeFile,
  renameFile,
  replaceFile,
  writablePath,
} from './disk';
import { type HeldLock, tryLock } from './lock-file';

/** Each can be applied twice with no harm. */
const Effect = z.discriminatedUnion('do', [
  z.object({ do: z.literal('write'), path: z.string(), text: z.string() }),
  z.object({ do: z.literal('create'), path: z.string(), text: z.string() }),
  z.object({ do: z.literal('append'), path: z.string(), text: z.string() }),
  z.object({ do: z.literal('remove'), path: z.string() }),
  z.object({ do: z.literal('rename'), path: z.string(), to: z.string() }),
]);
export type Effect = z.infer<typeof Effect>;

const Journal = z.object({
  name: z.string(),
  from: z.enum(STATES),
  to: z.enum(STATES),
  /** The hash of the ticket before step 2, if that step changes it. */
  before: z.optional(z.string()),
  effects: z.array(Effect),
});
type Journal = z.infer<typeof Journal>;

const MAX_JOURNAL_BYTES = 16 * 1024 * 1024;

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

export function applyEffect(ledger: Ledger, effect: Effect, { again = false } = {}): void {
  switch (effect.do) {
    case 'write':
      return replaceFile(ledger, effect.path, effect.text);
    case 'create':
      return void createFile(ledger, effect.path, effect.text);
    case 'append':
      return appendLine(ledger, effect.path, effect.text, { once: again });
    case 'remove':
      return removeFile(ledger, effect.path);
    case 'rename':
      if (ledger.exists(effect.path)) renameFile(ledger, effect.path, effect.to);
  }
}

/** An effect that fails once the move is committed would stop every later command, so it is refused before. */
function assertPossible(ledger: Ledger, effect: Effect): void {
  if (effect.do !== 'rename') return assertPlainFile(ledger, effect.path);
  writablePath(ledger, effect.path);
  assertFree(ledger, effect.to);
}

function complete(ledger: Ledger, { name, from, to, effects }: Journal, again: boolean): void {
  for (const effect of effects) applyEffect(ledger, effect, { again });
  renameFile(ledger, ticketFile(from, name).path, ticketFile(to, name).path);
}

export function finishInterruptedMove(ledger: Ledger): void {
  if (!ledger.exists(paths.journal)) return;
  const { data: journal } = Journal.safeParse(parseObject(ledger.read(paths.journal, MAX_JOURNAL_BYTES)));
  const ticket = journal && readTicket(ledger, ticketFile(journal.from, journal.name));
  if (journal && ticket?.front.text('status') === journal.to && sha256(ticket.text) !== journal.before) {
    complete(ledger, journal, true);
  }
  removeFile(ledger, paths.journal);
}

/** The reference's movers each have a lock of their own, and only its pickup takes ours. */
function referenceLocks({ id, state, round }: Ticket): string[] {
  if (state === 'in-progress') return [`${id}-duration-check`];
  return state === 'in-review' ? [`${id}-r${round}-reconcile`, `${id}-review-watchdog`] : [];
}

/** Call it under the ledger lock, with a ticket that was read under that lock. */
export function moveTicket(ledger: Ledger, ticket: Ticket, request: MoveRequest): TicketFile {
  const { to, now = timestamp() } = request;
  const target = ticketFile(to, ticket.name);
  const text = setFields(request.text ?? ticket.text, { status: to, updated: now, ...request.fields });
  const effects: Effect[] = [
    ...(request.effects ?? []),
    { do: 'append', path: paths.log, text: `[${now}] ${request.log}` },
  ];
  const before = text === ticket.text ? undefined : sha256(ticket.text);
  const journal: Journal = { name: ticket.name, from: ticket.state, to, before, effects };

  const locks: HeldLock[] = [];
  try {
    for (const path of referenceLocks(ticket).map(paths.lock)) {
      const lock = tryLock(ledger, path);
      if (!lock) throw new Refusal('busy', `Another process is moving ${ticket.name}: it holds ${path}. Try again.`);
      locks.push(lock);
    }
    assertFree(ledger, target.path);
    for (const effect of effects) assertPossible(ledger, effect);

    replaceFile(ledger, paths.journal, formatJson(journal));
    try {
      replaceFile(ledger, ticket.path, text, ticket.text);
      complete(ledger, journal, false);
    } catch (error) {
      if (error instanceof Refusal) {
        finishInterruptedMove(ledger);
        throw error;
      }
      const next = 'Nothing is lost: the next ct2 command that changes a ticket will finish or undo the move.';
      throw new Error(`${ticket.name} could not be moved. ${describeError(error)} ${next}`, { cause: error });
    }
    removeFile(ledger, paths.journal);
    return target;
  } finally {
    for (const lock of locks) lock.release();
  }
}
