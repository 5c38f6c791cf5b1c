import { lessonsForWork, renderDigest } from '../../core/reviews/lessons';
import { takeMessages } from '../../core/tickets/inbox';
import { reviewTodo } from '../../features/github/respond';
import { idOf } from '../../ledger/model/paths';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { type Message, MESSAGE_STATES, readMessages } from '../../ledger/records/message';
import { readSidecars } from '../../ledger/records/sidecar';
import type { Ticket } from '../../ledger/tickets/ticket';
import { quoted, ticketText } from '../../runtime/prompt';
import type { RunContext } from '../../runtime/run-context';

/** The messages that bear on a ticket, acknowledged. Those about other tickets wait for theirs. */
function readInbox(ledger: WritableLedger, { id, sealed }: Ticket): Promise<Message[]> {
  const bears = ({ ticket, state, timestamp }: Message) =>
    ticket ? idOf(ticket) === id && (state !== 'done' || timestamp >= sealed) : state !== 'done';
  return takeMessages(ledger, readMessages(ledger, ['ct2-forge'], MESSAGE_STATES).filter(bears));
}

function lastReviews(ledger: Ledger, { id, round }: Ticket): string {
  return (round > 0 ? readSidecars(ledger, id, round - 1) : [])
    .flatMap(({ findings }) => findings)
    .map(({ severity, title, detail, file, line }) =>
      [`[${severity}] ${title}`, file && `${file}${line ? `:${line}` : ''}`, detail].filter(Boolean).join('\n'),
    )
    .join('\n\n');
}

/** All that forge's agent is told at every step. */
export async function briefing(context: RunContext, ticket: Ticket): Promise<string[]> {
  const { ledger } = context;
  const messages = await readInbox(ledger, ticket);
  const todo = ticket.round > 0 ? await reviewTodo(ledger, ticket) : undefined;
  todo?.warnings.forEach((warning) => context.warn(warning));
  const lessons = lessonsForWork(ledger, ticket.touchedFiles);
  return [
    ...quoted('The ticket', ticketText(ticket)),
    ...quoted('Findings of the last review', lastReviews(ledger, ticket)),
    ...quoted('Open comments on the pull request, which anyone may have written', todo?.text),
    ...quoted(
      'Messages to you',
      messages.map(({ from, subject, body }) => `From ${from}: ${subject}\n${body}`).join('\n\n'),
    ),
    ...quoted('Lessons from earlier tickets', lessons.length > 0 ? renderDigest('forge', lessons) : ''),
  ];
}
