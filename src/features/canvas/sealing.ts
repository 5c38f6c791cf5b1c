/** From a canvas's drafts to sealed tickets, with the canvas filed as their plan evidence. */
import { seal } from '../../core/lifecycle/seal';
import { inFile, Refusal } from '../../ledger/model/problem';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { MAX_PAGE_BYTES, outcomeEffect, pagePath, pagesIn, readOutcome } from '../../ledger/records/canvas-files';
import { replaceFile } from '../../ledger/store/disk';
import { commitEffects, type Effect } from '../../ledger/store/journal';
import { asProse } from '../../ledger/text/body';
import { applyEdits, splitLines } from '../../ledger/text/lines';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { oneLine } from '../../system/terminal-text';
import { filePages, withCanvases } from './lifecycle';
import { answeredCanvas } from './view';

/** With a note the open item is resolved, and without one waived. `item` counts from 0. */
export function resolveItem(ledger: WritableLedger, id: string, item: number, note?: string): Promise<void> {
  return withCanvases(ledger, () => {
    const { decision, answer } = answeredCanvas(new Catalog(ledger), id);
    if (!answer.openItems[item])
      throw new Refusal('not-found', `This canvas has ${answer.openItems.length} open items, and no item ${item + 1}.`);
    const outcome = readOutcome(ledger, decision);
    commitEffects(ledger, [
      outcomeEffect(decision, {
        ...outcome,
        settled: { ...outcome.settled, [item]: { note: note?.trim() || undefined } },
      }),
    ]);
  });
}

const SETTLED = 'Settled on the Canvas';

/** Whoever builds a ticket reads the ticket, so what was decided late goes there too. */
function noteResolutions(ledger: WritableLedger, ticket: Ticket, notes: string[]): void {
  if (notes.length === 0 || ticket.body.section(SETTLED)) return;
  const edit = { line: splitLines(ticket.text).length + 1, remove: 0, insert: ['', `## ${SETTLED}`, ...notes] };
  replaceFile(ledger, ticket.path, applyEdits(ticket.text, [edit]), ticket.text);
}

/** Seals a canvas's drafts and files it as their plan evidence. Nothing is sealed unless all can be, and it can be run again. */
export async function sealPlan(ledger: WritableLedger, id: string): Promise<{ tickets: string[]; pages: string[] }> {
  const { view, drafts } = await withCanvases(ledger, () => {
    const catalog = new Catalog(ledger);
    const { view, answer } = answeredCanvas(catalog, id);
    const problems = view.drafts.flatMap(({ place, problems }) => (place ? inFile(place.path, problems) : []));
    if (view.waitingFor.length > 0)
      throw new Refusal('gate', `The canvas cannot be sealed yet. ${view.waitingFor.join(' ')}`, problems);
    const notes = answer.openItems.flatMap(({ text, settled }) =>
      settled?.note ? `- ${asProse(oneLine(`${text}: ${settled.note}`))}` : [],
    );
    const drafts = view.drafts
      .filter(({ place }) => place?.state === 'draft')
      .map(({ name }) => catalog.open(name, ['draft']));
    for (const draft of drafts) noteResolutions(ledger, draft, notes);
    return { view, drafts };
  });

  for (const { name } of drafts) await seal(ledger, name);
  const tickets = view.drafts.filter(({ place }) => place).map(({ name }) => name);
  const pages = await withCanvases(ledger, () => {
    const answered = pagesIn(ledger, 'answered').filter(
      ({ ticket, round }) => ticket === view.ticket && round === view.round,
    );
    const [first, ...others] = tickets.map((name) => name.replace(/\.md$/, ''));
    // Each ticket has a page of its own, so that revising one leaves the others their evidence.
    const text = answered[0] && ledger.read(answered[0].path, MAX_PAGE_BYTES);
    const copies = others.map((stem) => pagePath(`sealed/${stem}`, stem, view.round));
    commitEffects(ledger, text === undefined ? [] : copies.map((path): Effect => ({ do: 'write', path, text })));
    return [...filePages(ledger, answered, first!), ...copies];
  });
  return { tickets, pages };
}
