import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextActions } from '../../../src/runtime/scheduler';

const plan = fc.record({
  file: fc.constantFrom('a.js', 'b.js', 'c.js', 'd.js', 'e.js'),
  after: fc.option(fc.nat(), { freq: 2 }),
  rejections: fc.nat(2),
  isHeld: fc.integer({ min: 0, max: 7 }).map((roll) => roll === 0),
});

/** Plays a whole run, in which `order` decides which action ends next. `watch` sees each moment of it. */
function play({ plans, width, lands, order }, watch = () => undefined) {
  const tickets = plans.map(({ after, ...rest }, at) => ({
    ...rest,
    id: String(at),
    state: 'backlog',
    dependencies: after === null || at === 0 ? [] : [String(after % at)],
  }));
  const isDone = (id) => ['done', 'landed'].includes(tickets[id].state);
  const standings = () =>
    tickets
      .filter(({ state }) => state !== 'landed')
      .map(({ id, state, file, dependencies, isHeld }) => ({
        ...{ id, state, dependencies, files: [file], isWanted: true, needsReview: true },
        obstacle: isHeld ? 'It is held.' : dependencies.every(isDone) ? undefined : 'It waits for another.',
      }));
  const running = [];
  for (let turn = 0; ; turn++) {
    const { start, waiting } = nextActions(standings(), running, { width, builds: true, lands });
    running.push(...start);
    for (const { kind, id } of start) if (kind === 'build') tickets[id].state = 'in-progress';
    watch({ tickets, running, start });
    if (running.length === 0) return { tickets, waiting };
    const [{ kind, id }] = running.splice(order[turn % order.length] % running.length, 1);
    const verdict = () => (tickets[id].rejections-- > 0 ? 'rejected' : 'done');
    tickets[id].state = kind === 'build' ? 'in-review' : kind === 'review' ? verdict() : 'landed';
  }
}

const runs = fc.record({
  plans: fc.array(plan, { minLength: 1, maxLength: 12 }),
  width: fc.integer({ min: 1, max: 5 }),
  lands: fc.boolean(),
  order: fc.array(fc.nat(), { minLength: 1 }),
});
const holds = (check) => fc.assert(fc.property(runs, check), { numRuns: 300 });
const areDistinct = (values) => new Set(values).size === values.length;

test('no more runs than the width allows, one ticket lands at a time, and no ticket is in two hands', () =>
  holds((run) => {
    play(run, ({ running }) => {
      const count = (kind) => running.filter((action) => action.kind === kind).length;
      expect(run.width === 1 ? running.length : Math.max(count('build'), count('review'))).toBeLessThanOrEqual(
        run.width,
      );
      expect(count('land')).toBeLessThanOrEqual(Number(run.lands));
      expect(areDistinct(running.map(({ id }) => id))).toBe(true);
    });
  }));

test('two tickets that share a file are never built at once, and a held one is never started', () =>
  holds((run) => {
    play(run, ({ tickets, running }) => {
      expect(areDistinct(running.filter(({ kind }) => kind === 'build').map(({ id }) => tickets[id].file))).toBe(true);
      expect(running.filter(({ id }) => tickets[id].isHeld)).toEqual([]);
    });
  }));

test('in a run that lands, a ticket is built only once what it depends on has landed', () =>
  holds((run) => {
    play({ ...run, lands: true }, ({ tickets, start }) => {
      const needed = start.filter(({ kind }) => kind === 'build').flatMap(({ id }) => tickets[id].dependencies);
      expect(needed.filter((id) => tickets[id].state !== 'landed')).toEqual([]);
    });
  }));

test('every ticket that nothing holds is finished, and each of the others has a reason', () =>
  holds((run) => {
    const { tickets, waiting } = play(run);
    const isStuck = ({ isHeld, dependencies }) => isHeld || dependencies.some((id) => isStuck(tickets[id]));
    const end = run.lands ? 'landed' : 'done';
    expect(tickets.map(({ state }) => state)).toEqual(tickets.map((ticket) => (isStuck(ticket) ? 'backlog' : end)));
    expect([...waiting.keys()]).toEqual(tickets.filter(isStuck).map(({ id }) => id));
  }));

test('independent tickets fill the width at once', () => {
  const tickets = [...'abcde'].map((id) => ({ id, state: 'backlog', files: [id], dependencies: [], isWanted: true }));
  const { start } = nextActions(tickets, [], { width: 4, builds: true, lands: true });
  expect(start.map(({ id }) => id)).toEqual([...'abcd']);
});
