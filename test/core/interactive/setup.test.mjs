import fs from 'node:fs';
import { expect, test } from 'vitest';
import { stamped } from '../../../src/agents/interactive/setup/entries';
import { applySetUp, planSetUp } from '../../../src/agents/interactive/setup/install';
import { project } from '../../support/scratch-project.mjs';

const SETTINGS = '.claude/settings.json';
const CODEX = '.codex/config.toml';
const skill = (name) => `.claude/skills/ct2-${name}/SKILL.md`;
const setUp = (p, agent) => applySetUp(p.ledger, planSetUp(p.ledger, agent));

test.each([
  ['claude', skill('forge'), '.mcp.json'],
  ['codex', '.agents/skills/ct2-forge/SKILL.md', CODEX],
])('%s: a dry run writes nothing, and a second run changes nothing', async (agent, forge, server) => {
  const p = await project();
  const before = p.contents();
  expect(p.ct2('setup', agent, '--dry-run').stdout).toContain(`Would create ${server}`);
  expect(p.contents()).toEqual(before);
  expect(p.from('src').ct2('setup', agent).code).toBe(0);
  expect(p.read(forge)).toMatch(/^---\nname: ct2-forge\ndescription: [^:\n]+\n---\n\n# Forge/);
  const after = p.contents();
  expect(p.ct2('setup', agent, '--json').json.files.filter(({ action }) => action !== 'none')).toEqual([]);
  expect(p.contents()).toEqual(after);
});

test('other servers, hooks, keys, comments and file modes survive', async () => {
  const p = await project();
  const mine = { matcher: 'Bash', hooks: [{ type: 'command', command: 'audit' }] };
  p.write(SETTINGS, JSON.stringify({ model: 'x', hooks: { Stop: [], PreToolUse: [mine] } }, null, '\t'));
  p.write(
    '.mcp.json',
    '{\r\n    // Ours\r\n    "mcpServers": {\r\n        "db": {\r\n            "command": "db"\r\n        } // Local\r\n    }\r\n}\r\n',
  );
  fs.chmodSync(p.path('.mcp.json'), 0o600);
  setUp(p, 'claude');

  const guard = { matcher: expect.stringContaining('Write'), hooks: [{ type: 'command', command: 'ct2 guard' }] };
  expect(JSON.parse(p.read(SETTINGS))).toEqual({ model: 'x', hooks: { Stop: [], PreToolUse: [mine, guard] } });
  expect(p.read(SETTINGS)).not.toMatch(/^ /m);
  expect(p.read('.mcp.json')).toMatch(/\/\/ Ours[^]*\/\/ Local/);
  expect(p.read('.mcp.json')).not.toMatch(/[^\r]\n/);
  expect(JSON.parse(p.read('.mcp.json').replace(/\/\/.*/g, '')).mcpServers).toEqual({
    db: { command: 'db' },
    ct2: { command: 'ct2', args: ['mcp'] },
  });
  expect(fs.statSync(p.path('.mcp.json')).mode & 0o777).toBe(0o600);
});

test('what the user has edited is kept, and a skill from an earlier release is updated', async () => {
  const p = await project();
  setUp(p, 'claude');
  const fresh = p.read(skill('helm'));
  p.edit(skill('forge'), '# Forge', '# Our forge');
  p.edit(SETTINGS, '"ct2 guard"', String.raw`"\"/opt/my tools/ct2\" guard"`);
  p.edit('.mcp.json', '"command": "ct2"', '"command": "/opt/ct2"');
  const edited = p.contents();
  p.write(skill('helm'), stamped('An older brief.\n'));
  expect(p.ct2('setup', 'claude').stdout).toContain(`Kept ${skill('forge')}`);
  expect([p.read(skill('helm')), p.contents()]).toEqual([fresh, edited]);
});

test.each([
  ['model = "x" # mine', true],
  ['[mcp_servers.db]\r\nargs = [\r\n  "a", # one\r\n  ["b"],\r\n]\r\nenv = { A = \'1\', b.c = 2 }\r\n', true],
  ['note = """\n[mcp_servers.ct2]\n"""\n# [mcp_servers.ct2]\nat = 1979-05-27 07:32:00Z\n[[hooks.x]]\n', true],
  ['[ mcp_servers . "ct2" ]\ncommand = "mine"\n', false],
  ['[mcp_servers]\nct2 = { command = "mine" }\n', false],
])('the TOML %j keeps its bytes (table added: %s)', async (text, isAdded) => {
  const p = await project();
  p.write(CODEX, text);
  setUp(p, 'codex');
  expect(p.read(CODEX).slice(0, text.length)).toBe(text);
  expect(p.read(CODEX).slice(text.length)).toMatch(isAdded ? /^\s+\[mcp_servers\.ct2\]\r?\ncommand = "ct2"/ : /^$/);
});

test.each([
  ['claude', SETTINGS, '{\n  "model": "x"\n  "hooks": {}\n}', /settings\.json:3: .*not valid JSON/],
  ['claude', SETTINGS, '{"hooks": {"PreToolUse": {}}}', /not a list/],
  ['claude', '.mcp.json', '{"mcpServers": []}', /"mcpServers" is not an object/],
  ['codex', CODEX, 'a = 1\nmodel = "x\n', /config\.toml:2: .*not valid TOML/],
  ['codex', CODEX, 'mcp_servers = {}\n', /NAME\] tables/],
])('%s: %s holding %j stops the whole set-up', async (agent, file, text, reason) => {
  const p = await project();
  p.write(file, text);
  const before = p.contents();
  const { code, stderr } = p.ct2('setup', agent);
  expect([code, stderr, p.contents()]).toEqual([1, expect.stringMatching(reason), before]);
});

test("the user's home is never written, be it the project or behind a link", async () => {
  const p = await project();
  expect(p.withEnv({ HOME: p.dir }).ct2('setup', 'claude').stderr).toContain('home folder');
  fs.mkdirSync(p.path('../home'));
  fs.symlinkSync('../home', p.path('.claude'));
  expect(p.ct2('setup', 'claude').stderr).toContain('outside the project');
  expect(p.list('../home')).toEqual([]);
});
