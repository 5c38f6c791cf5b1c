import fs from 'node:fs';
import { expect, test } from 'vitest';
import { projectAt } from '../../support/scratch-project.mjs';

const EVIDENCE = ['evidence', 'command', '--ticket=001', '--summary=ran', '--command=true', '--exit-code=0'];

/** Moves a part of the ledger out of the project, and leaves a link in its place. */
function linkOut(p, part) {
  p.write('../outside/other', 'mine\n');
  if (!p.exists(`.ct2/${part}`)) p.write(/\w\.\w+$/.test(part) ? `.ct2/${part}` : `.ct2/${part}/.keep`, '');
  p.rename(`.ct2/${part}`, '../outside/target');
  fs.symlinkSync(p.path('../outside/target'), p.path(`.ct2/${part}`));
  return p.contents('../outside');
}

test.each([
  ['draft', 'draft', ['new', 'Another']],
  ['draft', 'draft', ['seal', '001']],
  ['backlog', 'draft', ['seal', '001']],
  ['reviews', 'draft', ['seal', '001']],
  ['.tmp', 'draft', ['seal', '001']],
  ['.meta', 'backlog', ['pickup']],
  ['logs', 'backlog', ['pickup']],
  ['logs/ct2-forge.log', 'backlog', ['pickup']],
  ['plans', 'in-progress', ['plan', '001']],
  ['evidence', 'in-progress', EVIDENCE],
  ['evidence/claims.jsonl', 'in-progress', EVIDENCE],
  ['inbox/ct2-forge', 'in-review', ['send-back', '001', '--reason=Stuck']],
  ['inbox', 'draft', ['inbox', 'send', 'ct2-forge', '--subject=Hello']],
  ['decisions', 'draft', ['decision', 'ask', '--role=ct2-forge', '--question=Why?']],
  ['plans', 'draft', ['helm-canvas', 'start', 'Export orders']],
  ['lessons', 'draft', ['lesson', 'add', '--ticket=001', '--category=flaky-test', '--rule=Wait.']],
  ['goals', 'draft', ['goal', 'start', 'Export']],
  ['dropped', 'draft', ['drop', '001', '--reason=Later']],
  ['reviews/.archive', 'rejected', ['revise', '--from=rejected', '001']],
])('a link at %s is refused, with the ticket still %s and the ledger usable: %j', async (part, stage, args) => {
  const p = await projectAt(stage);
  const ticket = p.ticket();
  const outside = linkOut(p, part);

  const { code, stderr } = p.ct2(...args);
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/link/);
  expect(p.contents('../outside')).toEqual(outside);
  expect([p.stateOf(), p.ticket(), p.exists('.ct2/.meta/move.json')]).toEqual([stage, ticket, false]);
});

test('a ticket that is a link is never written through', async () => {
  const p = await projectAt('draft');
  const outside = linkOut(p, 'draft/001-ticket.md');
  expect(p.ct2('seal', '001').code).toBe(0);
  expect(p.contents('../outside')).toEqual(outside);
});

test('a journal that names a path outside the ledger writes nothing there', async () => {
  const p = await projectAt('draft');
  const effects = [{ do: 'write', path: 'src/app.js', text: 'replaced' }];
  p.editTicket('status: draft', 'status: backlog');
  p.write(
    '.ct2/.meta/move.json',
    JSON.stringify({ move: { name: '001-ticket.md', from: 'draft', to: 'backlog' }, effects }),
  );
  expect(p.ct2('pickup').stderr).toContain('outside the ledger');
  expect(p.read('src/app.js')).toBe('one\n');
});
