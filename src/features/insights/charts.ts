/** The figures in words and lengths, for the panel and the terminal alike. */
import { plural } from '../../ledger/text/lines';
import { formatMinutes } from '../../system/time';
import type { Insights } from './insights';

export interface Share {
  title: string;
  /** From 0 to 1. Absent where there is no data. */
  share?: number;
  figure: string;
  detail: string;
  caution?: string;
}

export interface Chart {
  title: string;
  /** What the bars mean or, where there are none, what would make some. */
  note: string;
  bars: { label: string; amount: number; figure: string }[];
}

const formatSeconds = (seconds: number): string =>
  seconds < 60 ? `${Math.round(seconds)} s` : formatMinutes(Math.round(seconds / 60));

export function sharesOf({ insights, sample_minimums: { done_tickets: enough } }: Insights): Share[] {
  const share = (title: string, { count, of }: Insights['insights']['proven'], kind: string): Share =>
    of === 0
      ? { title, figure: 'No data', detail: `no ${kind} tickets yet` }
      : {
          title,
          share: count / of,
          figure: `${Math.round((100 * count) / of)}%`,
          detail: `${count} of ${plural(of, `${kind} ticket`)}`,
          caution: of < enough ? `Too little data to judge by. It takes ${enough} tickets.` : undefined,
        };
  return [
    share('Proven', insights.proven, 'done'),
    share('Approved first time', insights.first_pass, 'done'),
    share('Escalated', insights.escalated, 'started'),
  ];
}

/** Where no agent gave a price, tokens are all there is to compare. */
function costBars(rows: (Insights['insights']['cost_by_role'][number] & { title?: string })[]): Chart['bars'] {
  const isPriced = rows.some(({ usd }) => usd > 0);
  return (isPriced || rows.some(({ tokens }) => tokens > 0) ? rows : []).map(
    ({ name, title = '', usd, tokens, summary }) => ({
      label: `${name} ${title}`.trim(),
      amount: isPriced ? usd : tokens,
      figure: summary,
    }),
  );
}

export function chartsOf({ insights }: Insights): Chart[] {
  const chart = (title: string, bars: Chart['bars'], meaning: string, lack: string): Chart => ({
    title,
    bars,
    note: bars.length > 0 ? meaning : `Too little data: ${lack}`,
  });
  const stays = insights.time_in_state.flatMap(({ state, tickets, median_seconds: amount }) =>
    amount === null ? [] : { label: state, amount, figure: `${formatSeconds(amount)}, ${plural(tickets, 'ticket')}` },
  );
  const weeks = insights.throughput.map(({ week, done }) => ({ label: week, amount: done, figure: String(done) }));
  const blockers = insights.blockers.map(({ reason, tickets }) => ({
    label: reason,
    amount: tickets,
    figure: plural(tickets, 'ticket'),
  }));
  const levels = Object.entries(insights.levels).map(([level, amount]) => ({
    label: level,
    amount,
    figure: plural(amount, 'ticket'),
  }));
  // prettier-ignore
  return [
    chart('How sure each done ticket is', insights.proven.of > 0 ? levels : [],
      'Proven has a check that fails without the change. Checked passes its checks. Reviewed has none.', 'no ticket is done yet.'),
    chart('Time in each state', stays, 'The median, over the tickets that have moved on.', 'no ticket has moved yet.'),
    chart('Throughput', weeks.some(({ amount }) => amount > 0) ? weeks : [], 'Tickets done in each week, from its Monday.',
      `no ticket was done in the last ${weeks.length} weeks.`),
    chart('Cost by role', costBars(insights.cost_by_role), 'As the agents reported it.', 'no agent has reported what it used.'),
    chart('Cost by ticket', costBars(insights.cost_by_ticket), 'The dearest first.', 'no agent has reported that for a ticket.'),
    chart('Commonest blockers', blockers, 'Blocking findings, blocked messages and time-outs.', 'nothing has blocked a ticket.'),
  ];
}
