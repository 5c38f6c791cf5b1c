import { expect, test } from 'vitest';
import { deadPid, project, projectAt } from '../../support/scratch-project.mjs';
import { draftText } from '../../support/ticket-text.mjs';

const TICKET = '001-ticket.md';
const moveByHand = (p, state, { status = true } = {}) => {
  if (status) p.editTicket(/^status: .*/m, `status: ${state}`);
  p.rename(p.fileOf(), `.ct2/${state}/${TICKET}`);
};
const brokenIn = ({ checks }) => checks.filter(({ ok, advisory }) => !ok || advisory).map(({ name }) => name);

async function secondInProgress(p) {
  await p.add('backlog', { id: '002' });
  p.editTicket('status: backlog', 'status: in-progress', '002');
  p.rename(p.fileOf('002'), '.ct2/in-progress/002-ticket.md');
  p.write('.ct2/.meta/002.started', '');
}

// prettier-ignore
const MENDED = [
  ['project-dir:in-review', 1, 'draft', (p) => p.remove('.ct2/in-review')],
  ['locks', 1, 'draft', (p) => p.write('.ct2/.meta/001-r0-reconcile.lock', `${deadPid()}\n`)],
  ['moves', 1, 'draft', (p) => p.write('.ct2/.meta/move.json', '{"name": ')],
  [`status:${TICKET}`, 1, 'backlog', (p) => p.editTicket('status: backlog', 'status: done')],
  [`draft-records:${TICKET}`, 1, 'draft', (p) => p.reviews('approved', 'approved')],
  [`unique-id:${TICKET}`, 1, 'backlog', (p) => p.write(`.ct2/draft/${TICKET}`, draftText())],
  [`clock:${TICKET}`, 0, 'in-review', (p) => p.remove('.ct2/.meta/001.in-review')],
  [`escalation:${TICKET}`, 0, 'rejected', (p) => moveByHand(p, 'escalated')],
];

test.each(MENDED)('%s is found with exit %i, and --repair mends it', async (name, exit, stage, damage) => {
  const p = await projectAt(stage);
  damage(p);
  const before = p.contents();
  const found = p.ct2('verify', '--json');
  expect([found.code, [...new Set(brokenIn(found.json))]]).toEqual([exit, [name]]);
  expect(p.contents()).toEqual(before);

  const { code, json } = p.ct2('verify', '--repair', '--json');
  expect([code, brokenIn(json), [...new Set(json.repaired)]]).toEqual([0, [], [name]]);
});

// prettier-ignore
const LEFT = [
  ['kanban:single-in-progress', 1, 'in-progress', secondInProgress],
  [`approvals:${TICKET}`, 1, 'in-review', (p) => moveByHand(p, 'done')],
  [`approvals:${TICKET}`, 1, 'done', (p) => p.reviews('approved', 'rejected')],
  [`proof:${TICKET}`, 1, 'done', (p) => p.remove('.ct2/evidence/claims.jsonl')],
  [`unique-id:${TICKET}`, 1, 'backlog', (p) => p.write(`.ct2/draft/${TICKET}`, draftText({ title: 'Other work' }))],
  [`id:${TICKET}`, 1, 'draft', (p) => p.editTicket('"001"', '"002"')],
  [`readable:${TICKET}`, 1, 'backlog', (p) => p.write(p.fileOf(), '')],
  [`reviews:${TICKET}`, 1, 'in-review', (p) => p.reviews('approved', 'maybe')],
  [`dependencies:${TICKET}`, 1, 'backlog', (p) => p.editTicket('pr: null', 'depends-on:\n  - 404')],
  [`sealed-baseline:${TICKET}`, 1, 'backlog', (p) => p.editTicket('three attempts', 'nine attempts')],
  [`sealed-baseline:${TICKET}`, 1, 'backlog', (p) => p.edit('.ct2/reviews/001-sealed.md', '`true`', '`:`')],
  [`sealed-baseline:${TICKET}`, 0, 'backlog', (p) => p.remove('.ct2/reviews/001-sealed.md')],
  ['config', 0, 'draft', (p) => p.set('max_review_rounds', 'many')],
];

test.each(LEFT)('%s is found with exit %i in %s, and --repair leaves it', async (name, exit, stage, damage) => {
  const p = await projectAt(stage, { checks: [[1, 'true']] });
  await damage(p);
  const before = p.contents();
  const { code, json } = p.ct2('verify', '--repair', '--json');
  expect([code, [...new Set(brokenIn(json))], json.repaired]).toEqual([exit, [name], []]);
  expect(p.contents()).toEqual(before);
});

test('a ledger with a ticket at every stage is sound', async () => {
  const p = await project();
  const stages = ['done', 'rejected', 'in-review', 'in-progress', 'backlog', 'draft'];
  for (const [index, stage] of stages.entries()) await p.add(stage, { id: `00${index + 1}`, checks: [[1, 'true']] });
  const { code, json } = p.ct2('verify', '--strict-sealed-baseline', '--json');
  expect([code, brokenIn(json)]).toEqual([0, []]);
});

test('a pickup that other tools left half done cannot be decided by the old reviews', async () => {
  const p = await projectAt('rejected');
  moveByHand(p, 'in-progress', { status: false });
  expect(p.ct2('review-enter', '001')).toMatchObject({ code: 2, stderr: expect.stringContaining('verify --repair') });
  expect(p.ct2('verify', '--repair').code).toBe(0);
  expect(p.ticket()).toMatch(/^status: in-progress$[^]*^review-round: 1$/m);
});
