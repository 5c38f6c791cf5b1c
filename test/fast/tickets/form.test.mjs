import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { followLine } from '../../../src/core/reviews/follow-line';
import { placeholdersIn } from '../../../src/flows/supervisor/placeholders';
import { ok, refused } from '../../support/day.mjs';
import { project, projectAt } from '../../support/scratch-project.mjs';
import { CRITERIA } from '../../support/ticket-text.mjs';

const idsOf = (p, ...flags) => ok(p, 'status', '--json', ...flags).json.tickets.map(({ id }) => id);

test('an edit changes only its own lines, in the line endings of the file', async () => {
  const p = await projectAt('draft');
  const before = p.ticket().replace('## Constraints', '<!-- Mine. -->\n## Constraints').replaceAll('\n', '\r\n');
  p.write(p.fileOf(), before);
  ok(p, 'edit', '001', '--add', '--constraint', 'Log each try.', '--priority', 'high');
  expect(p.ticket()).toBe(
    before.replace('priority: medium', 'priority: high').replace('attempts.\r\n', '$&- Log each try.\r\n'),
  );
});

test.each([
  'Add the "second" file',
  '"Quoted": at both "ends"',
  String.raw`Read C:\new`,
  `It's "so" #1`,
  'Plain: yes',
  '- "a" list',
])('the title %s is read back by CT2 and by YAML', async (title) => {
  const p = await projectAt('backlog');
  ok(p, 'edit', '001', `--title=${title}`);
  expect([ok(p, 'show', '001', '--json').json.title, parse(p.ticket().split('---')[1]).title]).toEqual([title, title]);
});

test('a sealed ticket is changed only by sealing it again, and stays as it is if that would fail', async () => {
  const p = await projectAt('in-review', { git: 'none', checks: [[2, 'true']] });
  refused(p, '--reseal', 'edit', '001', '--criterion', 'Something else holds.');
  refused(p, 'placeholder', 'edit', '001', '--criterion', 'TBD', '--check', 'true', '--reseal');
  ok(p, 'edit', '001', '--add', '--criterion', 'It says why it gave up.', '--check', 'false', '--reseal');
  expect(ok(p, 'show', '001', '--json').json).toMatchObject({
    state: 'backlog',
    proof: [[], ['true'], ['false']].map((commands) => ({ commands })),
  });
});

test('new criteria keep their checks by text or by position, and lose none unsaid', async () => {
  const p = await projectAt('backlog', { git: 'none', checks: [[1, 'test -e first']] });
  const edit = (...texts) => ['edit', '001', '--reseal', ...texts.map((text) => `--criterion=${text}`)];
  const checks = () => ok(p, 'show', '001', '--json').json.proof.map(({ commands }) => commands);
  ok(p, ...edit('It comes first.', CRITERIA[0]));
  expect(checks()).toEqual([[], ['test -e first']]);
  expect(ok(p, ...edit('It comes first.', 'It is reworded.')).stderr).toContain('still checked by "test -e first"');
  expect(checks()).toEqual([[], ['test -e first']]);
  expect(p.ct2(...edit('It stands alone.')).stderr).toContain('would lose "test -e first"');
  expect(checks()).toEqual([[], ['test -e first']]);
  expect(ok(p, ...edit('It stands alone.'), '--check=false').stderr).toContain('"test -e first" any more');
});

test('criteria that were moved by hand are not sealed again with the checks of others', async () => {
  const p = await projectAt('backlog', { git: 'none', checks: [[1, 'test -e first']] });
  p.editTicket(`- [ ] ${CRITERIA[0]}`, `- [ ] It was put first.\n- [ ] ${CRITERIA[0]}`);
  refused(p, 'which is now criterion 2', 'edit', '001', '--add', '--criterion=It comes last.', '--reseal');
  ok(p, 'edit', '001', '--add', '--constraint=Keep it small.', '--reseal');
  expect(ok(p, 'show', '001', '--json').json.proof.map(({ commands }) => commands)).toEqual([
    [],
    ['test -e first'],
    [],
  ]);
});

test('a place in the backlog is not given with a priority, and says when it changes one', async () => {
  const p = await projectAt('backlog');
  await p.add('backlog', { id: '002', touched: 'src/002.js' });
  expect(p.ct2('edit', '002', '--before=001', '--priority=high').stderr).toContain('Give either --priority');
  ok(p, 'edit', '001', '--priority=high');
  expect(ok(p, 'edit', '002', '--before=001').stderr).toContain('from medium to high priority');
});

test('a criterion that is put first by hand stops pickup, and revising keeps each check with its criterion', async () => {
  const p = await projectAt('backlog', { git: 'none', checks: [[1, 'test -e first']] });
  p.editTicket(`- [ ] ${CRITERIA[0]}`, `- [ ] A new one comes first.\n- [ ] ${CRITERIA[0]}`);
  refused(p, 'changed after sealing', 'start', '001');
  ok(p, 'revise', '001');
  ok(p, 'seal', '001');
  expect(ok(p, 'show', '001', '--json').json.proof.map(({ commands }) => commands)).toEqual([
    [],
    ['test -e first'],
    [],
  ]);
});

test('several are sealed at once, reordered, labelled and found', async () => {
  const p = await projectAt('draft');
  for (const id of ['002', '003']) await p.add('draft', { id, touched: `src/${id}.js` });
  expect(p.ct2('seal', '001', '077', '002', '003', '.', '--json')).toMatchObject({ code: 1, json: { failed: 1 } });
  ok(p, 'edit', '003', '--before', '001', '--label', 'Web', '--label', 'later');
  ok(p, 'edit', '003', '--remove-label', 'later');
  expect(ok(p, 'start', '--json').json.ticket).toBe('003-ticket.md');
  expect([
    idsOf(p, '--label=web'),
    idsOf(p, '--label=later'),
    idsOf(p, '--state=backlog'),
    idsOf(p, '--search=TRAINS 002.js'),
  ]).toEqual([['003'], [], ['001', '002'], ['002']]);
});

test.each([
  ['Mostrar todo el historial.', 0],
  ['Todo pedido aparece.', 0],
  ['Sort the todo list.', 0],
  ['显示罚款', 0],
  ['保存する', 0],
  ['TODO write this', 1],
  ['Limit: todo', 1],
  ['Pick a size (todo).', 1],
  ['好', 1],
])('sealing a criterion "%s" exits %i', async (text, code) => {
  const p = await project();
  ok(
    p,
    'new',
    'Fines',
    '--file=a.js',
    '--requirement',
    text,
    '--constraint=不改接口',
    '--context=读者需要看到罚款',
    '--criterion',
    text,
  );
  expect(p.ct2('seal', '001').code).toBe(code);
});

test.each([
  ['Owner: pending', 1],
  ['- **Owner:** Pending.', 1],
  ['None yet', 1],
  ['| Risk | None yet |', 1],
  ['1. To be decided', 1],
  ['List the pending orders.', 0],
  ['Orders that are pending', 0],
  ['Risks: none', 0],
])('in a plan, "%s" is unfilled %i times', (line, count) => expect(placeholdersIn(line)).toHaveLength(count));

test.each([
  ['x\ny\na\nb\nc', 4],
  ['b\nc', 1],
  ['x\na\nB\nc', 3],
  ['a', 1],
])('line 2 of a, b, c is followed into %j', (after, line) => expect(followLine('a\nb\nc', after, 2)).toBe(line));
