/** Build, verify, and feed the failures back, until the work is proven and committed or the calls run out. */
import * as z from 'zod/mini';
import brief from '../../../spec/steps/build.md';
import { Refusal } from '../../ledger/problem';
import { plural } from '../../ledger/text/lines';
import type { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { commitAll } from '../../workflow/checkout/commit';
import { obstacleIn } from '../../workflow/checkout/obstacles';
import { commitMessageFor } from '../../workflow/delivery/commit-message';
import { addLesson, LESSON_CATEGORIES, ruleFault } from '../../workflow/lessons';
import { checkDurations } from '../../workflow/moves/breakers';
import { sealedBindings } from '../../workflow/proof/run-checks';
import { addForgeNote } from '../../workflow/tickets/notes';
import { lookAtCode } from '../code-watch';
import { Halt } from '../halt';
import { endOf, prompt, quoted } from '../prompt';
import type { Shift } from '../shift';
import { disown, editsOf, watchEdits } from './edits';
import { type Built, noteProgress, progressOf } from './progress';
import { testCommandOf, verifyWork } from './verify';

const Build = z.object({
  summary: z.string(),
  met: z.array(z.int()),
  notes: z.optional(z.string()),
  not_mine: z.optional(z.array(z.string())),
  lessons: z.optional(z.array(z.object({ category: z.enum(LESSON_CATEGORIES), rule: z.string() }))),
});

export interface Job {
  ticket: Ticket;
  workdir: string;
  briefing: string[];
}

async function obeyBreaker({ session }: Shift, { name }: Ticket): Promise<void> {
  const { state = 'within-limit', elapsed_min } =
    (await checkDurations(session.ledger)).results.find(({ ticket }) => ticket === name) ?? {};
  if (state === 'backlog' || state === 'escalated')
    throw new Halt(
      'budget_limited',
      `It was in progress for ${elapsed_min} min, so the breaker moved it to ${state}. Its work is kept.`,
    );
}

async function build(
  shift: Shift,
  { ticket, workdir, briefing }: Job,
  failures: string[],
  earlier?: Built,
): Promise<Built> {
  const { ledger } = shift.session;
  const commands = [...sealedBindings(ledger, ticket).map(({ command }) => command), testCommandOf(shift) ?? []].flat();
  const { answer, fingerprint } = await watchEdits(ledger, ticket, workdir, () =>
    shift.ask({
      name: 'build',
      cwd: workdir,
      prompt: prompt(
        brief,
        briefing,
        quoted('What is still wrong with the work in this folder', failures.join('\n\n')),
      ),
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
  const built = { fingerprint, summary, met: answer.met };
  noteProgress(ledger, ticket, { built });
  return built;
}

/** Returns what a hook objected to. Where the checkout is the user's too, only forge's own changes are committed. */
async function commit(
  { session: { ledger } }: Shift,
  { ticket, workdir }: Job,
  { summary }: Built,
  isMend: boolean,
): Promise<string[]> {
  const { gitStrategy } = ledger.config;
  const git = gitStrategy === 'none' ? undefined : await Git.open(workdir);
  if (!git) return [];
  const isAstray =
    gitStrategy === 'branch-per-ticket' && ticket.branch && (await git.currentBranch()) !== ticket.branch;
  const obstacle =
    (await obstacleIn(git)) ?? (isAstray ? `${workdir} is no longer on ${ticket.branch}. Switch it back.` : undefined);
  if (obstacle) throw new Halt('blocked_by_policy', obstacle, { tell: `The work of ${ticket.id} cannot be committed` });
  const only = gitStrategy === 'direct-to-main' ? (await editsOf(ledger, ticket, workdir)).own : undefined;
  try {
    await commitAll(git, commitMessageFor(ledger, ticket, summary, { isRework: isMend || ticket.round > 0 }), only);
    return [];
  } catch (error) {
    if (error instanceof Refusal) return [endOf(error.message)];
    throw error;
  }
}

export async function buildUntilProven(shift: Shift, job: Job, mend: string[] = []): Promise<void> {
  const { ledger } = shift.session;
  const { ticket, workdir } = job;
  let built = mend.length > 0 ? undefined : progressOf(ledger, ticket).built;
  // After a kill, a build step that had finished is not paid for twice.
  let isBuilt = built?.fingerprint === (await lookAtCode(ledger, workdir)).fingerprint;
  for (let failures = mend; ; isBuilt = false) {
    await obeyBreaker(shift, ticket);
    if (!isBuilt && !shift.hasCallsLeft) {
      const evidence = `After ${plural(shift.calls, 'call')}, the most that max_calls allows, this is still wrong:\n\n${failures.join('\n\n')}`;
      throw new Halt('budget_limited', evidence, { tell: `Forge could not finish ${ticket.id}` });
    }
    if (!isBuilt || !built) built = await build(shift, job, failures, built);
    failures = await verifyWork(shift, ticket, { workdir, met: built.met });
    if (failures.length === 0) failures = await commit(shift, job, built, mend.length > 0);
    if (failures.length === 0) return;
  }
}
