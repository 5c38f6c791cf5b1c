import { expect, test } from 'vitest';
import { findLedger } from '../../../src/ledger/reader/locate';
import { Project, project, projectAt } from '../../support/scratch-project.mjs';

const found = (p) => findLedger(p.dir, { upward: true })?.project;

test('the search goes upward and stops at a git root', async () => {
  const p = await project();
  const nested = p.from('vendor/library');
  expect(found(nested.from('src'))).toBe(p.dir);
  nested.git('init');
  expect(found(nested.from('src'))).toBeUndefined();
});

test('an installation of the reference in ~/.ct2 is no ledger', () => {
  const home = new Project();
  home.write('.ct2/bin/ct2-init', '');
  expect(found(home.from('code'))).toBeUndefined();
});

test('from a subfolder of a linked worktree, checks run there and the main ledger changes', async () => {
  const p = await projectAt('ready', { git: 'branch-per-ticket', checks: [[1, 'grep two src/app.js']] });
  p.git('switch', 'main');
  p.git('worktree', 'add', '../linked', 'feat/retry-uploads');
  const linked = p.from('../linked');
  linked.commit({ 'src/app.js': 'two\n' });

  expect(linked.from('src').ct2('ac-verify', '001').code).toBe(0);
  expect(linked.from('src').ct2('review-enter', '001').code).toBe(0);
  const claim = JSON.parse(p.read('.ct2/evidence/claims.jsonl').split('\n')[0]);
  expect(claim.fingerprint).toBe(linked.git('rev-parse', 'HEAD^{tree}'));
  expect([p.stateOf(), linked.exists('.ct2')]).toEqual(['in-review', false]);
});

test.each(['status', 'show 001', 'ticket-audit', 'plan-audit', 'verify', 'inbox list'])(
  '%s writes nothing, even where git has dropped the empty folders',
  async (command) => {
    const p = await projectAt('ready', { git: 'branch-per-ticket' });
    for (const folder of ['.tmp', 'inbox', 'done', 'in-review', 'evidence']) p.remove(`.ct2/${folder}`);
    const before = p.contents();
    expect(p.ct2(...command.split(' ')).stdout).not.toBe('');
    expect([p.contents(), p.ghCalls()]).toEqual([before, []]);
  },
);
