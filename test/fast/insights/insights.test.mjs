import { expect, test } from 'vitest';
import { chartsOf, sharesOf } from '../../../src/features/insights/charts';
import { insightsOf } from '../../../src/features/insights/insights';
import { percentile } from '../../../src/features/insights/statistics';
import { ok } from '../../support/day.mjs';
import { CONFIG, project } from '../../support/scratch-project.mjs';
import { reviewText } from '../../support/ticket-text.mjs';

const NOW = Date.parse('2026-03-11T12:00:00Z');
const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const blocking = (id, title) => reviewText('cx', 'rejected', { id, findings: `### [BLOCKING] ${title}\nMend it.` });

/** 001 is proven at once, 002 is reviewed after a rejection, 003 has escalated, and 004 is in review. */
const p = await project();
await p.add('backlog', { checks: [[1, 'test -f src/new.js']] });
p.ct2('ac-verify', '001');
p.write('src/new.js', '');
for (const words of ['pickup', 'plan 001', 'tick 001 1 2', 'review-enter 001']) ok(p, ...words.split(' '));
p.reviews('approved', 'approved');
ok(p, 'reconcile', '001', '0');
await p.add('rejected', { id: '002' });
ok(p, 'pickup');
p.remove('.ct2/reviews/002-cx-r0.md');
p.write('.ct2/plans/002-r1.md', 'Lessons consulted: none\n');
ok(p, 'tick', '002', '1', '2');
ok(p, 'review-enter', '002');
p.reviews('approved', 'approved', { id: '002', round: 1 });
ok(p, 'reconcile', '002', '1');
p.write('.ct2/reviews/002-cx-r0.md', blocking('002', 'No test.'));
p.set('max_review_rounds', 1);
await p.add('rejected', { id: '003' });
p.write('.ct2/reviews/003-cx-r0.md', blocking('003', 'no test'));
await p.add('in-review', { id: '004' });
p.write('.ct2/reviews/004-cx-r0.md', blocking('004', 'Not to be seen yet'));

const moves = {
  '001': [
    '02T09 seal -> backlog',
    '02T10 pickup from=backlog',
    '02T12 submit -> in-review',
    '02T13 reconcile -> done',
    '10T09 land -> 0123abc',
  ],
  '002': [
    '02T09 seal -> backlog',
    '02T12 pickup from=backlog',
    '02T13 submit -> in-review',
    '02T14 reconcile -> rejected',
    '09T09 pickup from=rejected',
    '09T12 submit -> in-review',
    '09T14 reconcile -> done',
  ],
};
const logged = Object.entries(moves).flatMap(([id, lines]) =>
  lines.map((line) => line.replace(/^(\S+) (\S+)/, `[2026-03-$1:00:00Z] $2 ticket=${id}`)),
);
p.write('.ct2/logs/ct2-forge.log', `${logged.join('\n')}\n`);
p.write(
  '.ct2/telemetry/cost.jsonl',
  jsonLines([
    { role: 'ct2-forge', ticket: '001', usd: 0.5, duration_ms: 100 },
    { role: 'ct2-forge', ticket: '002-ticket.md', usd: 1, duration_ms: 300 },
    { role: 'ct2-lens-cx', ticket: '002', usd: null, input_tokens: 900, duration_ms: 800 },
  ]),
);

test('every figure follows from the files', async () => {
  const { insights } = await insightsOf(p.ledger, new Map(), NOW);
  expect(insights).toMatchObject({
    proven: { count: 1, of: 2 },
    first_pass: { count: 1, of: 2 },
    escalated: { count: 1, of: 4 },
    cost_by_role: [
      { name: 'ct2-forge', usd: 1.5 },
      { name: 'ct2-lens-cx', summary: 'cost unknown, 900 tokens' },
    ],
    cost_by_ticket: [
      { name: '002', title: 'Retry uploads', usd: 1 },
      { name: '001', usd: 0.5 },
    ],
    blockers: [{ reason: expect.stringMatching(/^no test/i), tickets: 2 }],
  });
  const stay = (state) => insights.time_in_state.find((each) => each.state === state);
  expect([stay('in-progress'), stay('in-review'), stay('escalated')]).toMatchObject([
    { tickets: 2, median_seconds: 3 * 3600 },
    { tickets: 2, median_seconds: 2 * 3600 },
    { tickets: 0, median_seconds: null },
  ]);
  expect(insights.throughput.slice(-3)).toEqual([
    { week: '2026-02-23', done: 0 },
    { week: '2026-03-02', done: 1 },
    { week: '2026-03-09', done: 1 },
  ]);
});

test("ct2 baseline saves them with the protocol's scorecard, and status points to it", async () => {
  const own = p.copy();
  own.write('.ct2/telemetry/events.jsonl', jsonLines([{ type: 'blocked' }, { type: 'other' }]));
  own.write('.ct2/runtime/fanout/fanout-001-a.json', '{"agent_count": 3, "wall_ms": 10, "agent_ms_total": 25}');
  const { json } = ok(own, 'baseline', '--json');
  expect(JSON.parse(own.read('.ct2/telemetry/baseline-2026-05.json'))).toEqual(json);
  expect(json.insights).toEqual((await insightsOf(own.ledger)).insights);
  expect(json).toMatchObject({
    inputs: { tickets_seen: 4, done_tickets: 2, cost_events: 3 },
    scorecard: {
      trust: { status: 'measurement_started', observed_ratio: 1, first_pass_approval: 0.5, target: 0.92 },
      evidence: { covered_done_tickets: 1, observed_ratio: 0.5, uncited_verifier_count: 1 },
      autonomy: { blocked_event_sample_size: 1 },
      cost_latency: { cost_usd_total: 1.5, duration_p50_ms: 300, fanout: { runs: 1, speedup_vs_serial_p50: 2.5 } },
    },
  });
  expect(ok(own, 'status').stdout).toContain('A scorecard is saved');

  expect(ok(own, 'baseline').stdout).toContain('Proven: 50% (1 of 2 done tickets) Too little data');
  own.edit(CONFIG, /$/, 'scorecard:\n  min_done_sample: 2\n');
  expect(ok(own, 'baseline').stdout).toContain('Proven: 50% (1 of 2 done tickets)\n');
});

test('an empty ledger draws nothing, and says why', async () => {
  const figures = await insightsOf((await project()).ledger);
  expect(figures.scorecard.trust.observed_ratio).toBe(null);
  expect(sharesOf(figures).map(({ figure }) => figure)).toEqual(Array(3).fill('No data'));
  expect(chartsOf(figures)).toMatchObject(
    Array(6).fill({ bars: [], note: expect.stringContaining('Too little data') }),
  );
});

test('a percentile lies between its neighbours', () => expect(percentile([30, 10, 20], 0.95)).toBeCloseTo(29));
