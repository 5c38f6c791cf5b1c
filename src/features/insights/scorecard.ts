/** The scorecard as CT2 0.4 defines it. */
import type { Ledger } from '../../ledger/reader/ledger';
import { type CostRow, countBlockedEvents, readFanouts } from '../../ledger/records/telemetry';
import { usdOf } from './cost';
import type { TicketFacts } from './facts';
import { known, largest, median, percentile, ratio, secondsBetween } from './statistics';

const statusOf = (sample: number, minimum: number) => (sample >= minimum ? 'measured' : 'measurement_started');

function fanoutOf(ledger: Ledger) {
  const runs = readFanouts(ledger);
  const agents = known(runs.map(({ agent_count }) => agent_count));
  const speedups = runs.flatMap(({ wall_ms = 0, agent_ms_total }) =>
    wall_ms > 0 && agent_ms_total !== undefined ? agent_ms_total / wall_ms : [],
  );
  if (runs.length === 0) return undefined;
  return {
    advisory: true,
    runs: runs.length,
    agent_count_p50: median(agents),
    agent_count_max: largest(agents),
    fanout_width_max: largest(known(runs.map(({ fanout_width }) => fanout_width))),
    speedup_vs_serial_p50: median(speedups),
  };
}

export function scorecardOf(ledger: Ledger, tickets: TicketFacts[], costs: CostRow[]) {
  const { minDoneSample, minBlockedSample, trustTarget, coverageTarget } = ledger.config;
  const done = tickets.filter((ticket) => ticket.done);
  const approved = done.filter((ticket) => ticket.done!.isApproved);
  const covered = done.filter((ticket) => ticket.done!.isCovered).length;
  const latencies = known(done.map((ticket) => secondsBetween(ticket.updated, ticket.done!.reviewed)));
  const blocked = countBlockedEvents(ledger);
  const sample = { status: statusOf(done.length, minDoneSample), sample_size: done.length };
  return {
    sample_minimums: { done_tickets: minDoneSample, blocked_events: minBlockedSample },
    inputs: { tickets_seen: tickets.length, done_tickets: done.length, cost_events: costs.length },
    scorecard: {
      trust: {
        ...sample,
        target: trustTarget,
        observed_ratio: ratio(approved.length, done.length),
        first_pass_approval: ratio(approved.filter(({ round }) => round === 0).length, done.length),
      },
      evidence: {
        ...sample,
        target: coverageTarget,
        covered_done_tickets: covered,
        observed_ratio: ratio(covered, done.length),
        uncited_verifier_count: done.length - covered,
      },
      autonomy: {
        status: statusOf(latencies.length, minDoneSample),
        review_latency_p95_seconds: percentile(latencies, 0.95),
        blocked_event_sample_size: blocked,
        blocked_latency_status: statusOf(blocked, minBlockedSample),
      },
      cost_latency: {
        status: costs.length > 0 ? 'measurement_started' : 'not_started',
        cost_sample_size: costs.length,
        cost_usd_total: usdOf(costs),
        duration_p50_ms: median(known(costs.map(({ duration_ms }) => duration_ms))),
        ticket_latency_p50_seconds: median(known(done.map(({ sealed, updated }) => secondsBetween(sealed, updated)))),
        fanout: fanoutOf(ledger),
      },
    },
  };
}
