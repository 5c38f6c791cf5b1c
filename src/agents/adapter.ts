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

/** The first four are the service's, and would meet any ticket. */
export type Trouble = 'signed-out' | 'out-of-credit' | 'rate-limited' | 'unavailable' | 'over-budget' | 'failed';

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
const STATUS = /\b(?:HTTP|status|API Error)(?:\s+code)?[\s:=]*(\d{3})\b/gi;

// prettier-ignore
const TROUBLES: [Trouble, statuses: number[], words: RegExp][] = [
  ['out-of-credit', [402], /quota exceeded|insufficient_quota|out of credits|spend cap|credit balance is too low/i],
  ['rate-limited', [429], /\b(rate[ _]limit|usage limit|too many requests|hit your \w* ?limit|resource_exhausted)/i],
  ['signed-out', [401], /not (logged|signed) in|401 unauthori[sz]ed|authentication[ _](error|failed|required)|invalid api key|token could not be refreshed|token (has )?(expired|been revoked)|run \/login/i],
  ['unavailable', [500, 502, 503, 504, 529], /overloaded|at capacity|high demand|service unavailable|unable to connect to api|connection error|stream disconnected before completion|error sending request/i],
];

export function troubleIn(text: string, status?: unknown): Trouble {
  const seen = [status, ...[...text.matchAll(STATUS)].map(([, code]) => Number(code))];
  const found = TROUBLES.find(
    ([, statuses, words]) => statuses.some((each) => seen.includes(each)) || words.test(text),
  );
  return found?.[0] ?? 'failed';
}

/** Whether waiting may mend it. */
export const isPassing = (trouble: Trouble): boolean => trouble === 'rate-limited' || trouble === 'unavailable';
