/** Reads Claude Code's stream of JSON lines. */

import path from 'node:path';
import * as z from 'zod/mini';
import type { AgentEvent } from '../ledger/records/agent-events';
import { editEvent, shownPath } from './edit-event';
import { lastJsonObject } from './last-json';
import type { PermissionRequest, Reply, Turn } from './session';
import { troubleIn } from './trouble';

const maybe = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);
const [text, number] = [maybe(z.string()), maybe(z.number())];
const Input = maybe(
  z.looseObject({
    command: text,
    file_path: text,
    notebook_path: text,
    path: text,
    pattern: text,
    content: text,
    old_string: text,
    new_string: text,
  }),
);
const Block = z.object({
  type: text,
  id: text,
  tool_use_id: text,
  is_error: maybe(z.boolean()),
  text,
  name: text,
  input: Input,
  content: maybe(z.unknown()),
});
export const ClaudeEvent = z.object({
  type: z.string(),
  subtype: text,
  message: maybe(z.object({ content: z.array(Block) })),
  error: text,
  attempt: number,
  retry_delay_ms: number,
  result: text,
  is_error: maybe(z.boolean()),
  api_error_status: number,
  structured_output: maybe(z.record(z.string(), z.unknown())),
  total_cost_usd: number,
  usage: maybe(
    z.object({
      input_tokens: number,
      cache_creation_input_tokens: number,
      cache_read_input_tokens: number,
      output_tokens: number,
    }),
  ),
  request_id: text,
  request: maybe(z.object({ subtype: text, tool_name: text, input: Input })),
});

export type ClaudeEvent = z.infer<typeof ClaudeEvent>;
type Input = z.infer<typeof Input>;

/** A longer wait is ours to make, with the time limits stopped. */
const LONGEST_RETRY_MS = 20_000;
const MOST_OPEN_EDITS = 100;

const shown = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

export function requestFor(cwd: string, tool = '', input: Input = {}): PermissionRequest {
  const file = input.file_path ?? input.notebook_path ?? input.path;
  const paths = file ? [path.resolve(cwd, file)] : [];
  if (/^(Bash|PowerShell)$/.test(tool)) return { kind: 'command', text: input.command ?? '', paths: [] };
  const kind = /^(Write|\w*Edit)$/.test(tool) ? 'edit' : /^(Read|Grep|Glob)$/.test(tool) ? 'read' : 'other';
  return { kind, text: kind === 'other' ? `${tool} ${shown(input)}` : tool, paths };
}

/** One turn's events, and the reply that they add up to. */
export class ClaudeReading {
  readonly reply: Reply = { usage: {} };
  /** An edit is reported once it has worked. */
  private readonly edits = new Map<string | undefined, AgentEvent>();

  constructor(
    private readonly cwd: string,
    private readonly emit: Turn['emit'],
  ) {}

  /** `spent` is the cost of the session's earlier turns, which its total includes. */
  result({ usage, result = '', subtype, ...event }: ClaudeEvent, spent: number): void {
    const { reply } = this;
    const cached = (usage?.cache_creation_input_tokens ?? 0) + (usage?.cache_read_input_tokens ?? 0);
    const input_tokens = usage?.input_tokens === undefined ? undefined : usage.input_tokens + cached;
    const usd = event.total_cost_usd === undefined ? undefined : Math.max(0, event.total_cost_usd - spent);
    reply.usage = { usd, input_tokens, output_tokens: usage?.output_tokens };
    reply.answer = event.structured_output ?? lastJsonObject(result) ?? reply.answer;
    // A failure of the API still has the subtype "success".
    if (subtype === 'error_max_budget_usd')
      reply.trouble = { kind: 'over-budget', detail: 'It reached its spending cap.' };
    else if (event.is_error)
      reply.trouble = { kind: troubleIn(result, event.api_error_status), detail: result || shown(subtype) };
  }

  /** It sets the reply's trouble if the agent would only go on retrying. */
  retry({ error, attempt = 0, retry_delay_ms = 0 }: ClaudeEvent): void {
    this.emit({ type: 'output', text: `Retrying after ${error}.` });
    // The first retry may be made with a renewed token.
    if (error === 'authentication_failed' && attempt > 1)
      this.reply.trouble = { kind: 'signed-out', detail: 'The API refused its credentials.' };
    if (error === 'rate_limit' && retry_delay_ms > LONGEST_RETRY_MS) {
      const detail = `The API asks it to wait ${Math.round(retry_delay_ms / 1000)} s.`;
      this.reply.trouble = { kind: 'rate-limited', detail, retryAfterMs: retry_delay_ms };
    }
  }

  message(event: ClaudeEvent): void {
    for (const block of event.message?.content ?? []) {
      if (block.type === 'tool_use') this.toolUse(block);
      else if (block.type === 'tool_result') this.toolResult(block);
      else if (block.text && event.type === 'assistant') {
        this.reply.answer = lastJsonObject(block.text) ?? this.reply.answer;
        this.emit({ type: 'text', text: block.text });
      }
    }
  }

  private toolUse({ id, name, input = {} }: z.infer<typeof Block>): void {
    const { cwd, edits, emit } = this;
    const {
      kind,
      text,
      paths: [file = ''],
    } = requestFor(cwd, name, input);
    if (kind === 'edit' && edits.size < MOST_OPEN_EDITS)
      edits.set(id, editEvent(cwd, file, input.old_string, input.new_string ?? input.content));
    else if (kind === 'read')
      emit({ type: 'tool', kind: input.pattern ? 'search' : 'read', text: input.pattern ?? shownPath(cwd, file) });
    else if (name !== 'StructuredOutput') emit({ type: 'tool', kind: kind === 'command' ? kind : 'other', text });
  }

  private toolResult({ tool_use_id: id, is_error, content }: z.infer<typeof Block>): void {
    const edit = this.edits.get(id);
    this.edits.delete(id);
    this.emit(edit && !is_error ? edit : { type: 'output', text: shown(content) });
  }
}
