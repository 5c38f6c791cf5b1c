import path from 'node:path';
import { expect, test } from 'vitest';
import { deadPid, project, projectAt } from '../../support/scratch-project.mjs';

const listed = (p, ...args) => p.ct2('inbox', 'list', ...args, '--json').json.messages;

test("send writes the protocol's format, and a subject cannot add to it", async () => {
  const p = (await projectAt('draft')).withEnv({ CT2_ROLE: 'forge' });
  const flags = ['--type=blocked', '--ticket=1', '--subject=How many\nretries?', '--body=Three or five.'];
  const file = p.ct2('inbox', 'send', 'ct2-helm', ...flags).stdout.trim();
  const id = path.basename(file, '.md');
  expect(id).toMatch(/^msg-\d{8}T\d{6}Z-\d+-[0-9a-f]{8}$/);
  expect(p.read(file).replace(/(?<=timestamp: )\S+Z/, 'TIME')).toBe(
    `---\nid: ${id}\nfrom: ct2-forge\nto: ct2-helm\ntype: blocked\nticket: 001-ticket.md\ntimestamp: TIME\n---\n\n` +
      '## Subject\nHow many retries?\n\n## Body\nThree or five.\n',
  );
});

test('a claimed message stays in view, can be released, and is never changed', async () => {
  const p = await project();
  p.write('.ct2/inbox/ct2-forge/note.md', 'Not even frontmatter.');
  p.write('.ct2/.meta/inbox-ct2-forge-note.md.lock', `pid: ${deadPid()}\n`);
  const after = (move) => [p.ct2('inbox', move, 'ct2-forge', 'note.md').code, ...listed(p).map(({ state }) => state)];
  expect(['claim', 'claim', 'release', 'release', 'claim', 'ack'].map(after)).toEqual([
    [0, 'claimed'],
    [2, 'claimed'],
    [0, 'unread'],
    [2, 'unread'],
    [0, 'claimed'],
    [0],
  ]);
  expect(p.read(listed(p, '--all')[0].path)).toBe('Not even frontmatter.');
});

test('messages are listed by their time, then their name', async () => {
  const p = await project();
  for (const [name, second] of Object.entries({ a: 2, b: 1, c: 1 }))
    p.write(`.ct2/inbox/ct2-helm/${name}.md`, `---\ntimestamp: 2020-01-01T00:00:0${second}Z\n---\n`);
  expect(listed(p, 'ct2-helm').map(({ name }) => name)).toEqual(['b.md', 'c.md', 'a.md']);
});

test.each([
  [['send', 'forge', '--subject=Hello']],
  [['send', '../draft', '--subject=Hello']],
  [['send', 'ct2-forge', '--subject= ']],
  [['list', 'ct2-froge']],
  [['claim', 'ct2-froge', 'a.md']],
  [['claim', 'ct2-forge', 'done']],
  [['claim', 'ct2-forge', '..']],
])('inbox %j exits 2 and creates nothing', async (args) => {
  const p = await project();
  const before = p.contents();
  expect([p.ct2('inbox', ...args).code, p.contents()]).toEqual([2, before]);
});
