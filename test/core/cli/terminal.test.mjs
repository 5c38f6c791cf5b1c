import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { atTerminal as answering, ok } from '../../support/day.mjs';
import { CT2, projectAt } from '../../support/scratch-project.mjs';

const ESCAPE = '\u001b[';
const p = await projectAt('in-progress', { checks: [[1, 'sleep 0.3']] });
const env = { PATH: `${path.dirname(CT2)}${path.delimiter}${process.env.PATH}`, HOME: process.env.HOME };

/** `script` lends a command a real terminal. */
function atTerminal(line, more) {
  const args = process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', line] : ['-qec', line, '/dev/null'];
  const options = { cwd: p.dir, env: { ...env, TERM: 'xterm-256color', ...more }, encoding: 'utf8' };
  return execFileSync('script', args, options);
}

test('a terminal gets colour and a line of progress, which the result replaces', () => {
  const output = atTerminal('ct2 ac-verify 001');
  expect(output).toContain('0 s  AC1 running: sleep 0.3');
  expect(output).toContain(`\r${ESCAPE}KAC1 ${ESCAPE}32mpassed${ESCAPE}39m`);
});

test('NO_COLOR, a dumb terminal and a pipe are respected', () => {
  expect(atTerminal('ct2 status')).toContain(`${ESCAPE}1min-progress (1)`);
  expect(atTerminal('ct2 status', { NO_COLOR: '1' })).not.toContain(ESCAPE);
  expect(atTerminal('ct2 ac-verify 001', { TERM: 'dumb' })).not.toContain(ESCAPE);
  expect(atTerminal('ct2 ac-verify 001 2>&1 | cat')).toMatch(/^AC1 passed[ -~]*\r\n1 of 1 check passed.\r\n$/);
});

test('at a terminal, an import asks for what is missing, shows its preview and waits for a yes', async () => {
  p.write('../tasks.md', '- [ ] Export orders\n');
  const answers = ['Add no dependency.', '', ''];
  const { output } = await answering(p, [...answers, 'n'], 'import', '../tasks.md');
  expect(output).toContain('new  Export orders (no criteria)');
  expect(p.list('.ct2/draft')).toEqual([]);
  await answering(p, [...answers, 'y'], 'import', '../tasks.md');
  expect(p.read('.ct2/draft/002-export-orders.md')).toContain('## Constraints\n- Add no dependency.');
});

describe('completion in bash', () => {
  const script = ok(p, 'completion', 'bash').stdout;
  const press = `${script}\nCOMP_LINE=$0 COMP_POINT=\${#0}; _ct2; echo "\${COMPREPLY[*]}"`;

  test.each([
    ['ct2 sea', 'seal sealed-baseline'],
    ['ct2 tick 001', '001'],
    ['ct2 pickup --ticket 001', '001'],
    ['ct2 new --prio', '--priority'],
    ['ct2 new Title --priority ', 'critical high medium low'],
    ['ct2 inbox cl', 'claim'],
    ['ct2 import ', ''],
    ['ct2 constructor ', ''],
  ])('"%s" offers "%s"', (line, offered) => {
    expect(execFileSync('bash', ['-c', press, line], { cwd: p.dir, env, encoding: 'utf8' }).trim()).toBe(offered);
  });
});
