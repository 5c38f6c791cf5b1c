import { type Assurance, assuranceOf } from '../../core/lifecycle/assurance';
import { SIDES, type State } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { readSidecars } from '../../ledger/records/sidecar';
import { parseTimestamp } from '../../ledger/text/stamps';
import type { Ticket } from '../../ledger/tickets/ticket';
import { known, largest } from './statistics';

const MOST_ROUNDS = 100;

/** All that the figures need of one ticket. Times are milliseconds since the epoch. */
export interface TicketFacts {
  id: string;
  title: string;
  state: State;
  round: number;
  created?: number;
  sealed?: number;
  updated?: number;
  /** The titles of its blocking findings, in every round. */
  blockers: string[];
  timeOuts: number;
  done?: {
    assurance: Assurance['level'];
    isApproved: boolean;
    /** It has both reviews and a verifier's record. A check that we ran ourselves counts as one. */
    isCovered: boolean;
    reviewed?: number;
  };
}

function doneFacts(ledger: Ledger, ticket: Ticket): TicketFacts['done'] {
  const sidecars = readSidecars(ledger, ticket.id, ticket.round);
  const hasBoth = sidecars.length === SIDES.length;
  return {
    assurance: assuranceOf(ledger, ticket).level,
    isApproved: hasBoth && sidecars.every(({ verdict }) => verdict === 'approved'),
    isCovered:
      hasBoth &&
      ledger.claims.of(ticket.id).some(({ kind, ok, fingerprint }) => ok && (kind === 'verifier' || fingerprint)),
    reviewed: largest(known(sidecars.map(({ front }) => parseTimestamp(front.text('timestamp'))))) ?? undefined,
  };
}

export function factsOf(ledger: Ledger, ticket: Ticket): TicketFacts {
  const { id, title, state, round, front } = ticket;
  const [created, sealed, updated] = ['created', 'sealed', 'updated'].map((key) => parseTimestamp(front.text(key)));
  // Until a round has its verdict, one lens must not learn what the other found.
  const decided = state === 'rejected' || state === 'escalated' ? round + 1 : round;
  const reviews = Array.from({ length: Math.min(decided, MOST_ROUNDS) }, (_, each) => readSidecars(ledger, id, each));
  return {
    id,
    title,
    state,
    round,
    created,
    sealed,
    updated,
    blockers: reviews.flat().flatMap(({ blockers }) => blockers.map((finding) => finding.title)),
    timeOuts: ticket.counter('duration-bounce-count'),
    done: state === 'done' ? doneFacts(ledger, ticket) : undefined,
  };
}
