import { expect, test } from 'vitest';
import { planImport } from '../../../src/features/import/import';
import { proposal, scriptAgents } from '../../support/agent-script.mjs';
import { ok, refused } from '../../support/day.mjs';
import { project } from '../../support/scratch-project.mjs';

/** The new tasks of the first file. */
async function tasksIn(files) {
  const p = await project();
  for (const [file, text] of Object.entries(files)) p.write(file, text);
  return ok(p, 'import', Object.keys(files)[0], '--dry-run', '--json').json.tasks.filter(
    ({ outcome }) => outcome === 'new',
  );
}

test.each([
  [
    '- [ ] 2.5 seconds is too slow\n  - [ ] 0.1 + 0.2 shows as 0.30',
    [['2.5 seconds is too slow', '0.1 + 0.2 shows as 0.30']],
  ],
  ['- [ ] Sign in\n  - [ ] 1. It asks\n  - [ ] 2. It lets in', [['Sign in', 'It asks', 'It lets in']]],
  ['- [ ] Sign in\n  Acceptance criteria:\n  1. It asks', [['Sign in', 'It asks']]],
  [
    '## Sign in\n### Acceptance Criteria\n- [ ] 1. It asks\n## Sign out\n**Acceptance criteria:**\n- [x] It left',
    [['Sign in', 'It asks']],
  ],
  [
    '- [ ] Sign in\n  People forget passwords.\n- [ ] Sign out when\n  the tab closes',
    [['Sign in'], ['Sign out when the tab closes']],
  ],
  ['- [-] Fax\n- [ ] ~~Telex~~\n- [ ] Pager (cancelled)\n- [ ] **Send mail** - as plain text', [['Send mail']]],
])('the list %j', async (list, tasks) => {
  expect((await tasksIn({ 'TODO.md': list })).map(({ title, criteria }) => [title, ...criteria])).toEqual(tasks);
});

test('a Kiro task comes before its test, and cites criteria in any language, on any line', async () => {
  const tasks = await tasksIn({
    'spec/tasks.md': '- [ ] 1. Build it _Requisitos: 1.1_\n- [ ]* 1.1 Try it\n  - _需求：1.1-1.2_\n',
    'spec/requirements.md': '### 需求 1：罚款\n#### 验收标准\n1. First\n2. Second\n## Out of scope\n- Refunds\n',
  });
  expect(tasks).toMatchObject([
    { title: 'Build it', criteria: ['First'], constraints: ['Out of scope: Refunds'] },
    { title: 'Try it', criteria: ['First', 'Second'], depends_on: ['1'] },
  ]);
});

test("spec-kit's phases are dependencies, its plan has the constraints, and what is only read is not changed", async () => {
  const phases = ['Setup', 'User Story 1', 'User Story 2', 'Polish'];
  const tasks = await tasksIn({
    'spec/tasks.md': phases
      .map((name, at) => `## Phase ${at + 1}: ${name}\n- [ ] T${at + 1} Do it per data-model.md in src/a.js\n`)
      .join(''),
    'spec/plan.md': '**Constraints**: Works offline\n',
  });
  expect(tasks.map(({ depends_on }) => depends_on)).toEqual([[], ['T1'], ['T1'], ['T2', 'T3']]);
  expect(tasks[0]).toMatchObject({ constraints: ['Works offline'], files: ['src/a.js'] });
});

const LONG = 'Long ago. '.repeat(120_000);

test('Task Master and beads files of over 1 MiB are read', async () => {
  const tasks = [
    { id: 1, title: 'Old', status: 'done', details: LONG },
    {
      id: 2,
      title: 'Store',
      status: 'pending',
      priority: 'high',
      testStrategy: '1. It is kept.\n2. It is read.',
      subtasks: [{ title: 'Add a table' }],
    },
    { id: '3', title: 'Show', dependencies: [1, '2.1'] },
    { id: 4, title: 'Fax', status: 'cancelled' },
  ];
  expect(await tasksIn({ 'tasks.json': JSON.stringify({ master: { tasks } }) })).toMatchObject([
    { title: 'Store', requirements: ['Store', 'Add a table'], criteria: ['It is kept.', 'It is read.'] },
    { title: 'Show', depends_on: ['2'] },
  ]);
  const issues = [
    { id: 'a-1', title: 'Old', status: 'closed', notes: LONG },
    {
      id: 'a-2',
      title: 'Show',
      acceptance_criteria: '- It shows.',
      dependencies: [
        { depends_on_id: 'a-3', type: 'blocks' },
        { depends_on_id: 'a-9', type: 'related' },
      ],
    },
    { id: 'a-3', title: 'Store', description: '- Do not add a database.' },
    { id: 'a-4', title: 'Gone', status: 'tombstone' },
  ];
  expect(
    await tasksIn({ 'issues.jsonl': `${issues.map((each) => JSON.stringify(each)).join('\n')}\n<<<<<<< HEAD\n` }),
  ).toMatchObject([
    { title: 'Store', constraints: ['Do not add a database.'] },
    { title: 'Show', criteria: ['It shows.'], depends_on: ['a-3'] },
  ]);
});

test('other JSON is refused by name, and a long chain is put in order', async () => {
  const p = await project({ git: 'none' });
  p.write('package.json', '{"name": "x"}');
  refused(p, 'not a Task Master file', 'import', 'package.json');
  p.write(
    'tasks.md',
    Array.from({ length: 12_000 }, (_, at) => `- [ ] T${at} Do it (depends on T${at + 1})\n`).join(''),
  );
  expect(planImport(p.ledger, p.path('tasks.md')).rows[0].task.key).toBe('T11999');
});

test('the preview is what is written, one flag fills every draft, and helm fills the rest', async () => {
  const p = await project();
  p.write(
    'TODO.md',
    '- [ ] Add the export in src/export.js\n  Shops ask for it.\n  - [ ] The export has a header.\n- [ ] Add the import as well\n',
  );
  const flags = ['import', 'TODO.md', '--constraint', 'Keep the old format.'];
  const preview = ok(p, ...flags, '--dry-run').stdout.match(/(?<=^ {9}).+/gm);
  expect(ok(p, ...flags).stdout).toContain('Made 2 drafts, of which 1 can be sealed');
  const written = (p.ticket('001') + p.ticket('002')).split('\n');
  expect([preview.length, preview.filter((line) => !written.includes(line))]).toEqual([8, []]);
  scriptAgents(p.dir, {
    shape: { answer: { requirements: ['Import.'], tickets: [proposal('import', { covers: [1] })] } },
  });
  expect(ok(p, 'helm', '--complete', '--json').json).toEqual({ completed: ['002'], incomplete: [] });
  expect(p.ticket('002')).toMatch(/Keep the old format[^]*grep -q import/);
  ok(p, 'seal', '001', '002');
});
