/** Random sequences of commands, played on a real ledger and on a model of the protocol that shares no code with it. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DROPPED_DEPENDENCY } from '../../../src/core/tickets/dependencies';
import { verify } from '../../../src/features/health/verify';
import { initLedger } from '../../../src/features/setup/init';
import { cliWorker } from '../../support/cli-workers.mjs';
import { cases, tally, TIMEOUT_MS } from '../../support/effort.mjs';
import { project } from '../../support/scratch-project.mjs';
import { CRITERIA, reviewText } from '../../support/ticket-text.mjs';

const MAX_ROUNDS = 2;
const STATES = ['draft', 'backlog', 'in-progress', 'in-review', 'rejected', 'escalated', 'done', 'dropped'];
const run = cliWorker();

const isFree = (tickets) => tickets.every(({ state }) => state !== 'in-progress');
const afterRejection = ({ round }) => ({ state: round + 1 >= MAX_ROUNDS ? 'escalated' : 'rejected' });
const UNSTARTED = { state: 'draft', round: 0, ticks: [false, false], reviews: {} };

const publish = (side, verdict) => ({
  line: ({ id, round }) => `sidecar-publish review.md ${id}-${side}-r${round}.md`,
  prepare: (p, { id, round }) => p.write('review.md', reviewText(side, verdict, { id, round })),
  when: ({ state, reviews }) => state === 'in-review' && !reviews[side],
  then: ({ reviews }) => ({ reviews: { ...reviews, [side]: verdict } }),
});

/** `when` says whether the protocol allows it, and `then` what changes. An `idle` one exits 0 even if it may not act. */
const RULES = {
  seal: {
    line: ({ id }) => `seal ${id}`,
    when: ({ state, dependsOn }, tickets) =>
      state === 'draft' && tickets.find(({ id }) => id === dependsOn)?.state !== 'dropped',
    then: () => ({ state: 'backlog' }),
  },
  pickup: {
    line: ({ id }) => `pickup --ticket ${id}`,
    idle: true,
    when: ({ state, dependsOn }, all) =>
      ['backlog', 'rejected'].includes(state) &&
      isFree(all) &&
      all.every((other) => other.id !== dependsOn || other.state === 'done'),
    then: ({ state, round }) => ({ state: 'in-progress', round: round + Number(state === 'rejected'), reviews: {} }),
  },
  tick: {
    line: ({ id }) => `tick ${id} 1 2`,
    when: ({ state }) => state === 'in-progress',
    then: () => ({ ticks: [true, true] }),
  },
  untick: {
    line: ({ id }) => `untick ${id} 2`,
    when: ({ state }) => ['draft', 'backlog', 'in-progress', 'rejected'].includes(state),
    then: ({ ticks }) => ({ ticks: [ticks[0], false] }),
  },
  submit: {
    line: ({ id }) => `review-enter ${id}`,
    prepare: (p, { id, round, state }) =>
      state === 'in-progress' && p.write(`.ct2/plans/${id}-r${round}.md`, 'Lessons consulted: none\n'),
    when: ({ state, ticks }) => state === 'in-progress' && ticks.every(Boolean),
    then: () => ({ state: 'in-review' }),
  },
  'cc approves': publish('cc', 'approved'),
  'cx approves': publish('cx', 'approved'),
  'cx rejects': publish('cx', 'rejected'),
  reconcile: {
    line: ({ id, round }) => `reconcile ${id} ${round}`,
    idle: true,
    when: ({ state, reviews }) => state === 'in-review' && reviews.cc && reviews.cx,
    then: (ticket) => (ticket.reviews.cx === 'approved' ? { state: 'done' } : afterRejection(ticket)),
  },
  'put back': {
    line: ({ id }) => `put-back ${id}`,
    when: ({ state }) => state === 'in-progress',
    then: () => ({ state: 'backlog' }),
  },
  'send back': {
    line: ({ id }) => `send-back ${id} --reason Incomplete`,
    when: ({ state }) => state === 'in-review',
    then: afterRejection,
  },
  resume: {
    line: ({ id }) => `resume ${id}`,
    when: ({ state }) => state === 'escalated',
    then: () => ({ state: 'rejected' }),
  },
  revise: {
    line: ({ id, state }) => `revise ${id} --from=${['backlog', 'escalated'].includes(state) ? state : 'rejected'}`,
    when: ({ state }) => ['backlog', 'rejected', 'escalated'].includes(state),
    then: () => UNSTARTED,
  },
  drop: {
    line: ({ id }) => `drop ${id} --reason Obsolete`,
    when: ({ state }) => !['done', 'dropped'].includes(state),
    then: ({ state }) => ({ state: 'dropped', from: state }),
  },
  undrop: {
    line: ({ id }) => `drop ${id} --undo`,
    when: ({ state }) => state === 'dropped',
    then: ({ from }, all) => ({ state: from === 'in-progress' && !isFree(all) ? 'backlog' : from }),
  },
};

/** What takes a ticket on. Chance alone would rarely get one as far as done. */
function onward({ state, ticks, reviews }, isApproved) {
  if (state === 'in-progress') return ticks.every(Boolean) ? 'submit' : 'tick';
  if (state !== 'in-review') return { draft: 'seal', escalated: 'resume', dropped: 'undrop' }[state] ?? 'pickup';
  return !reviews.cc ? 'cc approves' : reviews.cx ? 'reconcile' : isApproved ? 'cx approves' : 'cx rejects';
}

const steps = fc.array(
  fc.record({
    action: fc.oneof({ arbitrary: fc.constant('onward'), weight: 2 }, fc.constantFrom('new', ...Object.keys(RULES))),
    pick: fc.nat(2),
    flag: fc.boolean(),
    fault: fc.oneof(
      { arbitrary: fc.constant(undefined), weight: 5 },
      fc.tuple(fc.constantFrom('full', 'error'), fc.integer({ min: 1, max: 20 })).map((parts) => parts.join(':')),
    ),
  }),
  { maxLength: 70, size: 'max' },
);

/** What a short run may not come upon. */
const RARE = ['seal', 'pickup', 'put back', 'put back', 'drop', 'drop'].map((action) => ({ action, pick: 0 }));

/** The second attempt finds the ticket gone, and must still finish the first. */
const CUT_SHORT = [8, 9, 10].map((at) => [[{ action: 'drop', pick: 0, fault: `full:${at}` }]]);

/** Read with no code of the product. */
const ticketsOnDisk = (p) =>
  STATES.flatMap((state) =>
    (p.exists(`.ct2/${state}`) ? p.list(`.ct2/${state}`) : [])
      .filter((name) => name.endsWith('.md'))
      .map((name) => {
        const text = p.read(`.ct2/${state}/${name}`);
        const ticks = CRITERIA.map((criterion) => text.includes(`- [x] ${criterion}`));
        return { id: name.slice(0, 3), state, round: Number(/^review-round: (\d+)/m.exec(text)[1]), ticks };
      }),
  ).sort((a, b) => a.id - b.id);

const visible = (tickets) => tickets.map(({ id, state, round, ticks }) => ({ id, state, round, ticks }));
const withoutStaging = (p) => Object.entries(p.contents('.ct2')).filter(([name]) => !name.startsWith('.tmp'));

async function create(p, tickets, dependsOn) {
  const id = String(tickets.length + 1).padStart(3, '0');
  const args =
    'new Retry --requirement Retry-uploads. --constraint Three-attempts. --context Uploads-from-trains-often-fail. --file src/'.split(
      ' ',
    );
  const criteria = CRITERIA.flatMap((text) => ['--criterion', text]);
  const { json } = await run(p, [...args, ...criteria, ...(dependsOn ? ['--depends-on', dependsOn] : []), '--json']);
  expect(json.id).toBe(id);
  tickets.push({ id, dependsOn, ...UNSTARTED });
}

/** Returns whether the rule allowed it. */
async function play(p, tickets, ticket, { line, prepare, when, then, idle }, fault) {
  const args = line(ticket).split(' ');
  prepare?.(p, ticket);
  if (!when(ticket, tickets)) {
    const before = withoutStaging(p);
    const { code } = await run(p, args);
    if (!idle) expect(code, args.join(' ')).not.toBe(0);
    expect(withoutStaging(p), args.join(' ')).toEqual(before);
    return false;
  }

  Object.assign(ticket, then(ticket, tickets));
  const { code, stderr } = await run(p, args, { fault });
  if (code === 0) return true;
  // A person who saw it fail runs it again, which either does it or finds that it has just been finished.
  expect(stderr, args.join(' ')).toContain('fault at');
  await run(p, args);
  return true;
}

test(
  'any sequence of commands, some of them failing, leaves the ledger as the protocol says',
  async () => {
    const p = await project();
    const played = {};
    const property = fc.asyncProperty(steps, async (sequence) => {
      p.remove('.ct2');
      await initLedger(p.dir);
      p.set('max_review_rounds', MAX_ROUNDS);
      const tickets = [];
      await create(p, tickets);
      for (const { action, pick, flag, fault } of sequence) {
        const ticket = tickets.at(-1 - (pick % tickets.length));
        const name = action !== 'onward' ? action : ticket.state === 'done' ? 'new' : onward(ticket, flag);
        if (name === 'new') await create(p, tickets, flag && ticket.state !== 'dropped' ? ticket.id : undefined);
        else {
          const isAllowed = await play(p, tickets, ticket, RULES[name], fault);
          (played[name] ??= { allowed: 0, refused: 0 })[isAllowed ? 'allowed' : 'refused']++;
        }
        expect(ticketsOnDisk(p), name).toEqual(visible(tickets));
        const { invariants } = await verify(p.ledger, {});
        const problems = invariants.flatMap(({ problems }) => problems);
        expect(
          problems.filter(({ code }) => code !== DROPPED_DEPENDENCY),
          name,
        ).toEqual([]);
      }
    });
    await fc.assert(property, { ...cases(10 + CUT_SHORT.length), examples: [[RARE], ...CUT_SHORT] });
    tally(`Model: ${JSON.stringify(played)}`);
    const untried = Object.keys(RULES).filter((name) => !played[name]?.allowed || !played[name].refused);
    expect(untried).toEqual([]);
  },
  TIMEOUT_MS,
);
