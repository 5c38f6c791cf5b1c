import { oneLine } from '../../system/terminal-text';
import { paths } from '../model/paths';
import { Refusal } from '../model/problem';
import { compareText } from '../model/vocabulary';
import type { Ledger } from '../reader/ledger';
import { Body, rawText } from '../text/body';
import { Frontmatter } from '../text/frontmatter';
import { renderDocument } from '../text/frontmatter-edit';
import { splitLines } from '../text/lines';
import { writeScalar } from '../text/scalar';
import { compactTimestamp, randomHex, timestamp } from '../text/stamps';

export const MESSAGE_TYPES = [
  'info',
  'blocked',
  'clarification',
  'priority-override',
  'escalation',
  'done-gate',
] as const;

export const MESSAGE_STATES = ['unread', 'claimed', 'done'] as const;
export type MessageState = (typeof MESSAGE_STATES)[number];

const SUBFOLDERS: Record<MessageState, string> = { unread: '', claimed: '/processing', done: '/done' };
export const messageFolder = (mailbox: string, state: MessageState): string =>
  `${paths.inbox}/${mailbox}${SUBFOLDERS[state]}`;

export interface Letter {
  from: string;
  to: string;
  type: string;
  ticket?: string;
  subject: string;
  body: string;
  /** The file name of the message that it answers. */
  inReplyTo?: string;
  /** Why a role is blocked, where CT2 has to tell that later. */
  cause?: BlockCause;
}

const BLOCK_CAUSES = ['forbidden-write', 'settings-changed', 'planner-inputs', 'environment', 'git-changed'] as const;
export type BlockCause = (typeof BLOCK_CAUSES)[number];

/** Release 0.1.0 wrote no cause, so its messages are known by the subjects that it gave them. */
const STORED_SUBJECTS: [RegExp, BlockCause][] = [
  [/ wrote where it may not$/, 'forbidden-write'],
  [/^\.ct2\/config changed while an agent was at work$/, 'settings-changed'],
  [/^The planner needs/, 'planner-inputs'],
];

export interface Message extends Letter {
  name: string;
  path: string;
  state: MessageState;
  timestamp: string;
}

export function composeMessage({ from, to, type, ticket, subject, body, inReplyTo, cause }: Letter): {
  path: string;
  text: string;
} {
  const now = Date.now();
  const id = `msg-${compactTimestamp(now)}-${process.pid}-${randomHex()}`;
  const field = (value: string) => writeScalar(oneLine(value));
  const fields = {
    id,
    from: field(from),
    to,
    type,
    ticket: ticket ? field(ticket) : 'null',
    timestamp: timestamp(now),
    'in-reply-to': inReplyTo && field(inReplyTo),
    cause,
  };
  const heading = oneLine(subject).replace(/^(?=##\s|```|~~~)/, '\\');
  return {
    path: `${messageFolder(to, 'unread')}/${id}.md`,
    text: renderDocument(fields, `## Subject\n${heading}\n\n## Body\n${body.trim()}`),
  };
}

/** An unreadable message gives the reason as its subject. */
function textOf(ledger: Ledger, path: string): string {
  try {
    return ledger.read(path) ?? '';
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return `## Subject\nThis message cannot be read. ${error.problems[0]?.message ?? ''}`;
  }
}

/** Nothing validates a message, so a malformed one is shown as well as it can be. */
function readMessage(ledger: Ledger, to: string, state: MessageState, name: string): Message {
  const path = `${messageFolder(to, state)}/${name}`;
  const lines = splitLines(textOf(ledger, path));
  const front = new Frontmatter(lines);
  const { sections } = new Body(lines, front.closeLine);
  const [subject, body] = ['Subject', 'Body'].map((title) => sections.find((section) => section.title === title));
  const heading = oneLine(rawText(subject));
  return {
    name,
    path,
    state,
    to,
    from: front.text('from') ?? 'unknown',
    type: front.text('type') ?? 'info',
    ticket: front.text('ticket'),
    inReplyTo: front.text('in-reply-to'),
    cause:
      BLOCK_CAUSES.find((cause) => cause === front.text('cause')) ??
      STORED_SUBJECTS.find(([stored]) => stored.test(heading))?.[1],
    timestamp: front.text('timestamp') ?? timestamp(ledger.modifiedAt(path)),
    subject: heading || name,
    body: lines
      .slice(body?.line ?? front.closeLine)
      .join('\n')
      .trim(),
  };
}

export const listMailboxes = (ledger: Ledger): string[] =>
  ledger
    .list(paths.inbox)
    .filter((name) => !name.includes('.'))
    .sort();

export const messageNames = (ledger: Ledger, mailbox: string, state: MessageState): string[] =>
  ledger.list(messageFolder(mailbox, state)).filter((name) => name.endsWith('.md'));

/** Oldest first. Names come in two time formats, so they only break ties. */
export function readMessages(ledger: Ledger, mailboxes: string[], states: readonly MessageState[]): Message[] {
  return mailboxes
    .flatMap((to) =>
      states.flatMap((state) => messageNames(ledger, to, state).map((name) => readMessage(ledger, to, state, name))),
    )
    .sort((a, b) => compareText(a.timestamp, b.timestamp) || compareText(a.name, b.name));
}
