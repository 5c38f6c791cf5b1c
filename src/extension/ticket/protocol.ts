import * as z from 'zod/mini';
import type { FormField, TicketForm } from '../../core/tickets/form';
import { MOVE_NAMES } from '../../core/tickets/move-table';
import type { Offer } from '../../features/board/card';
import { OFFERS } from '../../features/board/card';
import type { TicketChanges } from '../../features/board/changes';
import type { Hint, TicketView } from '../../features/board/ticket-view';
import { PRIORITIES } from '../../ledger/model/vocabulary';
import type { AgentEvent } from '../../ledger/records/agent-events';

const texts = z.array(z.string());
const Form = z.partial(
  z.object({
    title: z.string(),
    priority: z.enum(PRIORITIES),
    labels: texts,
    files: texts,
    dependsOn: texts,
    requirements: texts,
    constraints: texts,
    context: z.string(),
    criteria: z.array(z.object({ text: z.string(), checks: texts })),
  }),
);

/** Values that are typed and not in the file, with the values from which they were made. */
export const Edits = z.object({ change: Form, seen: Form, isUnsealing: z.optional(z.boolean()) });
export type Edits = z.infer<typeof Edits>;

export interface ActivityRow {
  kind: AgentEvent['type'];
  text: string;
  /** Who speaks, where two steps run at once. */
  by?: string;
}

export interface TriedCheck {
  /** Absent while it runs. */
  ok?: boolean;
  text: string;
  output?: string;
}

export type ToTicket =
  | { kind: 'view'; view: TicketView; project: string; readOnly?: string; busy?: string; suggestions: string[] }
  | { kind: 'gone' }
  | { kind: 'changes'; changes?: Omit<TicketChanges, 'revisions'> }
  /** With `isWhole`, they replace what is shown. */
  | { kind: 'activity'; rows: ActivityRow[]; isWhole: boolean }
  | { kind: 'kept'; edits: Edits }
  /** The answer to `save`, with the value that the file now has. */
  | { kind: 'saved'; field: FormField; form: TicketForm; error?: string; isConflict?: boolean }
  | { kind: 'hints'; hints: Hint[] }
  | { kind: 'resealed' }
  | { kind: 'refused'; message: string; problems: string[] }
  | { kind: 'tried'; command: string; result: TriedCheck }
  | { kind: 'said'; error?: string };

/** What a panel may ask for, each with its command. */
export const ACTIONS = {
  markdown: 'ct2.openTicket',
  runChecks: 'ct2.runChecks',
  tick: 'ct2.tick',
  untick: 'ct2.untick',
  output: 'ct2.showOutput',
} as const;
export type Action = keyof typeof ACTIONS;

export const FromTicket = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('ready') }),
  z.object({ kind: z.literal('move'), move: z.enum(MOVE_NAMES) }),
  z.object({ kind: z.literal('offer'), offer: z.enum(Object.keys(OFFERS) as Offer[]) }),
  z.object({
    kind: z.literal('act'),
    action: z.enum(Object.keys(ACTIONS) as Action[]),
    criterion: z.optional(z.int()),
  }),
  z.object({ kind: z.literal('keep'), edits: Edits }),
  /** One field. */
  z.object({ kind: z.literal('save'), edits: Edits }),
  z.object({ kind: z.literal('reseal'), edits: Edits }),
  z.object({ kind: z.literal('try'), command: z.string() }),
  /** Without a path, every changed file. */
  z.object({ kind: z.literal('diff'), path: z.optional(z.string()) }),
  z.object({ kind: z.literal('answer'), id: z.string(), choice: z.string() }),
  z.object({ kind: z.literal('say'), text: z.string() }),
]);
export type FromTicket = z.infer<typeof FromTicket>;
