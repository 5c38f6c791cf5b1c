import * as z from 'zod/mini';
import brief from '../../../spec/steps/commit-message.md';
import { safeMessage } from '../../core/git/branches/commit-message';
import { commitAll, MessageRefused } from '../../core/git/files/commit';
import { Ticket } from '../../ledger/tickets/ticket';
import { AgentJob } from '../../runtime/agent-job';
import { Halt } from '../../runtime/halt';
import { prompt, quoted, tailOf, ticketText } from '../../runtime/prompt';
import { describeError } from '../../system/errors';
import { Git } from '../../system/git';
import { plainText } from '../../system/terminal-text';

const Proposed = z.object({ message: z.string().check(z.regex(/\S/)) });

/** If the repository's hook takes none of our messages, the agent proposes one, once. */
export async function commitWork(
  job: AgentJob,
  git: Git,
  ticket: Ticket,
  messages: string[],
  only?: string[],
): Promise<void> {
  const { ledger } = job.context;
  try {
    await commitAll(ledger, git, messages, only);
  } catch (error) {
    if (!(error instanceof MessageRefused)) throw error;
    const halt = (why: unknown) =>
      new Halt('blocked_by_policy', describeError(why), { tell: `The work of ${ticket.id} cannot be committed` });
    const { message } = await job
      .ask({
        name: 'commit-message',
        cwd: git.cwd,
        prompt: prompt(
          brief,
          quoted('The ticket', ticketText(ticket)),
          quoted('The message', error.refused),
          quoted('What the hook said', tailOf(error.objection)),
          quoted('Recent subjects', await git.ask('log', '-20', '--no-merges', '--format=%s')),
        ),
        answer: Proposed,
      })
      .catch((failure: unknown) => {
        throw failure instanceof Halt && !failure.options.isGeneral
          ? halt(`${error.message}\n${failure.message}`)
          : failure;
      });
    await commitAll(ledger, git, [safeMessage(ledger, ticket, plainText(message).trim())], only).catch(
      (failure: unknown) => {
        throw failure instanceof MessageRefused ? halt(failure) : failure;
      },
    );
  }
}
