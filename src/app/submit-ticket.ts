import { pushBranch } from '../core/git/branches/push';
import { submit, type SubmitOptions } from '../core/lifecycle/submit';
import type { WritableLedger } from '../ledger/reader/ledger';

export interface SubmitRequest extends Omit<SubmitOptions, 'onProven'> {
  /** Push the branch and see that it has a pull request. A flow that words its own gives the step that does that. */
  push?: boolean | (() => Promise<void>);
}

/** Proves the work, pushes it if that is asked for, and hands it to the reviewers. */
export function submitTicket(ledger: WritableLedger, query: string, { push, ...options }: SubmitRequest = {}) {
  const pushAndTell = async () => {
    const { notes, warnings } = await pushBranch(ledger, query);
    notes.forEach((note) => options.onNote?.(note));
    warnings.forEach((warning) => options.onWarning?.(warning));
  };
  return submit(ledger, query, { ...options, onProven: push === true ? pushAndTell : push || undefined });
}
