import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { pushBranch } from '../../../src/core/git/branches/push';
import { submittedChange } from '../../../src/core/reviews/change';
import { openTicket } from '../../../src/ledger/tickets/catalog';
import { branchOf, dependsOn, landingOf, lines, moveMain, ok, refused, repository } from '../../support/day.mjs';

const OURS = {
  work: { 'src/app.js': lines({ 5: 'ours' }) },
  checks: [[1, 'grep -q ours src/app.js && test ! -e poison']],
};
const ticketAt = async (stage, options) => (await repository(options)).add(stage, OURS);
const filesUnderReview = async (p, id) =>
  (await submittedChange(p.ledger, openTicket(p.ledger, id))).files.map(({ path }) => path);
const squashByHand = (p, branch) => [p.git('switch', 'main'), p.git('merge', '--squash', branch), p.commit()];

describe('land', () => {
  test('merges the reviewed commit and no later one, around uncommitted work', async () => {
    const p = await ticketAt('done');
    p.commit({ 'src/unreviewed.js': '' });
    p.git('switch', 'main');
    moveMain(p, { 'src/app.js': lines({ 15: 'theirs' }) });
    p.write('poison', 'Uncommitted, so no part of the merged result.');
    expect([landingOf(p, '001'), ok(p, 'recheck').stdout]).toEqual([
      'not-landed',
      expect.stringContaining('passed over'),
    ]);
    expect(ok(p, 'land', '001').stderr).toContain('Only the reviewed commit');
    expect([p.read('src/app.js'), p.list('src'), p.exists('poison')]).toEqual([
      lines({ 5: 'ours', 15: 'theirs' }),
      ['app.js'],
      true,
    ]);
    expect([landingOf(p, '001'), ok(p, 'land', '001').stdout]).toEqual(['landed', expect.stringContaining('already')]);
  });

  test('changes nothing when a check fails on the merged result, or uncommitted work is in the way', async () => {
    const p = await ticketAt('done');
    p.git('switch', 'main');
    moveMain(p, { poison: '' });
    refused(p, /Merged with main, 001 fails AC1/, 'land', '001');
    p.remove('poison');
    p.commit();
    p.write('src/app.js', lines({ 19: 'unsaved' }));
    refused(p, /uncommitted work/, 'land', '001');
    refused(p, /has no remote/, 'land', '001', '--push');
  });

  test('killed during its checks, it leaves no merge, and the next one clears up', async () => {
    const p = await (await repository()).add('done', { ...OURS, checks: [[1, 'test -z "$DIE" || kill -9 $PPID']] });
    moveMain(p, { 'other.js': '' });
    const before = [p.git('rev-parse', 'main'), p.git('status')];
    expect(p.withEnv({ DIE: '1' }).ct2('land', '001').code).toBe('SIGKILL');
    expect([p.git('rev-parse', 'main'), p.git('status')]).toEqual(before);
    ok(p, 'land', '001');
    expect([branchOf(p), p.git('worktree', 'list').split('\n').length]).toEqual(['main', 1]);
  });

  test('goes through the pull request, pinned to the reviewed commit', async () => {
    const p = await ticketAt('ready', { remote: true });
    await pushBranch(p.ledger, '001');
    ok(p, 'review-enter', '001');
    moveMain(p, { 'other.js': '' });
    ok(p, 'refresh', '001');
    p.reviews('approved', 'approved');
    ok(p, 'reconcile', '001', '0');
    const reviewed = p.git('rev-parse', 'HEAD');
    expect(p.withEnv({ GH_REFUSES: 'Checks are pending' }).ct2('land', '001').stderr).toMatch(
      /Checks are pending[^]*--local/,
    );
    expect([p.git('rev-parse', 'origin/feat/retry-uploads'), landingOf(p, '001')]).toEqual([reviewed, 'not-landed']);
    expect(ok(p, 'land', '001', '--json').json).toMatchObject({ landed: true, via: 'pull-request' });
    expect(p.ghCalls().at(-1).args.slice(3)).toEqual(['--squash', '--match-head-commit', reviewed]);
    expect([branchOf(p), p.read('src/app.js'), landingOf(p, '001')]).toEqual([
      'main',
      OURS.work['src/app.js'],
      'landed',
    ]);
  });

  test('what lands here is in the next branch, though origin lacks it', async () => {
    const p = await ticketAt('done', { remote: true });
    expect(ok(p, 'land', '001').stdout).toContain('git push origin main');
    const undone = p.copy();
    await p.add('in-progress', { id: '002', title: 'Next' });
    expect(p.read('src/app.js')).toContain('ours');
    undone.git('reset', '--hard', 'origin/main');
    expect(ok(undone, 'needs-you').stdout).toContain('ct2 land 001');
  });

  test('a conflict is shown, and a follow-up lands both', async () => {
    const p = await ticketAt('done');
    moveMain(p, { 'src/app.js': lines({ 5: 'theirs' }) });
    const objects = p.git('count-objects');
    expect([landingOf(p, '001'), p.git('count-objects')]).toEqual(['conflicting', objects]);
    for (const command of ['land', 'refresh'])
      refused(p, /conflicts with main in src\/app.js.*ct2 follow-up 001/, command, '001');

    expect([1, 2].map(() => ok(p, 'follow-up', '001', '--json').json.id)).toEqual(['002', '002']);
    ok(p, 'seal', '002');
    ok(p, 'pickup', '--start');
    expect(() => p.git('merge', 'main')).toThrow();
    p.commit({ 'src/app.js': lines({ 5: 'ours and theirs' }) });
    for (const args of ['plan 002', 'tick 002 1 2', 'review-enter 002']) ok(p, ...args.split(' '));
    p.reviews('approved', 'approved', { id: '002' });
    ok(p, 'reconcile', '002', '0');
    ok(p, 'land', '002');
    expect([landingOf(p, '001'), p.git('show', 'main:src/app.js')]).toEqual([
      'landed',
      expect.stringContaining('ours and theirs'),
    ]);
  });

  test('a squash by hand counts, and the next start removes the worktree', async () => {
    const p = await ticketAt('done');
    const { path } = ok(p, 'worktree', '001', '--json').json;
    squashByHand(p, 'feat/retry-uploads');
    p.commit({ 'src/app.js': lines({ 5: 'changed again' }) });
    expect([landingOf(p, '001'), ok(p, 'needs-you', '--json').json.needs]).toEqual(['landed', []]);
    await p.add('in-progress', { id: '002', title: 'Next' });
    expect(fs.existsSync(path)).toBe(false);
  });
});

describe('refresh', () => {
  test('keeps an approval of the earlier snapshot, and spends no round', async () => {
    const p = await ticketAt('in-review');
    p.reviews('approved', 'approved', { fields: [`snapshot: ${p.git('rev-parse', 'HEAD')}`] });
    moveMain(p, { 'src/app.js': lines({ 15: 'theirs' }) });
    expect([1, 2].map(() => ok(p, 'refresh', '001', '--json').json.changed)).toEqual([true, false]);
    expect([p.read('src/app.js'), await filesUnderReview(p, '001')]).toEqual([
      lines({ 5: 'ours', 15: 'theirs' }),
      ['src/app.js'],
    ]);
    ok(p, 'reconcile', '001', '0');
    expect(ok(p, 'show', '001', '--json').json).toMatchObject({
      state: 'done',
      round: 0,
      proof: [{ state: 'proven' }, {}],
    });
  });

  test('a check that now fails holds a ticket in review, and leaves a done one as it was', async () => {
    const p = await ticketAt('in-review');
    moveMain(p, { poison: '' });
    p.reviews('approved', 'approved');
    const done = p.copy();
    expect([p.ct2('refresh', '001').code, p.ct2('reconcile', '001', '0').code]).toEqual([1, 3]);
    ok(done, 'reconcile', '001', '0');
    refused(done, /fails AC1.*follow-up/, 'refresh', '001');
    ok(done, 'verify');
  });

  test('a conflict, a changed branch or a deleted one changes nothing', async () => {
    const p = await ticketAt('in-review');
    moveMain(p, { 'src/app.js': lines({ 5: 'theirs' }) });
    refused(p, /conflicts with main.*ct2 send-back 001/, 'refresh', '001');
    p.commit({ 'src/more.js': '' });
    refused(p, /does not hold the change that was submitted/, 'refresh', '001');
    p.git('switch', 'main');
    p.git('branch', '-D', 'feat/retry-uploads');
    refused(p, /has been deleted. "git branch/, 'refresh', '001');
  });
});

describe('a dependent ticket', () => {
  const SECOND = {
    id: '002',
    title: 'Second',
    fields: dependsOn('001'),
    work: { 'src/app.js': lines({ 5: 'ours, improved' }), 'src/two.js': '' },
  };

  test('starts from the approved commit, which is the base of its review and its pull request', async () => {
    const p = await ticketAt('done', { remote: true });
    const approved = p.git('rev-parse', 'HEAD');
    p.commit({ 'src/unreviewed.js': '' });
    await p.add('ready', { ...SECOND, work: { 'src/two.js': '' } });
    expect(p.git('rev-parse', 'HEAD^')).toBe(approved);
    ok(p, 'git-submit', '002');
    expect(p.ghCalls().at(-1).args.slice(2, 4)).toEqual(['--base', 'feat/retry-uploads']);
    expect(p.git('rev-parse', 'origin/feat/retry-uploads')).toBe(approved);
    ok(p, 'review-enter', '002');
    expect(await filesUnderReview(p, '002')).toEqual(['src/two.js']);
  });

  test.each([[['land']], [['refresh', 'land']]])('lands after its dependency was squashed, by %j', async (commands) => {
    const p = await (await ticketAt('done')).add('done', SECOND);
    refused(p, /ct2 land 001/, 'land', '002');
    expect(landingOf(p, '002')).toBe('not-landed');
    squashByHand(p, 'feat/retry-uploads');
    for (const command of commands) ok(p, command, '002');
    expect([p.read('src/app.js'), ok(p, 'verify').code]).toEqual([SECOND.work['src/app.js'], 0]);
  });

  test('has not landed just because it undoes its unlanded dependency', async () => {
    const p = await (await ticketAt('done')).add('done', { ...SECOND, work: { 'src/app.js': lines() } });
    expect(landingOf(p, '002')).toBe('not-landed');
    for (const words of ['land 001', 'recheck 001 --retire 1 --reason Undone', 'land 002']) ok(p, ...words.split(' '));
    expect(`${p.git('show', 'main:src/app.js')}\n`).toBe(lines());
  });

  test('waits for two unlanded dependencies, unless one stands on the other', async () => {
    const p = await (await ticketAt('done')).add('done', SECOND);
    await p.add('done', { id: '003', title: 'Third', work: { 'src/three.js': '' } });
    await p.add('backlog', { id: '004', title: 'Fourth', fields: dependsOn('001', '002', '003') });
    expect(ok(p, 'pickup', '--ticket', '004').stderr).toMatch(/Waits for 002 and 003: they are done but not landed/);
    expect(p.stateOf('004')).toBe('backlog');
    squashByHand(p, 'feat/third');
    ok(p, 'pickup', '--start');
    expect(p.list('src')).toEqual(['app.js', 'three.js', 'two.js']);
  });
});
