/** The part of an issue's body that is ours. */
import { SIDES } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { readSidecars } from '../../ledger/records/sidecar';
import type { Ticket } from '../../ledger/tickets/ticket';
import { marker, publicText } from './text';

export const blockMarkers = (name: string): [string, string] => [marker(`${name}:begin`), marker(`${name}:end`)];
const [BEGIN, END] = blockMarkers('ticket-status');
const MAX_CRITERIA_LENGTH = 10_000;

/** It holds the ticket's time and not the clock's, so that an unchanged ticket gives the same block. */
export function statusBlock(ledger: Ledger, ticket: Ticket): string {
  const { front, round } = ticket;
  const sidecars = readSidecars(ledger, ticket.id, round);
  // One verdict alone would reach the other reviewer.
  const verdicts = sidecars.length === SIDES.length ? sidecars.map(({ verdict }) => verdict) : [];
  const facts = {
    Status: ticket.state,
    Round: String(round),
    Verdict: front.text('verdict') ?? 'pending',
    Branch: ticket.branch && `\`${ticket.branch}\``,
    'Pull request': front.text('pr'),
    Reviews: SIDES.map((side, index) => `${side} ${verdicts[index] ?? 'pending'}`).join(', '),
    Updated: front.text('updated'),
    Ticket: `\`${ticket.name}\``,
  };
  const list = Object.entries(facts).flatMap(([name, value]) => (value ? `- **${name}:** ${value}` : []));
  const criteria = ticket.criteria.map(({ checked, label }) => `- [${checked ? 'x' : ' '}] ${label}`).join('\n');
  const boxes =
    criteria && `\n\n**Acceptance criteria**\n\n${publicText(ledger.config, criteria, MAX_CRITERIA_LENGTH)}`;
  return `${BEGIN}\n${list.join('\n').replaceAll('<!--', '<\\!--')}${boxes}\n${END}`;
}

/** A body as what is before the block, the block, and what is after. Where it has none, the block's place is first. */
export function splitAtBlock(body: string, name = 'ticket-status'): [string, string, string] {
  const [opening, closing] = blockMarkers(name);
  const end = body.indexOf(closing);
  const begin = end === -1 ? -1 : body.lastIndexOf(opening, end);
  if (begin === -1) return ['', '', body && `\n\n${body}`];
  return [body.slice(0, begin), body.slice(begin, end + closing.length), body.slice(end + closing.length)];
}
