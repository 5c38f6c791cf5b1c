import { describe, expect, test } from 'vitest';
import { dependsOn, ok, refused, repository } from '../../support/day.mjs';
import { LONG_AGO, projectAt } from '../../support/scratch-project.mjs';
import { draftText, reviewText } from '../../support/ticket-text.mjs';

describe('resume', () => {
  test('returns an overdue review with the approval that was in', async () => {
    const p = await projectAt('in-review');
    p.write('.ct2/reviews/001-cc-r0.md', reviewText('cc', 'approved'));
    p.write('.ct2/.meta/001.in-review', LONG_AGO);
    ok(p, 'review-watchdog');
    expect(p.withEnv({ CT2_ROLE: 'ct2-forge' }).ct2('resume', '001').stderr).toContain('Only a person');
    ok(p, 'resume', '001');
    ok(p, 'review-watchdog');
    expect(ok(p, 'show', '001', '--json').json).toMatchObject({
      state: 'in-review',
      round: 0,
      lenses: { cc: 'approved' },
    });
  });

  test('gives a ticket that has used its rounds one more, each time', async () => {
    const p = await projectAt('in-review');
    p.set('max_review_rounds', 1);
    for (const round of [0, 1]) {
      ok(p, 'send-back', '001', '--reason', 'Not yet.');
      expect([p.stateOf(), ok(p, 'resume', '001', '--json').json.to]).toEqual(['escalated', 'rejected']);
      for (const args of ['pickup', 'plan 001', 'review-enter 001']) ok(p, ...args.split(' '));
      expect(p.ticket()).toContain(`review-round: ${round + 1}`);
    }
  });

  test('returns a timed-out ticket to its slot, or to the backlog if that is taken', async () => {
    const p = await projectAt('ready');
    p.set('max_duration_bounces', 1);
    p.write('.ct2/.meta/001.started', LONG_AGO);
    ok(p, 'duration-check');
    const busy = await p.copy().add('in-progress', { id: '002' });
    expect([p, busy].map((each) => ok(each, 'resume', '001', '--json').json.to)).toEqual(['in-progress', 'backlog']);
    expect(ok(p, 'duration-check', '--json').stdout).toContain('within-limit');
  });
});

describe('drop', () => {
  test.each(['draft', 'backlog', 'ready', 'in-review', 'rejected'])(
    'a ticket that is %s comes back byte for byte',
    async (stage) => {
      const p = await (await repository()).add(stage);
      const records = () =>
        ['reviews', 'plans', 'evidence'].map((folder) =>
          Object.entries(p.contents(`.ct2/${folder}`)).filter(([, text]) => text !== null),
        );
      const before = [p.fileOf(), p.ticket(), records(), p.git('branch')];
      ok(p, 'drop', '001', '--reason', 'Not needed.');
      expect([p.filesOf('001'), p.exists('.ct2/reviews/001-sealed.md'), ok(p, 'verify').stderr]).toEqual([
        [],
        false,
        '',
      ]);
      expect(ok(p, 'new', 'Another', '--json').json.id).toBe('002');
      ok(p, 'drop', '1', '--undo');
      expect([p.fileOf(), p.ticket(), records(), p.git('branch')]).toEqual(before);
      ok(p, 'verify');
    },
  );

  test('its uncommitted work goes and returns with it', async () => {
    const p = await (await repository()).add('in-progress');
    p.write('src/new.js', 'new\n');
    ok(p, 'drop', '001', '--reason', 'Not needed.');
    expect(p.exists('src/new.js')).toBe(false);
    const busy = await p.copy().add('in-progress', { id: '002', title: 'Other' });
    expect([p, busy].map((each) => ok(each, 'drop', '001', '--undo', '--json').json.to)).toEqual([
      'in-progress',
      'backlog',
    ]);
    expect([p.read('src/new.js'), busy.exists('src/new.js'), ok(busy, 'verify').code]).toEqual(['new\n', false, 0]);
  });

  test('dependants are flagged, the id cannot be taken, and done stays done', async () => {
    const p = await (await repository()).add('done', { id: '003' });
    await p.add('backlog');
    await p.add('backlog', { id: '002', fields: dependsOn('001') });
    refused(p, /--reason/, 'drop', '001');
    refused(p, /is in done/, 'drop', '003', '--reason', 'Too late.');
    expect(ok(p, 'drop', '001', '--reason', 'The vendor fixed it.').stderr).toContain('002');
    for (const args of [['pickup'], ['needs-you'], ['status']]) {
      const { stdout, stderr } = ok(p, ...args);
      expect(stdout + stderr).toContain('001, which was dropped (The vendor fixed it.)');
    }
    refused(p, /--undo/, 'show', '001');
    p.write('.ct2/draft/001-again.md', draftText());
    refused(p, /belongs to a dropped ticket/, 'seal', '001');
  });
});
