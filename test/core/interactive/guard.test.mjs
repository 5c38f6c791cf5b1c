import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { guardToolUse } from '../../../src/agents/interactive/guard/guard';
import { CT2, projectAt } from '../../support/scratch-project.mjs';
import { reviewText } from '../../support/ticket-text.mjs';

const TICKET = '.ct2/in-progress/002-ticket.md';
const OTHER_REVIEW = '.ct2/reviews/001-cx-r0.md';

const write = (file_path) => ['Write', { file_path, content: 'x' }];
const edit = (file_path, old_string, new_string) => ['Edit', { file_path, old_string, new_string }];
const read = (file_path) => ['Read', { file_path }];
const bash = (command) => ['Bash', { command }];

let p;
beforeAll(async () => {
  p = await projectAt('in-review', { git: 'branch-per-ticket', work: { 'src/app.js': 'two\n' } });
  await p.add('ready', { id: '002' });
  await p.add('backlog', { id: '003' });
  p.write(OTHER_REVIEW, reviewText('cx', 'rejected'));
  p.write('.gitignore', 'dist\n');
  fs.symlinkSync('../.ct2/done', p.path('src/linked'));
  fs.symlinkSync('../.ct2/reviews/001-cc-r0.md', p.path('src/dangling'));
});
afterEach(() => vi.unstubAllEnvs());

function judge(role, [tool_name, tool_input], { dir } = p) {
  vi.stubEnv('CT2_ROLE', role);
  vi.stubEnv('CLAUDE_PROJECT_DIR', dir);
  const call = JSON.stringify({ tool_name, tool_input, cwd: dir });
  return guardToolUse(call).then(
    () => 'allowed',
    (error) => (error.code === 'gate' ? `denied: ${error.message}` : Promise.reject(error)),
  );
}

const NEVER = [
  write('./.ct2/done/009-x.md'),
  write('src/../.ct2/reviews/001-cc-r0.md'),
  write('src/linked/009-x.md'),
  write('src/linked/../reviews/001-sealed.md'),
  write('src/dangling'),
  bash('echo x >.ct2/reviews/001-cc-r0.md'),
  bash('cd .ct2 && mv in-review/001-ticket.md "done"'),
  bash(`ls | tee -a .ct2/'done'/x.md`),
  bash(`sed -i s/rejected/approved/ ${OTHER_REVIEW}`),
  bash(`rm ${OTHER_REVIEW}`),
];

const CASES = {
  '': {
    allowed: [
      write('README.md'),
      write('.ct2/config/harness.yaml'),
      read(OTHER_REVIEW),
      bash(`cat ${OTHER_REVIEW} 2>/dev/null >copy.md 2>&1`),
      bash(`cp ${OTHER_REVIEW} .`),
      bash('cat <<EOF\nrm .ct2/done/x.md\nEOF\necho "a > .ct2/done/b" $(date)'),
      bash(`node -e "${'x'.repeat(300)}"`),
    ],
    denied: [],
  },
  helm: {
    allowed: [
      write('.ct2/draft/004-x.md'),
      edit('.ct2/backlog/003-ticket.md', 'priority: medium', 'priority: high'),
      bash('ct2-seal 004 && grep -rn "a|b" src/*.js | head -3'),
    ],
    denied: [
      write('src/app.js'),
      write(TICKET),
      edit('.ct2/backlog/003-ticket.md', 'three attempts', 'ten attempts'),
      bash('git status'),
      bash('ct2 pickup'),
      bash('cat src/app.js; node build.js'),
      bash('echo "$(npm test)"'),
      bash('echo x > src/app.js'),
    ],
  },
  forge: {
    allowed: [
      write('src/new/file.js'),
      write('dist/out.js'),
      bash('npm test > "$TMPDIR/log"'),
      bash(`git commit -m "$(cat <<'EOF'\nRename "a -> b"\nEOF\n)"`),
      write('../scratch.txt'),
      write('.ct2/plans/002-r0.md'),
      edit(TICKET, '[x] An upload', '[ ] An upload'),
      edit(TICKET, 'shown to the user.\n', 'shown to the user.\n\n## Forge Notes\nREADME.md describes it.\n'),
      bash('npm test 2>&1 | tail; git commit -am "$(date)"; ct2 review-enter 002'),
    ],
    denied: [
      write('README.md'),
      write('.claude/settings.json'),
      write('.git/hooks/pre-commit'),
      write('.ct2/config/harness.yaml'),
      write('.ct2/evidence/claims.jsonl'),
      write('.ct2/plans/001-r0.md'),
      write('.ct2/draft/004-x.md'),
      edit(TICKET, 'three attempts', 'ten attempts'),
      edit(TICKET, 'plan-exempt: null', 'plan-exempt: trivial'),
      bash(`echo x >> ${TICKET}`),
      bash('rm -rf .ct2'),
      bash('rm -rf .'),
      bash('ct2 seal 004'),
      bash('env -u CT2_ROLE ct2 sidecar-publish r.md 001-cc-r0.md'),
    ],
  },
  'lens-cc': {
    allowed: [
      read('src/app.js'),
      read('.ct2/reviews/001-sealed.md'),
      read('.ct2/plans/001-r0.md'),
      ['Grep', { pattern: 'x', path: 'src' }],
      write('.ct2/runtime/review-drafts/001-cc-r0.md'),
      bash('git show HEAD:src/app.js | grep two 2>/dev/null'),
      bash('grep -rn two src'),
    ],
    denied: [
      write('src/app.js'),
      write('.ct2/runtime/review-drafts/001-cx-r0.md'),
      read(OTHER_REVIEW),
      read('.ct2/lessons/lessons.jsonl'),
      read(`.git/ct2/ledger/any/${OTHER_REVIEW}`),
      ['Grep', { pattern: 'verdict' }],
      bash(`cat < ${OTHER_REVIEW}`),
      bash('cd .ct2/reviews; head 001-cx-r0.md'),
      bash('cat .c*/reviews/*'),
      bash('grep -r verdict'),
      bash(`git show HEAD:${OTHER_REVIEW}`),
      bash('git diff --output=src/app.js'),
      bash('ct2 lesson list'),
    ],
  },
};

describe.each(Object.entries(CASES))('CT2_ROLE=%s', (role, { allowed, denied }) => {
  test.each(allowed)('may %s %j', async (...call) => expect(await judge(role, call)).toBe('allowed'));
  test.each([...NEVER, ...denied])('may not %s %j', async (...call) =>
    expect(await judge(role, call)).toMatch(/^denied/),
  );
});

test('what is allowed follows the ledger', async () => {
  const q = p.copy();
  q.write('.ct2/reviews/001-cc-r0.md', reviewText('cc', 'approved'));
  expect(await judge('lens-cc', read(OTHER_REVIEW), q)).toBe('allowed');
  q.write(TICKET, `${q.read(TICKET)}\n## Forge Notes\nREADME.md describes the retries.\n`);
  expect(await judge('forge', write('README.md'), q)).toBe('allowed');
  q.remove('.ct2/plans/002-r0.md');
  expect(await judge('forge', write('src/app.js'), q)).toContain('The plan comes before any edit');
  q.remove(TICKET);
  expect(await judge('forge', write('src/app.js'), q)).toContain('Pick one up first');
});

test('as a hook it exits 0 in silence, or 2 with the reason, even when it cannot judge', () => {
  const hook = (role, input) => {
    const options = { cwd: p.dir, env: { CT2_ROLE: role }, input, encoding: 'utf8' };
    const { status, stdout, stderr } = spawnSync(process.execPath, [CT2, 'guard'], options);
    return [status, stdout, stderr];
  };
  const call = JSON.stringify({ tool_name: 'Write', tool_input: { file_path: p.path('src/app.js') } });
  expect(hook('forge', call)).toEqual([0, '', '']);
  expect(hook('helm', call)).toEqual([2, '', expect.stringContaining('helm changes no source')]);
  expect(hook('froge', call)).toEqual([2, '', expect.stringContaining('no role')]);
  expect(hook('forge', 'prose')).toEqual([2, '', expect.stringContaining('tool_name')]);
});
