import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { COMMANDS } from '../../../src/cli/commands/index';
import { proposal, scriptAgents, writes } from '../../support/agent-script.mjs';
import { CT2, Project, project, projectAt, withDoubt } from '../../support/scratch-project.mjs';
import { reviewText } from '../../support/ticket-text.mjs';

/** For each command, a stage of ticket 001 and arguments with which it succeeds there. */
const CALLS = {
  init: ['draft', '--repair'],
  new: ['draft', 'A title'],
  import: ['draft', '../../.ct2/draft/001-ticket.md'],
  baseline: ['done'],
  completion: ['draft', 'bash'],
  quick: ['draft', 'A fix', '--check=true'],
  'self-review': ['in-review', '001'],
  worktree: ['in-progress', '001'],
  unpark: ['draft'],
  refresh: ['in-review', '001'],
  land: ['done', '001'],
  resume: ['in-review', '001'],
  drop: ['draft', '001', '--reason=No'],
  restore: ['draft'],
  helm: ['draft', 'Export the orders'],
  forge: ['draft', '--once'],
  'lens-cc': ['draft'],
  'lens-cx': ['draft'],
  run: ['draft'],
  'helm-auto': [
    'draft',
    'Harden',
    '--target=.',
    '--horizon=today',
    '--stopping-rule=1',
    '--quality-bar=checked',
    '--sources=repository',
    '--seal-policy=draft',
  ],
  auto: ['draft', 'prd', 'Export the orders'],
  autoplan: ['draft', '7'],
  gate: ['draft', '--list'],
  say: ['in-progress', '001', 'Use three retries'],
  log: ['draft', '001'],
  stop: ['draft'],
  doctor: ['draft'],
  goal: ['draft', 'status'],
  cost: ['draft'],
  'role-run': ['draft', '--role=forge', 'true'],
  status: ['draft'],
  show: ['draft', '001'],
  seal: ['draft', '001'],
  pickup: ['draft'],
  start: ['backlog', '001'],
  submit: ['in-progress', '001', '--yes'],
  review: ['in-review', '001', '--approve'],
  proof: ['done', 'export', '001'],
  edit: ['backlog', '001', '--priority=high'],
  plan: ['in-progress', '001'],
  'ac-verify': ['in-progress', '001'],
  tick: ['in-progress', '001', '1'],
  untick: ['ready', '001', '1'],
  evidence: ['draft', 'hook-event', '--ticket=001', '--summary=s', '--hook=h', '--event=e'],
  'review-enter': ['ready', '001'],
  'sidecar-publish': ['in-review', 'review.md', '001-cc-r0.md'],
  reconcile: ['in-review', '001', '0'],
  recheck: ['done'],
  accept: ['done', '001', 'tests-changed'],
  'follow-up': ['done', '001'],
  'put-back': ['in-progress', '001'],
  'send-back': ['in-review', '001', '--reason=Stuck'],
  revise: ['rejected', '001', '--from=rejected'],
  'git-start': ['in-progress', '001'],
  'git-submit': ['in-progress', '001'],
  'git-finalize': ['done', 'approved', '001'],
  'git-cleanup': ['draft', '001'],
  'pr-review': ['done', '001', '001-cc-r0.md'],
  'pr-respond': ['rejected', '001'],
  'pr-merge-ready': ['done', '001', '--reconciler-summary'],
  'issue-adopt': ['draft', '7'],
  'issue-mirror': ['backlog', '001'],
  'github-consent': ['draft'],
  'duration-check': ['in-progress'],
  'review-watchdog': ['in-review'],
  inbox: ['draft', 'list'],
  'needs-you': ['in-review'],
  'helm-canvas': ['draft', 'start', 'Export the orders'],
  decision: ['draft', 'ask', '--role=ct2-forge', '--question=Which store?'],
  lesson: ['draft', 'digest', '--role=forge'],
  agent: ['draft', 'helm', '--use=claude', '--dry-run'],
  setup: ['draft', 'codex'],
  mcp: [],
  guard: [],
  verify: ['draft'],
  'ticket-audit': ['draft'],
  'plan-audit': ['ready'],
  'sealed-baseline': ['backlog', 'backfill'],
  'migrate-0.1-0.2': ['draft'],
  'migrate-0.2-0.3': ['draft'],
  'migrate-0.3-0.4': ['draft'],
};

/** What a command needs beyond the stage. */
const SETUP = {
  accept: withDoubt,
  'follow-up'(p) {
    p.write('broken', '');
    p.ct2('recheck');
  },
  resume(p) {
    p.set('max_review_rounds', 1);
    p.ct2('send-back', '001', '--reason=Stuck');
  },
  helm: (p) =>
    scriptAgents(p.dir, {
      shape: { answer: { requirements: ['Export.'], tickets: [proposal('export', { covers: [1] })] } },
    }),
  run: (p) => scriptAgents(p.dir, {}),
  'helm-auto': (p) => scriptAgents(p.dir, { discover: { answer: { candidates: [] } } }),
  auto: (p) => scriptAgents(p.dir, { document: writes('prd') }),
  restore: (p) => p.ct2('new', 'Kept'),
};
const NEED_GIT = ['proof', 'quick', 'worktree', 'refresh', 'restore'];
/** They ask a person, so a program can only be refused. */
const INTERACTIVE = ['self-review'];
/** They speak an agent's protocol on stdio, and report nothing of their own. */
const FOR_AGENTS = ['mcp', 'guard'];
/** With no GitHub here they can only fail. The github stage has their successes. */
const NEED_GITHUB = { 'issue-adopt': [1, Object, 'git'], autoplan: [2, Object, 'usage'] };

test('every command has a row here', () => {
  expect(Object.keys(CALLS).sort()).toEqual(Object.keys(COMMANDS).sort());
});

describe.each(Object.entries(CALLS))('ct2 %s', (name, [stage, ...args]) => {
  test('has a launcher, and help with an example', () => {
    const { status, stdout } = spawnSync(process.execPath, [`${CT2}-${name}`, '--help'], { encoding: 'utf8', env: {} });
    expect(status).toBe(0);
    expect(stdout.split('\nExample:\n')[1]).toContain(`ct2 ${name}`);
  });

  if (FOR_AGENTS.includes(name)) return;

  test('prints one JSON object from a subfolder, and another when it fails', async () => {
    const p = await projectAt(stage, {
      git: NEED_GIT.includes(name) ? 'branch-per-ticket' : undefined,
      checks: [[1, 'echo noise; test ! -e broken']],
    });
    p.write('review.md', reviewText('cc', 'approved'));
    SETUP[name]?.(p);
    const { code, json } = (name === 'init' ? p : p.from('src/deep')).ct2(name, ...args, '--json');
    expect([code, json.constructor, json.error?.code]).toEqual(
      INTERACTIVE.includes(name) ? [2, Object, 'gate'] : (NEED_GITHUB[name] ?? [0, Object, undefined]),
    );
    // One runs these before there is a ledger.
    if (name === 'doctor' || name === 'completion') return;

    const failure = new Project().ct2(name, ...(name === 'init' ? ['nowhere'] : args), '--json');
    expect(failure.json.error).toMatchObject({ code: expect.stringMatching(/^(no-ledger|not-found)$/), problems: [] });
  });
});

test.each([
  [['frobnicate'], 'frobnicate'],
  [['init', '--frobnicate'], '--frobnicate'],
  [['show'], 'ticket'],
  [['inbox'], 'command'],
  [['new', ' '], 'title'],
  [['new', 'A title', '--priority=soon'], 'soon'],
  [['tick', '001', 'first'], 'first'],
  [['reconcile'], 'id'],
  [['evidence', 'command', '--ticket=1', '--summary=s', '--command=c', '--exit-code=ok'], 'whole number'],
])('%j is a usage error that names the mistake, and changes nothing', async (args, mistake) => {
  const p = await project();
  const before = p.contents();
  const { code, json } = p.ct2(...args, '--json');
  expect([code, json.error]).toMatchObject([2, { code: 'usage', message: expect.stringContaining(mistake) }]);
  expect(p.contents()).toEqual(before);
});

test('text from a ticket cannot steer the terminal', async () => {
  const p = await projectAt('draft', { title: 'Red\x07 \x1b[31malert \u202egnp.exe' });
  expect(p.ct2('show', '001').stdout).toContain('001 Red alert gnp.exe\n');
});
