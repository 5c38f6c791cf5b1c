import { expect, test } from 'vitest';
import { builds, touches } from '../../support/agent-script.mjs';
import { lines, ok } from '../../support/day.mjs';
import { CONFIG } from '../../support/scratch-project.mjs';
import { until, withAgents, withTickets } from './support.mjs';

const [OURS, THEIRS, BOTH] = ['retry', 'theirs', 'retry theirs'].map((text) => ({ 'src/app.js': lines({ 1: text }) }));

/** 001 is done, and the base has since changed the same line. */
async function conflicting(resolve) {
  const p = await withAgents(
    { 'build/001': builds(OURS), 'build/002': resolve },
    { checks: [[1, 'grep -q retry src/app.js']] },
  );
  ok(p, 'run');
  p.commit(THEIRS);
  return p;
}

test('a conflict gets one follow-up, whose agent is given the marked files, and the two land together', async () => {
  const p = await conflicting([builds({}), builds(BOTH)]);
  ok(p, 'run', '001', '--land');
  const [first, second] = p.calls().filter(({ key }) => key === 'build/002');
  expect(first.prompt).toMatch(/The files in conflict\s+`+\nsrc\/app.js/);
  expect(second.prompt).toContain('still have conflict markers');
  expect([p.read('src/app.js'), p.list('.ct2/done').length]).toEqual([BOTH['src/app.js'], 2]);
  expect(['001', '002'].map((id) => ok(p, 'show', id, '--json').json.landing)).toEqual(['landed', 'landed']);
  expect(ok(p, 'needs-you', '--json').json.needs).toEqual([]);
});

test('a person gets the merge started, and cannot submit without it', async () => {
  const p = await conflicting(builds({}));
  p.ct2('land', '001');
  const folder = /The merge is started in (.*)\. Resolve src\/app.js/.exec(
    ok(p, 'follow-up', '001', '--start').stdout,
  )[1];
  expect(ok(p, 'follow-up', '001', '--json').json.id).toBe('002');
  const there = p.from(folder);
  there.git('merge', '--abort');
  for (const criterion of ['1', '2']) ok(there, 'tick', '002', criterion);
  expect(there.ct2('review-enter', '002').stderr).toContain('holds no such merge');
  ok(p, 'follow-up', '001', '--start');
  there.commit();
  expect(there.ct2('review-enter', '002').stderr).toContain('still has conflict markers');
});

test('submitting commits a resolved merge, and refuses one that still has its markers', async () => {
  const p = await conflicting(builds({}));
  p.ct2('land', '001');
  const there = p.from(/The merge is started in (.*)\. Resolve/.exec(ok(p, 'follow-up', '001', '--start').stdout)[1]);
  expect(there.ct2('submit', '--yes').stderr).toContain('src/app.js still has conflict markers');
  there.write('src/app.js', BOTH['src/app.js']);
  ok(there, 'submit', '--yes');
  expect(p.stateOf('002')).toBe('in-review');
});

test('two tickets that pass apart and fail together do not both land', async () => {
  const p = await withTickets(2);
  p.write(CONFIG, `${p.read(CONFIG)}gates:\n  lint: test ! -f src/001.js -o ! -f src/002.js\n`);
  ok(p, 'run', '--parallel', '2');
  expect([p.ct2('run', '001', '002', '--land').code, p.onMain().length]).toEqual([5, 1]);
});

test('a base that moves during a landing is merged again', async () => {
  const p = await withTickets(1, { build: touches });
  ok(p, 'run');
  p.commit({ 'first.txt': '' });
  const late = `cd ${p.dir} && touch late.txt && git add late.txt && git commit -qm Late`;
  p.write('../gate.sh', `test -e ${p.path('late.txt')} || (${late})\n`);
  p.write(CONFIG, `${p.read(CONFIG)}gates:\n  lint: sh ${p.path('../gate.sh')}\n`);
  ok(p, 'run', '001', '--land');
  expect([p.onMain(), p.git('ls-tree', '--name-only', 'main', 'late.txt')]).toEqual([['001'], 'late.txt']);
});

test("landing a regression's follow-up clears the mark", async () => {
  const p = await withTickets(1);
  ok(p, 'run', '--land');
  p.remove('src/001.js');
  p.commit();
  expect([p.ct2('recheck').code, p.needs().map(({ kind }) => kind)]).toEqual([1, ['regression']]);
  ok(p, 'follow-up', '001');
  ok(p, 'seal', '002');
  ok(p, 'run', '002', '--land');
  expect([p.onMain(), p.needs()]).toEqual([['001'], []]);
});

test('a follow-up that a person drops is not made again unasked', async () => {
  const p = await conflicting({ ...builds(BOTH), wait: 'never' });
  const run = p.start('run', '001', '--land');
  await until(() => p.calls().some(({ key }) => key === 'build/002'));
  ok(p, 'drop', '002', '--reason', 'Not now');
  expect(await run).toMatchObject({ code: 5, stdout: expect.stringContaining('Its follow-up was dropped') });
  expect(p.filesOf('003')).toEqual([]);
});
