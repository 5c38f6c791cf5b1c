import { expect, test } from 'vitest';
import { proofOf } from '../../../src/core/verify/criteria-proof';
import { runChecks } from '../../../src/core/verify/run-checks';
import { setTicks } from '../../../src/core/verify/tick';
import { inspectWork } from '../../../src/core/verify/work';
import { openTicket } from '../../../src/ledger/tickets/catalog';
import { projectAt } from '../../support/scratch-project.mjs';

/** Passes until the test puts a file beside the project, so its result can change while the code does not. */
const CHECK = 'test ! -e ../broken';

const ticketOf = (p) => openTicket(p.ledger, '001');
const run = (p, options) => runChecks(p.ledger, ticketOf(p), options);
const fingerprintOf = async (p) => (await inspectWork(p.ledger, ticketOf(p))).fingerprint;
const stateOf = async (p) => proofOf(p.ledger, ticketOf(p), await fingerprintOf(p))[0].state;

const STEPS = {
  run,
  'run unrecorded': (p) => run(p, { record: false }),
  tick: (p) => setTicks(p.ledger, '001', [1], true),
  break: (p) => p.write('../broken', ''),
  mend: (p) => p.remove('../broken'),
  edit: (p) => p.write('src/app.js', 'two\n'),
  undo: (p) => p.write('src/app.js', 'one\n'),
  add: (p) => p.write('src/new.js', ''),
  delete: (p) => p.remove('src/app.js'),
  note: (p) => p.write(p.fileOf(), `${p.ticket()}\n## Forge Notes\nA note.\n`),
};

const STORY = [
  [[], 'open'],
  [['run unrecorded'], 'open'],
  [['tick'], 'claimed'],
  [['run'], 'proven'],
  [['note'], 'proven'],
  [['break', 'run'], 'failing'],
  [['mend', 'run'], 'proven'],
  [['edit'], 'stale'],
  [['break', 'run'], 'failing'],
  [['undo'], 'proven'],
  [['add'], 'stale'],
  [['mend', 'run', 'delete'], 'stale'],
];

const PROJECTS = [
  ['a repository', { git: 'none' }],
  ['a repository with no commit', { git: 'none', commit: false }],
  ['a folder with no repository', {}],
  ['a repository that commits its ledger', { git: 'none' }, (p) => [p.git('add', '--force', '.ct2'), p.commit()]],
];

test.each(PROJECTS)('in %s, a criterion follows the latest run on the present code', async (_, options, prepare) => {
  const p = await projectAt('in-progress', { ...options, checks: [[1, CHECK]] });
  prepare?.(p);
  const seen = [];
  for (const [steps] of STORY) {
    for (const step of steps) await STEPS[step](p);
    seen.push([steps, await stateOf(p)]);
  }
  expect(seen).toEqual(STORY);
});

test.each(PROJECTS)('in %s, a proven criterion reaches done and stays proven', async (_, options, prepare) => {
  const p = await projectAt('ready', { ...options, checks: [[1, CHECK]] });
  prepare?.(p);
  expect(p.ct2('review-enter', '001').code).toBe(0);
  STEPS.edit(p);
  p.reviews('approved', 'approved');
  expect(p.ct2('reconcile', '001', '0').code).toBe(0);
  const { state, proof, marks } = p.ct2('show', '001', '--json').json;
  expect([state, proof.map((each) => each.state), marks[0].label]).toEqual(['done', ['proven', 'claimed'], 'Checked']);
});

test.each(PROJECTS.slice(0, 3))('in %s, a run during which code changed names it and proves nothing', async (_, o) => {
  const p = await projectAt('ready', { ...o, checks: [[1, 'echo more >> src/app.js']] });
  const { code, stderr } = p.ct2('review-enter', '001');
  expect([code, p.stateOf()]).toEqual([4, 'in-progress']);
  expect(stderr).toContain('src/app.js');
  expect(p.ct2('show', '001', '--json').json.proof[0]).toMatchObject({ state: 'stale', changed_files: ['src/app.js'] });
});

test('where git is not installed, proof rests on the touched files', async () => {
  const p = (await projectAt('ready', { checks: [[1, 'true']] })).withEnv({ PATH: '/nowhere' });
  expect(p.ct2('review-enter', '001').code).toBe(0);
  expect(p.ct2('show', '001', '--json').json.proof[0].state).toBe('proven');
});

test('each of the commands of one criterion has to pass', async () => {
  const checks = [CHECK, 'true'].map((command) => [1, command]);
  const p = await projectAt('in-progress', { checks });
  STEPS.break(p);
  await run(p);
  expect(await stateOf(p)).toBe('failing');
});

test('a reported run proves nothing, and cancels no failure', async () => {
  const p = await projectAt('in-progress', { checks: [[1, 'false']] });
  const report = () =>
    p.ct2(
      'evidence',
      'command',
      '--ticket=001',
      '--ac=1',
      '--round=0',
      '--command=false',
      '--exit-code=0',
      '--summary=ok',
    );
  report();
  expect(await stateOf(p)).toBe('stale');
  await run(p);
  report();
  expect(await stateOf(p)).toBe('failing');
});

test('a run from before the ticket was revised does not count', async () => {
  const p = await projectAt('backlog', { checks: [[1, 'true']] });
  expect(p.ct2('ac-verify', '001').stderr).toContain('before any work');
  expect([p.ct2('revise', '--from=backlog', '001').code, p.ct2('seal', '001').code]).toEqual([0, 0]);
  expect(await stateOf(p)).toBe('open');
});

test('the fingerprint is the tree id of the working files, and taking it writes nothing', async () => {
  const p = await projectAt('in-progress', { git: 'none', checks: [[1, 'true']] });
  p.commit({ '.gitignore': '*.log\n' });
  await run(p);
  p.write('staged.js', 'staged\n');
  p.git('add', 'staged.js');
  for (const file of ['staged.js', 'src/app.js', 'un tracked 한.js', 'ignored.log']) p.write(file, `now ${file}\n`);

  const before = p.contents();
  const fingerprint = await fingerprintOf(p);
  const { changed_files: changed } = p.ct2('show', '001', '--json').json.proof[0];
  expect(p.contents()).toEqual(before);
  expect(changed).toEqual(['src/app.js', 'staged.js', 'un tracked 한.js']);

  await run(p);
  expect(p.contents()['.git/index']).toBe(before['.git/index']);
  expect(fingerprint).toBe(p.git('rev-parse', `${p.commit()}^{tree}`));
});

test('a run counts by the sealing that it was made under, whatever the clock said', async () => {
  const p = await projectAt('draft', { git: 'none', checks: [[1, 'true']] });
  const state = () => p.ct2('show', '001', '--json').json.proof[0].state;
  p.at(Date.now() + 3_600_000).ct2('seal', '001');
  p.ct2('ac-verify', '001');
  p.ct2('pickup');
  expect(state()).toBe('proven');
  for (const line of ['put-back 001', 'revise --from=backlog 001']) p.ct2(...line.split(' '));
  p.at(Date.now() - 3_600_000).ct2('seal', '001');
  expect([p.ct2('pickup').code, state()]).toEqual([0, 'open']);
});
