import { expect, test } from 'vitest';
import { deadPid, project, projectAt } from '../../support/scratch-project.mjs';
import { draftText, reviewText, swap } from '../../support/ticket-text.mjs';

const SIXTEEN = Array.from({ length: 16 }, (_, index) => index + 1);
const race = (start) => Promise.all(SIXTEEN.map(start));
const codesOf = (runs) => runs.map(({ code }) => code).sort();
const ONE_WINNER = [0, ...Array(15).fill(2)];

test('16 creates at once get 16 ids', async () => {
  const p = await project();
  const runs = await race((n) => p.start('new', `Ticket ${n}`, '--json'));
  expect(runs.map(({ json }) => Number(json.id)).sort((a, b) => a - b)).toEqual(SIXTEEN);
  expect(p.list('.ct2/draft')).toHaveLength(16);
});

test.each([
  ['no lock', undefined],
  ['the lock of a dead process', () => `pid: ${deadPid()}\n`],
])(
  '16 pickups that start from %s fill one slot, round after round',
  async (_, staleLock) => {
    const p = await project();
    for (const id of ['001', '002', '003']) await p.add('backlog', { id });
    for (let round = 0; round < 2; round++) {
      if (staleLock) p.write('.ct2/.meta/lifecycle.lock', staleLock());
      expect(codesOf(await race(() => p.start('pickup')))).toEqual(ONE_WINNER);
      expect(p.list('.ct2/in-progress')).toEqual(['001-ticket.md']);
      expect([...p.list('.ct2/.tmp'), ...p.list('.ct2/.meta').filter((name) => name.endsWith('.lock'))]).toEqual([]);
      p.ct2('put-back', '001');
    }
  },
  90_000,
);

test('ticks, evidence, reviews and reconciles that race all land, and the verdict lands once', async () => {
  const p = await projectAt('in-review');
  p.set('max_review_rounds', 1);
  const boxes = SIXTEEN.slice(0, 6).map((n) => `- [ ] Criterion number ${n}\n`);
  await p.add('in-progress', { id: '002', text: swap(draftText({ id: '002' }), /(- \[ \] .*\n)+/, boxes.join('')) });
  const review = async (side) => {
    p.write(`${side}.md`, reviewText(side, 'rejected'));
    const published = await p.start('sidecar-publish', `${side}.md`, `001-${side}-r0.md`);
    return [published, ...(await Promise.all([1, 2, 3].map(() => p.start('reconcile', '001', '0'))))];
  };
  const evidence = ['evidence', 'command', '--ticket=002', '--command=true', '--exit-code=0'];

  const [reviews, writes] = await Promise.all([
    Promise.all(['cc', 'cx'].map(review)),
    race((n) => (n <= 6 ? p.start('tick', '002', `${n}`) : p.start(...evidence, `--summary=run ${n}`))),
  ]);

  expect(codesOf([...reviews.flat(), ...writes])).toEqual(Array(24).fill(0));
  expect(p.ticket('002').match(/- \[x\]/g)).toHaveLength(6);
  expect(p.read('.ct2/evidence/claims.jsonl').trim().split('\n').map(JSON.parse)).toHaveLength(10);
  expect(p.stateOf('001')).toBe('escalated');
  expect(p.messages('ct2-helm')).toHaveLength(1);
  expect(p.ct2('verify').code).toBe(0);
}, 90_000);
