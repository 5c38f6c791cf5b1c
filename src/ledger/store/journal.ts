/** Changes of several files that happen whole or not at all. The next holder of the ledger lock finishes one that was cut short. */
import * as z from 'zod/mini';
import { paths } from '../model/paths';
import { STATES } from '../model/vocabulary';
import type { Ledger, WritableLedger } from '../reader/ledger';
import { formatJson } from '../text/json';
import { type ShapeOf, shapeReader } from '../text/shape';
import { sha256 } from '../text/stamps';
import { assertWhole, readTicket, ticketFile } from '../tickets/ticket';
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

/** Each can be applied twice with no harm. */
const effectSchema = () =>
  z.discriminatedUnion('do', [
    z.object({ do: z.literal('write'), path: z.string(), text: z.string() }),
    z.object({ do: z.literal('create'), path: z.string(), text: z.string() }),
    z.object({ do: z.literal('append'), path: z.string(), text: z.string() }),
    z.object({ do: z.literal('remove'), path: z.string() }),
    z.object({ do: z.literal('rename'), path: z.string(), to: z.string() }),
  ]);
export type Effect = z.infer<ReturnType<typeof effectSchema>>;

const parseJournal = shapeReader(() =>
  z.object({
    effects: z.array(effectSchema()),
    /** Without a move, writing the journal is what commits the change. */
    move: z.optional(
      z.object({
        name: z.string(),
        from: z.enum(STATES),
        to: z.enum(STATES),
        /** The hash of the ticket before it is rewritten, if that changes it. */
        before: z.optional(z.string()),
      }),
    ),
  }),
);
export type Journal = ShapeOf<typeof parseJournal>;

const MAX_JOURNAL_BYTES = 64 * 1024 * 1024;

export function applyEffect(ledger: WritableLedger, effect: Effect, { again = false } = {}): void {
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
      // On a second pass, the source may be a new file that a later effect put there.
      if (ledger.exists(effect.path) && !(again && ledger.exists(effect.to)))
        renameFile(ledger, effect.path, effect.to);
  }
}

/** An effect that fails once the change is committed would stop every later command, so it is refused before. */
export function assertPossible(ledger: WritableLedger, effect: Effect): void {
  if (effect.do !== 'rename') return assertPlainFile(ledger, effect.path);
  writablePath(ledger, effect.path);
  assertFree(ledger, effect.to);
}

export function beginJournal(ledger: WritableLedger, journal: Journal): void {
  // A caller may have gone on after a change that failed under this same lock.
  recoverJournal(ledger);
  replaceFile(ledger, paths.journal, formatJson(journal));
}

export function completeJournal(ledger: WritableLedger, { effects, move }: Journal, { again = false } = {}): void {
  for (const effect of effects) applyEffect(ledger, effect, { again });
  if (move) renameFile(ledger, ticketFile(move.from, move.name).path, ticketFile(move.to, move.name).path);
  removeFile(ledger, paths.journal);
}

function isCommitted(ledger: Ledger, { move }: Journal): boolean {
  const ticket = move && readTicket(ledger, ticketFile(move.from, move.name));
  // Not knowing is no reason to drop a move that may be half made.
  if (ticket?.fault?.code === 'unreadable') assertWhole(ticket);
  return !move || (ticket?.front.text('status') === move.to && sha256(ticket.text) !== move.before);
}

export function recoverJournal(ledger: WritableLedger): void {
  if (!ledger.exists(paths.journal)) return;
  const journal = parseJournal(ledger.read(paths.journal, MAX_JOURNAL_BYTES));
  if (journal && isCommitted(ledger, journal)) completeJournal(ledger, journal, { again: true });
  else removeFile(ledger, paths.journal);
}

/** Call it under the ledger lock. A single effect is atomic by itself. */
export function commitEffects(ledger: WritableLedger, effects: Effect[]): void {
  if (effects.length <= 1) return effects.forEach((effect) => applyEffect(ledger, effect));
  for (const effect of effects) assertPossible(ledger, effect);
  beginJournal(ledger, { effects });
  completeJournal(ledger, { effects });
}
