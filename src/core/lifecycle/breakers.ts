/** The two timers that keep a ticket from sitting in progress or in review for ever. Their results are the protocol's JSON. */
import { Refusal } from '../../ledger/model/problem';
import { type Side, SIDES, type State } from '../../ledger/model/vocabulary';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { readClock, startClock, stopClock } from '../../ledger/records/clock';
import { readSidecars } from '../../ledger/records/sidecar';
import { applyEffect } from '../../ledger/store/journal';
import { withLedgerLock } from '../../ledger/store/lock';
import { moveTicket } from '../../ledger/store/move';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { minutesSince } from '../../system/time';
import { escalation } from './notices';
import { endOfReview } from './step-back';

export interface BreakerPass<Result> {
  results: Result[];
  skipped: { ticket: string; reason: string }[];
}

/** A ticket that cannot be judged or moved is reported, and the pass goes on. */
function pass<Result>(
  ledger: WritableLedger,
  state: State,
  judge: (ticket: Ticket) => Result | undefined,
): Promise<BreakerPass<Result>> {
  return withLedgerLock(ledger, () => {
    const outcome: BreakerPass<Result> = { results: [], skipped: [] };
    for (const ticket of new Catalog(ledger).tickets([state])) {
      try {
        if (ticket.fault) throw new Refusal('unreadable', ticket.fault.message);
        const result = judge(ticket);
        if (result) outcome.results.push(result);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        outcome.skipped.push({ ticket: ticket.name, reason: error.message });
      }
    }
    return outcome;
  });
}

export interface DurationResult {
  ticket: string;
  state: 'stamped' | 'within-limit' | 'backlog' | 'escalated';
  elapsed_min?: number;
  duration_bounce_count?: number;
  total_attempts?: number;
  message?: string;
}

function judgeDuration(ledger: WritableLedger, ticket: Ticket): DurationResult {
  const { id, name } = ticket;
  const { maxTicketMinutes, maxBounces, maxAttempts } = ledger.config;
  const started = readClock(ledger, id, 'started');
  if (started === undefined) {
    applyEffect(ledger, startClock(id, 'started'));
    return { ticket: name, state: 'stamped' };
  }
  const elapsed = minutesSince(started);
  if (elapsed <= maxTicketMinutes) return { ticket: name, state: 'within-limit', elapsed_min: elapsed };

  const [bounces, attempts] = [ticket.counter('duration-bounce-count') + 1, ticket.counter('total-attempts') + 1];
  const to = bounces >= maxBounces || attempts >= maxAttempts ? 'escalated' : 'backlog';
  const facts = `Time-outs since sealing: ${bounces} of ${maxBounces}. In its whole life: ${attempts} of ${maxAttempts}.`;
  const message =
    to === 'escalated' ? escalation(ticket, 'ct2-duration-check', `${id} keeps running out of time`, facts) : undefined;
  moveTicket(ledger, ticket, {
    to,
    fields: {
      'duration-bounce-count': String(bounces),
      'total-attempts': String(attempts),
      ...(message && { verdict: to }),
    },
    effects: [stopClock(id, 'started'), ...(message ? [message] : [])],
    log: `duration-check ticket=${id} -> ${to} bounce=${bounces}`,
  });
  const counters = { duration_bounce_count: bounces, total_attempts: attempts };
  return { ticket: name, state: to, elapsed_min: elapsed, ...counters, message: message?.path };
}

export const checkDurations = (
  ledger: WritableLedger,
  applies: (id: string) => boolean = () => true,
): Promise<BreakerPass<DurationResult>> =>
  pass(ledger, 'in-progress', (ticket) => (applies(ticket.id) ? judgeDuration(ledger, ticket) : undefined));

export interface WatchdogResult {
  ticket: string;
  state: 'escalated' | 'missing-review-stamp';
  reason: 'missing-sidecar' | 'approved-but-unverified';
  missing: Side[];
  age_min?: number;
  max_review_duration_min?: number;
  message?: string;
}

function judgeReview(ledger: WritableLedger, ticket: Ticket): WatchdogResult | undefined {
  const { id, name } = ticket;
  const sidecars = readSidecars(ledger, id, ticket.round);
  const missing = SIDES.filter((side) => !sidecars.some((sidecar) => sidecar.side === side));
  if (missing.length === 0 && sidecars.some(({ verdict }) => verdict !== 'approved')) return undefined;
  const watched = {
    ticket: name,
    missing,
    reason: missing.length > 0 ? 'missing-sidecar' : 'approved-but-unverified',
  } as const;

  const entered = readClock(ledger, id, 'in-review');
  if (entered === undefined) {
    applyEffect(ledger, startClock(id, 'in-review'));
    return { ...watched, state: 'missing-review-stamp' };
  }
  const [age, limit] = [minutesSince(entered), ledger.config.maxReviewMinutes];
  if (age < limit) return undefined;

  const cause =
    missing.length > 0
      ? `No review came from ${missing.join(' or ')}.`
      : 'Both sides approved, but it never reached done.';
  const facts = `It waited ${age} minutes in review, and the limit is ${limit}. ${cause}`;
  const message = escalation(ticket, 'ct2-review-watchdog', `The review of ${id} is overdue`, facts);
  moveTicket(ledger, ticket, {
    to: 'escalated',
    fields: { verdict: 'escalated' },
    effects: [message, startClock(id, 'review-overdue'), ...endOfReview(ticket)],
    log: `review-watchdog ticket=${id} -> escalated`,
  });
  return { ...watched, state: 'escalated', age_min: age, max_review_duration_min: limit, message: message.path };
}

export const watchReviews = (ledger: WritableLedger): Promise<BreakerPass<WatchdogResult>> =>
  pass(ledger, 'in-review', (ticket) => judgeReview(ledger, ticket));
