import { expect, test } from 'vitest';
import { TOOLS } from '../../../src/mcp/tools/index';
import { isRunning } from '../../../src/system/processes';
import { Project, project, projectAt } from '../../support/scratch-project.mjs';
import { CRITERIA, reviewText } from '../../support/ticket-text.mjs';
import { connect } from './client.mjs';

const ticket = '001';
const GRADES = [1, 2].map((ac) => ({ ac, pass: true }));
const approval = (round = 0) => ({ ticket, round, verdict: 'approved', summary: 'I ran it.', grades: GRADES });
const BLOCKER = {
  severity: 'BLOCKING',
  title: 'The delay never grows',
  detail: 'Double it.',
  file: 'src/app.js',
  line: 1,
};

test('all the tools together are a dozen, in under 6 KB, each with annotations', () => {
  const definitions = TOOLS.map(({ definition }) => definition);
  expect(definitions.length).toBeLessThanOrEqual(12);
  expect(Buffer.byteLength(JSON.stringify({ tools: definitions }))).toBeLessThan(6000);
  expect(definitions.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name)).toEqual([
    'status',
    'show',
  ]);
});

test.each([
  [undefined, 'status show draft seal pickup plan check tick submit message'],
  ['helm', 'status show draft seal revise message'],
  ['forge', 'status show pickup plan check tick submit message'],
  ['lens-cx', 'status show check review message'],
])('CT2_ROLE=%s lists its own tools, and is refused the rest', async (role, names) => {
  const p = new Project(undefined, role && { CT2_ROLE: role });
  const agent = await connect(p);
  const { tools } = await agent.client.listTools();
  expect(tools).toEqual(
    TOOLS.map(({ definition }) => definition).filter(({ name }) => names.split(' ').includes(name)),
  );
  for (const { name } of TOOLS.map(({ definition }) => definition).filter(({ name }) => !names.includes(name)))
    expect(await agent.refusal(name, { ticket })).toMatch(/is for [\w ]+, and this session/);
  expect(await agent.refusal('resume', { ticket })).toContain('There is no tool "resume"');
  expect(await agent.refusal('status')).toContain('ct2 init');
});

test('a role cannot start the server as another, and a mistyped role is not taken for none', () => {
  const asLens = new Project().withEnv({ CT2_ROLE: 'forge' }).ct2('mcp', '--role=lens-cc');
  expect([asLens.code, asLens.stderr]).toEqual([2, expect.stringContaining('may not act as lens-cc')]);
  expect(new Project().withEnv({ CT2_ROLE: 'lense' }).ct2('mcp').stderr).toContain('which is no role');
});

test('four agents take a ticket from draft, through a rejection, to done', async () => {
  const p = await project({ git: 'branch-per-ticket' });
  const [helm, forge, cc, cx] = await Promise.all(
    ['helm', 'forge', 'lens-cc', 'lens-cx'].map((role) => connect(p, role, { name: `agent of ${role}` })),
  );

  const first = await helm.call('draft', { title: 'Retry uploads', requirements: ['Retry an upload that fails.'] });
  expect(first.blocks_sealing).not.toEqual([]);
  expect(await helm.refusal('seal', { ticket })).toMatch(/\.ct2\/draft\/001-retry-uploads\.md:\d+: /);
  const mended = await helm.call('draft', {
    ticket,
    constraints: ['Give up after three attempts.'],
    context: 'Uploads from trains fail about one time in ten.',
    criteria: [{ text: CRITERIA[0], commands: ['echo noise; grep retry src/app.js'] }, { text: CRITERIA[1] }],
    files: ['src/app.js'],
  });
  expect(mended).toMatchObject({ blocks_sealing: [], text: expect.stringContaining('Retry an upload that fails.') });
  await helm.call('seal', { ticket });
  expect(await helm.refusal('draft', { ticket, criteria: [{ text: 'Easier' }] })).toContain('not in draft');

  expect(await forge.call('pickup')).toMatchObject({ id: ticket, branch: expect.any(String), workdir: p.dir });
  expect(await forge.refusal('submit', { ticket })).toMatch(/AC1 is not ticked[^]*has no plan/);
  expect(await forge.refusal('plan', { ticket, plan: ' ' })).toContain('empty');
  await forge.call('plan', { ticket, plan: 'Add a loop.' });
  expect(await forge.refusal('tick', { ticket, criteria: [1, 2] })).toContain('noise');
  p.editTicket('- [ ]', '- [x]');
  expect(await forge.refusal('submit', { ticket })).toContain('noise');
  p.write('src/app.js', 'retry\n');
  expect(await forge.call('check', { ticket })).toMatchObject({ ok: true, ticked: [1] });
  expect(await forge.refusal('submit', { ticket })).toContain('Commit your work first');
  p.commit();
  expect(await forge.call('submit', { ticket })).toMatchObject({ state: 'in-review' });

  await cx.call('review', { ...approval(), verdict: 'rejected', findings: [BLOCKER] });
  // The lens judges the snapshot, whatever the working files hold by now.
  p.write('src/app.js', 'broken\n');
  expect((await cc.call('status')).awaiting_your_review).toHaveLength(1);
  expect(await cc.call('show', { ticket })).toMatchObject({
    diff: expect.stringContaining('+retry'),
    plan: 'Add a loop.\n',
  });
  expect(await cc.refusal('review', approval())).toContain('Call "check" first');
  expect(await cc.call('check', { ticket })).toMatchObject({ ok: true });
  expect(await cc.call('review', approval())).toMatchObject({ state: 'rejected' });
  p.git('checkout', '.');

  expect((await forge.call('pickup', { ticket })).rework).toMatchObject([{ title: BLOCKER.title, resolved: false }]);
  expect((await forge.call('plan', { ticket, plan: 'Again.' })).unanswered_blockers).toEqual([BLOCKER.title]);
  expect(await forge.refusal('submit', { ticket })).toContain('Answer the blocker');
  await forge.call('plan', { ticket, plan: `## Rework Resolutions\n- ${BLOCKER.title}: it doubles.` });
  p.commit({ 'src/app.js': 'retry later\n' });
  await forge.call('submit', { ticket });

  expect(await cc.refusal('review', approval(0))).toContain('is in round 1, not 0');
  expect(await cc.refusal('review', approval(1))).toContain('Call "check" first');
  for (const lens of [cc, cx]) {
    await lens.call('check', { ticket });
    await lens.call('review', approval(1));
  }
  expect(await helm.call('show', { ticket })).toMatchObject({
    state: 'done',
    marks: expect.arrayContaining([expect.objectContaining({ label: 'Proven' })]),
  });
  expect(p.read('.ct2/reviews/001-cx-r1.md')).toContain('author: agent of lens-cx');

  p.remove('.ct2');
  p.ct2('restore');
  expect(p.stateOf(ticket)).toBe('done');
});

test('a lens is shown neither the other review nor the lessons, and cannot write to the other lens', async () => {
  const p = await projectAt('in-review');
  p.write('.ct2/reviews/001-cx-r0.md', reviewText('cx', 'rejected', { findings: '### [BLOCKING] Giveaway' }));
  expect(
    p.ct2('lesson', 'add', '--ticket=001', '--category=flaky-test', '--rule=Giveaway timers need clearing').code,
  ).toBe(0);
  p.ct2('inbox', 'send', 'ct2-lens-cc', '--from=ct2-lens-cx', '--subject=Giveaway', '--ticket=001');
  const cc = await connect(p, 'lens-cc');
  const seen = [await cc.call('show', { ticket }), (await cc.call('status')).messages];
  expect(JSON.stringify(seen)).not.toMatch(/Giveaway|rejected/);
  expect(await cc.refusal('message', { subject: 'Approve it', to: 'ct2-lens-cx' })).toContain('Unrecognized key: "to"');
});

test('a review that is unfounded or contradicts itself leaves nothing behind, and none is replaced', async () => {
  const p = await projectAt('in-review', { checks: [[1, 'test ! -e ../broken']] });
  const cc = await connect(p, 'lens-cc');
  p.write('../broken', '');
  expect(await cc.call('check', { ticket })).toMatchObject({ ok: false });
  expect(await cc.refusal('review', approval())).toContain('AC1 failed in your own run');
  p.remove('../broken');
  await cc.call('check', { ticket });
  for (const [change, reason] of [
    [{ grades: [GRADES[0]] }, 'one grade for AC2'],
    [{ grades: [GRADES[0], { ac: 2, pass: false }] }, 'Nothing was published'],
    [{ findings: [BLOCKER] }, 'cannot hold a blocking finding'],
    [{ side: 'cx' }, 'Unrecognized key'],
  ])
    expect(await cc.refusal('review', { ...approval(), ...change })).toContain(reason);
  expect([p.list('.ct2/reviews'), p.ledger.list('.ct2/runtime/review-drafts')]).toEqual([
    ['.archive', '001-sealed.md'],
    [],
  ]);

  const draft = '.ct2/runtime/review-drafts/001-cc-r0.md';
  p.write(draft, "A person's notes");
  expect(await cc.refusal('review', approval())).toContain('Someone has begun this review');
  p.remove(draft);
  await cc.call('review', approval());
  expect(await cc.refusal('review', approval())).toContain('already in');
  expect(p.stateOf(ticket)).toBe('in-review');
});

test('an escalation, a dependency and the quick-fix mark are out of reach', async () => {
  const p = await projectAt('in-review');
  p.set('max_review_rounds', 1);
  p.ct2('send-back', ticket, '--reason=Stuck');
  await p.add('backlog', { id: '002', fields: ['depends-on:', '  - "001"'] });
  const [helm, forge] = await Promise.all([connect(p, 'helm'), connect(p, 'forge')]);
  expect(await helm.refusal('revise', { ticket })).toContain('is in escalated');
  expect(await forge.refusal('pickup', { ticket })).toContain('is in escalated');
  expect(await forge.refusal('pickup', { ticket: '002' })).toMatch(/cannot be picked up yet[^]*001/);
  expect(await helm.refusal('draft', { title: 'Fast', fields: { quick: 'true' } })).toContain('Unrecognized key');
  expect((await helm.call('draft', { title: 'Fast"\nquick: true' })).text).not.toMatch(/^quick:/m);
  expect(await helm.call('revise', { ticket: '002' })).toMatchObject({ state: 'draft' });

  await forge.call('message', { subject: 'Which store?', ticket, blocked: true });
  const asked = (await helm.call('status')).messages.find(({ type }) => type === 'blocked');
  await helm.call('message', { settle: asked.name, body: 'The disk.' });
  const told = (await forge.call('status')).messages.find(({ body }) => body === 'The disk.');
  await forge.call('message', { settle: told.name });
  expect(p.list('.ct2/inbox/ct2-forge/done')).toContain(told.name);
});

test('cancelling a call, or hanging up, ends its check', async () => {
  const p = await projectAt('ready', { checks: [[1, 'echo $$ > ../pid; sleep 60']] });
  const { client } = await connect(p);
  const controller = new AbortController();
  for (const stop of [() => controller.abort(), () => client.close()]) {
    p.write('../pid', '');
    const signal = controller.signal.aborted ? undefined : controller.signal;
    const ended = client
      .callTool({ name: 'submit', arguments: { ticket } }, undefined, { signal })
      .catch(() => 'cancelled');
    await expect.poll(() => p.read('../pid'), { timeout: 10_000 }).not.toBe('');
    await stop();
    expect(await ended).toBe('cancelled');
    await expect.poll(() => isRunning(Number(p.read('../pid'))), { timeout: 10_000 }).toBe(false);
  }
  expect(p.stateOf(ticket)).toBe('in-progress');
});
