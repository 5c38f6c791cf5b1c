/** What is known to be on GitHub, so that an unchanged ticket costs no call. Losing it costs a look, and no more. */
import { paths } from '../../ledger/model/paths';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { appendLine } from '../../ledger/store/disk';
import type { Ticket } from '../../ledger/tickets/ticket';

const pathOf = ({ id }: Ticket): string => `${paths.meta}/${id}.github-posted`;

const keysOf = (ledger: Ledger, ticket: Ticket): string[] => ledger.readIfAble(pathOf(ticket))?.split('\n') ?? [];

/** Rounds start again when a ticket is revised, so the sealing is part of it. */
export const postKey = (ticket: Ticket, round: number, what: string): string =>
  `${what} round=${round} sealed=${ticket.sealed} pr=${ticket.front.text('pr') ?? ''}`;

export const wasPosted = (ledger: Ledger, ticket: Ticket, key: string): boolean => keysOf(ledger, ticket).includes(key);

export function notePosted(ledger: WritableLedger, ticket: Ticket, key: string): void {
  if (!wasPosted(ledger, ticket, key)) appendLine(ledger, pathOf(ticket), key);
}

const MIRRORED = 'issue ';

/** The digest of what the ticket's issue was last made to show. */
export const lastMirrored = (ledger: Ledger, ticket: Ticket): string | undefined =>
  keysOf(ledger, ticket)
    .findLast((key) => key.startsWith(MIRRORED))
    ?.slice(MIRRORED.length);

export const noteMirrored = (ledger: WritableLedger, ticket: Ticket, digest: string): void =>
  appendLine(ledger, pathOf(ticket), MIRRORED + digest, { once: true });
