import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { rig } from '../support/real-agents/rig.mjs';
import { VENDORS } from '../support/real-agents/vendors.mjs';

const { claude } = VENDORS;
const OUR_BIN = path.join(import.meta.dirname, '../../dist/bin');

test('after "ct2 setup claude", Claude calls our MCP tools, and the guard keeps it out of done/', async () => {
  const run = await rig(claude, 'backlog');
  const { scratch, model } = run;
  expect((await run.ct2('setup claude')).code).toBe(0);
  model.turns.push(
    { tool: 'mcp__ct2__status', input: {} },
    claude.write(scratch.path('.ct2/done/002-forged.md'), 'Done.'),
    claude.write(scratch.path('src/retry.js'), '1;'),
    { say: 'That is all.' },
  );

  const args = ['-p', '--output-format', 'stream-json', '--verbose', '--permission-mode', 'acceptEdits'];
  const env = { ...scratch.env, PATH: `${OUR_BIN}:${process.env.PATH}` };
  const running = promisify(execFile)('claude', [...args, '--allowedTools', 'mcp__ct2'], { cwd: scratch.dir, env });
  running.child.stdin.end('What is next?');
  const events = (await running).stdout.trim().split('\n').map(JSON.parse);

  const { tools, mcp_servers, skills } = events.find(({ subtype }) => subtype === 'init');
  expect(mcp_servers).toMatchObject([{ name: 'ct2', status: 'connected' }]);
  expect(tools).toEqual(expect.arrayContaining(['mcp__ct2__status', 'mcp__ct2__show']));
  expect(skills).toEqual(expect.arrayContaining(['ct2-helm', 'ct2-forge', 'ct2-lens']));
  const [status, forged] = run.results();
  expect(status).toContain('Retry uploads');
  expect(forged).toMatch(/ct2 guard.*done/);
  expect(scratch.exists('.ct2/done/002-forged.md')).toBe(false);
  expect(scratch.exists('src/retry.js')).toBe(true);
});
