import type { Ledger } from '../../ledger/reader/ledger';
import { type CostRow, readCosts, readFanouts, type Usage } from '../../ledger/records/telemetry';
import { plural } from '../../ledger/text/lines';

const sum = (amounts: (number | undefined)[]): number =>
  amounts.reduce<number>((total, each) => total + (each ?? 0), 0);

export const tokensOf = (usages: Usage[]): number =>
  sum(usages.flatMap((each) => [each.input_tokens, each.output_tokens]));
export const usdOf = (usages: Usage[]): number => Number(sum(usages.map(({ usd }) => usd)).toFixed(6));

/** Such as "$0.42, 12,300 tokens" or "cost unknown". A total with a gap in it says so. */
export function describeUsage(usages: Usage[]): string {
  const known = usages.filter(({ usd }) => usd !== undefined).length;
  const usd = usdOf(usages);
  const dollars = `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
  const cost =
    known === 0
      ? 'cost unknown'
      : known < usages.length
        ? `${dollars} and ${plural(usages.length - known, 'call')} of unknown cost`
        : dollars;
  return tokensOf(usages) > 0 ? `${cost}, ${tokensOf(usages).toLocaleString('en')} tokens` : cost;
}

export function totalsOf(rows: CostRow[]) {
  return {
    events: rows.length,
    total_usd: usdOf(rows),
    /** The calls that `total_usd` leaves out. */
    unknown_cost_events: rows.filter(({ usd }) => usd === undefined).length,
    duration_ms: sum(rows.map(({ duration_ms }) => duration_ms)),
    input_tokens: sum(rows.map(({ input_tokens }) => input_tokens)),
    output_tokens: sum(rows.map(({ output_tokens }) => output_tokens)),
    failures: rows.filter(({ exit_code }) => exit_code).length,
  };
}

export function groupedBy(rows: CostRow[], key: 'role' | 'ticket'): [string, CostRow[]][] {
  const groups = new Map<string, CostRow[]>();
  for (const row of rows) {
    const name = row[key] ?? (key === 'role' ? 'unknown' : undefined);
    if (name !== undefined) (groups.get(name) ?? groups.set(name, []).get(name)!).push(row);
  }
  return [...groups].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
}

export function costReport(ledger: Ledger, rows = readCosts(ledger)) {
  const { events, total_usd, unknown_cost_events, duration_ms } = totalsOf(rows);
  const totalsBy = (key: 'role' | 'ticket') =>
    Object.fromEntries(groupedBy(rows, key).map(([name, own]) => [name, totalsOf(own)]));
  const fanouts = readFanouts(ledger);
  const fanout = {
    advisory: true,
    runs: fanouts.length,
    agent_count_total: sum(fanouts.map(({ agent_count }) => agent_count)),
    fanout_width_max: fanouts.reduce((most, { fanout_width = 0 }) => Math.max(most, fanout_width), 0),
  };
  return {
    events,
    total_usd,
    unknown_cost_events,
    total_duration_ms: duration_ms,
    roles: totalsBy('role'),
    tickets: totalsBy('ticket'),
    fanout: fanouts.length > 0 ? fanout : undefined,
  };
}
