import { candidates, whyPassedOver } from '../../core/lifecycle/pickup';
import { unansweredBlocks } from '../../core/tickets/blocked-messages';
import { idOf } from '../../ledger/model/paths';
import type { Ledger } from '../../ledger/reader/ledger';
import { autoplanHold } from '../../ledger/records/autoplan';
import { readMessages } from '../../ledger/records/message';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';

export interface Queue {
  next?: Ticket;
  /** Why each ticket that came before it, or any at all, has to wait. By id. */
  waiting: Map<string, string>;
}

/** The ticket in progress, else one that helm has asked for, else the first in pickup order that nothing holds. */
export async function forgeQueue(ledger: Ledger, isWanted: (id: string) => boolean): Promise<Queue> {
  const catalog = new Catalog(ledger);
  // What was wrong with a checkout may have been mended since, and finding out costs no agent call.
  const questions = unansweredBlocks(ledger).filter(({ cause }) => cause !== 'environment');
  const asked = new Map(questions.map(({ ticket = '', subject }) => [idOf(ticket), subject]));
  const urgent = readMessages(ledger, ['ct2-forge'], ['unread', 'claimed']).flatMap(({ type, ticket }) =>
    type === 'priority-override' && ticket ? idOf(ticket) : [],
  );
  const rank = ({ id }: Ticket) => (urgent.includes(id) ? 0 : 1);
  const [holder] = catalog.tickets(['in-progress']);
  const held = holder && isWanted(holder.id) ? autoplanHold(ledger, holder.id) : undefined;
  if (holder && isWanted(holder.id) && !held) return { next: holder, waiting: new Map() };

  const waiting = new Map<string, string>(holder && held ? [[holder.id, held]] : []);
  for (const ticket of [...candidates(catalog, 'auto')]
    .filter(({ id }) => isWanted(id))
    .sort((a, b) => rank(a) - rank(b))) {
    const question = asked.has(ticket.id) ? `It waits for an answer: ${asked.get(ticket.id)}` : undefined;
    const slot = holder && `${holder.name} is in progress.`;
    const why =
      question ?? autoplanHold(ledger, ticket.id) ?? (await whyPassedOver(catalog, ticket))[0]?.message ?? slot;
    if (!why) return { next: ticket, waiting };
    waiting.set(ticket.id, why);
  }
  return { waiting };
}
