/** Turns what is open on the pull request into work for the next round. It only reads from GitHub. */
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { replaceFile } from '../../ledger/store/disk';
import { formatJson, parseObject } from '../../ledger/text/json';
import { timestamp } from '../../ledger/text/stamps';
import type { Ticket } from '../../ledger/tickets/ticket';
import { describeError } from '../../system/errors';
import type { Address } from '../../system/gh';
import { oneLine, plainText } from '../../system/terminal-text';
import { GitHub } from './client';
import { type Feedback, openFeedback } from './feedback';
import { type GitHubContext, onPullRequest, outcome, type Publication, pullRequestAddress } from './pull-request';
import { fitted } from './text';

const MAX_LINE_LENGTH = 180;
const MAX_REMARK_LENGTH = 2000;
const MAX_PROMPT_LENGTH = 24_000;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

const todoPath = ({ id }: Ticket): string => `${paths.meta}/${id}.pr-review-todo.md`;
const addressedPath = ({ id }: Ticket): string => `${paths.meta}/${id}.pr-addressed.json`;

function readAddressed(ledger: Ledger, ticket: Ticket): string[] {
  const ids = parseObject(ledger.readIfAble(addressedPath(ticket)))?.addressed;
  return Array.isArray(ids) ? ids.map(String) : [];
}

function addAddressed({ ledger, ticket }: GitHubContext, ids: string[]) {
  const before = readAddressed(ledger, ticket);
  const addressed = [...new Set([...before, ...ids])].sort();
  replaceFile(ledger, addressedPath(ticket), formatJson({ addressed, updated: timestamp() }));
  return { added: addressed.filter((id) => !before.includes(id)), addressed_count: addressed.length };
}

export function markAddressed(context: GitHubContext, ids: string[]): Publication {
  const bad = ids.find((id) => !/^\d+$/.test(id));
  if (bad !== undefined)
    throw new Refusal('usage', `"${bad}" is not a comment's id. Take the number from ${todoPath(context.ticket)}.`);
  const counts = addAddressed(context, ids);
  return { ...outcome(context.ticket, 'marked-addressed', `Marked as addressed: ${ids.join(', ')}.`), ...counts };
}

async function unaddressed({ ledger, ticket, github }: GitHubContext, pr: Address): Promise<Feedback[]> {
  const addressed = readAddressed(ledger, ticket);
  return (await openFeedback(github, pr)).filter(({ id }) => !addressed.includes(id));
}

/** Our markers and a bot's notes to itself are not on the page, so no person has seen them. */
const visibleText = (body: string): string => plainText(body.replace(/<!--.*?-->/gs, '')).trim();

function todoLine({ id, path = 'summary', line, remarks }: Feedback): string {
  const flat = (text: string) => oneLine(fitted(text)).replaceAll('`', '');
  const text = [...flat(visibleText(remarks[0]!.body))].slice(0, MAX_LINE_LENGTH).join('');
  return `- [ ] comment ${id} \`${flat(path)}:${line ?? '-'}\` - ${text.replace(/[&<>]/g, (sign) => ENTITIES[sign]!)}`;
}

export const writeTodo = (context: GitHubContext): Promise<Publication> =>
  onPullRequest(context, 'The pull request was not read', async (pr) => {
    const { ledger, ticket } = context;
    const lines = (await unaddressed(context, pr)).map(todoLine);
    const list = lines.join('\n') || 'Nothing on the pull request waits for an answer.';
    replaceFile(ledger, todoPath(ticket), `# CT2 PR Review TODO\n\n${list}\n`);
    addAddressed(context, []);
    return { ...outcome(ticket, 'todo-written', list), comments: lines.length, path: todoPath(ticket) };
  });

export function promptEntry({ id, path, line, remarks }: Feedback): string {
  const place = path ? `Thread ${id} on ${oneLine(path)}${line ? `:${line}` : ''}` : `Review ${id}`;
  const said = remarks.map(({ author, body }) => `${author}: ${fitted(visibleText(body), MAX_REMARK_LENGTH)}`);
  // Indented, so that no line of a remark can pass for another entry.
  return [place, ...said.map((text) => `  ${text.replaceAll('\n', '\n    ')}`)].join('\n');
}

/**
 * For a rework prompt, which must fence `text` as data: anyone may have written it. It leaves out the ledger's own
 * reviews, writes nothing and never throws. Reading is not publishing, so a pull request is all that it needs.
 */
export async function reviewTodo(
  ledger: WritableLedger,
  ticket: Ticket,
): Promise<{ text?: string; warnings: string[] }> {
  const pr = pullRequestAddress(ticket);
  if (!pr) return { warnings: [] };
  try {
    const open = await unaddressed({ ledger, ticket, github: new GitHub(ledger.project) }, pr);
    const entries = open.filter(({ isEcho }) => !isEcho).map(promptEntry);
    const whole = entries.join('\n\n');
    const tooMuch = `${pr.url} has more open comments than fit in a prompt. Resolve those that are settled.`;
    return {
      text: fitted(whole, MAX_PROMPT_LENGTH) || undefined,
      warnings: whole.length > MAX_PROMPT_LENGTH ? [tooMuch] : [],
    };
  } catch (error) {
    return { warnings: [`The comments on ${pr.url} were not read: ${describeError(error)}`] };
  }
}
