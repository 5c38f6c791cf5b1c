import { expect, test } from 'vitest';
import { ask } from '../../../src/features/decisions/questions';
import { verify } from '../../../src/features/health/verify';
import { initLedger } from '../../../src/features/setup/init';
import { racers } from '../../support/cli-workers.mjs';
import { ROUNDS, tally, TIMEOUT_MS } from '../../support/effort.mjs';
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

const RACERS = 4;
const together = racers(RACERS);
const each = (command) => Array.from({ length: RACERS }, (_, index) => command(index + 1).split(' '));
const winnersOf = (runs) => runs.filter(({ code }) => code === 0);
const linesOf = (p, file) => p.read(`.ct2/${file}`).trimEnd().split('\n');
const logged = (p, word) => linesOf(p, 'logs/ct2-forge.log').filter((line) => line.includes(`] ${word} `));

function theWinner(runs) {
  expect(winnersOf(runs), runs.map(({ stderr }) => stderr).join('')).toHaveLength(1);
  return winnersOf(runs)[0];
}

function allSucceed(runs) {
  expect(runs.filter(({ code }) => code !== 0).map(({ stderr }) => stderr)).toEqual([]);
  return runs;
}

/** One ticket's life in a new ledger, with a race at every step. */
async function playRound(p, race, round) {
  const sealable =
    '--requirement Retry-uploads. --constraint Three-attempts. --context Uploads-from-trains-fail-often. --file src/';
  const criteria = each((n) => `--criterion Criterion-number-${n}-holds.`).flat();
  const creates = each((n) => `new Ticket-${n} ${sealable} --json`).map((args) => [...args, ...criteria]);
  const created = allSucceed(await race(creates));
  expect(created.map(({ json }) => Number(json.id)).sort()).toEqual(each(String).map(Number));
  for (const { json, args } of created) expect(p.ticket(json.id)).toContain(`title: "${args[1]}"`);

  const seals = await race(each((n) => `seal 00${(n % 2) + 1}`));
  expect(
    winnersOf(seals)
      .map(({ args }) => args[1])
      .sort(),
  ).toEqual(['001', '002']);
  expect([
    p.list('.ct2/backlog').length,
    p.list('.ct2/reviews').filter((name) => name.endsWith('-sealed.md')).length,
  ]).toEqual([2, 2]);

  if (round % 2) p.write('.ct2/.meta/lifecycle.lock', `pid: ${deadPid()}\n`);
  const { args } = theWinner(await race(each((n) => `pickup --ticket 00${(n % 2) + 1}`)));
  const id = args[2];
  expect([p.list('.ct2/in-progress').length, p.stateOf(id), logged(p, 'pickup').length]).toEqual([1, 'in-progress', 1]);

  allSucceed(await race(each((n) => `tick ${id} ${n}`)));
  expect(p.ticket(id).match(/- \[x\]/g)).toHaveLength(RACERS);

  const evidence = (n) => `evidence command --ticket ${id} --command true --exit-code 0 --summary run-${n} --json`;
  const lesson = (n) => `lesson add --ticket ${id} --category flaky-test --rule rule-${n} --json`;
  for (const [command, file] of [
    [evidence, 'evidence/claims.jsonl'],
    [lesson, 'lessons/lessons.jsonl'],
  ]) {
    const reported = allSucceed(await race(each(command))).map(({ json }) => json.id);
    const lines = linesOf(p, file).filter((line) => line !== '');
    expect(lines.map((line) => JSON.parse(line).id).sort()).toEqual(reported.sort());
    expect(new Set(reported).size).toBe(RACERS);
  }

  p.write(`.ct2/plans/${id}-r0.md`, 'Lessons consulted: none\n');
  theWinner(await race(each(() => `review-enter ${id}`)));
  expect(p.stateOf(id)).toBe('in-review');

  const sideOf = (n) => (n % 2 ? 'cc' : 'cx');
  const reviewOf = (n) => `${reviewText(sideOf(n), n % 3 ? 'approved' : 'rejected', { id })}By racer ${n}.\n`;
  for (let n = 1; n <= RACERS; n++) p.write(`review-${n}`, reviewOf(n));
  const published = await race(each((n) => `sidecar-publish review-${n} ${id}-${sideOf(n)}-r0.md`));
  expect(winnersOf(published)).toHaveLength(2);
  published.forEach(({ code, args: [, source, name] }, index) =>
    expect(p.read(code === 0 ? `.ct2/reviews/${name}` : source)).toBe(reviewOf(index + 1)),
  );

  const isApproved = winnersOf(published).every(({ args }) =>
    p.read(`.ct2/reviews/${args[2]}`).includes('verdict: approved'),
  );
  allSucceed(await race(each(() => `reconcile ${id} 0`)));
  expect([p.stateOf(id), logged(p, 'reconcile').length]).toEqual([isApproved ? 'done' : 'rejected', 1]);

  const options = each((n) => `choice-${n}`).flat();
  const question = await ask(p.ledger, {
    provider: 'cli',
    role: 'ct2-forge',
    kind: 'choice',
    question: 'Which?',
    options,
  });
  const answer = theWinner(await race(each((n) => `decision answer ${question.id} --choice choice-${n}`)));
  expect(p.list('.ct2/decisions/pending')).toEqual([]);
  expect(JSON.parse(p.read(`.ct2/decisions/answered/${question.id}.json`)).choice).toBe(answer.args.at(-1));

  const { invariants } = await verify(p.ledger, {});
  expect(invariants.flatMap(({ problems }) => problems)).toEqual([]);
  expect([...p.list('.ct2/.tmp'), ...p.list('.ct2/.meta').filter((name) => name.endsWith('.lock'))]).toEqual([]);
}

const overlap = (runs) => runs.some((a) => runs.some((b) => a !== b && a.began < b.ended && b.began < a.ended));

test(
  `${ROUNDS} rounds of creating, sealing, picking up, ticking, appending, publishing, reconciling and answering at one instant`,
  async () => {
    const p = await project();
    const seen = { races: 0, overlapping: 0, commands: 0 };
    async function race(commands) {
      const runs = await together(p, commands);
      seen.races++;
      seen.commands += runs.length;
      seen.overlapping += Number(overlap(runs));
      return runs;
    }
    for (let round = 0; round < ROUNDS; round++) {
      await playRound(p, race, round);
      p.remove('.ct2');
      await initLedger(p.dir);
    }
    tally(`Races: ${JSON.stringify(seen)}`);
    expect(seen.overlapping).toBeGreaterThan(0);
  },
  TIMEOUT_MS,
);
