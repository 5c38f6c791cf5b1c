import * as z from 'zod/mini';
import { MOVE_NAMES } from '../../core/tickets/move-table';
import { type Card, type Offer, OFFERS } from '../../features/board/card';
import type { Problem } from '../../ledger/model/problem';

export interface ProjectChoice {
  key: string;
  name: string;
}

export interface BoardHeader {
  /** Every workspace folder that has a ledger. */
  projects: ProjectChoice[];
  /** The key of the one on show; absent when there is no ledger. */
  project?: string;
  /** Why nothing can be changed: Restricted Mode, or another protocol version. */
  readOnly?: string;
  /** Older tickets are still being read, and will arrive as patches. */
  loading: boolean;
  /** A run is under way, and can be stopped. */
  isRunning?: boolean;
}

export type ToBoard =
  /** Forget every card, then show these. */
  | { kind: 'reset'; header: BoardHeader; cards: Card[] }
  | { kind: 'header'; header: BoardHeader }
  /** `removed` holds paths. A moved ticket is one removal and one card, in the same patch. */
  | { kind: 'patch'; cards: Card[]; removed: string[] }
  /** What is under way, in words, by ticket id. It replaces the last such list. */
  | { kind: 'busy'; moves: Record<string, string> }
  | { kind: 'refused'; id: string; message: string; problems: Problem[] }
  /** The answer to `create`. On an error the typed title must stay in its box. */
  | { kind: 'created'; error?: string }
  /** Scroll to this ticket and select it. */
  | { kind: 'reveal'; id: string };

export const FromBoard = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('ready') }),
  /** The cards of a `reset` are on screen. */
  z.object({ kind: z.literal('drawn') }),
  /** A card's own commands, for its keys and for a click. */
  z.object({ kind: z.literal('act'), path: z.string(), action: z.enum(['showTicket', 'rename', 'deleteDraft']) }),
  z.object({ kind: z.literal('reorder'), path: z.string(), side: z.enum(['before', 'after']), other: z.string() }),
  z.object({ kind: z.literal('several'), paths: z.array(z.string()), action: z.enum(['seal', 'run']) }),
  z.object({ kind: z.literal('agents'), action: z.enum(['runAll', 'stopAll']) }),
  /** Open the file and line of a problem. */
  z.object({ kind: z.literal('open'), path: z.string(), line: z.optional(z.int()) }),
  z.object({ kind: z.literal('move'), path: z.string(), move: z.enum(MOVE_NAMES) }),
  z.object({ kind: z.literal('offer'), path: z.string(), offer: z.enum(Object.keys(OFFERS) as Offer[]) }),
  z.object({ kind: z.literal('create'), title: z.string() }),
  z.object({ kind: z.literal('selectProject'), key: z.string() }),
  /** These shallow cards are on screen. */
  z.object({ kind: z.literal('deepen'), paths: z.array(z.string()) }),
  z.object({ kind: z.literal('init') }),
]);
export type FromBoard = z.infer<typeof FromBoard>;
