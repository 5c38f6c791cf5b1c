import * as z from 'zod/mini';
import { Plan } from '../../features/canvas/plan';
import type { CanvasView } from '../../features/canvas/view';
import type { Question } from '../../features/decisions/questions';

/** A plain question, with what is known of its ticket. All text in it is untrusted. */
export interface QuestionView {
  status: 'pending' | 'answered' | 'expired';
  role: string;
  /** Each with what was answered. */
  questions: (Question & { choice: string; isSettled: boolean })[];
  ticket?: { name: string; title?: string; state?: string; path?: string; criteria: string[] };
}

export type ToCanvas =
  /** `edits` are unconfirmed ones from an earlier panel. */
  | { kind: 'canvas'; view: CanvasView; edits?: Plan; readOnly?: string }
  /** What was typed beside the plan, in an earlier panel. */
  | { kind: 'typed'; typed: Record<string, string> }
  | { kind: 'question'; view: QuestionView; readOnly?: string }
  /** What stops each proposal from being sealed, by its key. */
  | { kind: 'gates'; gates: Record<string, string[]> }
  /** The end of a request, and why it failed if it did. */
  | { kind: 'finished'; failure?: string };

export const FromCanvas = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('ready') }),
  z.object({ kind: z.literal('edited'), plan: Plan }),
  z.object({ kind: z.literal('open'), path: z.string(), line: z.optional(z.int()) }),
  z.object({ kind: z.literal('confirm'), token: z.string() }),
  z.object({ kind: z.literal('typed'), typed: z.record(z.string(), z.string()) }),
  z.object({ kind: z.literal('reopen') }),
  z.object({ kind: z.literal('createDrafts') }),
  z.object({ kind: z.literal('resolveItem'), item: z.int(), note: z.optional(z.string()) }),
  z.object({ kind: z.literal('seal') }),
  z.object({ kind: z.literal('discard') }),
  z.object({ kind: z.literal('answer'), choices: z.array(z.string()) }),
]);
export type FromCanvas = z.infer<typeof FromCanvas>;
