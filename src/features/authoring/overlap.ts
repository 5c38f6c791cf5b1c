import { touchedBy } from '../../core/tickets/touched-files';
import type { Problem } from '../../ledger/model/problem';
import { listSome } from '../../ledger/text/lines';
import { isNull } from '../../ledger/text/scalar';
import type { Ticket } from '../../ledger/tickets/ticket';

/** What an open ticket means to change. */
export type Scope = Pick<Ticket, 'id' | 'state' | 'touchedFiles'>;

/** Warns where a ticket's `touched-files` meet another open ticket's. With one it depends on, the order is settled. */
export function overlapWarnings(ticket: Ticket, scopes: Scope[]): Problem[] {
  const awaited = new Set(ticket.dependencies.map(({ value }) => parseInt(value, 10)));
  const others = scopes
    .filter(({ id }) => id !== ticket.id && !awaited.has(Number(id)))
    .map((scope) => ({ ...scope, covers: touchedBy(scope.touchedFiles) }));

  return ticket.front.list('touched-files').flatMap(({ value, line }) => {
    const isWithin = touchedBy([value]);
    const rivals = isNull(value)
      ? []
      : others.filter(({ covers, touchedFiles }) => covers(value) || touchedFiles.some(isWithin));
    if (rivals.length === 0) return [];
    const names = listSome(
      rivals.map(({ id, state }) => `${id} (${state})`),
      3,
    );
    return {
      code: 'overlap',
      line,
      excerpt: value,
      warning: true,
      message: `${value} is also touched by ${names}. The two may conflict.`,
    };
  });
}
