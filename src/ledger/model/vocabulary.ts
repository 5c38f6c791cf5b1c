/** The protocol's fixed words. Nothing here touches Node, so the webviews share it. */

export const STATES = ['draft', 'backlog', 'in-progress', 'in-review', 'rejected', 'escalated', 'done'] as const;
export type State = (typeof STATES)[number];
export const OPEN_STATES: readonly State[] = STATES.filter((state) => state !== 'done');

export const PRIORITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Priority = (typeof PRIORITIES)[number];

export const SIDES = ['cc', 'cx'] as const;
export type Side = (typeof SIDES)[number];

export const VERDICTS = ['approved', 'rejected'] as const;
export type Verdict = (typeof VERDICTS)[number];

export const ROLES = ['helm', 'helm-auto-cx', 'forge', 'lens-cc', 'lens-cx'] as const;
export type Role = (typeof ROLES)[number];

export const MAILBOXES = ['ct2-helm', 'ct2-forge', 'ct2-lens-cc', 'ct2-lens-cx', 'ct2-helm-auto-cx'] as const;

export function isOneOf<T extends string>(words: readonly T[], value: unknown): value is T {
  return words.includes(value as T);
}

export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** Orders ids, and names that start with one, by number: 999 comes before 1000. */
export const compareIds = (a: string, b: string): number => parseInt(a, 10) - parseInt(b, 10) || compareText(a, b);

export type ProofState = 'proven' | 'failing' | 'stale' | 'claimed' | 'open';

/** `hidden` is a review that is in, but withheld from the other side until it has published its own. */
export type LensStatus = Verdict | 'pending' | 'invalid' | 'hidden';

export type Landing = 'landed' | 'not-landed' | 'conflicting';

/** What people read for the protocol's words. */
export const STATE_NAMES: Record<State, string> = {
  draft: 'Draft',
  backlog: 'Backlog',
  'in-progress': 'In progress',
  'in-review': 'In review',
  rejected: 'Rework',
  escalated: 'Needs a decision',
  done: 'Done',
};

export const SIDE_NAMES: Record<Side, string> = { cc: 'quality', cx: 'correctness' };

export const PROOF_NAMES: Record<ProofState, string> = {
  proven: 'passes',
  failing: 'fails',
  stale: 'not checked on this code',
  claimed: 'ticked without a check',
  open: 'not done',
};

export const capitalize = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
