import type { Claim } from '../../ledger/reader/claims';
import type { Ledger } from '../../ledger/reader/ledger';
import { readBaseline } from '../../ledger/records/baseline';
import { readRecord } from '../../ledger/records/evidence';
import { sealingOf } from '../../ledger/records/sealing';
import { parseTimestamp } from '../../ledger/text/stamps';
import type { Binding } from '../../ledger/tickets/criteria';
import type { Ticket } from '../../ledger/tickets/ticket';

/** A claim that something was run, whoever ran it. */
export interface CheckRun extends Claim {
  command: string;
}

/** Claims from before a revision are about another ticket in all but name. One without its record counts for nothing. */
export function claimsSinceSealing(ledger: Ledger, ticket: Ticket): Claim[] {
  const sealed = parseTimestamp(ticket.sealed) ?? 0;
  const current = sealingOf(ledger, ticket.id);
  const isCurrent = ({ sealing, timestamp }: Claim) => {
    if (sealing && current && sealing.startsWith(current)) return true;
    // Clocks can be wrong, so time decides only where the sealing cannot.
    const isOfOtherSealing = sealing && current && !readBaseline(ledger, ticket.id)?.isBackfilled;
    return !isOfOtherSealing && (parseTimestamp(timestamp) ?? sealed) >= sealed;
  };
  return ledger.claims
    .of(ticket.id)
    .filter((claim) => isCurrent(claim) && claim.path !== '' && ledger.exists(claim.path));
}

/** Oldest first. */
export function runsOf(ledger: Ledger, ticket: Ticket): CheckRun[] {
  if (ticket.state === 'draft') return [];
  return claimsSinceSealing(ledger, ticket)
    .filter(({ kind }) => kind === 'command' || kind === 'verifier')
    .map((claim) => {
      const record = claim.command === undefined ? readRecord(ledger, claim) : undefined;
      const command = claim.command ?? record?.command ?? record?.name;
      return { ...claim, command: typeof command === 'string' ? command.trim() : '' };
    });
}

/** The runs of a bound command or, if it never ran, what others reported for its criterion. */
export function runsOfBinding(runs: CheckRun[], binding: Binding, all: Binding[]): CheckRun[] {
  const ofCriterion = runs.filter(({ ac }) => Number(ac) === binding.ac);
  const own = ofCriterion.filter(({ command }) => command === binding.command);
  const isBound = ({ command }: CheckRun) => all.some((other) => other.ac === binding.ac && other.command === command);
  return own.length > 0 ? own : ofCriterion.filter((run) => !isBound(run));
}
