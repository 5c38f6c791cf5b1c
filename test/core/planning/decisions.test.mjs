import { expect, test } from 'vitest';
import { project, projectAt } from '../../support/scratch-project.mjs';

const ask = (scratch, ...options) =>
  scratch
    .ct2(
      'decision',
      'ask',
      '--role',
      'ct2-forge',
      '--question',
      'Which?',
      ...options.flatMap((option) => ['--option', option]),
    )
    .stdout.trim();

test('wait ends with the choice, with an expiry, or at its time limit', async () => {
  const scratch = await project();
  const [answered, withdrawn] = [ask(scratch, 'a', 'b'), ask(scratch)];
  expect(scratch.ct2('decision', 'wait', answered, '--timeout', '0').code).toBe(124);
  const waiting = [answered, withdrawn].map((id) => scratch.start('decision', 'wait', id));
  scratch.ct2('decision', 'answer', answered, '--choice', 'b');
  scratch.ct2('decision', 'expire', withdrawn);
  expect(await Promise.all(waiting)).toMatchObject([{ code: 0, stdout: 'b\n' }, { code: 1 }]);
  expect(scratch.ct2('decision', 'list', '--json').json.decisions).toEqual([]);
});

test('format says what an agent has no room for', async () => {
  const scratch = await project();
  const { json, stderr } = scratch.ct2(
    'decision',
    'format',
    ask(scratch, 'a', 'b', 'c', 'd'),
    '--provider',
    'codex',
    '--json',
  );
  expect([json.params.questions[0].options.length, stderr]).toEqual([3, expect.stringContaining('the option "d"')]);
});

test('a record with several questions takes a choice for each', async () => {
  const scratch = await project();
  const questions = [
    { question: 'Store?', options: [{ label: 'redis' }, { value: 'memory' }] },
    { id: 'why', question: 'Why?' },
  ];
  scratch.write('.ct2/decisions/pending/decision-1.json', JSON.stringify({ id: 'decision-1', questions }));
  expect(scratch.ct2('decision', 'answer', 'decision-1', '--choice', 'disk', '--choice', 'Cheap').code).toBe(1);
  const { json } = scratch.ct2('decision', 'answer', 'decision-1', '--choice', 'memory', '--choice', 'Cheap', '--json');
  expect(json).toMatchObject({ choice: 'memory', choices: { choice_1: 'memory', why: 'Cheap' } });
});

const lesson = (scratch, ticket, rule) =>
  scratch.ct2('lesson', 'add', '--ticket', ticket, '--category', 'env-setup', '--rule', rule, '--json').json;

test('a retire covers only the lessons before it, and one ticket under two names corroborates nothing', async () => {
  const scratch = await project();
  scratch.write('.ct2/lessons/lessons.jsonl', '5\n[]\n');
  const { id } = lesson(scratch, '001', 'Old rule.');
  expect(lesson(scratch, '001-rate', 'Old rule again.').status).toBe('candidate');
  scratch.ct2('lesson', 'retire', '--id', id, '--reason', 'Gone.');
  const fresh = lesson(scratch, '002', 'Seed the\ndatabase.');
  expect(scratch.ct2('lesson', 'digest', '--role', 'forge').stdout).toBe(
    `Lessons (forge):\n- [unverified] env-setup (×1): Seed the database. [${fresh.id}]\n`,
  );
});

test('a plan names its lessons by id alone, and a lens is refused them', async () => {
  const scratch = await projectAt('in-progress');
  const { id } = lesson(scratch, '009', 'Seed the database.');
  const plan = scratch.read(scratch.ct2('plan', '001').stdout.trim());
  expect([plan.includes(`Lessons consulted: ${id}\n`), plan.includes('Seed')]).toEqual([true, false]);
  for (const args of [['list'], ['digest', '--role', 'forge']]) {
    expect(scratch.withEnv({ CT2_ROLE: 'lens-cx' }).ct2('lesson', ...args)).toMatchObject({ code: 2, stdout: '' });
  }
});
