/** How far a run is proven, computed from its receipts alone. */
import type { RunLog } from './log';
import type { LogRow } from './tables';

/** Each lane, and who has to act while it is short. */
export const LANES = {
  source: 'helm',
  behaviour: 'forge',
  scenarios: 'forge',
  assumptions: 'helm',
  generated: 'the commands that write them',
  briefs: 'helm',
  pictures: 'the capture command',
  'self-review': 'helm',
  review: 'a lens',
  gates: 'the repository',
  delivery: 'CT2',
} as const;
export type LaneName = keyof typeof LANES;

const ISSUE_LANES: LaneName[] = ['source', 'behaviour', 'gates', 'delivery'];

export const COMPLETE = 95;
const POINTS = { high: 100, medium: 70, low: 0 };
export type Confidence = keyof typeof POINTS;

/** High needs evidence that passed, is still on record, and is about the code as it is now. Of earlier code, it is an inference. */
export function confidenceOf(
  log: RunLog,
  { ok, evidence, commit, lane }: LogRow<'receipt'>,
  tip = log.tip,
): Confidence {
  if (!ok || !log.ledger.exists(evidence)) return 'low';
  return lane === 'source' || commit === tip ? 'high' : 'medium';
}

export interface Lane {
  name: LaneName;
  owner: string;
  /** Absent while it has no receipt. */
  score?: number;
  waiver?: string;
  isComplete: boolean;
}

export function lanesOf(log: RunLog): Lane[] {
  const { tip } = log;
  const isUnbuilt = ({ state, mode }: LogRow<'packet'>) => state !== 'done' && mode !== 'detached';
  const lanes = (Object.entries(LANES) as [LaneName, string][]).filter(
    ([name]) => !log.run.profile.issue || ISSUE_LANES.includes(name),
  );
  return lanes.map(([name, owner]) => {
    const points = log
      .all('receipt')
      .flatMap((receipt) => (receipt.lane === name ? POINTS[confidenceOf(log, receipt, tip)] : []));
    if (name === 'behaviour')
      points.push(
        ...log
          .all('packet')
          .filter(isUnbuilt)
          .map(() => 0),
      );
    const waiver = log.get('waiver', name)?.reason;
    if (points.length === 0) return { name, owner, waiver, isComplete: waiver !== undefined };
    // Many good receipts must not hide one that is not.
    const score = Math.min(
      Math.floor(points.reduce((sum, each) => sum + each) / points.length),
      points.every((each) => each === POINTS.high) ? 100 : COMPLETE - 1,
    );
    return { name, owner, score, isComplete: score >= COMPLETE };
  });
}
