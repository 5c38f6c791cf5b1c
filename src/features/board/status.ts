/** The one thing that a card says, and its one next step. Nothing here touches Node, so the webviews share it. */
import { type Move, MOVES, nextMove } from '../../core/tickets/move-table';
import { inPlainWords } from '../../ledger/model/plain-words';
import { SIDE_NAMES, SIDES, STATE_NAMES } from '../../ledger/model/vocabulary';
import { formatMinutes, minutesSince } from '../../system/time';
import { describeDoing } from '../activity/wording';
import { breakerLevel, type Card, type Mark, type Offer, OFFERS, offersOf } from './card';

export interface Status {
  /** A codicon's name. */
  icon: string;
  tone: Mark['tone'];
  text: string;
  detail?: string;
  /** It is as one would expect, so a narrow list can leave it out. */
  isRoutine?: boolean;
  /** A word or two, which fit beside the title. */
  isBadge?: boolean;
}

export type NextStep = { label: string } & ({ move: Move; offer?: undefined } | { offer: Offer; move?: undefined });

const markOf = ({ marks }: Card, code: Mark['code']): Mark | undefined => marks.find((mark) => mark.code === code);
const firstLine = (text: string): string => text.trim().split('\n')[0]!;
const routine = (icon: string, text: string): Status => ({ icon, tone: 'neutral', text, isRoutine: true });
const fromMark = (icon: string, { tone, label, detail }: Mark, text = label): Status => ({ icon, tone, text, detail });

function ofAgents({ agents = [] }: Card, now: number): Status | undefined {
  const [first] = agents;
  if (!first) return undefined;
  if (agents.some(({ isWaiting }) => isWaiting))
    return { icon: 'shield', tone: 'warning', text: 'Waiting for your permission' };
  const doing =
    agents.length > 1 && first.role.startsWith('lens')
      ? 'Reviewing'
      : (first.latest ?? describeDoing(first.role, first.step));
  const minutes = minutesSince(first.since, now);
  return {
    icon: 'loading',
    tone: 'neutral',
    text: minutes > 0 ? `${doing} · ${formatMinutes(minutes)}` : doing,
    detail: first.cost,
  };
}

function ofRun(card: Card): Status | undefined {
  const [fault, waiting, failed, stopped, queued] = (
    ['file-fault', 'waiting', 'failed', 'stopped', 'queued'] as const
  ).map((code) => markOf(card, code));
  const after = card.after?.length ? [`after ${card.after.join(', ')}`] : [];
  return (
    (fault && fromMark('error', fault)) ??
    (waiting && fromMark('question', waiting, `Waiting for you: ${firstLine(waiting.detail)}`)) ??
    (failed && fromMark('error', failed, `Failed: ${firstLine(failed.detail)}`)) ??
    (stopped && { ...fromMark('debug-stop', stopped), isBadge: true }) ??
    (queued && { ...fromMark('watch', queued, [queued.label, ...after].join(', ')), isBadge: true })
  );
}

function ofClock({ clock }: Card, now: number): Status | undefined {
  const level = clock && breakerLevel(clock, now);
  if (!clock || level === 'within') return undefined;
  const limit = formatMinutes(clock.limitMinutes);
  const text =
    level === 'past'
      ? `Past its time limit of ${limit}`
      : `${formatMinutes(clock.limitMinutes - minutesSince(clock.since, now))} left of ${limit}`;
  return { icon: 'watch', tone: level === 'past' ? 'error' : 'warning', text };
}

function ofDone(card: Card): Status {
  const [regressed, level, failure, reviewer] = (['regressed', 'level', 'landing-failed', 'one-reviewer'] as const).map(
    (code) => markOf(card, code),
  );
  const badge = (icon: string, tone: Mark['tone'], text: string, detail?: string) => ({
    icon,
    tone,
    text,
    detail,
    isBadge: true,
  });
  if (regressed) return badge('bug', 'error', 'Regressed', regressed.detail);
  if (card.landing === 'conflicting')
    return badge(
      'git-merge',
      'error',
      'Conflicting',
      'Its reviewed commit conflicts with the base branch. Later commits on its branch do not land until they are reviewed, which Resolve Conflict sees to.',
    );
  if (!level) return routine('pass', 'Done');
  const notes = [card.branch && card.landing === 'not-landed' && 'not landed', reviewer?.label.toLowerCase()];
  const detail = [level, markOf(card, 'doubt'), failure, reviewer].flatMap((mark) => mark?.detail ?? []).join('\n');
  const text = [level.label.split(',')[0], ...notes].filter(Boolean).join(', ');
  return {
    ...badge(level.tone === 'good' ? 'verified-filled' : 'pass', failure ? 'error' : level.tone, text, detail),
    isBadge: !notes.some(Boolean),
  };
}

function ofReview(card: Card, now: number): Status {
  const { lenses, blockers, round, maxRounds } = card;
  const [movedOn, doubt, quick] = (['moved-on', 'doubt', 'quick-fix'] as const).map((code) => markOf(card, code));
  if (movedOn) return fromMark('git-commit', movedOn);
  if (blockers[0]) return { icon: 'debug-pause', tone: 'warning', text: `Held: ${blockers[0].message}` };
  if (doubt) return fromMark('question', doubt, `Doubt: ${doubt.label.toLowerCase()}`);
  const missing = SIDES.filter((side) => (lenses?.[side] ?? 'pending') === 'pending');
  const wait = quick
    ? 'A quick fix to confirm'
    : missing.length === 1
      ? `Needs its ${SIDE_NAMES[missing[0]!]} review`
      : missing.length > 0
        ? 'Needs both reviews'
        : 'Both reviews are in';
  return ofClock(card, now) ?? routine('eye', round > 0 ? `Review ${round + 1} of ${maxRounds}. ${wait}` : wait);
}

function ofState(card: Card, now: number): Status {
  const { state, blockers, after = [], failing, proof = [] } = card;
  const [drift, setback] = [markOf(card, 'drift'), markOf(card, 'setback')];
  if (state === 'draft') return routine('edit', blockers.length > 0 ? 'Still being written' : 'Ready to seal');
  if (state === 'done') return ofDone(card);
  if (drift) return fromMark('diff', drift);
  if (state === 'in-review') return ofReview(card, now);
  if (state === 'in-progress') {
    if (failing) return { icon: 'error', tone: 'error', text: `"${failing.replace(/\.$/, '')}" fails` };
    const passing = proof.filter((each) => each === 'proven' || each === 'claimed').length;
    return (
      ofClock(card, now) ??
      routine('circle-large-filled', passing > 0 && passing === proof.length ? 'Ready to submit' : 'Being worked on')
    );
  }
  if (after.length > 0)
    return {
      icon: 'circle-large',
      tone: 'neutral',
      text: `after ${after.join(', ')}`,
      detail: blockers[0]?.message,
      isBadge: true,
    };
  if (blockers[0]) return { icon: 'circle-slash', tone: 'warning', text: blockers[0].message };
  if (state === 'backlog') return routine('circle-large', 'Ready to start');
  const icon = state === 'escalated' ? 'warning' : 'reply';
  return setback
    ? fromMark(icon, setback, firstLine(setback.detail))
    : { icon, tone: 'warning', text: STATE_NAMES[state] };
}

/** The most important thing that is true now. */
export function statusOf(card: Card, now: number): Status {
  if (card.broken) return { icon: 'error', tone: 'error', text: `Cannot be read: ${card.blockers[0]?.message}` };
  const status = ofAgents(card, now) ?? (card.state === 'done' ? undefined : ofRun(card)) ?? ofState(card, now);
  return { ...status, text: inPlainWords(status.text) };
}

const DONE_OFFERS: Offer[] = ['fix-regression', 'resolve', 'follow-up', 'land'];

function offerFor(card: Card): Offer | undefined {
  if (card.agents) return card.agents.some(({ isWaiting }) => isWaiting) ? 'answer' : 'stop';
  if (card.state === 'done') return DONE_OFFERS.find((offer) => offersOf(card).includes(offer));
  const byMark = [
    ['waiting', 'answer'],
    ['failed', 'retry'],
    ['stopped', 'continue'],
    ['queued', 'stop'],
    ['drift', 'show-drift'],
    ['moved-on', 'resubmit'],
    ['quick-fix', 'confirm'],
  ] as const;
  return card.state === 'escalated' ? undefined : byMark.find(([code]) => markOf(card, code))?.[1];
}

export function nextStepOf(card: Card): NextStep | undefined {
  if (card.broken) return undefined;
  const offer = offerFor(card);
  if (offer) return { label: OFFERS[offer], offer };
  const move = card.state === 'in-review' && card.blockers.length > 0 ? 'send-back' : nextMove(card.state);
  return move && { label: MOVES[move].label, move };
}

/** The product's own terms, each in a line. */
export const STEP_HINTS: Partial<Record<Move | Offer, string>> = {
  seal: 'Freeze its criteria and checks, and move it to the backlog',
  pickup: 'Work on it yourself, on a branch of its own',
  submit: 'Run its checks, and hand it to review',
  review: 'Read the change, and approve it or ask for changes',
  resume: 'Give it another try',
  land: 'Merge it into the base branch, once its checks pass there',
};
