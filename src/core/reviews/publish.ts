import fs from 'node:fs';
import { baseName, LEDGER, paths } from '../../ledger/model/paths';
import { errorsIn, type Problem, Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { parseSidecarName, Sidecar } from '../../ledger/records/sidecar';
import { createFile, removeFile } from '../../ledger/store/disk';
import { withLedgerLock } from '../../ledger/store/lock';
import { decode, listSome } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { wayInside } from '../../system/files';
import { assertRole } from '../tickets/roles';
import { unpinnedChanges } from './change';
import { reviewsOfOtherCode } from './reviewed-code';

/** A published review is for good, so it is held to more than the reconciler asks of one that is already there. */
export function publicationProblems(ledger: Ledger, ticket: Ticket, sidecar: Sidecar): Problem[] {
  const contradictions = (sidecar.verdict === 'approved' ? sidecar.blockers : []).map(({ headingLine }) => ({
    code: 'sidecar',
    path: sidecar.path,
    line: headingLine,
    message: 'An approval cannot hold a blocking finding. Reject, or make it a warning.',
  }));
  return [...sidecar.problemsFor(ticket), ...contradictions, ...reviewsOfOtherCode(ledger, ticket, [sidecar])];
}

function validate(ledger: Ledger, source: string, name: string) {
  const target = parseSidecarName(baseName(name));
  if (!target) throw new Refusal('gate', `A review is named like 014-cc-r0.md or 014-cx-r0.md, not "${name}".`);
  const { id, side, round } = target;
  assertRole([`lens-${side}`], `publish the ${side} review`);
  const ticket = openTicket(ledger, id, ['in-review']);
  const path = paths.sidecar(ticket.id, side, ticket.round);
  if (ticket.id !== id || ticket.round !== round) {
    throw new Refusal(
      'gate',
      `${ticket.name} is in round ${ticket.round}, so its ${side} review is named ${baseName(path)}.`,
    );
  }
  // Reading it through the ledger applies the size limit first.
  ledger.read(source);
  const bytes = fs.readFileSync(ledger.absolute(source));
  const sidecar = new Sidecar(source, side, round, decode(bytes, source));
  const problems = publicationProblems(ledger, ticket, sidecar);
  if (errorsIn(problems).length > 0) throw new Refusal('gate', 'The review is not valid.', errorsIn(problems));
  return { ticket, sidecar, bytes, path, warnings: problems.map((problem) => ({ ...problem, path })) };
}

/** An approval that names its snapshot must have read it. A rejection may go ahead, since it lets nothing through. */
async function assertReadSubmittedCode(ledger: Ledger, ticket: Ticket, { front, verdict }: Sidecar): Promise<void> {
  const changed = verdict === 'approved' && front.text('snapshot') ? await unpinnedChanges(ledger, ticket) : [];
  if (changed.length === 0) return;
  const way = 'Undo that, or send the ticket back and submit it again.';
  throw new Refusal(
    'gate',
    `${listSome(changed)} changed after ${ticket.id} was submitted, and outside git no copy is kept to review. ${way}`,
  );
}

/** Puts a finished review in `reviews/`, byte for byte and once only, and deletes the source. A refusal keeps it. */
export async function publishReview(
  ledger: WritableLedger,
  source: string,
  name: string,
): Promise<{ path: string; warnings: Problem[] }> {
  if (!fs.statSync(ledger.absolute(source), { throwIfNoEntry: false })?.isFile()) {
    throw new Refusal('not-found', `There is no file ${ledger.absolute(source)} to publish.`);
  }
  try {
    const { ticket, sidecar } = validate(ledger, source, name);
    await assertReadSubmittedCode(ledger, ticket, sidecar);
    return await withLedgerLock(ledger, () => {
      const { bytes, path, warnings } = validate(ledger, source, name);
      if (!createFile(ledger, path, bytes))
        throw new Refusal('gate', `${path} exists, and a review is never replaced.`);
      const own = wayInside(ledger.absolute(LEDGER), ledger.absolute(source));
      if (own) removeFile(ledger, `${LEDGER}/${own}`);
      else fs.rmSync(ledger.absolute(source));
      return { path, warnings };
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal('gate', `${error.message} Nothing was published, and ${source} is kept.`, error.problems);
  }
}
