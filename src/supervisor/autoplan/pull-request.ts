/** The checkpoint, the push and the pull request. */
import { autoplanRecord } from '../../ledger/records/autoplan';
import { Git } from '../../system/git';
import { oneLine } from '../../system/terminal-text';
import { recordOnTicket } from '../../workflow/delivery/branches';
import { withoutTraces } from '../../workflow/delivery/pull-request-body';
import { openPullRequest, pullRequestOf, pushOnce } from '../../workflow/delivery/push';
import { withoutClosingKeywords } from '../../workflow/github/keywords';
import { blocks, fitted } from '../../workflow/github/text';
import { decide } from '../auto/decisions';
import { type Run, Stop } from '../auto/run';
import { fenced } from '../prompt';
import type { Course } from './building';
import { ticketOfRun } from './ticket';
import type { Vetted } from './vetting';

const [PUSH, NOT_NOW] = ['Push, and open the pull request', 'Not now'];
const SHOWN_LINES = 20;

const listed = (items: string[], none: string): string => items.map((item) => `- ${oneLine(item)}`).join('\n') || none;

/** What a person should weigh, since no gate can. */
function judgementCalls(run: Run, { agreed, size }: Course, { unsettled }: Vetted): string[] {
  const broken = run.log
    .all('decision')
    .filter(({ key, answer }) => key.startsWith('frozen:') && answer?.startsWith('Accept'));
  return [
    ...unsettled.map(
      ({ text, detail }) => `Not settled in review: ${text.replace(/^This finding is resolved: /, '')} ${detail}`,
    ),
    ...broken.map(({ key }) => `A breaking change to the frozen contract ${key.slice('frozen:'.length)}.`),
    ...(agreed.scope_change?.trim() ? [`A change of scope: ${agreed.scope_change}`] : []),
    ...(size.isRisky ? [`It is risky: ${size.signal}`] : []),
    ...ticketOfRun(run).criteria.flatMap(({ number, label }) =>
      ticketOfRun(run).bindings.some(({ ac }) => ac === number) ? [] : `No check shows this: ${label}`,
    ),
  ];
}

function bodyOf(run: Run, course: Course, vetted: Vetted): string {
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
    prose(judgementCalls(run, course, vetted), 'Nothing beyond the usual.'),
    '## Gates',
    gates.join('\n').trim() || 'The repository has none.',
    '## What is left out',
    prose(
      course.agreed.live.map((item) => `Needs live infrastructure: ${item}`),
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

/** `--yes` answers it, unless a review's finding is still open. */
async function passCheckpoint(run: Run, git: Git, course: Course, vetted: Vetted): Promise<void> {
  const { log } = run;
  const { tip, gates, unsettled } = vetted;
  const key = `push@${tip}`;
  if (log.run.mayPush && unsettled.length === 0) return run.route('checkpoint', 'No checkpoint', '--yes was given.');
  const question = [
    `Push ${ticketOfRun(run).branch}, and open a pull request against ${course.base}?`,
    `Commits:\n${listed((await git.run('log', '--reverse', '--format=%h %s', `${log.base}..${tip}`, '--')).split('\n'), '')}`,
    `Gates:\n${listed(
      gates.map(({ name, outcome }) => `${name} ${outcome}`),
      'The repository has none.',
    )}`,
    `For your judgement:\n${listed(judgementCalls(run, course, vetted), 'Nothing.')}`,
  ].join('\n');
  if ((await decide(run, key, { question, options: [PUSH, NOT_NOW] })) === PUSH) return;
  log.set('decision', key, { answer: undefined, record: undefined });
  throw new Stop('authority', 'You chose not to push. The work is on its branch.');
}

/** Each step looks before it acts, so none is done twice after a kill. */
export async function publish(run: Run, course: Course, vetted: Vetted): Promise<void> {
  const { ledger } = run;
  const git = new Git(ledger.project);
  const ticket = ticketOfRun(run);
  const branch = ticket.branch!;
  await run.once('checkpoint', () => passCheckpoint(run, git, course, vetted));
  run.checkpoint('CT2', 'the push');
  const refusal = await pushOnce(git, { branch, commit: vetted.tip });
  if (refusal) throw new Stop('authority', `${branch} could not be pushed, and is never forced: ${refusal}`);
  if (pullRequestOf(ticket)) return;
  const title = withoutClosingKeywords(ticket.title);
  const { pr, failure } = await openPullRequest(ledger, {
    branch,
    base: course.base,
    title,
    body: bodyOf(run, course, vetted),
  });
  if (!pr) throw new Stop('authority', `${branch} is pushed, but no pull request was opened: ${failure}`);
  await recordOnTicket(ledger, ticket, 'pr', pr);
  run.session.say(`Opened ${pr}`);
}
