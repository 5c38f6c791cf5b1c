/** Drafts and plans, written for an agent that may have no other way to reach the ledger. */
import { assertReadable, type NewTicket, readTemplate, renderDraft, titleFault } from '../../core/tickets/create';
import { rewriteDraft } from '../../features/canvas/rewrite';
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { MAX_FILE_BYTES, type WritableLedger } from '../../ledger/reader/ledger';
import { replaceFile } from '../../ledger/store/disk';
import { withLedgerLock } from '../../ledger/store/lock';
import { openTicket } from '../../ledger/tickets/catalog';
import { Ticket } from '../../ledger/tickets/ticket';

/** Replaces the parts that are given, and keeps every other byte. */
export function amendDraft(ledger: WritableLedger, query: string, parts: Partial<NewTicket>): Promise<Ticket> {
  return withLedgerLock(ledger, () => {
    const old = openTicket(ledger, query, ['draft']);
    const title = parts.title ?? old.title;
    const fault = titleFault(title);
    if (fault) throw new Refusal('usage', fault);
    const template = readTemplate(ledger);
    const rendered = (draft: NewTicket) => ({ draft, ticket: new Ticket(old, renderDraft(template, old.id, draft)) });
    const amended = new Ticket(old, rewriteDraft(old, rendered({ ...parts, title }), rendered({ title: old.title })));
    assertReadable(amended);
    replaceFile(ledger, old.path, amended.text, old.text);
    return amended;
  });
}

/** Replaces this round's plan. An empty one would pass the gate and tell the reviewers nothing. */
export function writePlan(ledger: WritableLedger, query: string, text: string): Promise<Ticket> {
  if (text.trim() === '') throw new Refusal('usage', 'The plan is empty. Say how each criterion will be met.');
  if (Buffer.byteLength(text) >= MAX_FILE_BYTES) throw new Refusal('usage', 'The plan is over 1 MiB. Shorten it.');
  return withLedgerLock(ledger, () => {
    const ticket = openTicket(ledger, query, ['in-progress']);
    replaceFile(ledger, paths.plan(ticket.id, ticket.round), `${text.trim()}\n`);
    return ticket;
  });
}
