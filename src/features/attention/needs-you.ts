/** All that waits for a person, computed from the files. A lost message loses nothing, and a row goes only when its cause does. */
import type { KnownLandings } from '../../core/git/branches/landings';
import { assuranceOf } from '../../core/lifecycle/assurance';
import { awaitsConfirmation } from '../../core/reviews/self-review';
import { unansweredBlocks } from '../../core/tickets/blocked-messages';
import { restorerOf } from '../../core/tickets/follow-ups';
import { matchesBaseline } from '../../core/tickets/sealing/drift';
import { idOf, paths } from '../../ledger/model/paths';
import { SIDES } from '../../ledger/model/vocabulary';
import { readBaseline } from '../../ledger/records/baseline';
import { confirmedCanvases } from '../../ledger/records/canvas-files';
import { type Decision, listDecisions } from '../../ledger/records/decision';
import { type Message, readMessages } from '../../ledger/records/message';
import { readRegression, regressedCriteria } from '../../ledger/records/regression';
import type { Catalog } from '../../ledger/tickets/catalog';
import { readTicket, type Ticket } from '../../ledger/tickets/ticket';
import { formatMinutes, minutesSince } from '../../system/time';
import { breakerLevel, type Card, NEAR_LIMIT } from '../board/card';
import { describeCard } from '../board/describe';
import { canvasTitle } from '../canvas/view';
import { PERMISSION_KIND, questionsOf } from '../decisions/questions';
import { looseEnds } from './loose-ends';
import { openReports } from './reports';

/** What settles a row. */
export type Remedy =
  | 'decide'
  | 'permit'
  | 'discard'
  | 'reply'
  | 'dismiss'
  | 'revise'
  | 'resume'
  | 'confirm'
  | 'land'
  | 'accept'
  | 'unpark'
  | 'undrop'
  | 'review'
  | 'reconcile'
  | 'send-back'
  | 'restore'
  | 'restore-or-forget'
  | 'follow-up'
  | 'apply-breakers'
  | 'open';

export interface Need {
  kind:
    | 'canvas'
    | 'question'
    | 'permission'
    | 'blocked'
    | 'escalated'
    | 'stuck-review'
    | 'overdue'
    | 'failed-gate'
    | 'regression'
    | 'report'
    | 'quick-fix'
    | 'unlanded'
    | 'parked'
    | 'deleted'
    | 'dropped-dependency'
    | 'approaching';
  title: string;
  detail: string;
  remedy: Remedy;
  /** The file that it is about: a ticket, a decision record or a message. */
  path: string;
  ticket?: string;
}

export interface Needs {
  needs: Need[];
  /** When a clock will next change the list, in milliseconds since the epoch. */
  changesAt?: number;
}

const MINUTE = 60_000;

/** An approaching breaker is shown, but nothing waits on it yet. */
export const isWaiting = ({ kind }: Need): boolean => kind !== 'approaching';

function decisionNeed(decision: Decision): Need {
  const { id, path } = decision;
  const pending = { remedy: 'decide', path, ticket: decision.text('ticket') } as const;
  if (decision.isBroken)
    return {
      kind: 'question',
      title: `${id} cannot be read`,
      detail: 'It is not a JSON object.',
      remedy: 'discard',
      path,
    };
  if (decision.isCanvas)
    return {
      ...pending,
      kind: 'canvas',
      title: canvasTitle(decision),
      detail: decision.status === 'pending' ? 'A plan to confirm' : 'A confirmed plan to draft and seal',
    };
  if (decision.text('kind') === PERMISSION_KIND)
    return {
      ...pending,
      kind: 'permission',
      remedy: 'permit',
      title: decision.text('question') ?? id,
      detail: 'It waits for your answer.',
    };
  return {
    ...pending,
    kind: 'question',
    title: questionsOf(decision)[0]?.question || id,
    detail: `Asked by ${decision.text('role') ?? 'an agent'}`,
  };
}

const messageNeed = ({ subject, body, from, path, ticket }: Message, kind: Need['kind'], remedy: Remedy): Need => ({
  kind,
  title: subject,
  detail: `${from}: ${body}`,
  remedy,
  path,
  ticket,
});

type Finding = Pick<Need, 'kind' | 'detail' | 'remedy'>;

function stuckReview({ lenses, blockers }: Card): Finding | undefined {
  const statuses = SIDES.map((side) => lenses?.[side]);
  if (statuses.includes('invalid'))
    return { kind: 'stuck-review', detail: `A review is invalid: ${blockers[0]?.message}`, remedy: 'send-back' };
  if (statuses.includes('pending')) return undefined;
  if (blockers[0])
    return { kind: 'failed-gate', detail: `Approved, but held: ${blockers[0].message}`, remedy: 'send-back' };
  return { kind: 'stuck-review', detail: 'Both reviews are in, and have yet to be applied.', remedy: 'reconcile' };
}

function clockFinding({ clock, state }: Card, now: number): Finding | undefined {
  const level = clock && breakerLevel(clock, now);
  if (!clock || level === 'within') return undefined;
  const time = `${formatMinutes(minutesSince(clock.since, now))} of ${formatMinutes(clock.limitMinutes)} ${state === 'in-review' ? 'in review' : 'in progress'}`;
  const remedy = state === 'in-review' ? 'review' : level === 'past' ? 'apply-breakers' : 'open';
  return level === 'past'
    ? { kind: 'overdue', detail: `Overdue: ${time}`, remedy }
    : { kind: 'approaching', detail: time, remedy };
}

function ticketFinding({ ledger }: Catalog, ticket: Ticket, card: Card, now: number): Finding | undefined {
  if (ticket.fault) return { kind: 'failed-gate', detail: ticket.fault.message, remedy: 'open' };
  if (card.state === 'escalated')
    return {
      kind: 'escalated',
      detail: `Escalated: ${card.marks[0]?.label ?? 'it waits for a decision'}`,
      remedy: 'resume',
    };
  const capped = card.blockers.find(({ code }) => code === 'round_cap');
  if (capped) return { kind: 'escalated', detail: capped.message, remedy: 'revise' };

  const baseline = readBaseline(ledger, ticket.id);
  const [drift] = baseline ? matchesBaseline(ticket, baseline).problems : [];
  if (drift) return { kind: 'failed-gate', detail: drift.message, remedy: drift.fix ? 'restore' : 'open' };
  const stuck = card.state === 'in-review' ? stuckReview(card) : undefined;
  if (!stuck && awaitsConfirmation(ledger, ticket))
    return { kind: 'quick-fix', detail: 'A quick fix to confirm', remedy: 'confirm' };
  return stuck ?? clockFinding(card, now);
}

function regressions(catalog: Catalog): Need[] {
  const { ledger } = catalog;
  return ledger
    .list(paths.regressions)
    .sort()
    .flatMap((name) => {
      const regression = readRegression(ledger, idOf(name));
      const file = catalog.withId(idOf(name)).find(({ state }) => state === 'done');
      const ticket = file && readTicket(ledger, file);
      if (!regression || !ticket || restorerOf(catalog, regression)) return [];
      const { id, title, path } = ticket;
      return {
        kind: 'regression',
        title: `${id} ${title}`,
        detail: `${regressedCriteria(regression)} failed a recheck`,
        remedy: 'follow-up',
        path,
        ticket: id,
      } as const;
    });
}

/** A role's trouble with a ticket is over once the ticket has gone beyond that role. */
function stillHolds(catalog: Catalog, { ticket, from, cause }: Message): boolean {
  if (ticket === undefined) return true;
  const state = catalog.withId(idOf(ticket))[0]?.state;
  if (state === 'done' || catalog.ledger.exists(paths.dropRecord(idOf(ticket)))) return false;
  if (!state || cause === 'forbidden-write') return true;
  if (!from.startsWith('ct2-lens')) return from !== 'ct2-forge' || state !== 'in-review';
  return state === 'in-review' || !catalog.ledger.exists(paths.submission(idOf(ticket), 0));
}

export function needsYou(catalog: Catalog, now = Date.now(), landings?: KnownLandings): Needs {
  const { ledger } = catalog;
  const tickets = Array.from(catalog.tickets(['escalated', 'in-review', 'in-progress', 'rejected']), (ticket) => ({
    ticket,
    card: describeCard(catalog, ticket),
  }));
  const ticketNeeds = tickets.flatMap(({ ticket, card }): Need[] => {
    const finding = ticketFinding(catalog, ticket, card, now);
    return finding ? [{ ...finding, title: `${card.id} ${card.title}`, path: card.path, ticket: card.id }] : [];
  });
  const isUnverified = ({ ticket }: Message) => {
    const file = ticket === undefined ? undefined : catalog.withId(idOf(ticket)).find(({ state }) => state === 'done');
    const done = file && readTicket(ledger, file);
    return done !== undefined && assuranceOf(ledger, done).level === 'unverified';
  };
  // While a ticket is held it has a row of its own. These are for those that went to done all the same.
  const letThrough = readMessages(ledger, ['ct2-helm'], ['unread', 'claimed']).filter(
    (message) => message.type === 'done-gate' && isUnverified(message),
  );

  const thresholds = tickets.flatMap(({ card: { clock } }) =>
    clock ? [NEAR_LIMIT, 1].map((share) => clock.since + Math.ceil(share * clock.limitMinutes) * MINUTE) : [],
  );
  const hasClockRow = ticketNeeds.some(({ kind }) => kind === 'approaching' || kind === 'overdue');
  const changesAt = [...thresholds, ...(hasClockRow ? [now + MINUTE] : [])]
    .filter((time) => time > now)
    .sort((a, b) => a - b)[0];
  const needs = [
    ...[...listDecisions(ledger, ['pending']), ...confirmedCanvases(ledger)].map(decisionNeed),
    ...unansweredBlocks(ledger)
      .filter((message) => stillHolds(catalog, message))
      .map((message) => messageNeed(message, 'blocked', 'reply')),
    ...ticketNeeds.filter(isWaiting),
    ...regressions(catalog),
    ...looseEnds(catalog, landings),
    ...openReports(ledger).map((message) => messageNeed(message, 'report', 'dismiss')),
    ...letThrough.map((message) => messageNeed(message, 'failed-gate', 'dismiss')),
    ...ticketNeeds.filter((need) => !isWaiting(need)),
  ];
  return { needs, changesAt };
}
