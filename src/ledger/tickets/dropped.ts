import * as z from 'zod/mini';
import { baseName, idOf, paths } from '../model/paths';
import { compareIds, STATES } from '../model/vocabulary';
import type { Ledger } from '../reader/ledger';
import { type ShapeOf, shapeReader } from '../text/shape';

/** Why a ticket was retired, and all that undoing it needs. The ticket lies beside it, unchanged. */
const parseDropped = shapeReader(() =>
  z.object({
    id: z.string(),
    name: z.string(),
    title: z.string(),
    from: z.enum(STATES),
    reason: z.string(),
    timestamp: z.string(),
    archived: z.array(z.object({ path: z.string(), to: z.string() })),
    /** The open tickets that depended on it then. */
    dependants: z.array(z.string()),
  }),
);
export type Dropped = ShapeOf<typeof parseDropped>;

export const droppedIds = (ledger: Ledger): string[] =>
  ledger
    .list(paths.dropped)
    .filter((name) => /^\d+\.json$/.test(name))
    .map(idOf)
    .sort(compareIds);

const read = (ledger: Ledger, id: string): Dropped | undefined => parseDropped(ledger.readIfAble(paths.dropRecord(id)));

export const listDropped = (ledger: Ledger): Dropped[] => droppedIds(ledger).flatMap((id) => read(ledger, id) ?? []);

/** By id, number or name. */
export function findDropped(ledger: Ledger, query: string): Dropped | undefined {
  const id = droppedIds(ledger).find((each) => Number(each) === Number(idOf(baseName(query.replace(/^#/, '')))));
  return id === undefined ? undefined : read(ledger, id);
}
