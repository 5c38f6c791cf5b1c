import { parse } from 'yaml';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startBranch } from '../../../src/core/git/checkouts/start-branch';
import { pickup } from '../../../src/core/lifecycle/pickup';
import { seal } from '../../../src/core/lifecycle/seal';
import { createTicket, renderDraft, slugOf } from '../../../src/core/tickets/create';
import { Ticket, ticketFile } from '../../../src/ledger/tickets/ticket';
import { project, projectAt } from '../../support/scratch-project.mjs';
import { draftText, swap } from '../../support/ticket-text.mjs';

const KOREAN = {
  requirements: ['연결이 끊기면 다시 연결한다'],
  constraints: ['공개 인터페이스는 그대로 둔다'],
  context: '밤마다 연결 풀이 가득 차서 서비스가 멈춘다.',
  criteria: [{ text: '끊긴 연결이 풀에 남지 않는다' }],
  touchedFiles: ['src/'],
};

test('the flags of new make a ticket that seals as it is', async () => {
  const p = await projectAt('draft');
  // prettier-ignore
  const { json } = p.ct2(
    'new', 'Retry', 'failed uploads', '--priority=high', '--file=src/a.js', '--file=test/', '--depends-on=001',
    '--requirement=Retry a failed upload', '--constraint=Keep the public API', '--context=## Trains lose their signal',
    '--criterion=The first thing works', '--criterion=Returns Map<string, List<T>>', '--check=true', '--check=echo $&',
    '--json',
  );
  expect(json).toEqual({
    id: '002',
    title: 'Retry failed uploads',
    state: 'draft',
    path: '.ct2/draft/002-retry-failed-uploads.md',
    priority: 'high',
    criteria: { total: 2, checked: 0 },
    problems: [],
  });
  expect(p.ticket('002')).toContain('touched-files:\n  - src/a.js\n  - test/\ndepends-on:\n  - 001\n');
  expect(p.ct2('seal', '002').code).toBe(0);
  expect(p.ct2('show', '002', '--json').json.proof).toMatchObject([
    { commands: [] },
    { text: 'Returns Map<string, List<T>>', commands: ['true', 'echo $&'] },
  ]);
});

test.each([
  ['a check with no criterion', ['--check=true'], '--criterion'],
  ['a check with a backtick', ['--criterion=It works well', '--check=echo `date`'], 'backtick'],
  ['too many files', Array(8).fill(`--file=${'x'.repeat(9000)}`), '64 KiB'],
])('new refuses %s and creates nothing', async (_, flags, reason) => {
  const p = await project();
  expect(p.ct2('new', 'A title', ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(reason) });
  expect(p.list('.ct2/draft')).toEqual([]);
});

test('a draft too large to be read back is not created', async () => {
  const p = await project();
  await expect(createTicket(p.ledger, { title: 'Large', context: 'x'.repeat(2 ** 20) })).rejects.toThrow('1 MiB');
  expect(p.list('.ct2/draft')).toEqual([]);
});

test("new starts from the project's own template", async () => {
  const p = await project();
  p.edit('.ct2/ticket.template.md', '## Constraints\n', '## Constraints\n- Keep to the house style.\n');
  expect((await createTicket(p.ledger, { title: 'Styled' })).text).toContain('- Keep to the house style.\n');
});

test.each(['연결 풀 고치기', '🎉🎉', 'CON', '../x.lock', '한'.repeat(100), '-rf', 'a: b? <c> | "d" *'])(
  'the title %s gets a portable file name and a valid branch',
  async (title) => {
    const p = await project({ git: 'branch-per-ticket' });
    const { name } = await createTicket(p.ledger, { title, ...KOREAN });
    expect(name).toMatch(/^001-[\p{L}\p{N}-]+\.md$/u);
    expect(Buffer.byteLength(name)).toBeLessThan(100);

    await seal(p.ledger, '001');
    await pickup(p.ledger);
    const { branch } = await startBranch(p.ledger, '001');
    expect(p.git('branch', '--show-current')).toBe(branch);
    expect(parse(p.ticket().split('---')[1]).title).toBe(title);
  },
);

const PIECES = ['"', "'", '\\', ' ', '#', ' #', ':', ': ', '$&', '$1', "$'", '-', '---', 'a', '한', '🎉', 'null'];
const YAML_SYNTAX = ['[', '{', '[[[[[[[[[', ' &a ', ' *a', '|', '>', '!', '%', ','];
const titles = fc
  .oneof(fc.string({ unit: 'grapheme' }), fc.string({ unit: fc.constantFrom(...PIECES, ...YAML_SYNTAX) }))
  .map((title) => title.trim())
  .filter((title) => title !== '' && !/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/u.test(title));

test('any one-line title comes back exactly', () => {
  const examples = [
    [`a: ${'['.repeat(20)}`],
    ['" #12 "'],
    ['" &a : [ *a[:'],
    ['C:\\new\\'],
    ["Charge $1, not $& or $'"],
  ];
  const property = fc.property(titles, (title) => {
    const ticket = new Ticket(ticketFile('draft', '001-a.md'), renderDraft(draftText(), '001', { title }));
    expect([ticket.fault, ticket.title]).toEqual([undefined, title]);
    expect(slugOf(title)).toMatch(/^[^\s\p{Cc}<>:"/\\|?*.]+$/u);
  });
  fc.assert(property, { numRuns: 2000, examples });
});

test('ids are text, and count on past 999', async () => {
  const p = await project();
  for (const id of ['008', '010', '999']) await p.add('draft', { id, text: swap(draftText(), '"001"', id) });
  await createTicket(p.ledger, { title: 'Next' });
  const { tickets } = p.ct2('status', '--json').json;
  expect(tickets).toMatchObject(['008', '010', '999', '1000'].map((id) => ({ id, problems: [] })));
});

test('a new ticket never inherits the reviews of a deleted one', async () => {
  const p = await projectAt('done');
  p.remove(p.fileOf());
  expect((await createTicket(p.ledger, { title: 'Next' })).id).toBe('002');
});

test('two files with one id both show, and the id is refused as ambiguous', async () => {
  const p = await projectAt('draft', { id: '008' });
  p.write('.ct2/draft/008-twin.md', draftText({ id: '008' }));
  const duplicate = { problems: [{ code: 'duplicate_id' }] };
  expect(p.ct2('status', '--json').json.tickets).toMatchObject([duplicate, duplicate]);
  expect(p.ct2('seal', '008', '--json').json.error.code).toBe('ambiguous');
  expect(p.list('.ct2/draft')).toHaveLength(2);
});

test.each([
  ['1', 'backlog'],
  ['001-ticket.md', 'backlog'],
  ['100', 'not-found'],
  ['1000-ticket.md', 'wrong-state'],
  ['ticket', 'not-found'],
])('sealing "%s" gives %s', async (query, result) => {
  const p = await (await projectAt('draft')).add('backlog', { id: '1000' });
  expect(
    await seal(p.ledger, query).then(
      ({ ticket }) => ticket.state,
      ({ code }) => code,
    ),
  ).toBe(result);
});
