/** Every command that writes the ledger, with a project in which it has something to write. */
import { planOf } from '../../../src/features/canvas/plan';
import { tokenOf } from '../../../src/features/canvas/token';
import { proposalOf } from '../../../src/features/canvas/view';
import { openDecision } from '../../../src/ledger/records/decision';
import { canvasSpec } from '../../support/canvas-spec.mjs';
import { CONFIG, deadPid, LONG_AGO, withDoubt } from '../../support/scratch-project.mjs';
import { reviewText } from '../../support/ticket-text.mjs';

const BOUND = { checks: [[1, 'true']] };
const BRANCH = { git: 'branch-per-ticket' };
const WORK = { ...BRANCH, work: { 'src/app.js': 'two\n' } };
/** The records of checks, which a second attempt rightly adds to. */
const RUNS = /^evidence\//;

const lastRound = (p) => p.set('max_review_rounds', 1);
const editCode = (p) => p.write('src/app.js', 'edited\n');
const overdue = (clock) => (p) => p.write(`.ct2/.meta/001.${clock}`, `${LONG_AGO}\n`);
const protocol = (version) => (p) => p.write('.ct2/.protocol-version', `${version}\n`);
const first = (line) => (p, ct2) => ct2(line);
const inTurn =
  (...steps) =>
  async (p, ct2) => {
    let made;
    for (const step of steps) made = await step(p, ct2, made);
    return made;
  };

const message = async (p, ct2) => {
  await ct2('inbox send ct2-helm --from ct2-forge --type blocked --ticket 001 --subject Stuck');
  return p.list('.ct2/inbox/ct2-helm').find((name) => name.endsWith('.md'));
};
const claimed = inTurn(message, (p, ct2, name) => ct2(`inbox claim ct2-helm ${name}`).then(() => name));
const ASK = 'decision ask --role ct2-forge --question Which? --option A --option B';
const question = async (p, ct2) => (await ct2(ASK)).stdout.trim();
const LESSON = 'lesson add --ticket 001 --category flaky-test --rule Wait.';
const lesson = async (p, ct2) => (await ct2(`${LESSON} --json`)).json.id;
const goal = first('goal start Export --slug export --mode production');

const spec = (p) => p.write('../spec.json', JSON.stringify(canvasSpec()));
const GENERATE = 'helm-canvas generate --spec ../spec.json';
const canvas = inTurn(spec, async (p, ct2) => {
  const { decision } = (await ct2(`${GENERATE} --json`)).json;
  const proposal = proposalOf(openDecision(p.ledger, decision));
  p.write('../token', tokenOf(proposal, { ...planOf(proposal.canvas), interpretation: 'confirmed' }));
  return decision;
});
const then = (line) => (p, ct2, id) => ct2(line.replace('$', id)).then(() => id);
const answered = inTurn(canvas, then('helm-canvas recover --file ../token'));
const drafted = inTurn(answered, then('helm-canvas drafts $'));

/** As a kill leaves it just after the move was committed. */
function sealCutShort(p) {
  const effects = [{ do: 'append', path: '.ct2/logs/moves.log', text: 'sealed' }];
  p.rename(p.fileOf(), '.ct2/draft/001-ticket.md');
  p.write(
    '.ct2/.meta/move.json',
    JSON.stringify({ effects, move: { name: '001-ticket.md', from: 'draft', to: 'backlog' } }),
  );
  p.write('.ct2/.meta/lifecycle.lock', `pid: ${deadPid()}\n`);
}

/**
 * A row is a command line, the stage of ticket 001, and:
 *   prepare   makes the rest. What it returns stands for `$` in the command line
 *   project   the options of `projectAt`
 *   always    every fault is tried in every run, and not only in a soak
 *   steps     it makes several changes, each of them whole, and running it again makes the rest
 *   handsOver the ticket that it began is finished by the ordinary commands, and not by running it again
 *   mends     it starts from a ledger that is not sound, so only running it again has to make one
 *   repeats   the files that each attempt adds to
 *   exit      its exit code, if not 0
 */
// prettier-ignore
export const WRITERS = [
  ['seal 001', 'draft', { always: true }],
  ['pickup', 'rejected', { always: true }],
  ['review-enter 001', 'ready', { always: true, project: BOUND, repeats: RUNS }],
  ['reconcile 001 0', 'in-review', { always: true, prepare: inTurn(lastRound, (p) => p.reviews('approved', 'rejected')) }],
  ['revise --from=rejected 001', 'rejected', { always: true }],
  ['reconcile --discover', 'in-review', { project: BOUND, prepare: (p) => p.reviews('approved', 'approved') }],
  ['put-back 001', 'in-progress'],
  ['start 001', 'backlog', { steps: true, project: BRANCH }],
  ['submit 001 --yes', 'in-progress', { steps: true, project: BOUND, repeats: RUNS }],
  ['review 001 --approve', 'in-review', { steps: true }],
  ['edit 001 --priority high', 'backlog'],
  ['say 001 Hurry', 'in-progress'],
  ['send-back 001 --reason Incomplete', 'in-review'],
  ['resume 001', 'in-review', { prepare: inTurn(lastRound, first('send-back 001 --reason Incomplete')) }],
  ['drop 001 --reason Obsolete', 'rejected'],
  ['drop 001 --undo', 'in-review', { prepare: first('drop 001 --reason Obsolete') }],
  ['drop --undo 001', 'in-progress', { prepare: inTurn(first('drop 001 --reason Obsolete'), (p) => p.add('in-progress', { id: '002' })) }],
  ['duration-check', 'in-progress', { prepare: overdue('started') }],
  ['review-watchdog', 'in-review', { prepare: overdue('in-review') }],

  ['new Another', 'draft'],
  ['import tasks.md', 'draft', { steps: true, prepare: (p) => p.write('tasks.md', '- [ ] T1 First\n- [ ] T2 Second (depends on T1)\n') }],
  ['baseline', 'done'],
  ['follow-up 001', 'done', { project: { checks: [[1, 'test -e src/app.js']] }, prepare: inTurn((p) => p.remove('src/app.js'), (p) => p.ct2('recheck')) }],
  ['gate', 'draft', { prepare: (p) => p.edit(CONFIG, /$/, 'gates:\n  lint: "true"\n'), repeats: RUNS }],
  ['gate --adopt', 'draft', { prepare: (p) => p.write('package.json', '{"scripts": {"lint": "true"}}') }],
  ['plan 001', 'in-progress'],
  ['tick 001 1 2', 'in-progress', { steps: true, project: BOUND, repeats: RUNS }],
  ['untick 001 1', 'ready'],
  ['ac-verify 001 --tick', 'in-progress', { project: BOUND, repeats: RUNS }],
  ['accept 001 tests-changed', 'done', { prepare: withDoubt }],
  ['recheck 001 --retire 1 --reason Replaced', 'done', { project: BOUND }],
  ['recheck', 'done', { project: { checks: [[1, 'test -e src/app.js']] }, prepare: (p) => p.remove('src/app.js'), repeats: RUNS, exit: 1 }],
  ...[
    'command --command true --exit-code 0',
    'verifier --name lint --exit-code 0',
    'artifact --path src/app.js',
    'screenshot --path src/app.js',
    'hook-event --hook guard --event stop',
  ].map((kind) => [`evidence ${kind} --ticket 001 --summary Seen`, 'in-progress', { steps: true }]),
  ['sidecar-publish ../review.md 001-cc-r0.md', 'in-review', { prepare: (p) => p.write('../review.md', reviewText('cc', 'approved')) }],
  ['sealed-baseline backfill', 'backlog', { mends: true, prepare: (p) => p.remove('.ct2/reviews/001-sealed.md') }],
  ['sealed-baseline write .ct2/backlog/001-ticket.md .ct2/reviews/001-sealed.md', 'backlog', { mends: true, prepare: (p) => p.remove('.ct2/reviews/001-sealed.md') }],
  ['role-run --role forge --ticket 001 -- true', 'in-progress', { repeats: /^telemetry\// }],
  ['github-consent', 'draft'],

  ['inbox send ct2-forge --type clarification --subject Retries', 'draft'],
  ['inbox claim ct2-helm $', 'draft', { prepare: message }],
  ['inbox ack ct2-helm $', 'draft', { prepare: claimed }],
  ['inbox release ct2-helm $', 'draft', { prepare: claimed }],
  ['inbox reply $ --body Proceed', 'draft', { prepare: message }],
  ['inbox dismiss $', 'draft', { prepare: message }],
  [ASK, 'draft'],
  ['decision answer $ --choice A', 'draft', { prepare: question }],
  ['decision expire $', 'draft', { prepare: question }],
  [LESSON, 'draft'],
  ['lesson retire --id $ --reason Mended', 'draft', { prepare: lesson }],
  ['goal start Export --slug export', 'draft'],
  ['goal add-ticket export 001', 'draft', { prepare: goal }],
  ['goal audit export', 'done', { prepare: inTurn(goal, first('goal add-ticket export 001')), repeats: /^goals\/export\/(audit|ledger)/ }],
  ['goal complete export --force', 'draft', { prepare: goal, repeats: /^goals\/export\/(audit|ledger)/ }],
  ['goal pause export', 'draft', { prepare: goal }],
  ['goal resume export', 'draft', { prepare: inTurn(goal, first('goal pause export')) }],
  ['goal abandon export', 'draft', { prepare: goal }],

  [GENERATE, null, { prepare: canvas }],
  ['helm-canvas start Export', null],
  ['helm-canvas recover --file ../token', null, { prepare: canvas }],
  ['helm-canvas drafts $', null, { prepare: answered }],
  ['helm-canvas settle $ 1 --note Later', null, { prepare: drafted }],
  ['helm-canvas finish $', null, { steps: true, prepare: inTurn(drafted, then('helm-canvas settle $ 1 --note Later')) }],
  ['helm-canvas seal 001', null, { prepare: inTurn(drafted, first('seal 001')) }],
  ['helm-canvas expire 001', null, { prepare: answered }],

  ['init --git-strategy none', null, { mends: true, prepare: (p) => p.remove('.ct2') }],
  ['init --repair', 'draft', { mends: true, prepare: (p) => ['config', 'in-review'].forEach((name) => p.remove(`.ct2/${name}`)) }],
  ['migrate-0.1-0.2', 'backlog', { mends: true, repeats: /^\.migrations\//, prepare: inTurn(protocol('0.1'), (p) => p.remove('.ct2/reviews/001-sealed.md'), (p) => p.editTicket('total-attempts: 0\n', '')) }],
  ['migrate-0.2-0.3', 'backlog', { mends: true, repeats: /^\.migrations\//, prepare: protocol('0.2') }],
  ['migrate-0.3-0.4', 'backlog', { mends: true, repeats: /^\.migrations\//, prepare: inTurn(protocol('0.3'), (p) => p.remove('.ct2/config/planning-lints.json')) }],
  ['restore', 'rejected', { mends: true, project: { git: 'none' }, prepare: inTurn(first('new Another'), (p) => p.remove('.ct2')) }],
  ['verify --repair', 'backlog', { mends: true, prepare: sealCutShort }],
  ['verify --repair --json', 'rejected', { mends: true, prepare: inTurn((p) => p.editTicket('status: rejected', 'status: draft'), (p) => p.rename(p.fileOf(), '.ct2/draft/001-ticket.md')) }],

  ['git-start 001', 'backlog', { steps: true, project: BRANCH, prepare: first('pickup') }],
  ['put-back 001 --json', 'in-progress', { steps: true, project: BRANCH, prepare: editCode }],
  ['unpark', 'backlog', { steps: true, project: BRANCH, prepare: inTurn(editCode, first('pickup --park')) }],
  ['worktree 001', 'in-review', { steps: true, project: WORK, prepare: (p) => p.git('switch', 'main') }],
  ['review-enter 001 --json', 'ready', { steps: true, project: WORK }],
  ['refresh 001', 'in-review', { steps: true, project: WORK, prepare: (p) => [p.git('switch', 'main'), p.commit({ 'other.js': '' })] }],
  ['land 001 --local', 'done', { steps: true, project: WORK }],
  ['git-cleanup 001', 'rejected', { steps: true, project: WORK }],
  ['quick Reword --check true', null, { steps: true, handsOver: true, project: BRANCH, prepare: editCode, repeats: RUNS }],
];

/** The commands with no row, by reason. */
// prettier-ignore
export const WITHOUT_ROW = {
  'write nothing in the ledger': [
    'status', 'show', 'log', 'doctor', 'cost', 'needs-you', 'ticket-audit', 'plan-audit', 'guard', 'setup', 'completion', 'inbox list',
    'decision wait', 'decision format', 'decision list', 'lesson digest', 'lesson list', 'goal status',
    'sealed-baseline check', 'auto status', 'auto check-plan', 'proof export', 'proof verify',
  ],
  'need GitHub': [
    'git-submit', 'git-finalize', 'pr-review', 'pr-respond', 'pr-merge-ready', 'issue-adopt', 'issue-mirror',
  ],
  'need a terminal, or serve or supervise an agent': [
    'self-review', 'agent', 'mcp', 'helm', 'forge', 'lens-cc', 'lens-cx', 'run', 'stop', 'helm-auto', 'autoplan',
    ...['full', 'sweep', 'clean', 'prd', 'milestone', 'design', 'resume', 'pause', 'stop'].map((name) => `auto ${name}`),
  ],
};
