import type { AgentSettings } from '../ledger/config/agent-settings';
import type { Usage } from '../ledger/records/telemetry';

/** One call, in terms that no agent's flags leak into. */
export interface Call {
  settings: AgentSettings;
  /** Whether it may edit its folder. */
  writes: boolean;
  /** Shell commands that it may run, where it is asked about each. */
  commands: string[];
  /** Absolute folders that it must not read. */
  hidden?: string[];
  /** The JSON Schema of its answer. */
  schema: JsonSchema;
  maxUsd?: number;
  /** For files that the agent is to be given. It goes with the call. */
  scratch: string;
}

export interface JsonSchema {
  properties?: Record<string, JsonSchema>;
  items?: JsonSchema;
  required?: string[];
  [keyword: string]: unknown;
}

/**
 * Only the keywords that the strict modes of both vendors take. Anthropic's refuses bounds, and under a pattern
 * a model may be held to the shortest match. We check the answer against the whole schema ourselves.
 */
export function portableSchema({
  type,
  description,
  enum: values,
  items,
  properties,
  required,
}: JsonSchema): JsonSchema {
  const plain = { type, description, enum: values, items: items && portableSchema(items) };
  if (!properties) return plain;
  const entries = Object.entries(properties).map(([key, schema]) => [key, portableSchema(schema)] as const);
  return { ...plain, properties: Object.fromEntries(entries), required, additionalProperties: false };
}

export type Trouble = 'signed-out' | 'rate-limited' | 'over-budget' | 'failed';

/** What an agent's output has said so far. */
export interface Reading {
  answer?: Record<string, unknown>;
  usage: Usage;
  trouble?: { kind: Trouble; detail: string; retryAfterMs?: number };
  /** It will only go on retrying, so it should be ended now. */
  isHopeless?: boolean;
}

export interface Adapter {
  /** The arguments after the program. The prompt always goes by stdin. */
  launch(call: Call): { args: string[]; env?: NodeJS.ProcessEnv };
  /** Takes each line of stdout, and returns what is worth a line of the transcript. */
  read(line: string, reading: Reading): string[];
  /** For an agent whose output means something only as a whole. */
  finish?(stdout: string, reading: Reading): void;
}

export function giveUp(reading: Reading, trouble: NonNullable<Reading['trouble']>): void {
  reading.trouble = trouble;
  reading.isHopeless = true;
}

/** A bare number may be a line of a stack trace. */
const hasStatus = (text: string, status: number): boolean =>
  new RegExp(`\\b(HTTP|status|API Error)(\\s+code)?[\\s:=]*${status}\\b`, 'i').test(text);

export function troubleIn(text: string, status?: unknown): Trouble {
  if (status === 429 || hasStatus(text, 429) || /\b(rate[ _]limit|usage limit|too many requests)/i.test(text))
    return 'rate-limited';
  const words = /not (logged|signed) in|401 unauthori[sz]ed|authentication[ _](error|failed)|invalid api key/i;
  return status === 401 || hasStatus(text, 401) || words.test(text) ? 'signed-out' : 'failed';
}
