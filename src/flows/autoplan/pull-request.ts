/** The checkpoint, the push and the pull request. */
import { recordOnTicket } from '../../core/git/branches/branches';
import { withoutClosingKeywords } from '../../core/git/branches/closing-keywords';
import { withoutTraces } from '../../core/git/branches/pull-request-body';
import { openPullRequest, pushOnce } from '../../core/git/branches/push';
import { workdirOf } from '../../core/git/files/workdir';
import type { GitHub } from '../../features/github/client';
import { isOpen, type Issue, loadIssue } from '../../features/github/issues';
import { pullRequestAddress } from '../../features/github/pull-request';
import { blocks, fitted } from '../../features/github/text';
import { amendAutoplan, autoplanRecord } from '../../ledger/records/autoplan';
import { fenced } from '../../runtime/prompt';
import { Git } from '../../system/git';
import { oneLine } from '../../system/terminal-text';
import { decide } from '../supervisor/decisions';
import { Stop, type SupervisedRun } from '../supervisor/run';
import type { WorkPlan } from './building';
import { assertUntaken, issueVersion } from './issue';
import { ticketOfRun } from './ticket';
import { BREAK_IT, type Vetted } from './vetting';

const [PUSH, NOT_NOW] = ['Push, and open the pull request', 'Not now'];
const SHOWN_LINES = 20;

const listed = (items: string[], none: string): string => items.map((item) => `- ${oneLine(item)}`).join('\n') || none;

/** What a person should weigh, since no gate can. */
function judgementCalls(run: SupervisedRun, { agreed, size }: WorkPlan, { unsettled }: Vetted): string[] {
  const broken = run.log.all('decision').filter(({ key, answer }) => key.startsWith('frozen:') && answer === BREAK_IT);
  return [
    ...unsettled.map(({ text, finding = text, detail }) => `Not settled: ${finding} ${detail}`),
    ...broken.map(({ key }) => `A breaking change to the frozen contract ${key.replace(/^frozen:\w*:/, '')}.`),
    ...(agreed.scope_change?.trim() ? [`A change of scope: ${agreed.scope_change}`] : []),
    ...(size.isRisky ? [`It is risky: ${size.signal}`] : []),
    ...ticketOfRun(run).criteria.flatMap(({ number, label }) =>
      ticketOfRun(run).bindings.some(({ ac }) => ac === number) ? [] : `No check shows this: ${label}`,
    ),
  ];
}

function bodyOf(run: SupervisedRun, workPlan: WorkPlan, vetted: Vetted): string {
  const { id, criteria } = ticketOfRun(run);
  const { number } = run.profile.issue!;
  const gates = vetted.gates.map(({ name, command, outcome, output }) =>
    blocks(
      `**${name}** ${outcome}`,
      fenced([`$ ${command}`, ...output.trim().split('\n').slice(-SHOWN_LINES)].join('\n').slice(-4000)),
    ),
  );
  const prose = (items: string[], none: string) => withoutTraces(listed(items, none));
  const text = blocks(
    '## What needs judgement',
    prose(judgementCalls(run, workPlan, vetted), 'Nothing beyond the usual.'),
    '## Gates',
    gates.join('\n').trim() || 'The repository has none.',
    '## What is left out',
    prose(
      workPlan.agreed.live.map((item) => `Needs live infrastructure: ${item}`),
      'Nothing.',
    ),
    '## What it does',
    prose(
      criteria.map(({ label }) => label),
      '',
    ),
  );
  const closing = autoplanRecord.read(run.ledger, id)?.closes ? `Closes #${number}` : '';
  return blocks(withoutClosingKeywords(fitted(text)).trim(), `Refs #${number}`, closing);
}

/** `--yes` answers it, unless something is unsettled. Returns whether a person was asked. */
async function passCheckpoint(run: SupervisedRun, git: Git, workPlan: WorkPlan, vetted: Vetted): Promise<boolean> {
  const { log } = run;
  const { tip, gates, unsettled } = vetted;
  const key = `push@${tip}+${unsettled.length}`;
  if (log.run.mayPush && unsettled.length === 0) {
    run.route('checkpoint', 'No checkpoint', '--yes was given.');
    return false;
  }
  const question = [
    `Push ${ticketOfRun(run).branch}, and open a pull request against ${workPlan.base}?`,
    `Commits:\n${listed((await git.run('log', '--reverse', '--format=%h %s', `${log.base}..${tip}`, '--')).split('\n'), '')}`,
    `Gates:\n${listed(
      gates.map(({ name, outcome }) => `${name} ${outcome}`),
      'The repository has none.',
    )}`,
    `For your judgement:\n${listed(judgementCalls(run, workPlan, vetted), 'Nothing.')}`,
  ].join('\n');
  if ((await decide(run, key, { question, options: [PUSH, NOT_NOW] })) === PUSH) return true;
  log.set('decision', key, { answer: undefined, record: undefined });
  throw new Stop('authority', 'You chose not to push. The work is on its branch.');
}

/** Asked just before each push, since a build or a checkpoint can take hours. */
async function assertStillWanted(run: SupervisedRun, github: GitHub): Promise<Issue> {
  const ticket = ticketOfRun(run);
  const [issue, pr] = [await loadIssue(github, run.profile.issue!.number), pullRequestAddress(ticket)];
  if (!pr) await assertUntaken(github, issue, ticket.branch);
  else if (!(await isOpen(github, pr)))
    throw new Stop('authority', `${pr.url} is no longer open. Reopen it, or end this run with "ct2 auto stop".`);
  return issue;
}

async function push(run: SupervisedRun, git: Git, commit: string): Promise<void> {
  const ticket = ticketOfRun(run);
  const branch = ticket.branch!;
  run.checkpoint('CT2', 'the push');
  const refusal = await pushOnce(git, { branch, commit });
  if (!refusal) return;
  const way = /fetch first|non-fast-forward/.test(refusal)
    ? `Someone has added to it. Run "git pull --no-rebase ${await git.remote()} ${branch}" in ${workdirOf(run.ledger, ticket)}.`
    : refusal;
  throw new Stop('authority', `${branch} could not be pushed, and is never forced. ${way}`);
}

/** Each step looks before it acts, so none is done twice after a kill. */
export async function publishPullRequest(
  run: SupervisedRun,
  github: GitHub,
  workPlan: WorkPlan,
  vetted: Vetted,
): Promise<void> {
  const { ledger } = run;
  const git = new Git(ledger.project);
  const ticket = ticketOfRun(run);
  const issue = await assertStillWanted(run, github);
  if (pullRequestAddress(ticket)) return push(run, git, vetted.tip);

  if (issueVersion(issue) !== workPlan.agreed.version) {
    vetted.unsettled.push({
      text: 'The issue has been edited since it was planned, so this does not close it.',
      detail: '',
    });
    amendAutoplan(ledger, ticket.id, { closes: false });
    run.route('keyword', `Refs #${issue.number}`, 'The issue has been edited since it was planned.');
  }
  if ((await git.remoteBranch(ticket.branch!)) !== vetted.tip && (await passCheckpoint(run, git, workPlan, vetted)))
    await assertStillWanted(run, github);
  await push(run, git, vetted.tip);
  const request = { branch: ticket.branch!, base: workPlan.base, title: withoutClosingKeywords(ticket.title) };
  const { pr, failure } = await openPullRequest(ledger, { ...request, body: bodyOf(run, workPlan, vetted) });
  if (!pr) throw new Stop('authority', `${ticket.branch} is pushed, but no pull request was opened: ${failure}`);
  await recordOnTicket(ledger, ticket, 'pr', pr);
  run.context.say(`Opened ${pr}`);
}
