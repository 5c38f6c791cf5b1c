import { expect, test } from 'vitest';
import { builds } from '../../support/agent-script.mjs';
import { ok, repository } from '../../support/day.mjs';
import { configure, DONE, withTicket, writeScript } from './support.mjs';

const lastMessage = (p, format = '%s') => p.git('log', '-1', `--format=${format}`, 'main');
const wanting = (p, pattern) =>
  writeScript(p, '.git/hooks/commit-msg', `head -1 "$1" | grep -qE '${pattern}' || { echo 'name the issue'; exit 1; }`);

test.each([
  ['fix(api): mend a thing', 'feat: retry uploads'],
  ['fix: Mend a thing', 'feat: Retry uploads'],
  ['Mend a thing', 'Retry uploads'],
  ['mend a thing', 'retry uploads'],
])('after a history of "%s", the subject is "%s"', async (usual, subject) => {
  const p = await withTicket(await repository());
  for (let count = 0; count < 5; count++) p.git('commit', '--allow-empty', '-m', usual);
  ok(p, 'run', '--land');
  expect(lastMessage(p)).toBe(subject);
});

test('a template and a sign-off can be set', async () => {
  const p = await withTicket(await repository());
  configure(p, 'git_commit_template: "[SHOP-{ticket-id}] {Subject}"', 'git_commit_signoff: true');
  ok(p, 'run', '--land');
  expect(lastMessage(p, '%B')).toMatch(/^\[SHOP-001\] Retry uploads\n[^]*\nSigned-off-by: Ana <ana@example.test>$/);
});

test('a hook that wants another usual form costs no agent call', async () => {
  const p = await withTicket(await repository());
  wanting(p, '^[A-Z]');
  ok(p, 'run', '--land');
  expect([lastMessage(p), p.steps()]).toEqual(['Retry uploads', ['plan', 'build', 'review', 'review']]);
});

test.each([
  ['SHOP-7 Retry uploads', 'done'],
  ['Still wrong', 'backlog'],
])('when the hook takes no form of ours the agent is asked once, and "%s" ends in %s', async (message, state) => {
  const p = await withTicket(await repository(), DONE, { 'commit-message': { answer: { message } } });
  wanting(p, '^SHOP-');
  const { stdout } = p.ct2('run', '--land');
  expect([p.stateOf(), p.steps().filter((step) => step !== 'review')]).toEqual([
    state,
    ['plan', 'build', 'commit-message'],
  ]);
  expect(p.calls()[2].prompt).toContain('name the issue');
  expect(state === 'done' ? lastMessage(p) : stdout).toContain(state === 'done' ? message : 'git_commit_template');
});

test('a signing key that fails is never put to the agent', async () => {
  const p = await withTicket(await repository());
  p.git('config', 'commit.gpgSign', 'true');
  p.git('config', 'gpg.program', 'false');
  expect(p.ct2('run').stdout).toContain('Git cannot sign commits');
  expect(p.calls()).toEqual([]);
});

const TIDY =
  'tr -d " " < src/retry.js > ../tidy && ! cmp -s ../tidy src/retry.js || exit 0; cat ../tidy > src/retry.js';

test.each(['git add src/retry.js', 'exit 0', 'exit 1'])(
  'a hook that tidies a file and then runs "%s" leaves a clean checkout',
  async (end) => {
    const p = await repository();
    writeScript(p, '.git/hooks/pre-commit', `${TIDY}; ${end}`);
    p.write('src/retry.js', 'retry   \n');
    ok(p, 'quick', 'Retry uploads', '--check', DONE);
    expect([p.git('status', '--porcelain'), p.read('src/retry.js'), p.git('rev-list', '--count', 'main..')]).toEqual([
      '',
      'retry\n',
      '1',
    ]);
    expect(ok(p, 'show', '001', '--json').json.proof[0].state).toBe('proven');
  },
);

test('a gate judges the code as the hook has tidied it', async () => {
  const p = await withTicket(await repository(), DONE, { build: builds({ 'src/retry.js': 'retry  \n' }) });
  configure(p, 'gates:', `  tidy: "! grep -s ' ' src/retry.js"`);
  writeScript(p, '.git/hooks/pre-commit', `${TIDY}; git add src/retry.js`);
  ok(p, 'run', '--land');
});

test('where the hook breaks the check, the builder hears of it', async () => {
  const build = [builds({ 'src/retry.js': 're try\n' }), builds({ 'src/retry.js': 're-try\n' })];
  const p = await withTicket(await repository(), 'grep -q re.try src/retry.js', { build });
  writeScript(p, '.git/hooks/pre-commit', `${TIDY}; git add src/retry.js`);
  ok(p, 'run', '--land');
  expect(p.read('src/retry.js')).toBe('re-try\n');
});
