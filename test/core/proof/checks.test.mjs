import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { submit } from '../../../src/core/lifecycle/submit';
import { projectAt } from '../../support/scratch-project.mjs';

const PATIENTLY = { timeout: 20_000 };
/** Starts a child and a grandchild, writes down their pids, and never ends. */
const FAMILY = `sleep 600 & echo $! >> ../pids; sh -c 'sleep 600 & echo $! >> ../pids; touch ../up; wait' & wait`;

const withCheck = (command, stage = 'in-progress') => projectAt(stage, { checks: [[1, command]] });
const recordsOf = (p) =>
  p.list('.ct2/evidence/commands').map((name) => JSON.parse(p.read(`.ct2/evidence/commands/${name}`)));

/** A zombie has ended, though a container may never collect it. */
const survivorsOf = (p) =>
  p
    .read('../pids')
    .trim()
    .split('\n')
    .filter((pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout));

test('a check that hangs is a failure, and is ended with its children', async () => {
  const p = await withCheck(FAMILY);
  p.set('command_timeout_sec', 600);
  const { code, json } = await p.jumpingAt('../up').start('ac-verify', '001', '--json');
  expect([code, json.results[0]]).toMatchObject([1, { ok: false, exit_code: 124, timed_out: true }]);
  expect(recordsOf(p)).toMatchObject([{ ok: false, exit_code: 124 }]);
  await expect.poll(() => survivorsOf(p), PATIENTLY).toEqual([]);
});

test('a check that passes leaves no child behind, and none holds it up', async () => {
  const p = await withCheck('sleep 60 & echo $! > ../pids');
  expect((await p.start('ac-verify', '001')).code).toBe(0);
  await expect.poll(() => survivorsOf(p), PATIENTLY).toEqual([]);
});

test.each(['SIGINT', 'SIGTERM'])('%s ends the checks, records nothing and moves nothing', async (signal) => {
  const p = await withCheck(FAMILY, 'ready');
  const run = p.start('review-enter', '001', '--json');
  await expect.poll(() => p.exists('../up'), PATIENTLY).toBe(true);
  run.child.kill(signal);
  const { code, json } = await run;
  expect([code, json.error.code, p.stateOf(), recordsOf(p)]).toEqual([130, 'cancelled', 'in-progress', []]);
  await expect.poll(() => survivorsOf(p), PATIENTLY).toEqual([]);
});

test('a submit that is cancelled after its last check moves nothing', async () => {
  const p = await withCheck('true', 'ready');
  const controller = new AbortController();
  const submitting = submit(p.ledger, '001', { signal: controller.signal, onResult: () => controller.abort() });
  await expect(submitting).rejects.toMatchObject({ name: 'AbortError' });
  expect(p.stateOf()).toBe('in-progress');
});

// prettier-ignore
test.each([
  ['floods', 'yes', { stopped: 'flooded', output: expect.stringMatching(/^[y\n]+$/) }],
  ['prints a great deal', 'seq 300000; exit 3', { exit_code: 3, output: expect.stringMatching(/\n300000\n$/) }],
  ['prompts', 'echo Sure?; read answer', { exit_code: 1, output: 'Sure?\n' }],
  ['prompts on the terminal', 'read answer < /dev/tty', { output: expect.stringContaining('/dev/tty') }],
  ['prints binary', 'head -c 300000 /dev/urandom; exit 1', { exit_code: 1 }],
  ['prints control codes', String.raw`printf '\033[31mred\033[0m\007\000'; exit 1`, { output: 'red' }],
  ['is killed', 'kill -9 $$', { exit_code: -9 }],
  ['does not exist', 'no-such-program', { exit_code: 127, output: expect.stringContaining('no-such-program') }],
])('a check that %s is recorded as failed, with the end of its output', async (_, command, expected) => {
  const p = await withCheck(command);
  const { code, json, stderr } = await p.start('ac-verify', '001', '--json');
  const [record] = recordsOf(p);
  expect([code, json.ok, record]).toMatchObject([1, false, { ok: false, ...expected }]);
  expect(Buffer.byteLength(record.output)).toBeLessThanOrEqual(64 * 1024);
  expect(stderr).toContain(record.output.trimEnd().split('\n').at(-1).slice(-20));
  expect(stderr.replace(/[\t\n]/g, '')).not.toMatch(/\p{Cc}/u);
});

test.each([
  ['is a draft', 'draft', () => undefined],
  ['has lost its baseline', 'in-progress', (p) => p.remove('.ct2/reviews/001-sealed.md')],
  ['has an edited baseline', 'in-progress', (p) => p.edit('.ct2/reviews/001-sealed.md', 'touch', 'touch -a')],
])('nothing runs for a ticket that %s', async (_, stage, damage) => {
  const p = await withCheck('touch ran', stage);
  damage(p);
  expect([p.ct2('ac-verify', '001').code, p.exists('ran')]).toEqual([1, false]);
});

test('tick takes an unbound criterion on trust, and a bound one only when its check passes', async () => {
  const p = await withCheck('test -e ../fixed');
  const before = p.ticket();
  const ticks = () => p.ticket().match(/(?<=^- \[).(?=\])/gm);
  expect([p.ct2('tick', '001', '1', 'AC2').code, ticks()]).toEqual([4, [' ', 'x']]);
  p.write('../fixed', '');
  expect([p.ct2('tick', '001', '1').code, ticks()]).toEqual([0, ['x', 'x']]);
  expect([p.ct2('untick', '001', '1', '3').code, ticks()]).toEqual([2, ['x', 'x']]);
  expect([p.ct2('untick', '001', '1', '2').code, p.ticket()]).toEqual([0, before]);
  expect([p.ct2('ac-verify', '001', '--tick').code, ticks()]).toEqual([0, ['x', ' ']]);
});

test.each([
  ['tick', 'backlog'],
  ['untick', 'in-review'],
  ['untick', 'done'],
])('%s refuses a ticket in %s', async (command, stage) => {
  const p = await projectAt(stage);
  const before = p.ticket();
  expect([p.ct2(command, '001', '1').code, p.ticket()]).toEqual([1, before]);
});

test('evidence for a ticket or a file that does not exist is recorded with a warning', async () => {
  const p = await projectAt('draft');
  const { code, stderr } = p.ct2('evidence', 'artifact', '--ticket=404', '--path=gone.txt', '--summary=a\u2028b');
  expect([code, stderr]).toEqual([0, expect.stringMatching(/warning.*404[^]*warning.*gone\.txt/)]);
  expect(p.read('.ct2/evidence/claims.jsonl')).toContain('"summary": "a\\u2028b"');
});

test('rubbish and a torn line in the claims hide no later claim', async () => {
  const p = await withCheck('true', 'ready');
  p.write('.ct2/evidence/claims.jsonl', '["001"]\n"001"\nnull\n\n{"ticket": "001", "ok": tr');
  p.ct2('ac-verify', '001');
  expect(p.ct2('show', '001', '--json').json.proof[0].state).toBe('proven');
  expect(p.ct2('ticket-audit').code).toBe(0);
});
