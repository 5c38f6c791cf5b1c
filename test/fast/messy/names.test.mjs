import fs from 'node:fs';
import { expect, test } from 'vitest';
import { builds, scriptAgents } from '../../support/agent-script.mjs';
import { canvasSpec } from '../../support/canvas-spec.mjs';
import { ok } from '../../support/day.mjs';
import { Project, projectAt } from '../../support/scratch-project.mjs';
import { swap } from '../../support/ticket-text.mjs';
import { withAgents, WORK } from '../../core/roles/support.mjs';

/** Deep in its folder, so that whatever climbs out of the ledger lands where the test looks. */
const working = await projectAt('in-progress');
function nested() {
  const top = new Project();
  fs.cpSync(working.dir, top.path('a/b/c'), { recursive: true });
  const outside = () => Object.entries(top.contents()).filter(([name]) => !name.startsWith('a/b/c/.ct2'));
  return { p: top.from('a/b/c'), outside };
}

const NAME = '../../../../out';
const RAN = ['--summary=ran', '--command=true', '--exit-code=0'];

test.each([
  [['inbox', 'send', NAME, '--subject=Hello'], 'refused'],
  [['inbox', 'claim', 'ct2-forge', '../../../src/app.js'], 'refused'],
  [['inbox', 'dismiss', NAME], 'refused'],
  [['decision', 'answer', NAME, '--choice=yes'], 'refused'],
  [['decision', 'expire', NAME], 'refused'],
  [['goal', 'start', 'Export', '--slug', NAME], 'refused'],
  [['goal', 'pause', NAME], 'refused'],
  [['auto', 'stop', NAME], 'refused'],
  [['helm-canvas', 'generate', '--spec', '.ct2/spec.json'], 'refused'],
  [['helm-canvas', 'drafts', NAME], 'refused'],
  [['drop', NAME, '--undo'], 'refused'],
  [['plan', NAME], 'refused'],
  [['new', NAME], 'text'],
  [['evidence', 'command', '--ticket', NAME, ...RAN], 'text'],
  [['decision', 'ask', '--role', NAME, '--ticket', NAME, '--question=Why?'], 'text'],
  [['lesson', 'add', '--ticket', NAME, '--category=flaky-test', '--rule=Wait.'], 'text'],
  [['role-run', '--role', NAME, '--ticket', NAME, '--', 'true'], 'text'],
])('%j writes nothing outside the ledger: the name is %s', (args, fate) => {
  const { p, outside } = nested();
  p.write('.ct2/spec.json', JSON.stringify({ ...canvasSpec(), ticket: NAME }));
  const before = outside();
  const { code, stderr } = p.ct2(...args);
  expect([code === 0 ? 'text' : 'refused', outside()], stderr).toEqual([fate, before]);
});

test('a record of a drop cannot move a file out of the ledger, or into it', () => {
  const { p, outside } = nested();
  ok(p, 'drop', '001', '--reason=Later');
  const record = JSON.parse(p.read('.ct2/dropped/001.json'));
  const archived = [
    { path: 'src/planted.js', to: '.ct2/ticket.template.md' },
    { path: '.ct2/taken.js', to: 'src/app.js' },
  ];
  p.write('.ct2/dropped/001.json', JSON.stringify({ ...record, archived }));
  const before = outside();
  p.ct2('drop', '001', '--undo');
  expect(outside()).toEqual(before);
  ok(p, 'new', 'The ledger still works');
});

test('in a folder that a shell would trip on, a 40 KB ticket reaches its agent whole', async () => {
  const plain = await withAgents({}, { stage: 'draft' });
  const p = new Project(plain.path("../Ana María/R&D (x) $HOME's"));
  fs.cpSync(plain.dir, p.dir, { recursive: true });
  const context = 'Trains & tunnels lose %PATH% "often". '.repeat(1100).trim();
  p.write(p.fileOf(), swap(swap(p.ticket(), 'Uploads from', `${context} From`), '  - src/', '  - .\\src\\'));
  const calls = scriptAgents(p.dir, { build: builds(WORK) });
  ok(p, 'seal', '001');
  ok(p, 'forge', '--once');
  expect([p.stateOf(), calls().map(({ prompt }) => prompt.includes(context))]).toEqual(['in-review', [true, true]]);
});
