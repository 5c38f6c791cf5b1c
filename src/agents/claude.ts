import * as z from 'zod/mini';
import { parseObject } from '../ledger/text/json';
import { type Adapter, type Call, giveUp, portableSchema, type Reading, troubleIn } from './adapter';
import { lastJsonObject } from './last-json';

const maybe = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);
const [text, number] = [maybe(z.string()), maybe(z.number())];

const Block = z.object({ type: text, text, name: text, input: maybe(z.unknown()), content: maybe(z.unknown()) });
const Event = z.object({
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
  permission_denials: maybe(z.array(z.object({ tool_name: text, tool_input: maybe(z.unknown()) }))),
});

const READING_TOOLS = 'Read,Grep,Glob';
/** Left alone, it could also start other agents and schedule work for later. */
const BUILDING_TOOLS = `${READING_TOOLS},Edit,Write,NotebookEdit,Bash,Skill`;
/** A longer wait is ours to make, with the breakers' clocks stopped. */
const LONGEST_RETRY_MS = 20_000;

/** A rule is a pattern, so a command with brackets or wildcards could allow more than itself. */
const isPlainCommand = (command: string): boolean => /^[\w ./:=@-]+$/.test(command);

function permissions({ writes, commands, hidden = [] }: Call): string[] {
  if (!writes) {
    const denials = hidden.map((folder) => `Read(/${folder.replaceAll('\\', '/')}/**)`);
    return [
      // No hook runs, and the folder's settings are not read. --restricted would drop the user's too, sign-in and all.
      ...['--safe-mode', '--setting-sources', 'user'],
      ...['--permission-mode', 'dontAsk', '--tools', READING_TOOLS],
      ...(denials.length > 0 ? ['--disallowedTools', ...denials] : []),
    ];
  }
  const rules = commands.filter(isPlainCommand).map((command) => `Bash(${command} *)`);
  return [
    ...['--permission-mode', 'acceptEdits', '--permission-prompts', 'none', '--tools', BUILDING_TOOLS],
    ...(rules.length > 0 ? ['--allowedTools', ...rules] : []),
    ...['--disallowedTools', 'Edit(./.ct2/**)'],
  ];
}

const shown = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

function readResult(event: z.infer<typeof Event>, reading: Reading): string[] {
  const { usage, result = '', subtype } = event;
  const cached = (usage?.cache_creation_input_tokens ?? 0) + (usage?.cache_read_input_tokens ?? 0);
  const input_tokens = usage?.input_tokens === undefined ? undefined : usage.input_tokens + cached;
  reading.usage = { usd: event.total_cost_usd, input_tokens, output_tokens: usage?.output_tokens };
  reading.answer = event.structured_output ?? lastJsonObject(result) ?? reading.answer;
  // A failure of the API still has the subtype "success".
  if (subtype === 'error_max_budget_usd')
    reading.trouble = { kind: 'over-budget', detail: 'It reached its spending cap.' };
  else if (event.is_error)
    reading.trouble = { kind: troubleIn(result, event.api_error_status), detail: result || shown(subtype) };
  return (event.permission_denials ?? []).map(
    ({ tool_name, tool_input }) => `Refused: ${tool_name} ${shown(tool_input)}`,
  );
}

function readRetry({ error, attempt = 0, retry_delay_ms = 0 }: z.infer<typeof Event>, reading: Reading): string[] {
  // The first retry may be made with a renewed token.
  if (error === 'authentication_failed' && attempt > 1)
    giveUp(reading, { kind: 'signed-out', detail: 'The API refused its credentials.' });
  if (error === 'rate_limit' && retry_delay_ms > LONGEST_RETRY_MS) {
    const detail = `The API asks it to wait ${Math.round(retry_delay_ms / 1000)} s.`;
    giveUp(reading, { kind: 'rate-limited', detail, retryAfterMs: retry_delay_ms });
  }
  return [`Retrying after ${error}.`];
}

export const claude: Adapter = {
  launch: (call) => ({
    args: [
      ...['-p', '--output-format', 'stream-json', '--verbose', '--strict-mcp-config'],
      // Its own record of the session would hold secrets unmasked, and one lens's review where the other can read.
      '--no-session-persistence',
      // Nothing is required of it, since any step may answer only that it is blocked.
      ...['--json-schema', JSON.stringify({ ...portableSchema(call.schema), required: [] })],
      ...permissions(call),
      ...(call.settings.model ? ['--model', call.settings.model] : []),
      ...(call.maxUsd === undefined ? [] : ['--max-budget-usd', String(call.maxUsd)]),
      ...(call.settings.args ?? []),
    ],
    // Left alone, it retries for three minutes.
    env: { CLAUDE_CODE_MAX_RETRIES: process.env.CLAUDE_CODE_MAX_RETRIES ?? '3' },
  }),

  read(line, reading) {
    const { data: event } = Event.safeParse(parseObject(line));
    if (!event) return [line];
    if (event.type === 'result') return readResult(event, reading);
    if (event.subtype === 'api_retry') return readRetry(event, reading);
    return (event.message?.content ?? []).flatMap(({ type, text = '', name, input, content }) => {
      if (type === 'text' && event.type === 'assistant') reading.answer = lastJsonObject(text) ?? reading.answer;
      return type === 'tool_use' ? `> ${name} ${shown(input)}` : type === 'tool_result' ? shown(content) : text || [];
    });
  },
};
