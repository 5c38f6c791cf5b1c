import * as z from 'zod/mini';
import { PRIORITIES } from '../../ledger/model/vocabulary';

export const SCOPE_STATES = ['in', 'out', 'hold'] as const;

const oneOf = <const Words extends readonly [string, ...string[]]>(words: Words) =>
  z.enum(words, `must be one of ${words.join(', ')}`);
const text = z.nullish(z.union([z.string(), z.pipe(z.number(), z.transform(String))], 'must be text'));
const flag = z.nullish(z.boolean('must be true or false'));
const object = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => z.looseObject(shape, 'must be an object');
const list = <Item extends z.ZodMiniType>(item: Item) => z.nullish(z.array(item, 'must be a list'));
const texts = list(z.union([z.string(), z.pipe(z.number(), z.transform(String))], 'must be text'));

/** `key`, `touched_files` and `depends_on` are ours. A dependency is another proposal's key, or an existing ticket's id. */
export const ProposedTicket = object({
  key: text,
  title: text,
  size: text,
  items: texts,
  touched_files: texts,
  depends_on: texts,
});

/** `ticket`, the key of the proposal that it belongs to, and `check` are ours. An answer has `verifiable` for `flagged`. */
export const ProposedCriterion = object({
  id: text,
  text,
  accepted: flag,
  flagged: flag,
  verifiable: flag,
  ticket: text,
  check: text,
});

export const ScopeItem = object({ key: text, label: text, state: z.optional(oneOf(SCOPE_STATES)) });

const WHOLE = 'must be a whole number from 0';

/** What helm proposes. Keys that we do not know are kept. */
export const Canvas = object({
  round: z.optional(z.int(WHOLE).check(z.minimum(0, WHOLE))),
  /** Ours: it proposes what its draft said when it was opened. */
  from_draft: flag,
  title: text,
  interpretation: z.nullish(object({ summary: text, quote: text })),
  scope: list(ScopeItem),
  tickets: list(ProposedTicket),
  acceptance_criteria: list(ProposedCriterion),
  priority: z.nullish(oneOf(PRIORITIES)),
  dependency: text,
  constraints: list(object({ label: text, text })),
});
export type Canvas = z.infer<typeof Canvas>;

export const Spec = z.object({ ticket: z.string('must be text, such as "014-export-orders"'), canvas: Canvas });

export const withDefaults = (canvas: Canvas): Canvas => ({
  ...canvas,
  round: canvas.round ?? 0,
  scope: canvas.scope?.map((item, index) => ({ ...item, key: item.key || `s${index + 1}` })),
  acceptance_criteria: canvas.acceptance_criteria?.map((criterion, index) => ({
    ...criterion,
    id: criterion.id || `a${index + 1}`,
    accepted: criterion.accepted ?? true,
    flagged: criterion.flagged ?? false,
  })),
});
