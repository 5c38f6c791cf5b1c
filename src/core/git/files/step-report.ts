/** What a `git-*` step did. Git follows the ledger, so most of its failures are only warnings. */
export interface StepReport {
  notes: string[];
  warnings: string[];
  branch?: string;
  pr?: string;
}

/** Adds what a later step has to say. */
export function addTo<T extends StepReport>(outcome: T, { notes, warnings }: StepReport): T {
  outcome.notes.push(...notes);
  outcome.warnings.push(...warnings);
  return outcome;
}

export const skipped = (warning: string): StepReport => ({ notes: [], warnings: [warning] });
