/** What other systems do to a command, as far as this one can be made to do it. */
import path from 'node:path';
import { expect, test } from 'vitest';
import { ok } from '../../support/day.mjs';
import { CONFIG, CT2, project, projectAt } from '../../support/scratch-project.mjs';
import { draftText } from '../../support/ticket-text.mjs';

const FAIL = `const fs = require('node:fs');
const fail = (code) => { throw Object.assign(new Error(code), { code }); };`;

function preloading(p, code) {
  p.write('../preload.cjs', `${FAIL}\n${code}`);
  return p.withEnv({ NODE_OPTIONS: `--require "${p.path('../preload.cjs')}"` });
}

test.each([
  ['without hard links', `fs.linkSync = () => fail('ENOTSUP');`],
  [
    'where a scanner holds each file for a moment',
    `let calls = 0;
    const { renameSync } = fs;
    fs.renameSync = (...args) => (++calls % 4 ? fail(calls % 2 ? 'EPERM' : 'EBUSY') : renameSync(...args));`,
  ],
])('%s, a ticket reaches done and the ledger can be restored', async (_, code) => {
  const p = preloading(await project({ git: 'none' }), code);
  p.write('.ct2/draft/001-ticket.md', draftText({ checks: [[1, 'true']] }));
  for (const line of ['seal 001', 'pickup', 'plan 001', 'tick 001 1 2', 'review-enter 001']) ok(p, ...line.split(' '));
  p.reviews('approved', 'approved');
  ok(p, 'reconcile', '001', '0');
  p.remove('.ct2');
  ok(p, 'restore');
  expect([p.stateOf(), ok(p, 'verify').stderr]).toEqual(['done', '']);
});

test('a file that is never let go is named, and the ticket stays whole', async () => {
  const p = await projectAt('draft');
  const before = p.ticket();
  const { code, stderr } = preloading(p, `fs.renameSync = () => fail('EBUSY');`).ct2('seal', '001');
  expect([code, stderr, p.ticket()]).toEqual([1, expect.stringContaining('Another program holds'), before]);
});

test('checks run in the shell that the project chooses', async () => {
  const p = await projectAt('in-progress', { checks: [[1, 'test -n "$BASH_VERSION" && shopt -q extquote']] });
  p.edit(CONFIG, 'verification:', 'verification:\n  shell: bash');
  ok(p, 'ac-verify', '001');
  p.set('shell', 'no-such-shell');
  expect(p.ct2('ac-verify', '001').stderr).toContain('Correct verification.shell');
});

test("what makes the editor's Node a Node does not reach a check", async () => {
  const p = await projectAt('in-progress', { checks: [[1, 'test -z "$ELECTRON_RUN_AS_NODE"']] });
  expect(p.withEnv({ ELECTRON_RUN_AS_NODE: '1' }).ct2('ac-verify', '001').code).toBe(0);
});

test('every launcher has a .cmd twin, with the line endings of Windows', async () => {
  const dist = (await project()).from(path.join(CT2, '../..'));
  for (const name of dist.list('bin')) expect(dist.read(`shims/${name}.cmd`)).toContain(`\\bin\\${name}" %*\r\n`);
});
