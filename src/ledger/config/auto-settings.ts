import * as z from 'zod/mini';

/** The blocks of `harness.yaml` that hold lists and maps. Made only for a file that has one. */
export function blockSchemas() {
  const text = z.string('must be text').check(z.regex(/\S/, 'must not be empty'));
  const texts = z.array(text, 'must be a list');
  const count = z.coerce.number('must be a number').check(z.gte(1, 'must be 1 or more'));

  const Gate = z.union(
    [text, z.strictObject({ run: text, skipped_if: z.optional(text), required: z.optional(texts) })],
    'must be a command, or hold run, skipped_if and required',
  );

  const Gates = z.record(
    z.string().check(z.regex(/^\w[\w:.-]*$/)),
    Gate,
    'must hold "name: command" lines, with plain names',
  );

  return {
    gates: Gates,
    auto: z.strictObject(
      {
        sources: z.optional(texts),
        questions: z.optional(texts),
        briefs: z.optional(texts),
        generated: z.optional(z.record(z.string(), text, 'must hold "files: command" lines')),
        capture: z.optional(text),
        ui: z.optional(texts),
        max_packets: z.optional(count),
        max_review_rounds: z.optional(count),
      },
      'must hold only sources, questions, briefs, generated, capture, ui, max_packets and max_review_rounds',
    ),
    autoplan: z.strictObject(
      {
        parity_gates: z.optional(Gates),
        packages: z.optional(texts),
        risky_paths: z.optional(texts),
        risky_labels: z.optional(texts),
        frozen: z.optional(texts),
        docs: z.optional(texts),
        checks: z.optional(texts),
        max_plan_rounds: z.optional(count),
      },
      'must hold only parity_gates, packages, risky_paths, risky_labels, frozen, docs, checks and max_plan_rounds',
    ),
  };
}

type Schemas = ReturnType<typeof blockSchemas>;
export type Blocks = { [Name in keyof Schemas]: z.infer<Schemas[Name]> };

/** A block with a `fault` is not used at all, since leaving out a gate would pass for its success. */
export type Block<Value> = { value: Value; fault?: undefined } | { fault: string; line: number };

export function readBlock<Name extends keyof Blocks>(name: Name, written: unknown, line: number): Block<Blocks[Name]> {
  const { data, error } = (blockSchemas()[name] as z.ZodMiniType).safeParse(written || {});
  const issue = error?.issues[0];
  return issue
    ? { fault: `${[name, ...issue.path].join('.')} ${issue.message}.`, line }
    : { value: data as Blocks[Name] };
}
