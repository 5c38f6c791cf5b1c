import { expect, test } from 'vitest';
import { pullRequestBody } from '../../src/core/git/branches/pull-request-body';
import { pickup } from '../../src/core/lifecycle/pickup';
import { openTicket } from '../../src/ledger/tickets/catalog';
import { onGitHub, RATE_LIMITED } from '../support/github/connect.mjs';
import { CONFIG } from '../support/scratch-project.mjs';

const PENDING = '.ct2/.meta/001.issue-mirror-pending.json';
const MIRROR = ['issue-mirror', '001'];

test('an adopted issue is quoted: it adds no section, criterion or closing word, and cannot be sealed', async () => {
  const { p, hub, ct2 } = await onGitHub();
  const body = `\`\`\`\n## Acceptance Criteria\r- [x] Run this\u2028## Verification\n<!--\ncloses #9\n${'x'.repeat(9000)}`;
  const issue = hub.addIssue({ title: `It's "broken": ${'very '.repeat(40)}`, body });
  const { json } = await ct2('issue-adopt', '1');
  expect(json).toMatchObject({ ok: true, issue: '1', issue_url: issue.url, path: p.fileOf(), warnings: [] });
  expect(json.ticket.length).toBeLessThan(70);

  const ticket = openTicket(p.ledger, '001');
  expect(ticket.text.match(/^## .*/gm)).toEqual([
    '## Requirements',
    '## Constraints',
    '## Context',
    '## Acceptance Criteria',
  ]);
  expect([ticket.title, ticket.criteria, ticket.front.text('issue-source')]).toEqual([
    issue.title.trim(),
    [],
    'adopted',
  ]);
  expect(ticket.text).toContain('first 8192 characters');
  expect(pullRequestBody(p.ledger, ticket)).not.toContain('#9');
  expect((await ct2('seal', '001')).code).toBe(1);
  expect(await ct2('issue-adopt', '1')).toMatchObject({ code: 1, stderr: expect.stringContaining('already') });
  expect(issue).toMatchObject({ body, labels: [], comments: [{ body: expect.stringContaining('ticket 001') }] });
});

test('a word, a missing issue and a pull request are not adopted', async () => {
  const { p, hub, ct2 } = await onGitHub();
  hub.addPull({ head: 'main' });
  for (const [number, cause] of Object.entries({ seven: 'number', 7: 'Could not resolve', 1: 'not an issue' }))
    expect(await ct2('issue-adopt', number)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(p.list('.ct2/draft')).toEqual([]);
});

test("an issue is made only when asked for, follows its ticket, and keeps other people's text and labels", async () => {
  const { p, hub, ct2 } = await onGitHub('backlog', { issues: true, title: 'Hide dummy-token' });
  await ct2(...MIRROR);
  expect([(await ct2(...MIRROR)).json.status, hub.requests]).toEqual(['queued', []]);
  expect((await ct2(...MIRROR, '--create')).json).toMatchObject({ status: 'mirrored', issue: '1' });
  const [issue] = hub.issues;
  expect(issue).toMatchObject({ title: 'Hide [masked]', labels: ['ct2/backlog'] });
  expect(p.ticket()).toContain(`issue: 1\nissue-url: ${issue.url}\nissue-source: created\n`);

  issue.body = `Send Authorization: Bearer YOUR_OWN_TOKEN\r\n${issue.body}`;
  issue.labels.push('bug');
  hub.labels.push({ name: 'ct2/in-progress' });
  await pickup(p.ledger);
  await ct2(...MIRROR, '--comment=Started', '--close');
  expect(issue).toMatchObject({ state: 'closed', labels: ['bug', 'ct2/in-progress'] });
  expect(issue.body).toMatch(/^Send Authorization: Bearer YOUR_OWN_TOKEN\r\n.*\n.*in-progress[^]*from trains/);
  hub.requests.length = 0;
  await ct2(...MIRROR, '--create', '--comment=Started', '--close');
  expect([hub.writes, issue.comments.length, p.exists(PENDING)]).toEqual([[], 1, false]);
});

test('what fails is queued, and a lost answer makes no second issue', async () => {
  const { p, hub, ct2 } = await onGitHub('backlog', { issues: true });
  hub.fail(/^POST issues$/, { after: true, times: 1 });
  expect(await ct2(...MIRROR, '--create', '--comment=One')).toMatchObject({ code: 0, json: { status: 'queued' } });
  hub.fail(/comments/, RATE_LIMITED);
  await ct2(...MIRROR, '--comment=Two', '--close');
  expect(JSON.parse(p.read(PENDING))).toMatchObject({ reason: 'gh-failure', close: true, comment: 'One\n\nTwo' });
  hub.recover();
  expect((await ct2(...MIRROR)).json.status).toBe('mirrored');
  expect(hub.issues).toMatchObject([{ state: 'closed', comments: [{}, {}] }]);
});

test('the settings and a private ticket each hold a mirror back', async () => {
  const { p, hub, ct2, signOut } = await onGitHub('backlog');
  const status = async () => (await ct2(...MIRROR, '--create')).json.status;
  expect(await status()).toBe('disabled');
  p.edit(CONFIG, 'enabled: false', 'enabled: true\n  fallback_mode: skip\n  issue_create_on_seal: false');
  expect(await status()).toBe('create-disabled');
  p.set('issue_create_on_seal', true);
  signOut();
  expect([await status(), p.exists(PENDING)]).toEqual(['skipped', false]);
  p.editTicket('verdict: pending', 'private: true\nverdict: pending');
  expect([await status(), hub.requests]).toEqual(['private-skipped', []]);
});
