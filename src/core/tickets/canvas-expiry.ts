import type { Ledger } from '../../ledger/reader/ledger';
import { type CanvasPage, isAbout, movePage, pagePath, pagesIn, subjectOf } from '../../ledger/records/canvas-files';
import { advance, listDecisions } from '../../ledger/records/decision';
import type { Effect } from '../../ledger/store/journal';
import type { Ticket } from '../../ledger/tickets/ticket';

/** A pending record whose page has been deleted counts too, or its token would outlive the next canvas. */
export function livePages(ledger: Ledger): CanvasPage[] {
  const open = new Map(pagesIn(ledger, 'open').map((page) => [page.path, page]));
  for (const subject of listDecisions(ledger, ['pending']).flatMap((record) => subjectOf(record) ?? [])) {
    const path = pagePath('open', subject.ticket, subject.round);
    open.set(path, { ...subject, stage: 'open', path });
  }
  return [...open.values(), ...pagesIn(ledger, 'answered')];
}

/** Retires pages together with their records. A page without a record moves alone. */
export function expiryEffects(ledger: Ledger, pages: CanvasPage[]): Effect[] {
  const records = new Set(pages.length > 0 ? listDecisions(ledger, ['pending', 'answered']).reverse() : []);
  const effects: Effect[] = [];
  for (const page of pages) {
    const own = [...records].filter((record) => isAbout(record, page));
    // Other tools can leave several pending records behind one page, and none of their tokens may live on.
    const expiring =
      page.stage === 'open'
        ? own.filter(({ status }) => status === 'pending')
        : own.filter(({ status }) => status === 'answered').slice(0, 1);
    for (const record of expiring) {
      records.delete(record);
      effects.push(...advance(record, 'expired').effects);
    }
    if (ledger.exists(page.path)) effects.push(movePage(ledger, page, 'expired', effects));
  }
  return effects;
}

/** The canvases that planned a ticket which is being revised. One opened since it was sealed is for the next round. */
export function outdatedByRevising(ledger: Ledger, { stem, sealed }: Ticket): Effect[] {
  const isForNextRound = (page: CanvasPage) =>
    listDecisions(ledger, ['pending', 'answered']).some(
      (record) => isAbout(record, page) && (record.text('created_at') ?? '') > sealed && page.round > 0,
    );
  const live = livePages(ledger).filter((page) => page.ticket === stem && !isForNextRound(page));
  return expiryEffects(ledger, [...live, ...pagesIn(ledger, `sealed/${stem}`)]);
}

/** Other tools answer a canvas in four steps with no lock. This finishes what one of them left half done. */
export function splitPairRepairs(ledger: Ledger): Effect[] {
  const pending = listDecisions(ledger, ['pending']);
  const orphans = pagesIn(ledger, 'open').filter((page) => !pending.some((record) => isAbout(record, page)));
  const answered = orphans.length > 0 ? listDecisions(ledger, ['answered']) : [];
  return orphans.flatMap((page): Effect[] => {
    const record = answered.findLast((each) => isAbout(each, page));
    return record
      ? [{ do: 'remove', path: record.path.replace('/answered/', '/pending/') }, movePage(ledger, page, 'answered')]
      : [];
  });
}
