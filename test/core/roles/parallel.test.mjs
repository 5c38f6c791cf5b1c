import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { approves, plans, touches } from '../../support/agent-script.mjs';
import { atTerminal, dependsOn, ok } from '../../support/day.mjs';
import { CONFIG } from '../../support/scratch-project.mjs';
import { idsUpTo, until, withAgents, withTickets } from './support.mjs';

test('tickets are built side by side and all land, while a person works in their own checkout', async () => {
  const p = await withTickets(3, { build: { ...touches, wait: 'go' } });
  await p.add('backlog', {
    id: '004',
    touched: 'src/004.js',
    fields: dependsOn('001'),
    checks: [[1, 'cat src/001.js src/004.js']],
  });
  await p.add('in-progress', { id: '009', touched: 'src/app.js' });
  p.write('src/app.js', 'mine\n');
  const run = p.start('run', '001', '002', '003', '004', '--parallel', '3', '--land');
  await until(() => p.callsOf('build').length === 3);
  ok(p, 'verify');
  p.write('../go', '');
  expect(await run).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Landed: 001, 002, 003, 004 \(\w+\)\.\nSpent/),
  });
  expect([p.onMain(), p.stateOf('009'), p.read('src/app.js'), p.needs()]).toEqual([
    idsUpTo(4),
    'in-progress',
    'mine\n',
    [],
  ]);
  expect(ok(p, 'show', '001').stdout).toContain('Started · by forge');
  ok(p, 'verify');
});

test('a terminal shows a live line for each ticket', async () => {
  const p = await withTickets(2, {
    build: {
      ...touches,
      sh: 'touch $CT2_PROJECT/../at-$CT2_TICKET; until [ -e $CT2_PROJECT/../at-001 -a -e $CT2_PROJECT/../at-002 ]; do sleep 0.05; done',
    },
  });
  const { code, output } = await atTerminal(p, [], 'run', '--parallel', '2');
  expect([code, output]).toEqual([0, expect.stringMatching(/\d s {2}00[12] [^\r\n]*\r?\n. \d+ s {2}00[12] /)]);
});

test('without a worktree for each, --parallel is refused before a ticket moves', async () => {
  const p = await withAgents({}, { git: 'direct-to-main' });
  const { stderr } = p.ct2('run', '--parallel', '2');
  expect([stderr, p.stateOf(), p.calls()]).toEqual([expect.stringContaining('branch-per-ticket'), 'backlog', []]);
});

describe('a run of width 4 that is killed', () => {
  /** Holds up the first command that gets there, until the run is dead. */
  const pause = (p) =>
    `if mkdir ${p.path('../here')} 2>/dev/null; then until [ -e ${p.path('../go')} ]; do sleep 0.05; done; fi`;
  const hook = (name, condition) => (p) => {
    p.write(`.git/hooks/${name}`, `#!/bin/sh\nif ${condition}; then ${pause(p)}; fi\n`);
    fs.chmodSync(p.path(`.git/hooks/${name}`), 0o755);
  };
  const step = (name, turn) => (p) => p.script({ build: touches, [name]: { ...turn, sh: pause(p) } });
  const gate = (condition) => (p) => {
    p.write('../gate.sh', `if ${condition}; then ${pause(p)}; fi\n`);
    p.write(CONFIG, `${p.read(CONFIG)}gates:\n  lint: sh ${p.path('../gate.sh')}\n`);
  };

  test.each([
    ['planning', step('plan', plans())],
    ['building', step('build', touches)],
    ['committing', hook('pre-commit', 'true')],
    ['running its gates', gate('ls src/0*.js')],
    ['reviewing', step('review', approves)],
    ['checking a merged result', gate('[ $(ls src/0*.js | wc -l) -gt 1 ]')],
    ['moving the base', hook('reference-transaction', '[ $1 = committed ] && grep -q refs/heads/main')],
  ])('while %s loses nothing and doubles nothing', async (_, prepare) => {
    const p = await withTickets(4);
    prepare(p);
    const run = p.start('run', '--parallel', '4', '--land');
    await until(() => p.exists('../here'));
    run.child.kill('SIGKILL');
    p.write('../go', '');
    await run;
    const finished = idsUpTo(4).filter((id) => p.exists(`.ct2/evidence/submissions/${id}-r0.json`));

    const { code, stdout, stderr } = p.ct2('run', '--parallel', '4', '--land');
    expect(code, stdout + stderr).toBe(0);
    const subjects = p.git('log', '--no-merges', '--format=%s', 'main').match(/Add \d+/gi);
    expect([p.onMain(), subjects.length, p.git('status', '--porcelain'), p.needs()]).toEqual([idsUpTo(4), 4, '', []]);
    expect(finished.map((id) => p.callsOf('build', id).length)).toEqual(finished.map(() => 1));
    ok(p, 'verify');
  });
});

describe('the guard, while steps overlap,', () => {
  const both = { 'build/002': { ...touches, wait: 'go' } };
  const afterOther = (sh) =>
    `until grep -q '"step":"build","ticket":"002"' $CT2_PROJECT/../agent-calls; do sleep 0.05; done; ${sh}`;

  test('undoes a forged review, and blames neither agent', async () => {
    const sh = afterOther('echo approved > $CT2_PROJECT/.ct2/reviews/002-cc-r0.md');
    const p = await withTickets(2, { ...both, 'build/001': { ...touches, sh } });
    const run = p.start('run', '--parallel', '2');
    await until(() => p.needs().some(({ title }) => title.includes('while several agents were at work')));
    expect(p.exists('.ct2/reviews/002-cc-r0.md')).toBe(false);
    p.write('../go', '');
    await run;
    expect([p.stateOf('001'), p.stateOf('002'), p.callsOf('review', '002').length]).toEqual(['done', 'done', 2]);
  });

  test.each([
    ['git config core.hooksPath /dev/null', 'The git setting core.hookspath changed'],
    ['echo true > $CT2_PROJECT/.git/hooks/pre-push', 'The git hook pre-push changed'],
    ['git update-ref refs/heads/main main~1', 'The branch main moved'],
  ])('tells the user of: %s', async (sh, title) => {
    const p = await withTickets(1, { build: { ...touches, sh } });
    p.ct2('run', '--parallel', '2');
    expect(p.needs().map((need) => need.title)).toContain(`${title} while an agent was at work`);
  });
});
