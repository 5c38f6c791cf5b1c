/** Changes to a ticket that move it nowhere. */
import { AdvisedRefusal, Refusal } from '../../ledger/model/problem';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { replaceFile } from '../../ledger/store/disk';
import { withLedgerLock } from '../../ledger/store/lock';
import { setFields } from '../../ledger/text/frontmatter-edit';
import { Catalog } from '../../ledger/tickets/catalog';
import { Ticket } from '../../ledger/tickets/ticket';
import { queueEntries } from './digests';
import { type FormField, formOf, FREE_FIELDS, isSameValue, type TicketForm, withForm } from './form';
import { rankBetween, rankOf } from './pickup-order';

const FIELD_NAMES: Partial<Record<FormField, string>> = { dependsOn: 'dependencies' };

/** `seen` holds the values from which the change was made. If the file has others by now, nothing is written. */
export function assertUnchanged(ticket: Ticket, seen: Partial<TicketForm>): void {
  const now = formOf(ticket);
  const changed = (Object.keys(seen) as FormField[]).filter((field) => !isSameValue(seen[field], now[field]));
  if (changed.length > 0)
    throw new Refusal(
      'conflict',
      `Somebody else has changed the ${changed.map((field) => FIELD_NAMES[field] ?? field).join(' and ')} of ${ticket.id} meanwhile, so yours was not saved.`,
    );
}

export function editTicket(
  ledger: WritableLedger,
  query: string,
  change: Partial<TicketForm>,
  seen: Partial<TicketForm> = {},
): Promise<Ticket> {
  return withLedgerLock(ledger, () => {
    const ticket = new Catalog(ledger).open(query);
    const sealed = (Object.keys(change) as FormField[]).filter(
      (field) => change[field] !== undefined && !FREE_FIELDS.includes(field),
    );
    if (ticket.state !== 'draft' && sealed.length > 0)
      throw new AdvisedRefusal(
        'wrong-state',
        `${ticket.id} is sealed, so only its title, priority, labels and order can be changed as it is.`,
        ticket.state === 'done'
          ? 'Write a new ticket for the rest.'
          : 'Add --reseal to change the rest and seal it again.',
      );
    assertUnchanged(ticket, seen);
    const edited = withForm(ticket, change);
    if (edited.text !== ticket.text) replaceFile(ledger, ticket.path, edited.text, ticket.text);
    return edited;
  });
}

const QUEUED = ['backlog', 'rejected'] as const;

/** Puts a ticket next to another in the backlog. It takes that one's priority, unless its own fits there too. */
export function reorderTicket(
  ledger: WritableLedger,
  query: string,
  side: 'before' | 'after',
  other: string,
): Promise<Ticket> {
  return withLedgerLock(ledger, () => {
    const catalog = new Catalog(ledger);
    const [ticket, anchor] = [catalog.open(query, QUEUED), catalog.open(other, QUEUED)];
    if (ticket.path === anchor.path) return ticket;
    if (ticket.state !== anchor.state)
      throw new Refusal(
        'wrong-state',
        'Tickets that a review sent back are always started first, so the two cannot change places.',
      );

    const queue = queueEntries(catalog, [ticket.state]).filter(({ name }) => name !== ticket.name);
    const at = queue.findIndex(({ name }) => name === anchor.name) + Number(side === 'after');
    const neighbours = [queue[at - 1], queue[at]];
    const priority = neighbours.some((each) => each?.priority === ticket.priority) ? ticket.priority : anchor.priority;
    const [low, high] = neighbours.map((each) => (each?.priority === priority ? rankOf(each) : undefined));
    const text = setFields(ticket.text, { priority, order: `"${rankBetween(low, high)}"` });
    replaceFile(ledger, ticket.path, text, ticket.text);
    return new Ticket(ticket, text);
  });
}
