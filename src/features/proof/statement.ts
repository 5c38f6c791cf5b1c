/** A ticket's proof as an in-toto Statement. spec/proof-record.md describes it. */

import * as z from 'zod/mini';
import { LEVELS } from '../../core/lifecycle/assurance';
import { Refusal } from '../../ledger/model/problem';
import { countsSchema } from '../../ledger/records/run';
import { hashSchema } from '../../ledger/records/submission';
import { parseTypedJson } from '../../ledger/text/typed-json';
import { oneLine, plainText } from '../../system/terminal-text';

export const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';
export const PREDICATE_TYPE = 'urn:ct2:proof:v1';
export const MAX_RECORD_BYTES = 1024 * 1024;
const MOST_COMMANDS = 200;

/** What is shown before it is run has to be all that is run. */
const command = () =>
  z.string().check(
    z.minLength(1),
    z.maxLength(10_000),
    z.refine((text) => plainText(text) === text && !text.includes('\r'), 'must be plain text'),
  );
const trial = () =>
  z.array(
    z.object({
      criterion: z.optional(z.int()),
      command: z.string(),
      passed: z.boolean(),
      tests: z.optional(countsSchema()),
    }),
  );

const Statement = z.object({
  _type: z.literal(STATEMENT_TYPE),
  subject: z.tuple([
    z.object({ name: z.string(), digest: z.object({ gitCommit: hashSchema(), gitTree: hashSchema() }) }),
  ]),
  predicateType: z.literal(PREDICATE_TYPE),
  predicate: z.object({
    ticket: z.object({ id: z.string(), title: z.string(), round: z.int() }),
    folder: z
      .string()
      .check(z.refine((folder) => !/^[/\\]|:|(^|[/\\])\.\.([/\\]|$)/.test(folder), 'must lie inside the repository')),
    base: z.optional(z.object({ gitCommit: hashSchema(), gitTree: hashSchema() })),
    patch: hashSchema(),
    level: z.enum(LEVELS),
    criteria: z
      .array(z.object({ text: z.string(), commands: z.array(command()) }))
      .check(
        z.refine(
          (all) => all.flatMap(({ commands }) => commands).length <= MOST_COMMANDS,
          `must have at most ${MOST_COMMANDS} commands`,
        ),
      ),
    settings: z.object({
      setup: command(),
      shell: z.optional(command()),
      timeout_sec: z.int().check(z.minimum(1)),
      test_files: z.array(z.string()),
      gates: z.array(z.object({ name: z.string(), command: command() })).check(z.maxLength(MOST_COMMANDS)),
    }),
    trials: z.object({ with_change: trial(), without_change: trial(), old_tests: trial() }),
    doubts: z.array(
      z.object({
        code: z.string(),
        message: z.string(),
        files: z.array(z.string()),
        accepted_by: z.array(z.string()),
        reason: z.optional(z.string()),
      }),
    ),
    reviews: z.array(
      z.object({
        of: z.string(),
        verdict: z.string(),
        by: z.optional(z.string()),
        summary: z.string(),
        findings: z.array(z.string()),
      }),
    ),
  }),
});
export type Statement = z.infer<typeof Statement>;
export type Predicate = Statement['predicate'];

export function parseStatement(text: string): Statement {
  const refuse = (reason: string) => new Refusal('unreadable', `The record ${reason} Nothing was run.`);
  const json = parseTypedJson(text, 'The record', MAX_RECORD_BYTES);
  if (typeof json._type !== 'string' || typeof json.predicateType !== 'string')
    throw refuse('is not an in-toto Statement. "ct2 proof export" writes one.');
  if (json._type !== STATEMENT_TYPE || json.predicateType !== PREDICATE_TYPE) {
    const found = oneLine(json._type === STATEMENT_TYPE ? json.predicateType : json._type).slice(0, 200);
    throw refuse(
      `is of an unknown kind or version, ${found}. This CT2 reads ${PREDICATE_TYPE}. Update CT2, or export the record again.`,
    );
  }
  const { data, error } = Statement.safeParse(json);
  if (data) return data;
  const issue = error.issues[0]!;
  throw refuse(
    `is malformed: ${issue.path.join('.')} ${issue.code === 'custom' ? issue.message : 'is missing, or has the wrong form'}. Export it again.`,
  );
}
