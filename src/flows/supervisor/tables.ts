/** A run's state. Each event of its log sets some fields of one row of one of these tables. */
import type { Keyed } from '../../runtime/step-log';
import type { ProcessIdentity } from '../../system/processes';
import type { KINDS, Proposal } from '../plan/proposals';
import type { Profile } from './profile';

export const PACKET_MODES = ['blocking', 'parallel-join', 'detached'] as const;
/** From the smallest. */
export const HARNESSES = ['static', 'unit', 'integration', 'cli', 'browser'] as const;
export const FINDING_PRIORITIES = ['P1', 'P2', 'P3', 'nit'] as const;

/** The only ways in which a run ends. */
export const STOP_RULES = {
  proven: 'The target is proven.',
  authority: 'It needs something that only you can do or allow.',
  irreversible: 'It needs your direction on something that cannot be undone.',
  environment: 'Different attempts failed alike, so something outside the work is in the way.',
  timebox: 'Its time or money is up.',
} as const;
export type StopRule = keyof typeof STOP_RULES;

export interface Packet {
  proposal: Proposal;
  kind: (typeof KINDS)[number];
  mode: (typeof PACKET_MODES)[number];
  state: 'waiting' | 'building' | 'done' | 'blocked' | 'left out';
  conflictGroup?: number;
  /** The titles of the fragments that joined it. */
  joined?: string[];
  /** It fixes what the closing found, and so is no new scope. */
  isFix?: boolean;
  /** The name of its ticket. */
  ticket?: string;
  /** How many of its failed attempts were before the last resume. */
  forgiven?: number;
  /** Why it is blocked or left out. */
  note?: string;
  rule?: StopRule;
  /** Once it is done: its place in the order of building, and its code. */
  order?: number;
  commit?: string;
  base?: string;
  ms?: number;
}

export interface Tables {
  /** One row, whose key is empty. */
  run: {
    profile: Profile;
    status: 'running' | 'pausing' | 'paused' | 'waiting' | 'stopped' | 'complete' | 'ended';
    rule?: StopRule;
    /** What it stopped at. */
    blocker?: string;
    runner?: ProcessIdentity;
    owner?: string;
    nextProof?: string;
    changedFiles?: string[];
    spentMs: number;
    /** The closing round, and the last that is allowed once the user has let it go on. */
    round?: number;
    lastRound?: number;
    delivered?: string;
    /** The work, where it is not that of the done packets. */
    base?: string;
    tip?: string;
    /** What is left for a person, even when the run is complete. */
    remains?: string[];
    mayPush?: boolean;
    inParallel?: boolean;
  };
  /** What a finished step gave, so that it is never run again. */
  step: { result: unknown };
  /** Release 0.1.0 has no `isActive`, and starts the note with that word instead. */
  source: { note: string; isActive?: boolean };
  packet: Packet;
  decision: {
    question: string;
    options: string[];
    packets: string[];
    irreversible?: boolean;
    record?: string;
    answer?: string;
  };
  assumption: {
    text: string;
    impact: 'high' | 'low';
    check: string;
    packet?: string;
    holds?: boolean;
    evidence?: string;
    isUnused?: boolean;
  };
  attempt: { packet: string; signature: string; failure: string; move: string };
  selection: { chosen: string; reason: string };
  scenario: {
    text: string;
    packet?: string;
    harness: string;
    command?: string;
    notApplicable?: string;
    receipt: string;
  };
  /** `evidence` is a record in the ledger, and `commit` the code that it is about. */
  receipt: { claim: string; lane: string; ok: boolean; evidence: string; commit?: string; detail?: string };
  finding: {
    round: number;
    priority: (typeof FINDING_PRIORITIES)[number];
    title: string;
    detail: string;
    file?: string;
    status: 'accepted' | 'rejected' | 'duplicate';
    reason?: string;
    /** The id of the draft that was made of it, since it was left open. */
    draft?: string;
  };
  answer: { question: string; answer: string };
  evaluation: { scenario: string; pass: boolean; evidence: string };
  /** Why a lane does not apply. */
  waiver: { reason: string };
}

type Table = keyof Tables;
export type LogRow<Name extends Table> = Keyed<Tables[Name]>;
