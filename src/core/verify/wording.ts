import { PROOF_NAMES } from '../../ledger/model/vocabulary';
import { plural } from '../../ledger/text/lines';
import { parseTimestamp } from '../../ledger/text/stamps';
import { stopWords } from '../../system/shell-outcome';
import { formatAge, formatDuration } from '../../system/time';
import type { CriterionProof } from './criteria-proof';
import { describeTests } from './run-wording';
import type { Work } from './work';

/** The files that make a stale run stale, where they are known. */
export const staleFiles = ({ run }: CriterionProof, work: Work | undefined): string[] | undefined =>
  run?.changedFiles ?? work?.changedSince[run?.fingerprint ?? ''];

function whyStale(proof: CriterionProof, work: Work | undefined): string {
  const files = staleFiles(proof, work);
  if (files) return `${plural(files.length, 'file')} changed${proof.run?.changedFiles ? ' while it ran' : ''}`;
  return proof.run?.fingerprint ? 'it ran on other code' : 'the code it ran on is unknown';
}

/** A criterion's state in words: "passes · 2 min ago · 1.2 s", or "needs another run: 3 files changed". */
export function describeProof(proof: CriterionProof, work?: Work, now = Date.now()): string {
  const { state, run } = proof;
  if (state === 'stale') return `needs another run: ${whyStale(proof, work)}`;
  const time = parseTimestamp(run?.timestamp);
  const duration = run?.durationMs === undefined ? undefined : formatDuration(run.durationMs);
  const tests = run?.tests && describeTests(run.tests);
  const trial = state === 'proven' && proof.failedWithoutChange && 'fails without the change';
  return [PROOF_NAMES[state], stopWords(run?.stopped), tests, trial, time && formatAge(time, now), duration]
    .filter(Boolean)
    .join(' · ');
}
