import { type Move, needsPerson, nextMove } from '../../core/tickets/move-table';
import { comparePickupOrder, type QueueEntry } from '../../core/tickets/pickup-order';
import type { Problem } from '../../ledger/model/problem';
import {
  compareIds,
  compareText,
  type Landing,
  type LensStatus,
  type ProofState,
  type Side,
} from '../../ledger/model/vocabulary';
import { minutesSince } from '../../system/time';

/** What a mark can offer to do about itself, and the words on that button. */
export const OFFERS = {
  resolve: 'Resolve Conflict',
  'fix-regression': 'Fix Regression',
  'follow-up': 'Open Follow-up',
  land: 'Land',
  doubts: 'Show Doubts',
  confirm: 'Confirm',
  worktree: 'Open Worktree',
  unpark: 'Restore',
  'pull-request': 'Open Pull Request',
  stop: 'Stop',
  transcript: 'Show Transcript',
  run: 'Build and Review with Agents',
  retry: 'Retry',
  continue: 'Continue',
  answer: 'Answer',
  resubmit: 'Submit Again',
  'show-drift': 'Show What Changed',
} as const;
export type Offer = keyof typeof OFFERS;

/** A short fact about a ticket, such as "Proven" or "Timed out once". */
export interface Mark {
  /** Given to those that may become a card's status line. */
  code?:
    | 'file-fault'
    | 'waiting'
    | 'failed'
    | 'stopped'
    | 'queued'
    | 'drift'
    | 'moved-on'
    | 'setback'
    | 'doubt'
    | 'regressed'
    | 'level'
    | 'landing-failed'
    | 'one-reviewer'
    | 'quick-fix';
  tone: 'good' | 'neutral' | 'warning' | 'error';
  label: string;
  detail: string;
  offer?: Offer;
  /** The card's button, where that does more than `offer`, which programs read. */
  button?: Offer;
}

/** A role at work on a ticket. */
export interface AgentAtWork {
  role: string;
  step: string;
  /** Milliseconds since the epoch. */
  since: number;
  cost?: string;
  /** Its last tool call or edit, in words. */
  latest?: string;
  /** It waits for a person's permission. */
  isWaiting?: boolean;
}

/** The time that a ticket has spent in its state, against the breaker that watches that state. */
export interface Clock {
  /** Milliseconds since the epoch. */
  since: number;
  limitMinutes: number;
}

/** The share of its limit from which a breaker is shown as approaching. */
export const NEAR_LIMIT = 0.8;

export function breakerLevel({ since, limitMinutes }: Clock, now: number): 'within' | 'near' | 'past' {
  const minutes = minutesSince(since, now);
  return minutes >= limitMinutes ? 'past' : minutes >= NEAR_LIMIT * limitMinutes ? 'near' : 'within';
}

/** One ticket file as every board shows it. All text in it is untrusted. */
export interface Card extends QueueEntry {
  /** Relative to the project, and the card's key: two files may share an id. */
  path: string;
  id: string;
  title: string;
  updated: string;
  round: number;
  /** How many reviews a ticket may have, once it is past its first. */
  maxRounds?: number;
  labels?: string[];
  /** What a search looks through. Only a live board has it. */
  text?: string;
  /** The words of its first failing criterion. */
  failing?: string;
  /** The ids of the tickets that it waits for. */
  after?: string[];
  branch?: string;
  /** Once it is done. */
  landing?: Landing;
  criteria: { total: number; checked: number };
  /** The file cannot be read as a ticket. `blockers` says why. */
  broken?: boolean;
  /** What stops its next move, the occupied slot aside. */
  blockers: Problem[];
  marks: Mark[];
  /** Each criterion's state, in order, once work has started. */
  proof?: ProofState[];
  lenses?: Record<Side, LensStatus>;
  clock?: Clock;
  agents?: AgentAtWork[];
  /** It is in progress beside others, and leaves the slot free. */
  isParallel?: boolean;
  /** A done card starts from its ticket file alone; its proof, lenses and marks are read once it is on screen. */
  shallow?: boolean;
}

export const offersOf = ({ marks, agents }: Card): Offer[] =>
  agents ? ['stop', 'transcript'] : [...new Set(marks.flatMap(({ offer, button }) => button ?? offer ?? []))];

/** The order of two cards in one column. Drafts and done tickets show the newest first. */
export function compareCards(a: Card, b: Card): number {
  switch (a.state) {
    case 'backlog':
    case 'rejected':
      return comparePickupOrder(a, b);
    case 'draft':
      return compareIds(b.name, a.name);
    case 'done':
      return compareText(b.updated, a.updated) || compareIds(b.name, a.name);
    default:
      return compareIds(a.name, b.name);
  }
}

/** What would refuse a move right now. An occupied slot does not, since its ticket can be parked. */
export function blockersFor(card: Card, move: Move): Problem[] {
  // Opening the review is always allowed, and so is every way back.
  if (card.broken) return card.blockers;
  return move !== 'review' && move === nextMove(card.state) ? card.blockers.filter(needsPerson) : [];
}
