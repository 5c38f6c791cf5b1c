import { type Problem, replaceLine } from '../../ledger/model/problem';
import { isOneOf, PRIORITIES } from '../../ledger/model/vocabulary';
import { editsToSet } from '../../ledger/text/frontmatter-edit';
import { parseTimestamp, timestamp } from '../../ledger/text/stamps';
import type { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { idMatchesName, statusMatchesFolder } from './identity';

export function duplicateId(catalog: Catalog, ticket: Ticket): Problem[] {
  const others = catalog.withId(ticket.id).filter(({ path }) => path !== ticket.path);
  if (others.length === 0) return [];
  const names = others.map(({ state, name }) => `${state}/${name}`).join(', ');
  const message = `The id ${ticket.id} is also used by ${names}. Give one of them a free id, in its name and its id field.`;
  return [{ code: 'duplicate_id', message, line: ticket.front.lineOf('id') }];
}

/** Values that are odd and stop nothing. */
export function fieldWarnings(ticket: Ticket): Problem[] {
  const { front, lines } = ticket;
  const warnings: Problem[] = [];
  const warn = (key: string, message: string, value: string) => {
    const fix = { title: `Set ${key} to ${value}`, edits: editsToSet(lines, front, key, value) };
    warnings.push({ code: 'field_value', line: front.lineOf(key), message, warning: true, fix });
  };

  const priority = front.text('priority');
  if (priority && !isOneOf(PRIORITIES, priority.toLowerCase())) {
    warn('priority', `The priority "${priority}" ranks as low. Use ${PRIORITIES.join(', ')}.`, 'medium');
  }
  for (const key of ['created', 'updated', 'sealed']) {
    const value = front.text(key);
    if (value && !parseTimestamp(value))
      warn(key, `${key} should be a UTC time such as 2026-03-02T09:00:00Z.`, timestamp());
  }
  for (const field of front.fields) {
    const last = front.field(field.key)!;
    if (last === field) continue;
    const message = `${field.key} is set again on line ${last.line}, and that one counts.`;
    const fix = field.nested.length === 0 ? replaceLine('Remove this line', field.line) : undefined;
    warnings.push({ code: 'field_repeated', line: field.line, message, warning: true, fix });
  }
  return warnings;
}

/** What is wrong with a ticket, going by its own file alone. */
export function fileProblems(ticket: Ticket): Problem[] {
  if (ticket.fault) return [ticket.fault];
  return [...statusMatchesFolder(ticket).problems, ...idMatchesName(ticket).problems, ...fieldWarnings(ticket)];
}

/** What is wrong with a ticket file in any state. It reads no other file. */
export const ticketProblems = (catalog: Catalog, ticket: Ticket): Problem[] =>
  ticket.fault
    ? [ticket.fault, ...duplicateId(catalog, ticket)]
    : [...duplicateId(catalog, ticket), ...fileProblems(ticket)];
