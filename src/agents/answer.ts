import * as z from 'zod/mini';
import { maskSecrets } from '../system/secrets';
import type { JsonSchema } from './adapter';

const MAX_ANSWER_BYTES = 512 * 1024;

export type Judged<Answer> = { answer: Answer } | { blocked: string } | { fault: string };

export function answerSchema(schema: z.ZodMiniType): JsonSchema {
  const json = z.toJSONSchema(schema, { io: 'input' }) as JsonSchema;
  const blocked = {
    type: 'string',
    description: 'Only if you cannot go on without a person: what you need from them.',
  };
  return { type: 'object', required: json.required, properties: { ...json.properties, blocked } };
}

/** Strict schemas spell an absent key as null. And an answer ends up in tickets, commits and pull requests. */
const cleaned = (answer: object): Record<string, unknown> =>
  JSON.parse(JSON.stringify(answer), (_, value: unknown) =>
    typeof value === 'string' ? maskSecrets(value) : (value ?? undefined),
  ) as Record<string, unknown>;

/** An agent's answer is input like any other. `faultsOf` adds the rules that a schema cannot state. */
export function judgeAnswer<Answer>(
  raw: object | undefined,
  schema: z.ZodMiniType<Answer>,
  faultsOf: (answer: Answer) => string[] = () => [],
): Judged<Answer> {
  if (!raw) return { fault: 'It holds no JSON object.' };
  if (JSON.stringify(raw).length > MAX_ANSWER_BYTES) return { fault: 'It is over 512 KiB.' };
  const answer = cleaned(raw);
  if (typeof answer.blocked === 'string' && answer.blocked.trim() !== '') return { blocked: answer.blocked.trim() };
  const parsed = schema.safeParse(answer);
  const faults = parsed.success
    ? faultsOf(parsed.data)
    : parsed.error.issues.map(
        (issue) =>
          `"${issue.path.join('.')}" is ${'expected' in issue ? `not of type ${issue.expected}` : 'not valid'}.`,
      );
  return parsed.success && faults.length === 0 ? { answer: parsed.data } : { fault: faults.slice(0, 20).join(' ') };
}
