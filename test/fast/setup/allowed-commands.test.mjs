import { expect, test } from 'vitest';
import { AcpReading } from '../../../src/agents/acp-updates';
import { rulePath } from '../../../src/agents/claude';
import { isAllowedCommand, projectScripts } from '../../../src/runtime/allowed-commands';
import { Permissions } from '../../../src/runtime/permissions';

const ALLOWED = ['pytest -k "retry"', 'npm test', 'npm run lint', 'make check', 'a && b', 'node -e "1"', 'cargo test'];

test.each([
  ['pytest -k "retry"', true],
  ['pytest -k "retry" -x', false],
  ['node -e "1" -e "2"', false],
  ['npm test --script-shell=./x.sh', false],
  ['npm test --prefix /other', false],
  ['npm run lint -- --fix src', true],
  ['npm run lint -- --fix ../other', false],
  ['npm run lint -- --config=/other/x.js', false],
  ['cargo test retry -q', true],
  ['cargo test --config x', false],
  ['ls', true],
  ['ls -la src && git status --short', true],
  ['git diff HEAD~1 -- src/a.js', true],
  ['git log --oneline -5 | head', true],
  ['lsof', false],
  ['ls ..', false],
  ['ls ~', false],
  ['ls .*', false],
  ['ls .ct2', false],
  ['git diff "/other/a" src/a.js', false],
  ['git diff --output=a', false],
  ['git diff "--ext-diff"', false],
  ['git difftool', false],
  ['npm run test -- src/a.js 2>&1 | tail -20', true],
  ['cd /work && npm run lint && npm test', true],
  ['a && b', true],
  ['npm run lint:publish', false],
  ['npm test; rm -r src', false],
  ['npm test && rm -r src', false],
  ['npm test\nrm -r src', false],
  ['npm test "$(rm -r src)"', false],
  ['npm test > ~/.profile', false],
  ['cd / && npm test', false],
  ['make check install', false],
])('%j is allowed: %s', (command, isAllowed) => {
  expect(isAllowedCommand(command, ALLOWED, '/work')).toBe(isAllowed);
});

test("a Windows path is written as Claude Code's rules take it", () => {
  expect(['C:\\Users\\me\\.ct2', '/home/me'].map(rulePath)).toEqual(['//c/Users/me/.ct2', '//home/me']);
});

test('a script that ships or changes stored data is left to a person, by its name or by what it runs', () => {
  const harmless = {
    test: 'vitest run test/upload.test.js',
    lint: 'eslint src/push migrations',
    build: 'rm -rf dist && cargo build --release',
    'build:dropdown': 'vite build --mode release',
    generate: 'prisma generate',
  };
  const scripts = {
    ...harmless,
    out: 'npm run build && npm publish',
    all: 'npm run out',
    'db:reset': 'node db.js',
    dbSeed: 'node db.js',
    fresh: 'prisma migrate dev',
    live: 'sh scripts/deploy.sh',
    pack: 'tsc',
    postpack: 'git push',
  };
  const files = {
    '/work/package.json': JSON.stringify({ scripts }),
    '/work/Makefile': 'tidy:\n\tgofmt -w .\nimage:\n\t@docker push app\nworld: tidy image\n',
  };
  const ledger = { workdir: '/work', readIfAble: (file) => files[file], exists: (file) => file in files };
  expect(projectScripts(ledger).map((command) => command.split(' ').at(-1))).toEqual([
    ...Object.keys(harmless),
    'tidy',
  ]);
});

/** An ACP builder's turn, with nobody there to ask. */
function acpTurn() {
  const events = [];
  const emit = (event) => events.push(event);
  const reading = new AcpReading('/work', emit);
  const context = { ledger: { readIfAble: () => undefined }, options: {}, denials: new Set() };
  const { permit } = new Permissions(context, { role: 'forge', cwd: '/work', commands: ALLOWED, emit });
  return {
    events,
    reading,
    say: (text) => reading.update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }),
    asks: (call) => permit(reading.requestFor({ toolCallId: 'a', ...call }), new AbortController().signal),
  };
}

test.each([
  ['/work', true],
  ['.', true],
  ['/other', false],
  ['node_modules/other', false],
])('an allowed command in the folder %s is granted: %s', async (workdir, isGranted) => {
  expect(await acpTurn().asks({ kind: 'execute', rawInput: { command: 'npm test', workdir } })).toBe(isGranted);
});

test.each([
  ['/work/a.js', '/work/b.js', true],
  ['/work/a.js', '/other/b.js', false],
  ['/other/a.js', '/work/b.js', false],
])('an edit that announces %s and asks for %s is granted: %s', async (announced, asked, isGranted) => {
  const { reading, asks } = acpTurn();
  const edit = (path) => ({ toolCallId: 'a', kind: 'edit', content: [{ type: 'diff', path, newText: '1' }] });
  reading.update({ sessionUpdate: 'tool_call', ...edit(announced) });
  expect(await asks(edit(asked))).toBe(isGranted);
});

test('an answer outlasts a late update of a call, but not a new call', () => {
  const { reading, say } = acpTurn();
  reading.update({ sessionUpdate: 'tool_call', toolCallId: 'a', status: 'completed' });
  say('{"summary": "Done."}');
  reading.update({ sessionUpdate: 'tool_call_update', toolCallId: 'a', status: 'completed' });
  expect(reading.answer).toEqual({ summary: 'Done.' });
  reading.update({ sessionUpdate: 'tool_call', toolCallId: 'b' });
  expect(reading.answer).toBeUndefined();
});

test('a secret is masked though the words that mark it were shown before a pause', () => {
  const { reading, say, events } = acpTurn();
  for (const text of ['Send Authorization: Bearer ', 'abcdef0123456789 to it.\nDone.']) {
    say(text);
    reading.flush();
  }
  expect(events.map(({ text }) => text)).toEqual(['Send Authorization: Bearer', '[masked] to it.', 'Done.']);
});
