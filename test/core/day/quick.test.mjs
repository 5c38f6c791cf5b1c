import { expect, test } from 'vitest';
import { atTerminal, branchOf, lines, ok, refused, repository, workingState } from '../../support/day.mjs';

const FIX = ['quick', 'Mend a typo', '--check', 'grep -q mended src/app.js && echo ran >> ../runs'];

async function withTypoMended(options) {
  const p = await repository(options);
  p.write('src/app.js', lines({ 3: 'mended' }));
  return p;
}

test.each([
  ['branch-per-ticket', 'feat/mend-a-typo', ''],
  ['direct-to-main', 'main', ''],
  ['none', 'main', 'M src/app.js\n?? TODO'],
])('under %s, one yes takes the diff to done, with the check run once', async (git, branch, status) => {
  const p = await withTypoMended({ git });
  p.write('TODO', 'A new file.\n');
  expect((await atTerminal(p, ['all', 'y'], ...FIX)).code).toBe(0);
  expect([p.stateOf(), branchOf(p), p.git('status', '--porcelain'), p.read('../runs')]).toEqual([
    'done',
    branch,
    status,
    'ran\n',
  ]);
  expect(p.ticket()).toContain('touched-files:\n  - ./TODO\n  - src/app.js\n');
  expect(ok(p, 'show', '001', '--json').json.marks.map(({ label }) => label)).toEqual(
    expect.arrayContaining(['Proven', 'Self-reviewed']),
  );
  expect(p.read('.ct2/reviews/001-cx-r0.md')).toContain('self-reviewed: true');
  ok(p, 'verify');
});

test('no pipe, agent or "no" confirms it', async () => {
  const p = await withTypoMended();
  expect((await atTerminal(p.withEnv({ CLAUDE_CODE_CHILD_SESSION: '1' }), 'y', ...FIX)).output).toContain(
    'is in review',
  );
  refused(p, /Only a person/, 'self-review', '001');
  expect((await atTerminal(p.withEnv({ CT2_ROLE: 'ct2-forge' }), 'y', 'self-review', '001')).code).toBe(2);
  await atTerminal(p, '', 'self-review', '001');
  expect(p.list('.ct2/reviews')).toEqual(['.archive', '001-sealed.md']);
  expect(ok(p, 'needs-you').stdout).toContain('ct2 self-review 001');
  await atTerminal(p, 'yes', 'self-review', '001');
  expect(p.stateOf()).toBe('done');
});

test('an ordinary ticket cannot be confirmed', async () => {
  const p = await (await repository()).add('in-review');
  expect(await atTerminal(p, 'y', 'self-review', '001')).toEqual({
    code: 2,
    output: expect.stringContaining('two reviews'),
  });
});

test('a title that would not pass as a criterion is still a title', async () => {
  const p = await withTypoMended();
  expect(ok(p, 'quick', 'Drop a TODO', '--check', 'true', '--json').json).toMatchObject({
    title: 'Drop a TODO',
    state: 'in-review',
  });
});

test('whatever stops it leaves no ticket behind', async () => {
  const p = await repository();
  refused(p, /no uncommitted changes/, ...FIX);
  p.write('src/app.js', lines({ 3: 'still wrong' }));
  refused(p, /The check fails/, ...FIX);
  refused(p, /--check/, 'quick', 'Mend a typo');
  refused(p, /backtick/, 'quick', 'Mend a typo', '--check', 'echo `date`');
  expect(p.ct2('quick', 'Mend a typo', '--check', 'date > built')).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('built changed'),
  });
  expect(ok(p, 'status', '--json').json.tickets).toEqual([]);
});

test("it takes neither another ticket's work nor a change that needs that work", async () => {
  const p = await (await repository()).add('in-progress');
  p.commit({ 'src/app.js': lines({ 3: 'half done' }) });
  p.write('src/app.js', lines({ 3: 'mended' }));
  refused(p, /the work of 001, which is in progress/, ...FIX);
  ok(p, 'put-back', '001', '--keep');
  refused(p, /the work of 001/, ...FIX);
  ok(p, 'pickup');
  ok(p, 'put-back', '001');
  p.write('src/app.js', lines({ 3: 'mended' }));
  refused(p, /would conflict on main/, ...FIX);
  p.write('src/app.js', lines({ 3: 'half done', 15: 'mended' }));
  ok(p, ...FIX);
  expect(p.read('src/app.js')).toBe(lines({ 15: 'mended' }));
});

test('only the chosen files are checked and committed, and the others stay as they were', async () => {
  const p = await withTypoMended();
  p.write('notes.txt', 'Mine.\r\n');
  p.write('src/new.js', 'new\n');
  const twin = p.copy();
  refused(p, /lib has no uncommitted change/, ...FIX, '--file', 'lib');
  refused(p, /The check fails/, 'quick', 'Mend', '--check', 'test -e notes.txt', '--file', 'src');
  ok(p.from('src'), ...FIX, '--file', '.');
  expect((await atTerminal(twin, ['2', ''], ...FIX)).output).toContain('1  notes.txt');
  for (const each of [p, twin])
    expect([
      each.git('show', '--name-only', '--format='),
      each.git('status', '--porcelain'),
      each.read('notes.txt'),
    ]).toEqual(['src/app.js\nsrc/new.js', '?? notes.txt', 'Mine.\r\n']);
});

test.each([
  ['branch-per-ticket', 'main'],
  ['branch-per-ticket', 'mine'],
  ['direct-to-main', 'main'],
  ['none', 'main'],
])('under %s, from %s, cancelling or dropping it hands the changes back', async (git, branch) => {
  const p = await repository({ git });
  p.git('switch', '-C', branch);
  const head = p.commit({ 'other.txt': branch });
  p.write('src/app.js', lines({ 3: 'staged' }));
  p.write('marked', '');
  p.git('add', 'src/app.js');
  p.git('add', '-N', 'marked');
  p.write('src/app.js', lines({ 3: 'mended' }));
  p.write('TODO', 'A new file.\n');
  const before = [workingState(p), branch, head];
  const now = () => [workingState(p), branchOf(p), p.git('rev-parse', 'HEAD')];
  expect((await atTerminal(p, ['1', 'n'], ...FIX)).output).toContain('cancelled');
  expect(now()).toEqual(before);
  ok(p, ...FIX);
  ok(p, 'drop', '002', '--reason', 'Not now.');
  expect(now()).toEqual(before);
});

test('dropped once other work has begun, its changes wait as parked, and return exactly', async () => {
  const p = await withTypoMended();
  p.git('config', 'core.autocrlf', 'input');
  p.write('run.bat', 'echo\r\n');
  const before = workingState(p);
  ok(p, ...FIX);
  await p.add('in-review', { id: '002' });
  expect([ok(p, 'drop', '001', '--reason', 'Not now.').stderr, p.git('status', '--porcelain')]).toEqual([
    expect.stringContaining('ct2 unpark'),
    '',
  ]);
  ok(p, 'unpark');
  expect(workingState(p)).toEqual(before);
});
