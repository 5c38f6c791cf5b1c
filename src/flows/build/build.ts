/** Build, verify, and feed the failures back, until the work is proven and committed or the calls run out. */
import * as z from 'zod/mini';
import brief from '../../../spec/steps/build.md';
import { commitMessages } from '../../core/git/branches/commit-message';
import { mendedBy } from '../../core/git/checkouts/merge';
import { gitStateError, isMerging } from '../../core/git/files/git-state';
import { checkDurations } from '../../core/lifecycle/breakers';
import { addLesson, LESSON_CATEGORIES, ruleFault } from '../../core/reviews/lessons';
import { addForgeNote } from '../../core/tickets/notes';
import { gatesOf, listGates } from '../../core/verify/repository-gates';
import { sealedBindings } from '../../core/verify/run-checks';
import { Refusal } from '../../ledger/model/problem';
import type { Message } from '../../ledger/records/message';
import { plural } from '../../ledger/text/lines';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { AgentJob } from '../../runtime/agent-job';
import { projectScripts } from '../../runtime/allowed-commands';
import { fingerprintCode } from '../../runtime/code-watch';
import { Halt } from '../../runtime/halt';
import { prompt, quoted, tailOf } from '../../runtime/prompt';
import { Git } from '../../system/git';
import { commitWork } from './commit';
import { mergeBriefing, restartMerge, settleMerge } from './conflicts';
import { disown, editsOf, watchEdits } from './edits';
import { quotedMessages, readInbox, unheardMessages } from './messages';
import { type Built, noteProgress, progressOf } from './progress';
import { testCommandOf, verifyWork } from './verify';
import { HEARD_ONCE, vetWork } from './vet';

const Build = z.object({
  summary: z.string(),
  subject: z.optional(z.string()),
  met: z.array(z.int()),
  notes: z.optional(z.string()),
  not_mine: z.optional(z.array(z.string())),
  lessons: z.optional(z.array(z.object({ category: z.enum(LESSON_CATEGORIES), rule: z.string() }))),
});

export interface BuildTask {
  ticket: Ticket;
  workdir: string;
  briefing: string[];
  /** The messages that have been taken for it so far. */
  messages: Message[];
}

async function obeyBreaker({ context }: AgentJob, { id, name }: Ticket): Promise<void> {
  const { state = 'within-limit', elapsed_min } =
    (await checkDurations(context.ledger, (each) => each === id)).results.find(({ ticket }) => ticket === name) ?? {};
  if (state === 'backlog' || state === 'escalated')
    throw new Halt(
      'budget_limited',
      `It was in progress for ${elapsed_min} min, so its time limit moved it to ${state}. Its work is kept.`,
    );
}

async function build(job: AgentJob, task: BuildTask, failures: string[], earlier?: Built): Promise<Built> {
  const [{ ledger }, { ticket, workdir, briefing }] = [job.context, task];
  const messages = (task.messages = await readInbox(ledger, ticket, task.messages));
  const { heard = [] } = progressOf(ledger, ticket);
  const news = messages.filter(({ name }) => !heard.includes(name));
  const wrong = quoted('What is still wrong with the work in this folder', failures.join('\n\n'));
  const merge = await mergeBriefing(ticket, workdir);
  const gates = gatesOf(ledger);
  const commands = [
    ...[...sealedBindings(ledger, ticket), ...gates].map(({ command }) => command),
    testCommandOf(job) ?? [],
    projectScripts(ledger),
  ].flat();
  const { answer, fingerprint } = await watchEdits(ledger, ticket, workdir, () =>
    job.ask({
      name: 'build',
      cwd: workdir,
      prompt: prompt(
        brief,
        briefing,
        merge,
        quotedMessages(messages),
        quoted("The repository's gates, which your change must not break", listGates(gates)),
        wrong,
      ),
      followUp: prompt('Go on with the same ticket, under the same rules.', merge, quotedMessages(news), wrong),
      news: [
        ...news.map(({ body: text }) => ({ type: 'message', text }) as const),
        ...failures.flatMap((text) => (text === HEARD_ONCE ? [] : ({ type: 'feedback', text } as const))),
      ],
      answer: Build,
      mayBuildWith: [...new Set(commands)],
    }),
  );
  if (answer.not_mine && workdir === ledger.workdir) disown(ledger, ticket, answer.not_mine);
  if (answer.notes?.trim()) await addForgeNote(ledger, ticket.name, answer.notes);
  for (const lesson of ticket.round > 0 ? (answer.lessons ?? []).slice(0, 3) : [])
    if (!ruleFault(lesson.rule))
      addLesson(ledger, { ...lesson, ticket: ticket.id, round: String(ticket.round), paths: ticket.touchedFiles });

  const summary = [...new Set([earlier?.summary, answer.summary.trim()])].filter(Boolean).join('\n\n');
  const built = { fingerprint, summary, subject: answer.subject, met: answer.met };
  noteProgress(ledger, ticket, { built, heard: messages.map(({ name }) => name) });
  return built;
}

/** Returns what a hook objected to. Where the checkout is the user's too, only forge's own changes are committed. */
async function commit(
  job: AgentJob,
  { ticket, workdir }: BuildTask,
  { summary, subject }: Built,
  isFix: boolean,
): Promise<string[]> {
  const { ledger } = job.context;
  const { gitStrategy } = ledger.config;
  const git = gitStrategy === 'none' ? undefined : await Git.open(workdir);
  if (!git) return [];
  const isAstray =
    gitStrategy === 'branch-per-ticket' && ticket.branch && (await git.currentBranch()) !== ticket.branch;
  const isOurMerge = mendedBy(ticket) && isMerging(git);
  const stateError =
    (isOurMerge ? undefined : await gitStateError(git)) ??
    (isAstray ? `${workdir} is no longer on ${ticket.branch}. Switch it back.` : undefined);
  if (stateError)
    throw new Halt('blocked_by_policy', stateError, { tell: `The work of ${ticket.id} cannot be committed` });
  const only = gitStrategy === 'direct-to-main' ? (await editsOf(ledger, ticket, workdir)).own : undefined;
  try {
    // Its title describes the first commit. A later one is about something else.
    const isRework = isFix || ticket.round > 0;
    const messages = await commitMessages(ledger, git, ticket, summary, {
      isRework,
      subject: isRework ? subject : undefined,
    });
    await commitWork(job, git, ticket, messages, only);
    return [];
  } catch (error) {
    if (error instanceof Refusal && error.code === 'git') return [tailOf(error.message)];
    throw error;
  }
}

/** Returns the first thing that is wrong. */
async function proveAndCommit(job: AgentJob, task: BuildTask, built: Built, isFix: boolean): Promise<string[]> {
  const { ledger } = job.context;
  const { ticket, workdir } = task;
  const verify = () => verifyWork(job, ticket, { workdir, met: built.met });
  const vet = () => vetWork(job, ticket, workdir);
  const commitAndVerify = async () => {
    const { fingerprint } = await fingerprintCode(ledger, workdir);
    const objections = await commit(job, task, built, isFix);
    // Proof has to be of the code as committed, and a hook may have reformatted it.
    return objections.length > 0 || (await fingerprintCode(ledger, workdir)).fingerprint === fingerprint
      ? objections
      : verify();
  };
  // A gate may count on what a hook tidies. But with no branch in between, a commit would put a broken gate on the base.
  const hasBranch = ledger.config.gitStrategy === 'branch-per-ticket';
  const [resolve, merge] = [() => settleMerge(ticket, workdir), () => restartMerge(ledger, ticket)];
  for (const step of hasBranch ? [resolve, verify, commitAndVerify, merge, vet] : [verify, vet, commitAndVerify]) {
    const failures = await step();
    if (failures.length > 0) return failures;
  }
  return [];
}

export async function buildUntilProven(job: AgentJob, task: BuildTask, toFix: string[] = []): Promise<void> {
  const { ledger } = job.context;
  const { ticket, workdir } = task;
  let built = toFix.length > 0 ? undefined : progressOf(ledger, ticket).built;
  // After a kill, a build step that had finished is not paid for twice.
  let isBuilt = built?.fingerprint === (await fingerprintCode(ledger, workdir)).fingerprint;
  for (let failures = toFix; ; isBuilt = false) {
    await obeyBreaker(job, ticket);
    // Reading a person's message is no failed attempt.
    if (built && failures.length === 0 && unheardMessages(ledger, ticket).length > 0) {
      isBuilt = false;
      job.calls--;
    }
    if (!isBuilt && !job.hasCallsLeft) {
      const evidence = `After ${plural(job.calls, 'call')}, the most that max_calls allows, this is still wrong:\n\n${failures.join('\n\n')}`;
      throw new Halt('budget_limited', evidence, { tell: `Forge could not finish ${ticket.id}` });
    }
    if (!isBuilt || !built) built = await build(job, task, failures, built);
    failures = [];
    if (unheardMessages(ledger, ticket).length > 0) continue;
    failures = await proveAndCommit(job, task, built, toFix.length > 0);
    if (failures.length === 0) return;
  }
}
