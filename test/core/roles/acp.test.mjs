import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { builds } from '../../support/agent-script.mjs';
import { CONFIG } from '../../support/scratch-project.mjs';
import { until, withAgents, WORK } from './support.mjs';

const AGENT = path.join(import.meta.dirname, '../../support/acp-agent.cjs');
const SECRET = 'echo Authorization: Bearer abcdef0123456789';
const KEPT = '../project.worktrees/001-ticket/src/retry.js';

async function withAcp(words, more) {
  const p = await withAgents({});
  p.edit(
    CONFIG,
    /^ {2}forge: .*/m,
    `  forge: ${JSON.stringify({ acp: [process.execPath, AGENT, ...words], ...more })}`,
  );
  return p;
}

const requests = async (p) =>
  (await p.start('needs-you', '--json')).json.needs.filter(({ kind }) => kind === 'permission');

test('a person allows, always allows and denies, and what is always allowed is not asked again', async () => {
  const p = await withAcp([
    'asks',
    'npx tsc',
    'npx eslint .',
    'rm -r src',
    'npx eslint .',
    'grep -q retry src/retry.js',
    SECRET,
    SECRET,
  ]);
  const running = p.start('run', '--wait', '001');
  onTestFinished(() => running.child.kill());
  for (const [command, choice] of [
    ['npx tsc', 'Allow'],
    ['npx eslint .', 'Always Allow'],
    ['rm -r src', 'Deny'],
    ['Bearer [masked]', 'Always Allow'],
  ]) {
    await until(async () => (await requests(p))[0]?.title.endsWith(command));
    expect(p.ct2('decision', 'answer', path.basename((await requests(p))[0].path), '--choice', choice).code).toBe(0);
  }
  await until(() => p.list('.ct2/done').length > 0);
  p.ct2('stop');
  await running;

  const said = p
    .ct2('log', '001', '--json')
    .json.events.flatMap(({ type, text }) => (type === 'text' && /_once$/.exec(text) ? text.split(': ').at(-1) : []));
  expect(said).toEqual(['allow_once', 'allow_once', 'reject_once', ...Array(4).fill('allow_once')]);
  expect(JSON.parse(p.read('.ct2/config/allowed.json'))).toEqual({
    allow: ['run: npx eslint .', expect.stringMatching(/^sha256:\w{64} run: echo Authorization: Bearer \[masked\]$/)],
  });
});

test('a secret that arrives in two pieces is masked', async () => {
  const p = await withAcp(['secret']);
  expect(p.ct2('forge', '--once').code).toBe(0);
  expect(p.ct2('log', '001').stdout).toContain('The key is [masked] and no more.');
  expect(Object.values(p.contents('.ct2/logs')).join()).not.toContain('ghp_0123');
});

test.each([
  ['garbage', 'lines that are not ACP messages'],
  ['invalid', 'lines that are not ACP messages'],
  ['endless', 'flooded its output'],
  ['spends', 'It reached its spending cap.'],
])('an agent that is "%s" is ended with the cause, in bounded memory, and its work is kept', async (manner, cause) => {
  const p = await withAcp([manner], { max_usd: 1 });
  const { code, stderr } = await p.withEnv({ NODE_OPTIONS: '--max-old-space-size=150' }).start('forge', '--once');
  expect([code, stderr]).toEqual([5, expect.stringContaining(cause)]);
  expect(stderr.length).toBeLessThan(3000);
  expect(p.read(KEPT)).toBe('retry\n');
});

test('an agent that never answers "initialize" is given up on', async () => {
  const p = await withAcp(['silent', '../asked'], { timeout_min: 600 });
  const { code, stderr } = await p.jumpingAt('../project.worktrees/asked').start('forge', '--once');
  expect([code, stderr]).toEqual([5, expect.stringContaining('It did not open a session in 90 s.')]);
});

test('an agent that dies while it asks leaves no request behind', async () => {
  const p = await withAcp(['dies']);
  const { stderr } = await p.withEnv({ CT2_REPORT_FILE: p.path('../report') }).start('forge', '--once');
  expect(stderr).toContain('It exited with 9 before it had answered.');
  expect([p.list('.ct2/decisions/pending'), p.list('.ct2/decisions/expired').length]).toEqual([[], 1]);
  expect(p.read(KEPT)).toBe('retry\n');
});

test("log --follow shows a custom command's lines while it works, and ends when the ticket is done", async () => {
  const p = await withAgents({ build: { ...builds(WORK), print: 'Halfway there', wait: 'go' } });
  const [following, running] = [p.start('log', '001', '--follow'), p.start('run', '001')];
  let seen = '';
  following.child.stdout.on('data', (chunk) => (seen += chunk));
  await until(() => seen.includes('Halfway there'));
  p.write('../go', '');
  expect([(await running).code, (await following).code]).toEqual([0, 0]);
  expect(seen).toMatch(/Building, with[^]*Answered: Retry on a network error[^]*Reviewing/);
  for (const text of [seen, p.ct2('log', '001').stdout]) {
    expect(text).toContain('Answered: Approved. ');
    expect(text).not.toContain('"summary"');
  }
  expect(p.withEnv({ CT2_ROLE: 'lens-cc' }).ct2('log', '001').code).not.toBe(0);
});

test('a Claude Code that is too old is refused before any step is paid for', async () => {
  const p = await withAgents({});
  p.write('../claude', '#!/bin/sh\n[ "$1" = --version ] && echo "2.1.200 (Claude Code)" || touch "$0.called"\n');
  fs.chmodSync(p.path('../claude'), 0o755);
  p.edit(CONFIG, /^ {2}forge: .*/m, '  forge: {use: claude}');
  const old = p.withEnv({ CT2_CLAUDE_CMD: p.path('../claude') });
  expect(old.ct2('forge', '--once').stderr).toContain('too old, since CT2 needs 2.1.259 or later');
  expect(old.ct2('doctor', '--json').json.roles[1]).toMatchObject({ usable: false });
  expect(p.exists('../claude.called')).toBe(false);
});
