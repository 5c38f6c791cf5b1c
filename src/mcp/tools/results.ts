import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { blockersOfLastRound } from '../../core/reviews/rework';
import type { CheckResult } from '../../core/verify/run-checks';
import { describeRun, failureOf } from '../../core/verify/run-wording';
import { type Problem, Refusal, withoutRepeats } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import type { Ticket, TicketFile } from '../../ledger/tickets/ticket';
import { describeError } from '../../system/errors';
import { oneLine, plainText } from '../../system/terminal-text';

const SHOWN_OUTPUT = 3000;

export const problemLines = (problems: Problem[]): string[] =>
  withoutRepeats(problems).map(({ path, line, message }) => oneLine(path ? `${path}:${line}: ${message}` : message));

export const placeOf = ({ id, state, path }: TicketFile) => ({ id, state, path });

export const reworkOf = (ledger: Ledger, ticket: Ticket) =>
  blockersOfLastRound(ledger, ticket).map(({ title, detail, file, line, resolved }) => ({
    title,
    detail,
    file,
    line,
    resolved,
  }));

/** Output goes to a model, so only a failure's is worth the room. */
export const checkJson = (result: CheckResult) => ({
  ac: result.ac,
  command: result.command,
  ok: result.ok,
  outcome: describeRun(result),
  output: result.ok ? undefined : result.output.slice(-SHOWN_OUTPUT),
  failure: failureOf(result),
  changed_during_run: result.changedFiles,
});

/** As JSON, so that no text from the ledger can pass for ours. */
export const answer = (data: object): CallToolResult => ({ content: [{ type: 'text', text: JSON.stringify(data) }] });

/** A tool error, which the model reads, and not a protocol error, which it may never see. */
export function failure(error: unknown, failedChecks: CheckResult[]): CallToolResult {
  const lines = [
    describeError(error),
    ...problemLines(error instanceof Refusal ? error.problems : []),
    ...failedChecks.map((result) => JSON.stringify(checkJson(result))),
  ];
  return { isError: true, content: [{ type: 'text', text: plainText(lines.join('\n')) }] };
}
