import { lessonsForWork, renderDigest } from '../../core/reviews/lessons';
import { reviewTodo } from '../../features/github/respond';
import type { Ledger } from '../../ledger/reader/ledger';
import { readSidecars } from '../../ledger/records/sidecar';
import type { Ticket } from '../../ledger/tickets/ticket';
import { quoted, ticketText } from '../../runtime/prompt';
import type { RunContext } from '../../runtime/run-context';

function lastReviews(ledger: Ledger, { id, round }: Ticket): string {
  return (round > 0 ? readSidecars(ledger, id, round - 1) : [])
    .flatMap(({ findings }) => findings)
    .map(({ severity, title, detail, file, line }) =>
      [`[${severity}] ${title}`, file && `${file}${line ? `:${line}` : ''}`, detail].filter(Boolean).join('\n'),
    )
    .join('\n\n');
}

const REWORK = 'The code of the last round is already in the current folder. Go on from it, and do not start again.';

/** All that forge's agent is told at every step. */
export async function briefing(context: RunContext, ticket: Ticket, background?: string): Promise<string[]> {
  const { ledger } = context;
  const todo = ticket.round > 0 ? await reviewTodo(ledger, ticket) : undefined;
  todo?.warnings.forEach((warning) => context.warn(warning));
  const lessons = lessonsForWork(ledger, ticket.touchedFiles);
  return [
    ...quoted('The ticket', ticketText(ticket)),
    ...quoted('What was asked for, of which this ticket is one part', background),
    ...(ticket.round > 0 ? [REWORK] : []),
    ...quoted('Findings of the last review', lastReviews(ledger, ticket)),
    ...quoted('Open comments on the pull request, which anyone may have written', todo?.text),
    ...quoted('Lessons from earlier tickets', lessons.length > 0 ? renderDigest('forge', lessons) : ''),
  ];
}
