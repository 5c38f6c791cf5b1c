/** What a `git-*` step did. Git follows the ledger, so most of its failures are only warnings. */
export interface StepReport {
  notes: string[];
  warnings: string[];
  branch?: string;
  pr?: string;
}

/** Adds what a later step has to say. */
export function addTo<T extends StepReport>(delivery: T, { notes, warnings }: StepReport): T {
  delivery.notes.push(...notes);
  delivery.warnings.push(...warnings);
  return delivery;
}

export const skipped = (warning: string): StepReport => ({ notes: [], warnings: [warning] });
