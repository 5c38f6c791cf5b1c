import { expect, test } from 'vitest';
import { needsYou } from '../../../src/features/attention/needs-you';
import { Catalog } from '../../../src/ledger/tickets/catalog';
import { LONG_AGO, project, projectAt } from '../../support/scratch-project.mjs';

const needsOf = (scratch, now) =>
  needsYou(new Catalog(scratch.ledger), now).needs.map(({ kind, remedy }) => `${kind}: ${remedy}`);
const MINUTE = 60_000;

function escalate(scratch) {
  scratch.set('max_review_rounds', 1);
  scratch.ct2('send-back', '001', '--reason', 'No.');
  // The message is lost, and the row is not.
  for (const name of scratch.list('.ct2/inbox/ct2-helm').filter((each) => each.endsWith('.md')))
    scratch.remove(`.ct2/inbox/ct2-helm/${name}`);
}

function approveWithoutPlan(scratch) {
  scratch.reviews('approved', 'approved');
  scratch.remove('.ct2/plans/001-r0.md');
  scratch.ct2('reconcile', '001', '0');
}

function regress(scratch) {
  scratch.remove('src/app.js');
  scratch.ct2('recheck');
}

test.for([
  ['escalated: resume', 'in-review', escalate, ['revise', '001']],
  ['stuck-review: reconcile', 'in-review', (p) => p.reviews('approved', 'rejected'), ['reconcile', '--discover']],
  [
    'stuck-review: send-back',
    'in-review',
    (p) => p.reviews('approved', 'unsure'),
    ['send-back', '001', '--reason', 'Again.'],
  ],
  ['failed-gate: send-back', 'in-review', approveWithoutPlan, ['send-back', '001', '--reason', 'Plan it.']],
  [
    'overdue: review',
    'in-review',
    (p) => p.write('.ct2/.meta/001.in-review', LONG_AGO),
    ['send-back', '001', '--reason', 'Late.'],
  ],
  ['overdue: apply-breakers', 'in-progress', (p) => p.write('.ct2/.meta/001.started', LONG_AGO), ['duration-check']],
  ['regression: follow-up', 'done', regress, ['follow-up', '001']],
])('"%s" is listed until it is settled, and listing it writes nothing', async ([need, stage, cause, remedy]) => {
  const scratch = await projectAt(stage, { checks: [[1, 'test -f src/app.js']] });
  expect(needsOf(scratch)).toEqual([]);
  cause(scratch);
  const before = scratch.contents();
  expect(needsOf(scratch)).toEqual([need]);
  expect(scratch.contents()).toEqual(before);
  expect(scratch.ct2(...remedy).code).toBe(0);
  expect(needsOf(scratch)).toEqual([]);
});

test('a breaker is shown as it approaches, and the list knows when that will be', async () => {
  const scratch = await projectAt('in-progress');
  const started = Date.parse(scratch.read('.ct2/.meta/001.started').trim());
  const { changesAt } = needsYou(new Catalog(scratch.ledger));
  expect(changesAt).toBe(started + 96 * MINUTE);
  expect([changesAt - 1, changesAt, started + 121 * MINUTE].map((now) => needsOf(scratch, now))).toEqual([
    [],
    ['approaching: open'],
    ['overdue: apply-breakers'],
  ]);
});

test('a blocked message stays through its acknowledgement, and a reply settles that one alone', async () => {
  const scratch = await projectAt('in-progress');
  const [first, second] = ['How many?', 'How long?'].map((subject) =>
    scratch
      .ct2(
        'inbox',
        'send',
        'ct2-helm',
        '--from',
        'ct2-lens-cx',
        '--type',
        'blocked',
        '--ticket',
        '001',
        '--subject',
        subject,
      )
      .stdout.trim(),
  );
  for (const step of ['claim', 'ack']) scratch.ct2('inbox', step, 'ct2-helm', first);
  expect(needsOf(scratch)).toEqual(['blocked: reply', 'blocked: reply']);

  scratch.ct2('inbox', 'reply', first, '--body', 'Three.');
  expect(scratch.messages('ct2-lens-cx')).toEqual([
    expect.stringMatching(/type: clarification\nticket: 001-ticket.md\n[^]*Re: How many\?[^]*Three\./),
  ]);
  expect(scratch.ct2('needs-you', '--json').json.needs).toMatchObject([{ title: 'How long?' }]);
  scratch.ct2('inbox', 'dismiss', second);
  expect(needsOf(scratch)).toEqual([]);
});

test('a clarification that names no message answers only one', async () => {
  const scratch = await projectAt('draft');
  const send = (to, from, type) =>
    scratch.ct2('inbox', 'send', to, '--from', from, '--type', type, '--ticket=001', '--subject=Which?');
  send('ct2-helm', 'ct2-forge', 'blocked');
  send('ct2-helm', 'ct2-forge', 'blocked');
  send('ct2-forge', 'ct2-helm', 'clarification');
  expect(needsOf(scratch)).toEqual(['blocked: reply']);
});

test('a decision that cannot be read is discarded with its bytes', async () => {
  const scratch = await project();
  scratch.write('.ct2/decisions/pending/torn.json', '{"question');
  expect(needsOf(scratch)).toEqual(['question: discard']);
  scratch.ct2('decision', 'expire', 'torn');
  expect([needsOf(scratch), scratch.read('.ct2/decisions/expired/torn.json')]).toEqual([[], '{"question']);
});
