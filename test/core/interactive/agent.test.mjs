import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { projectAt } from '../../support/scratch-project.mjs';
import { connect } from './client.mjs';

/** A project in which only the named agent is installed: a script that says how it was started. */
async function withAgent(name) {
  const p = await projectAt('backlog');
  const script = 'console.log(JSON.stringify({ args: process.argv.slice(2), env: process.env, cwd: process.cwd() }))';
  fs.writeFileSync(p.path(`../${name}`), `#!${process.execPath}\n${script};\nprocess.exitCode = 7;\n`, { mode: 0o755 });
  return p.withEnv({ CT2_CLAUDE_CMD: p.path('../claude'), CT2_CODEX_CMD: p.path('../codex') });
}

const after = (args, flag) => args[args.indexOf(flag) + 1];
const BYPASS = /dangerously|bypass|yolo|full-auto|full-access/i;

test('Claude Code gets the role, its brief, a server that works and a guard that works', async () => {
  const p = await withAgent('claude');
  const { code, json } = p.from('src').ct2('agent', 'helm', '--ticket=1');
  const { args, env, cwd } = json;
  expect([code, cwd, env.CT2_ROLE, env.CT2_TICKET]).toEqual([7, p.dir, 'helm', '001']);
  expect(args.slice(-3)).toEqual([
    '--append-system-prompt',
    expect.stringContaining('# Helm'),
    'Begin with ticket 001.',
  ]);
  expect(args.join(' ')).not.toMatch(BYPASS);

  const server = JSON.parse(after(args, '--mcp-config')).mcpServers.ct2;
  const helm = await connect(p.from('..'), undefined, { args: server.args.slice(1) });
  expect(await helm.call('status')).toMatchObject({ role: 'helm', counts: { backlog: 1 } });

  const { command } = JSON.parse(after(args, '--settings')).hooks.PreToolUse[0].hooks[0];
  const input = JSON.stringify({ tool_name: 'Write', tool_input: { file_path: 'src/app.js' }, cwd });
  expect(spawnSync(command, { shell: true, env, input, encoding: 'utf8' }).stderr).toContain('helm changes no source');
});

test('Codex is used where it alone is installed, in a sandbox that fits the role', async () => {
  const p = await withAgent('codex');
  expect(after(p.ct2('agent', 'helm').json.args, '--sandbox')).toBe('read-only');
  const { json, stderr } = p.ct2('agent', 'lens-cc');
  expect(stderr).toContain('not independent');
  expect(json.args).not.toContain('--sandbox');
  const line = json.args.join(' ');
  expect(line).toMatch(/mcp_servers\.ct2\.args=\[.*"--role","lens-cc".*developer_instructions=".*# Lens/);
  expect(line).toContain(`"${p.path('.ct2/reviews')}"="deny"`);
  expect(line).not.toMatch(BYPASS);
});

test('a missing program, an unknown ticket and a change of role are each refused by name', async () => {
  const p = await withAgent('codex');
  expect(p.ct2('agent', 'forge', '--use=claude')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('CT2_CLAUDE_CMD'),
  });
  expect(p.ct2('agent', 'forge', '--ticket=9').stderr).toContain('No ticket matches');
  expect(p.withEnv({ ...p.env, CT2_ROLE: 'forge' }).ct2('agent', 'lens-cx').stderr).toContain('may not act as');
});
