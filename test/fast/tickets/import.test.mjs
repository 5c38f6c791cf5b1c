import { describe, expect, test } from 'vitest';
import { planImport } from '../../../src/features/import/import';
import { openTicket } from '../../../src/ledger/tickets/catalog';
import { ok } from '../../support/day.mjs';
import { project } from '../../support/scratch-project.mjs';

function drafts(p) {
  return p.list('.ct2/draft').map((name) => {
    const { id, title, priority, criteria, dependencies, touchedFiles } = openTicket(p.ledger, name);
    const [labels, after] = [
      criteria.map(({ label }) => label).filter(Boolean),
      dependencies.map(({ value }) => value),
    ];
    return { id, title, priority, criteria: labels, after, files: touchedFiles };
  });
}

const task = (id, title, { status = 'To Do', after = [], more = '' } = {}) => `---
id: ${id}
title: ${title}
status: ${status}
labels: [web]
dependencies:${after.map((each) => `\n  - ${each}`).join('') || ' []'}
priority: high
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
Why ${id} matters.
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
- [x] #1 The first of ${id} holds.
- [ ] #2 The second
  is wrapped.
<!-- AC:END -->
${more}`;

describe('a Backlog.md folder', () => {
  async function withBacklog() {
    const p = await project();
    p.write(
      'backlog/tasks/task-2 - a.md',
      task('TASK-2', "'Fix: the user''s pool'", { after: ['task-010', 'TASK-1'] }),
    );
    p.write(
      'backlog/tasks/task-10 - b.md',
      task('TASK-10', '>-\n  A folded\n  title', { more: '## Implementation Notes\nMind the cache.' }),
    );
    p.write('backlog/tasks/task-1 - c.md', task('TASK-1', 'Shipped', { status: 'Done' }));
    return p;
  }

  test('keeps criteria, dependencies and notes, and leaves out what is done', async () => {
    const p = await withBacklog();
    expect(ok(p, 'import', 'backlog').stdout).toContain('2 new, 0 imported before, 1 finished');
    expect(drafts(p)).toMatchObject([
      { id: '001', title: 'A folded title', priority: 'high', after: [] },
      {
        id: '002',
        title: "Fix: the user's pool",
        criteria: ['The first of TASK-2 holds.', 'The second is wrapped.'],
        after: ['001'],
      },
    ]);
    expect(p.ticket('001')).toContain(
      'Why TASK-10 matters.\n\n**Implementation Notes**\nMind the cache.\n\nLabels: web',
    );
    ok(p, 'verify');
  });

  test('a preview writes nothing', async () => {
    const p = await withBacklog();
    const before = p.contents();
    expect(ok(p, 'import', '.', '--dry-run').stdout).toContain(
      "new  TASK-2 Fix: the user's pool (2 criteria, after TASK-10)",
    );
    expect(p.contents()).toEqual(before);
  });

  test('a second run adds only what is new, whatever became of the drafts and however the folder is named', async () => {
    const p = await withBacklog();
    ok(p, 'import', 'backlog');
    p.editTicket('title: "A folded title"', 'title: Mine now', '001');
    ok(p, 'drop', '002', '--reason=No');
    p.write('backlog/drafts/draft-1.md', task('DRAFT-1', 'Later', { after: ['TASK-10'] }));
    expect(ok(p.from('backlog'), 'import', 'tasks', '--json').json.created).toBe(1);
    expect(drafts(p)).toMatchObject([{ id: '001' }, { id: '003', title: 'Later', after: ['001'] }]);
  });

  test('a broken task, a cycle and an unknown dependency are named, and the rest comes in', async () => {
    const p = await project();
    p.write('backlog/tasks/1.md', task('TASK-1', 'One', { after: ['TASK-2', 'TASK-9'] }));
    p.write('backlog/tasks/2.md', task('TASK-2', 'Two', { after: ['TASK-1'] }));
    p.write('backlog/tasks/3.md', 'No frontmatter');
    expect(ok(p, 'import', 'backlog', '--json').json).toMatchObject({
      created: 2,
      warnings: ['tasks/3.md was left out', 'leads back', 'TASK-9'].map((text) => expect.stringContaining(text)),
    });
    expect(drafts(p).map(({ after }) => after)).toEqual([[], ['001']]);
  });
});

const SPEC_KIT = `# Tasks: Login

## Phase 1: Setup

- [x] T001 Lay out the project
- [ ] T002 [P] Add the user model in src/models/user.py

## Phase 2: Signing in

**Independent Test**: A wrong password is refused.

- [ ] T003 [P] [US1] Check passwords in \`src/auth.py\` (depends on T001, T002)
  - [ ] A wrong password is refused.
- [ ] **T004** Count failures for input/output

\`\`\`
- [ ] T099 Only an example
\`\`\`

## Dependencies

- Models (T002-T003) before counting (T004)
`;

test.each([
  ['as written', (text) => text],
  ['saved by Notepad', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
])("spec-kit's list, %s", async (_, save) => {
  const p = await project();
  p.write('specs/001-login/tasks.md', save(SPEC_KIT));
  ok(p, 'import', 'specs/001-login');
  expect(drafts(p)).toMatchObject([
    { title: 'Add the user model in src/models/user.py', files: ['src/models/user.py'], after: [] },
    {
      title: 'Check passwords in `src/auth.py`',
      files: ['src/auth.py'],
      after: ['001'],
      criteria: ['A wrong password is refused.'],
    },
    {
      title: 'Count failures for input/output',
      files: [],
      after: ['001', '002'],
      criteria: ['A wrong password is refused.'],
    },
  ]);
  expect(p.ticket('003')).toContain('**Independent Test**: A wrong password is refused.');
});

test("Kiro's list takes its criteria from the requirements beside it, and survives renumbering", async () => {
  const p = await project();
  const list = '.kiro/specs/cart/tasks.md';
  p.write(
    '.kiro/specs/cart/requirements.md',
    '### Requirement 1\n\n#### Acceptance Criteria\n\n1. WHEN an item is added THEN the total rises\n2. WHEN it is removed THEN the total falls\n',
  );
  p.write(
    list,
    '# Implementation Plan\n\n- [-] 1. Set up the cart\n  - Keep it in memory\n  - _Requirements: 1.1_\n\n- [ ] 2. Totals\n  - [ ] 2.1 Add up\n    - _Requirements: 1.1, 1.2_\n  - [ ]* 2.2 Round\n',
  );
  ok(p, 'import', list);
  expect(drafts(p).map(({ title, criteria }) => [title, criteria.length])).toEqual([
    ['Set up the cart', 1],
    ['Add up', 2],
    ['Round', 0],
  ]);
  expect(p.ticket('001')).toContain('- Keep it in memory');
  expect(p.ticket('002')).toContain('Part of 2: Totals');

  p.edit(list, '2.2 Round', '2.2 Add tax\n  - [ ] 2.3 Round');
  ok(p, 'import', list);
  expect(
    drafts(p)
      .map(({ title }) => title)
      .slice(2),
  ).toEqual(['Round', 'Add tax']);
});

test('a plain list needs no numbers, and its text stays text', async () => {
  const p = await project();
  p.write('TODO.md', '* [ ] Charge $1, not "$&"\n  - ## Verification\n1. [ ] 3 retries\n1. [ ] 3 retries\n');
  ok(p, 'import', 'TODO.md');
  expect(ok(p, 'import', 'TODO.md', '--json').json.created).toBe(0);
  expect(drafts(p).map(({ title }) => title)).toEqual(['Charge $1, not "$&"', '3 retries', '3 retries']);
  expect(p.ticket('001')).not.toMatch(/^## Verification/m);
});

test.each([
  ['nowhere', 'does not exist'],
  ['src', 'holds no Backlog.md tasks'],
  ['src/app.js', 'holds no task'],
])('%s is refused with the reason', async (source, reason) => {
  expect((await project()).ct2('import', source)).toMatchObject({ code: 1, stderr: expect.stringContaining(reason) });
});

describe('in a list', () => {
  async function preview(list, requirements = '') {
    const p = await project();
    p.write('tasks.md', list);
    p.write('requirements.md', requirements);
    const { rows, warnings } = planImport(p.ledger, p.path('tasks.md'));
    const tasks = rows.filter(({ outcome }) => outcome === 'new');
    const waits = tasks.flatMap(({ task, waitsFor }) => waitsFor.map((other) => `${other.task.key}<${task.key}`));
    return { drafts: tasks.map(({ task }) => task.draft), waits: waits.sort().join(' '), warnings };
  }

  test.each([
    ['T1 blocks T2; T3 blocks T4', 'T1<T2 T3<T4'],
    ['T1 → T2 -> T3', 'T1<T2 T2<T3'],
    ['T4 requires T1 and T2', 'T1<T4 T2<T4'],
    ['T3 does not depend on T2', ''],
    ['T1, then perhaps T2', '', 1],
  ])('"%s" orders %j', async (line, waits, warnings = 0) => {
    const list = `- [ ] T1 A\n- [ ] T2 B\n- [ ] T3 C\n- [ ] T4 D\n## Dependencies\n- ${line}\n`;
    expect(await preview(list)).toMatchObject({ waits, warnings: { length: warnings } });
  });

  test.each([
    ['Install dependencies for React 18 and 2 helpers', ''],
    ['Depends on 2 services answering within 1.5 seconds', ''],
    ['_Depends on: 2_', '2<1'],
  ])('the bullet "%s" orders %j', async (bullet, waits) => {
    expect((await preview(`- [ ] 1. A\n  - ${bullet}\n- [ ] 2. B\n`)).waits).toBe(waits);
  });

  test('no open task vanishes, whatever its number or its mark', async () => {
    const list =
      '- [ ] 1. Web\n- [ ] 1.1 Page\n## Next\n- [ ] 1. Server\n- [ ] 2. Release\n- [ ] 2.0 Guide\n- [/] Half\n- [x] Nearly\n  - [ ] The rest\n';
    expect((await preview(list)).drafts.map(({ title }) => title)).toEqual([
      'Page',
      'Server',
      'Release',
      '2.0 Guide',
      'Half',
      'Nearly',
    ]);
  });

  test('wrapped and inherited criteria are whole, and a citation of nothing is named', async () => {
    const { drafts, warnings } = await preview(
      '- [ ] 1. Form\n  - _Requirements: 1.1_\n  - [ ] 1.1 Check it\n    - **Validates: Requirements 7.7**\n',
      '### Requirement 1\n1. WHEN sent THEN it SHALL\n   check the name\n\nProse.\n',
    );
    expect([drafts[0].criteria, warnings]).toEqual([
      [{ text: 'WHEN sent THEN it SHALL check the name' }],
      [expect.stringContaining('7.7')],
    ]);
  });

  test('code goes to the context, and paths stay paths', async () => {
    const title = 'Lint src/**/*.ts with Node.js, package.json and app/(auth)/page.tsx';
    expect((await preview(`- [ ] ${title}\n  ~~~\n  run()\n  ~~~\n`)).drafts).toMatchObject([
      { title, context: expect.stringContaining('run()'), touchedFiles: ['package.json', 'app/(auth)/page.tsx'] },
    ]);
  });

  test('a number that is used again for other work is a new task, and one that is reworded is not', async () => {
    const p = await project();
    p.write('tasks.md', '- [ ] T1 Add login\n- [ ] T2 Add logout\n');
    ok(p, 'import', 'tasks.md');
    p.write('tasks.md', '- [ ] T1 Add login page\n- [ ] T2 Add invoices\n- [ ] T3 Send them (depends on T2)\n');
    expect(ok(p, 'import', 'tasks.md').stderr).toContain('T2 is taken as new');
    expect(drafts(p).slice(2)).toMatchObject([{ title: 'Add invoices' }, { after: ['003'] }]);
  });
});

test('a list keeps a task that only mentions cancelling, and warns of a bullet that it leaves out', async () => {
  const p = await project();
  p.write(
    'todo.md',
    '## Now\n- [ ] Handle payment (cancelled) state\n## Later\n- Send mail\n## Constraints\n- Be quick\n',
  );
  expect(ok(p, 'import', 'todo.md').stderr).toContain('no checkbox, and are left out: Send mail.');
  expect(drafts(p)).toMatchObject([{ title: 'Handle payment (cancelled) state' }]);
});

test("a Task Master subtask's details and test strategy are kept", async () => {
  const p = await project();
  const subtasks = [{ title: 'Add a table', details: 'Index it by mail.', testStrategy: 'A row can be read.' }];
  p.write('tasks.json', JSON.stringify({ tasks: [{ id: 1, title: 'Store users', subtasks }] }));
  ok(p, 'import', 'tasks.json');
  expect(drafts(p)).toMatchObject([{ criteria: ['A row can be read.'] }]);
  expect(p.ticket('001')).toContain('Index it by mail.');
});
