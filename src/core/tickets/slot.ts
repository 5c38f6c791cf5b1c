import { ownerOf } from '../../ledger/records/running';
import type { Catalog } from '../../ledger/tickets/catalog';
import type { TicketFile } from '../../ledger/tickets/ticket';

/** The tickets that hold the one slot. Those that agents build side by side, in their own worktrees, are not among them. */
export const slotHolders = (catalog: Catalog): TicketFile[] =>
  catalog.files(['in-progress']).filter(({ id }) => ownerOf(catalog.ledger, id) !== 'parallel');
