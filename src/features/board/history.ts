import { summaryOf } from '../../core/reviews/draft';
import { isWithheld } from '../../core/reviews/visibility';
import { idOf, paths } from '../../ledger/model/paths';
import { inPlainWords } from '../../ledger/model/plain-words';
import { SIDE_NAMES } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { listMailboxes, MESSAGE_STATES, readMessages } from '../../ledger/records/message';
import { readMoves } from '../../ledger/records/move-log';
import { readRegression, regressedCriteria } from '../../ledger/records/regression';
import { parseSidecarName, readSidecars, Sidecar } from '../../ledger/records/sidecar';
import { listSome } from '../../ledger/text/lines';
import { parseTimestamp } from '../../ledger/text/stamps';
import type { Ticket } from '../../ledger/tickets/ticket';
import { stopWords } from '../../system/shell-outcome';
import { oneLine } from '../../system/terminal-text';
import { formatDuration } from '../../system/time';

export interface HistoryEvent {
  timestamp: string;
  kind: 'created' | 'move' | 'run' | 'evidence' | 'review' | 'message' | 'regression';
  /** In the words that programs were first given. */
  summary: string;
  /** The same, for people. */
  text: string;
  detail?: string;
  /** Good or bad news, where it is either. */
  ok?: boolean;
  /** The file that it was read from. */
  path?: string;
}

/** Times are whole seconds. Within one, events are put in the order that a round takes. */
const STEPS = ['start', 'pickup', 'run', 'submit', 'review', 'verdict', 'aftermath'] as const;
type Placed = Omit<HistoryEvent, 'text'> & { text?: string; round: number; step: (typeof STEPS)[number] };

const ENDINGS: Record<string, string> = {
  done: 'Done',
  rejected: 'Rejected',
  escalated: 'Escalated',
  backlog: 'Returned to the backlog',
};
const AFTERMATH: Record<string, string> = {
  revise: 'Returned to draft',
  resume: 'Resumed by a person',
  withdraw: 'Taken out of review, to be submitted again',
  resubmit: 'Taken out of review, to be submitted again',
  refresh: 'Refreshed from its base',
  land: 'Landed',
  drop: 'Dropped',
  undrop: 'Brought back',
};
const ACTORS: Record<string, string> = { run: 'the run', 'an-agent': 'an agent' };
const BY_HAND: Record<string, string> = { 'send-back': 'sent back', 'put-back': 'put back' };
const CAUSES: Record<string, string> = {
  'duration-check': 'it ran out of time',
  'review-watchdog': 'its review was overdue',
};

function describeMove(
  verb: string,
  state: string,
  round: number,
  by?: string,
): Pick<Placed, 'summary' | 'text' | 'detail' | 'ok' | 'step'> {
  const detail = by && `by ${ACTORS[by] ?? by}`;
  if (verb === 'seal') return { summary: 'Sealed', detail, step: 'start' };
  if (verb === 'pickup')
    return {
      summary: round > 0 ? `Picked up for round ${round}` : 'Picked up',
      text: round > 0 ? 'Started again' : 'Started',
      detail,
      step: 'pickup',
    };
  if (verb === 'submit')
    return {
      summary: `Submitted for round ${round}`,
      text: round > 0 ? `Submitted for review ${round + 1}` : 'Submitted',
      detail,
      step: 'submit',
    };
  if (AFTERMATH[verb]) return { summary: AFTERMATH[verb], detail, step: 'aftermath' };
  return {
    summary: ENDINGS[state] ?? verb,
    detail: BY_HAND[verb] ? `${BY_HAND[verb]} ${detail ?? 'by a person'}` : CAUSES[verb],
    ok: state === 'backlog' ? undefined : state === 'done',
    step: 'verdict',
  };
}

function moves(ledger: Ledger, ticket: Ticket): Placed[] {
  const events: Placed[] = [];
  let round = 0;
  for (const { timestamp, verb, state, by } of readMoves(ledger, ticket.id)) {
    if ((verb === 'pickup' && state === 'rejected') || verb === 'resubmit') round++;
    events.push({ timestamp, kind: 'move', round, ...describeMove(verb, state, round, by) });
    if (verb === 'revise') round = 0;
  }

  // The reference logs neither sealing nor verdicts, but the ticket's own fields tell of the latest.
  const { sealed, state, front } = ticket;
  const add = (timestamp: string | undefined, event: Pick<Placed, 'summary' | 'step' | 'round'> & Partial<Placed>) => {
    const isLogged = events.some((each) => each.summary === event.summary && each.timestamp >= sealed);
    if (timestamp && !isLogged) events.push({ timestamp, kind: 'move', ...event });
  };
  add(sealed, { ...describeMove('seal', '', 0), round: 0 });
  if (state !== 'backlog' && ENDINGS[state])
    add(front.text('updated'), { ...describeMove('reconcile', state, 0), round: ticket.round });
  add(front.text('created'), { kind: 'created', summary: 'Created', step: 'start', round: -1 });
  return events;
}

function evidence(ledger: Ledger, ticket: Ticket): Placed[] {
  return ledger.claims
    .of(ticket.id)
    .map(({ timestamp, ok, path, round, ac, command, summary, durationMs, beforeWork, changedFiles, stopped }) => {
      const placed = { timestamp, ok, path, round: Number(round) || 0, step: beforeWork ? 'start' : 'run' } as const;
      if (command === undefined)
        return { ...placed, kind: 'evidence', summary: `Reported${ok ? '' : ' as failed'}: ${summary}` };
      const when = beforeWork ? ' before the work' : changedFiles ? ` while ${listSome(changedFiles, 2)} changed` : '';
      const detail = [durationMs !== undefined && formatDuration(durationMs), command].filter(Boolean).join(' · ');
      return {
        ...placed,
        kind: 'run',
        summary: `${ac ? `AC${ac}` : 'The tests'} ${stopWords(stopped) ?? (ok ? 'passed' : 'failed')}${when}`,
        detail,
      };
    });
}

function archivedSidecars(ledger: Ledger, id: string): Sidecar[] {
  const folders = ledger
    .list(paths.archive)
    .filter((name) => name.endsWith(`Z-${id}`))
    .map((name) => `${paths.archive}/${name}`);
  return folders.flatMap((folder) =>
    ledger.list(folder).flatMap((name) => {
      const parts = parseSidecarName(name);
      return parts
        ? new Sidecar(`${folder}/${name}`, parts.side, parts.round, ledger.readIfAble(`${folder}/${name}`) ?? '')
        : [];
    }),
  );
}

function reviews(ledger: Ledger, ticket: Ticket): Placed[] {
  const rounds = Array.from({ length: Math.min(ticket.round, 100) + 1 }, (_, round) => round);
  const current = rounds.flatMap((round) => readSidecars(ledger, ticket.id, round));
  return [...archivedSidecars(ledger, ticket.id), ...current].map((sidecar) => {
    const { side, round, verdict, front, path, blockers } = sidecar;
    const placed = { timestamp: front.text('timestamp') ?? '', kind: 'review', round, step: 'review' } as const;
    if (current.includes(sidecar) && isWithheld(ledger, ticket, sidecar))
      return { ...placed, summary: `The ${side} review is in`, text: `The ${SIDE_NAMES[side]} review is in` };
    const author = front.text('author') ? ` (${front.text('author')})` : '';
    // The card gives its verdict, but whoever reads this may yet write the other review.
    const isAlone =
      ticket.state === 'in-review' &&
      current.filter((each) => each.round === ticket.round).length === 1 &&
      current.at(-1) === sidecar;
    const detail = blockers.map(({ title }) => title).join('; ') || summaryOf(sidecar);
    return {
      ...placed,
      summary: `${side}${author} ${verdict ?? 'gave no valid verdict on'} round ${round}`,
      text: `The ${SIDE_NAMES[side]} review${author} ${verdict === 'approved' ? 'approved it' : verdict ? 'asked for changes' : 'cannot be read'}`,
      ok: verdict === 'approved',
      ...(!isAlone && { detail, path }),
    };
  });
}

function aftermath(ledger: Ledger, { id, round }: Ticket): Placed[] {
  const placed = { round, step: 'aftermath' } as const;
  const events = readMessages(ledger, listMailboxes(ledger), MESSAGE_STATES)
    .filter(({ ticket }) => ticket !== undefined && idOf(ticket) === id)
    .map(({ timestamp, type, from, to, subject, body, path }): Placed => {
      return {
        ...placed,
        timestamp,
        kind: 'message',
        summary: `${subject} (${type} from ${from} to ${to})`,
        text: `Message from ${from.replace(/^ct2-/, '')}: ${subject}`,
        detail: body,
        path,
      };
    });
  const regression = readRegression(ledger, id);
  if (!regression) return events;
  const summary = `${regressedCriteria(regression)} failed a recheck`;
  return [
    ...events,
    { ...placed, timestamp: regression.timestamp, kind: 'regression', summary, ok: false, path: paths.regression(id) },
  ];
}

const MAX_DETAIL_LENGTH = 200;

/** Everything on record about a ticket, oldest first. Its texts are one line each, and untrusted. */
export function historyOf(ledger: Ledger, ticket: Ticket): HistoryEvent[] {
  const timeOf = ({ timestamp }: Placed) => parseTimestamp(timestamp) ?? Number.MAX_SAFE_INTEGER;
  return [moves, evidence, reviews, aftermath]
    .flatMap((read) => read(ledger, ticket))
    .sort((a, b) => timeOf(a) - timeOf(b) || a.round - b.round || STEPS.indexOf(a.step) - STEPS.indexOf(b.step))
    .map(({ timestamp, kind, summary, text = inPlainWords(summary), detail, ok, path }) => ({
      timestamp,
      kind,
      summary: oneLine(summary),
      text: oneLine(text),
      detail: detail ? oneLine(detail).slice(0, MAX_DETAIL_LENGTH) : undefined,
      ok,
      path,
    }));
}
