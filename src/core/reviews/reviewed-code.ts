import type { Problem } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { readSidecars } from '../../ledger/records/sidecar';
import { readSubmission } from '../../ledger/records/submission';
import type { Ticket } from '../../ledger/tickets/ticket';

/** Reviews that say which code they read, where that is not what was submitted. */
export function reviewsOfOtherCode(
  ledger: Ledger,
  ticket: Ticket,
  sidecars = readSidecars(ledger, ticket.id, ticket.round),
): Problem[] {
  const submission = readSubmission(ledger, ticket.id, ticket.round);
  if (!submission) return [];
  return sidecars.flatMap(({ front, path }) => {
    const [snapshot, patch] = [front.text('snapshot'), front.text('patch')];
    const sameCode =
      snapshot &&
      [submission.commit, submission.fingerprint, ...(submission.refreshed_from ?? [])].some(
        (id) => snapshot.length >= 7 && id?.startsWith(snapshot),
      );
    if (patch ? patch === submission.patch : !snapshot || sameCode) return [];
    const message =
      'This review read other code than was submitted in this round, so it does not count. Review the submitted code.';
    return { code: 'review_snapshot', path, line: front.lineOf(patch ? 'patch' : 'snapshot'), message };
  });
}
