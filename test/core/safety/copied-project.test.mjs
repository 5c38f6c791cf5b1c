import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { identify } from '../../../src/system/processes';
import { builds } from '../../support/agent-script.mjs';
import { ok, refused, repository } from '../../support/day.mjs';
import { Project } from '../../support/scratch-project.mjs';
import { withAgents, WORK } from '../roles/support.mjs';

async function withWorktree() {
  const p = await (await repository()).add('in-progress', { checks: [[1, 'test -e src/new.js && touch "$PWD.ran"']] });
  ok(p, 'worktree', '001');
  p.write('../project.worktrees/001-ticket/src/new.js', 'new\n');
  return p;
}

test('forge in a copy commits in the copy', async () => {
  const p = await withAgents({ build: builds(WORK) });
  ok(p, 'pickup', '--worktree');
  const before = p.contents('../project.worktrees');
  const copy = p.copy();
  refused(copy, /belongs to the project that this one was copied from/, 'ac-verify', '001');
  ok(copy, 'forge', '--once');
  const commits = (each) => each.git('rev-list', '--count', 'main..feat/retry-uploads');
  expect([commits(copy), commits(p), p.contents('../project.worktrees')]).toEqual(['1', '0', before]);
});

test('a copy forgets the worktree of the original, and can check its branch out', async () => {
  const p = await withWorktree();
  const copy = p.copy();
  ok(copy, 'worktree', '001', '--remove');
  ok(copy, 'git-start', '001');
  expect(p.from('../project.worktrees/001-ticket').git('status', '--porcelain')).toBe('?? src/new.js');
});

test('a project that was moved away from its worktree goes on using it', async () => {
  const p = await withWorktree();
  p.rename('.', '../moved');
  const moved = p.from('../moved');
  ok(moved, 'ac-verify', '001');
  expect(moved.from('../project.worktrees/001-ticket').git('status', '--porcelain')).toBe('?? src/new.js');
  ok(moved, 'verify');
});

test.each(['cp -a', 'mv'])('after %s of the folder around both, the worktree that came along is used', async (how) => {
  const p = await withWorktree();
  const around = new Project().path('around');
  execFileSync('sh', ['-c', `${how} "$0" "$1"`, p.path('..'), around]);
  const other = new Project(`${around}/project`);
  expect(other.from('../project.worktrees/001-ticket').ct2('put-back', '001').stderr).toContain(
    'Run "ct2 worktree 001"',
  );
  ok(other, 'ac-verify', '001');
  const ran = (each) => each.exists('../project.worktrees/001-ticket.ran');
  expect([ran(other), ran(p)]).toEqual([true, false]);
  if (how !== 'mv') expect(ok(p, 'verify').stdout).toBe('The .ct2 folder is sound.\n');
});

test('stop in a copy leaves the processes of the original alone', async () => {
  const p = await (await repository()).add('in-progress');
  const running = p.start('mcp');
  const activity = { role: 'forge', ticket: '001', step: 'build', since: 0, project: p.dir };
  p.write(
    '.ct2/runtime/agents/001-forge.json',
    JSON.stringify({ ...activity, supervisor: identify(running.child.pid) }),
  );
  expect(ok(p.copy(), 'stop').stdout).not.toContain('Stopped');
  expect(ok(p, 'stop').stdout).toContain('Stopped forge');
  await running;
});
