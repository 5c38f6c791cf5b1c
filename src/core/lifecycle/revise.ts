import { setTimeout as sleep } from 'node:timers/promises';
import { baseName, paths } from '../../ledger/model/paths';
import { type Problem, Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { readBaseline } from '../../ledger/records/baseline';
import { removeStamps } from '../../ledger/records/checkout-records';
import type { Effect } from '../../ledger/store/journal';
import { withLedgerLock } from '../../ledger/store/lock';
import { moveTicket } from '../../ledger/store/move';
import type { FieldMap } from '../../ledger/text/frontmatter-edit';
import { applyEdits } from '../../ledger/text/lines';
import { compactTimestamp, timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { editToTick } from '../../ledger/tickets/criteria';
import type { Ticket, TicketFile } from '../../ledger/tickets/ticket';
import { BUILT_BY_HAND } from '../reviews/plan';
import { outdatedByRevising } from '../tickets/canvas-expiry';
import { refuseUnless } from '../tickets/gate-check';
import { MOVES } from '../tickets/move-table';
import { duplicateId } from '../tickets/problems';
import { strandedChecks } from '../tickets/sealing/moved-criteria';

export const REVISABLE = MOVES.revise.from;
export type Revisable = (typeof REVISABLE)[number];

const UNREVIEWED = { status: 'pending', sidecar: 'null' };
const RESET: FieldMap = {
  'review-round': '0',
  'duration-bounce-count': '0',
  verdict: 'pending',
  sealed: 'null',
  pr: 'null',
  'review-status': { 'lens-claude': UNREVIEWED, 'lens-codex': UNREVIEWED },
};

/** The records that belong to one sealing. Left in place, they would pass the gates for the rewritten ticket. */
export function recordsOf(ledger: Ledger, id: string): string[] {
  const isRecord = (name: string) => name.startsWith(`${id}-`) && /^\d+-(sealed|(c[cx]-)?r\d+)\.(md|json)$/.test(name);
  const inFolder = (folder: string) =>
    ledger
      .list(folder)
      .filter(isRecord)
      .sort()
      .map((name) => `${folder}/${name}`);
  return [paths.reviews, paths.plans, paths.submissions, paths.reviewDrafts].flatMap(inFolder);
}

/** Reviews go to the top of the archive folder, as in the reference, and the rest under the folder they came from. */
export function archiveEffects(ledger: Ledger, id: string): { folder: string; effects: Effect[] } {
  let time = Date.now();
  const folderAt = () => `${paths.archive}/${compactTimestamp(time)}-${id}`;
  while (ledger.exists(folderAt())) time += 1000;
  const effects = recordsOf(ledger, id).map((path): Effect => {
    const place = path.startsWith(paths.reviews) ? baseName(path) : path.split('/').slice(-2).join('/');
    return { do: 'rename', path, to: `${folderAt()}/${place}` };
  });
  return { folder: folderAt(), effects };
}

/** Records are keyed by id alone, so where two sealed tickets share one, they may be the other's. */
const sharedRecords = (catalog: Catalog, ticket: Ticket): Problem[] =>
  catalog.withId(ticket.id).some(({ state, name }) => state !== 'draft' && name !== ticket.name)
    ? duplicateId(catalog, ticket)
    : [];

export interface Revision {
  ticket: TicketFile;
  /** The ticket as it was, with its branch and pull request. */
  before: Ticket;
  archive?: string;
}

/** Returns a ticket to draft, unticked, with its records archived and its canvases expired. The branch and pull request are left alone. */
export async function moveToDraft(
  ledger: WritableLedger,
  query: string,
  from: Revisable | 'in-review',
): Promise<Revision> {
  const revision = await withLedgerLock(ledger, (): Revision => {
    const catalog = new Catalog(ledger);
    const before = catalog.open(query, [from]);
    refuseUnless(before, 'revised', sharedRecords(catalog, before));
    const { id, front, lines } = before;
    if (!/^\d/.test(id))
      throw new Refusal('not-found', `${before.name} has no id. Rename it so that it starts with one.`);
    const { folder, effects } = archiveEffects(ledger, id);
    const baseline = readBaseline(ledger, id);
    const renumbered = baseline ? strandedChecks(before, baseline).flatMap(({ problem }) => problem.fix!.edits) : [];
    const ticket = moveTicket(ledger, before, {
      to: 'draft',
      text: applyEdits(before.text, [
        ...before.criteria.map((criterion) => editToTick(lines, criterion, false)),
        ...renumbered,
      ]),
      fields: {
        ...Object.fromEntries(Object.entries(RESET).filter(([key]) => front.field(key))),
        ...(before.planExemption === BUILT_BY_HAND && { 'plan-exempt': 'null' }),
      },
      effects: [
        ...effects,
        ...outdatedByRevising(ledger, before),
        ...removeStamps(id, ['started', 'in-review', 'review-overdue', 'resumed', 'base', 'fork', 'carried']),
      ],
      log: `revise ticket=${id} from=${from}`,
    });
    return { ticket, before, archive: effects.length > 0 ? folder : undefined };
  });

  // A claim by other tools has only its time, in whole seconds, and must not share that with the next seal.
  const last = ledger.claims.of(revision.ticket.id).findLast(({ sealing }) => !sealing);
  if (last?.timestamp === timestamp()) await sleep(1010 - (Date.now() % 1000));
  return revision;
}
