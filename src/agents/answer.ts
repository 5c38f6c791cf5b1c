import * as z from 'zod/mini';
import fields from '../../spec/steps/answer-fields.json';
import { maskSecrets } from '../system/secrets';
import { type JsonSchema, portableSchema } from './json-schema';

const MAX_ANSWER_BYTES = 512 * 1024;

export type Judged<Answer> = { answer: Answer } | { blocked: string } | { fault: string };

const MEANINGS: Partial<Record<string, string>> = fields;

/** A field means the same in every answer, unless the table names it with its parent, as in `criteria.text`. */
function explained({ properties, items, ...rest }: JsonSchema, name = ''): JsonSchema {
  const entries = Object.entries(properties ?? {}).map(([key, schema]): [string, JsonSchema] => [
    key,
    { description: MEANINGS[`${name}.${key}`] ?? MEANINGS[key], ...explained(schema, key) },
  ]);
  return { ...rest, items: items && explained(items, name), properties: properties && Object.fromEntries(entries) };
}

export function answerSchema(schema: z.ZodMiniType): JsonSchema {
  const { required, properties } = z.toJSONSchema(schema, { io: 'input' }) as JsonSchema;
  return portableSchema(
    explained({ type: 'object', required, properties: { ...properties, blocked: { type: 'string' } } }),
  );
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
