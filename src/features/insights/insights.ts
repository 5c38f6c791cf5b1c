/** The figures behind Insights and `ct2 baseline`. */
import { LEVELS } from '../../core/lifecycle/assurance';
import { blockedMessages } from '../../core/tickets/blocked-messages';
import { idOf } from '../../ledger/model/paths';
import type { Ledger } from '../../ledger/reader/ledger';
import { readMoves } from '../../ledger/records/move-log';
import { type CostRow, readCosts } from '../../ledger/records/telemetry';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { readTicket } from '../../ledger/tickets/ticket';
import { oneLine } from '../../system/terminal-text';
import { pacer } from '../../system/timers';
import { describeUsage, groupedBy, tokensOf, usdOf } from './cost';
import { factsOf, type TicketFacts } from './facts';
import { escalationsIn, journeysOf, throughputOf, timeInStates } from './flow';
import { scorecardOf } from './scorecard';

const SHOWN = 8;
const MAX_REASON_LENGTH = 200;

export type Insights = Awaited<ReturnType<typeof insightsOf>>;

function costsBy(key: 'role' | 'ticket', rows: CostRow[]) {
  const byId = rows.map((row) => ({ ...row, ticket: row.ticket && idOf(row.ticket) }));
  return groupedBy(byId, key)
    .map(([name, own]) => ({ name, usd: usdOf(own), tokens: tokensOf(own), summary: describeUsage(own) }))
    .sort((a, b) => b.usd - a.usd || b.tokens - a.tokens)
    .slice(0, SHOWN);
}

/** What stopped tickets, counted by how many it stopped. Reasons that differ only in case or punctuation are one. */
function commonestBlockers(ledger: Ledger, tickets: TicketFacts[]) {
  const stops = [
    ...tickets.flatMap(({ id, blockers, timeOuts }) =>
      [...blockers, ...(timeOuts > 0 ? ['Ran out of time'] : [])].map((reason) => ({ id, reason })),
    ),
    ...blockedMessages(ledger).map(({ ticket, name, subject }) => ({
      id: ticket ? idOf(ticket) : name,
      reason: subject,
    })),
  ];
  const groups = new Map<string, { reason: string; ids: Set<string> }>();
  for (const { id, reason } of stops) {
    const key = reason.toLowerCase().replace(/[\s.,:;!?`'"-]+/g, '');
    if (!groups.has(key)) groups.set(key, { reason: oneLine(reason).slice(0, MAX_REASON_LENGTH), ids: new Set() });
    groups.get(key)!.ids.add(id);
  }
  return Array.from(groups.values(), ({ reason, ids }) => ({ reason, tickets: ids.size }))
    .sort((a, b) => b.tickets - a.tickets)
    .slice(0, SHOWN);
}

/** A slice at a time, so that a large ledger does not hold up the editor. */
async function readFacts(ledger: Ledger, remembered: Map<string, TicketFacts>): Promise<TicketFacts[]> {
  const all: TicketFacts[] = [];
  const breathe = pacer();
  for (const file of new Catalog(ledger).files()) {
    const ticket = remembered.has(file.path) ? undefined : readTicket(ledger, file);
    if (ticket && !ticket.fault) remembered.set(file.path, factsOf(ledger, ticket));
    if (remembered.has(file.path)) all.push(remembered.get(file.path)!);
    await breathe();
  }
  return all;
}

/** `remembered` is by path. Whoever keeps it between calls removes the tickets that have changed. */
export async function insightsOf(ledger: Ledger, remembered = new Map<string, TicketFacts>(), now = Date.now()) {
  if (remembered.size === 0) ledger.claims.readAll();
  const tickets = await readFacts(ledger, remembered);
  const [costs, journeys] = [readCosts(ledger), journeysOf(tickets, readMoves(ledger))];
  const done = tickets.filter((ticket) => ticket.done);
  const ofDone = (counts: (ticket: TicketFacts) => boolean) => ({ count: done.filter(counts).length, of: done.length });
  const titles = new Map(tickets.map(({ id, title }) => [id, oneLine(title)]));
  return {
    schema_version: '1',
    generated_at: timestamp(now),
    ...scorecardOf(ledger, tickets, costs),
    insights: {
      proven: ofDone((ticket) => ticket.done!.assurance === 'proven'),
      levels: Object.fromEntries(
        LEVELS.map((level) => [level, ofDone((ticket) => ticket.done!.assurance === level).count]),
      ),
      first_pass: ofDone((ticket) => ticket.done!.isApproved && ticket.round === 0),
      escalated: escalationsIn(journeys),
      time_in_state: timeInStates(journeys),
      throughput: throughputOf(journeys, now),
      cost_by_role: costsBy('role', costs),
      cost_by_ticket: costsBy('ticket', costs).map((row) => ({ ...row, title: titles.get(row.name) ?? '' })),
      blockers: commonestBlockers(ledger, tickets),
    },
  };
}
