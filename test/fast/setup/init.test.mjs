import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CONFIG, Project, project, projectAt } from '../../support/scratch-project.mjs';

const MARKER = '.ct2/.protocol-version';
const COUNTERS = 'duration-bounce-count: 0\ntotal-attempts: 0\n';

async function oldLedger() {
  const p = await projectAt('backlog');
  const current = p.ticket();
  p.editTicket(COUNTERS, '');
  for (const part of ['.protocol-version', 'reviews/001-sealed.md', 'lessons', 'goals', 'config/planning-lints.json'])
    p.remove(`.ct2/${part}`);
  return { p, current };
}

test('init ends the last exclude rule before adding its own, and publishes nothing by default', () => {
  const p = new Project();
  p.git('init');
  p.write('.git/info/exclude', 'build');
  expect(p.ct2('init').code).toBe(0);
  expect([p.read('.git/info/exclude'), p.git('status', '--porcelain')]).toEqual(['build\n.ct2/\n', '']);
  expect(p.read(CONFIG)).toMatch(/^proof: required$[^]*^github_integration:\n {2}enabled: false$[^]*sidecar-only/m);
});

test('a partial ledger is named as such, and --repair outside git chooses no branches', async () => {
  const p = await project();
  p.remove(CONFIG);
  expect(p.ct2('init')).toMatchObject({ code: 0, stderr: expect.stringContaining('harness.yaml') });
  expect(p.exists(CONFIG)).toBe(false);
  p.ct2('init', '--repair');
  expect(p.read(CONFIG)).toMatch(/^git_strategy: none/m);
});

test('--repair migrates a ledger with no marker before it stamps it', async () => {
  const { p, current } = await oldLedger();
  expect(p.ct2('init', '--repair').code).toBe(0);
  expect([p.read(MARKER), p.ticket(), p.exists('.ct2/reviews/001-sealed.md')]).toEqual(['0.4\n', current, true]);
});

test('the three migrations each back up, change and log, and leave a ledger that works', async () => {
  const { p, current } = await oldLedger();
  const old = p.ticket();
  const steps = [
    ['0.1', '0.2', ['.ct2/backlog/001-ticket.md', '.ct2/reviews/001-sealed.md'], old],
    ['0.2', '0.3', [], current],
    ['0.3', '0.4', ['.ct2/lessons', '.ct2/goals', '.ct2/config/planning-lints.json'], current],
  ];
  expect(p.ct2('pickup')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('ct2-migrate-0.1-0.2 && ct2-migrate-0.2-0.3 && ct2-migrate-0.3-0.4'),
  });

  for (const [from, to, changed, saved] of steps) {
    const { json } = p.ct2(`migrate-${from}-${to}`, '--json');
    expect([json, p.read(MARKER)]).toMatchObject([
      { state: 'migrated', observed: from, target: to, changed },
      `${to}\n`,
    ]);
    const tar = (flags, ...names) => execFileSync('tar', [flags, p.path(json.backup), ...names], { encoding: 'utf8' });
    expect(tar('-xzOf', p.fileOf())).toBe(saved);
    expect(tar('-tzf')).not.toMatch(/\.tmp|\.migrations/);
    expect(p.read(json.backup.replace('.tar.gz', '.log'))).toContain(`changed: ${changed.length}\n`);
  }
  expect([p.ct2('verify', '--strict-sealed-baseline').code, p.ct2('pickup').code]).toEqual([0, 0]);
});

test.each([
  ['0.2', ['migrate-0.2-0.3', '--dry-run'], 0, 'dry-run'],
  ['0.3', ['migrate-0.2-0.3'], 0, 'already-current'],
  ['0.10', ['migrate-0.3-0.4'], 0, 'already-current'],
  ['0.1', ['migrate-0.3-0.4'], 1, undefined],
  ['four', ['migrate-0.1-0.2'], 1, undefined],
  ['four', ['seal', '001'], 2, undefined],
  ['0.4.0', ['revise', '001'], 2, undefined],
  ['0.10', ['new', 'A title'], 2, undefined],
  ['0.3', ['verify', '--repair'], 2, undefined],
])('at protocol %s, %j exits %i and changes nothing', async (marker, args, exit, state) => {
  const p = await projectAt('draft');
  p.write(MARKER, marker);
  const before = p.contents();
  const { code, json } = p.ct2(...args, '--json');
  expect([code, json.state, p.contents()]).toEqual([exit, state, before]);
});
