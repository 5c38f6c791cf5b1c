/** Small records in `.meta/` of where a ticket's code is, so that views can tell with no git process. */
import * as z from 'zod/mini';
import { paths, type Stamp } from '../model/paths';
import type { Ledger, WritableLedger } from '../reader/ledger';
import { removeFile, replaceFile } from '../store/disk';
import type { Effect } from '../store/journal';
import { formatJson } from '../text/json';
import { shapeReader } from '../text/shape';
import { hashSchema } from './submission';

export function stamp<Shape>(name: Stamp, makeSchema: () => z.ZodMiniType<Shape>) {
  const parse = shapeReader(makeSchema);
  const pathOf = (id: string) => paths.stamp(id, name);
  return {
    pathOf,
    read: (ledger: Ledger, id: string): Shape | undefined =>
      ledger.exists(pathOf(id)) ? parse(ledger.readIfAble(pathOf(id))) : undefined,
    write: (ledger: WritableLedger, id: string, value: Shape): void =>
      replaceFile(ledger, pathOf(id), formatJson(value)),
    remove: (ledger: WritableLedger, id: string): void => removeFile(ledger, pathOf(id)),
  };
}

/**
 * The ticket's own worktree. `workdir` is the project's folder in it. One that we did not make, we never remove.
 * A `marked` one has a file of ours in its git folder, which tells it from one that the user made later in its place.
 */
export const worktreeRecord = stamp('worktree', () =>
  z.object({ root: z.string(), workdir: z.string(), made: z.boolean(), marked: z.optional(z.boolean()) }),
);

/** Where we are about to make one, in case we are killed before we can record it. */
export const newWorktreeRecord = stamp('new-worktree', () => z.object({ root: z.string() }));

/** The branch that a quick fix was made on, the uncommitted work as it was then, in the form of parked work, and its commit. */
export const quickRecord = stamp('quick', () =>
  z.object({ branch: z.string(), work: hashSchema(), commit: z.optional(hashSchema()) }),
);

/** Uncommitted work that was set aside, oldest first. Each commit has the form of a stash. */
export const parkedRecord = stamp('parked', () =>
  z.object({ commits: z.array(hashSchema()), files: z.array(z.string()) }),
);

/** The owner of parked changes that belong to no ticket. */
export const LOOSE = 'loose';

/** The unlanded ticket whose approved commit this one's branch was cut from. `start` is that merged with the base, where both were needed. */
export const stackRecord = stamp('stacked', () =>
  z.object({
    id: z.string(),
    round: z.int(),
    branch: z.string(),
    commit: hashSchema(),
    start: z.optional(hashSchema()),
  }),
);

/** Where the ticket's branch stood when it was put back. */
export const tipRecord = stamp('tip', () => z.object({ commit: hashSchema() }));

/** A commit of the base branch that holds the ticket, for landings that its patch would not show. */
export const landedRecord = stamp('landed', () => z.object({ commit: hashSchema(), timestamp: z.string() }));

/** The ids, or `LOOSE`, that have a stamp of this kind. */
export const stampedWith = (ledger: Ledger, name: Stamp): string[] =>
  ledger
    .list(paths.meta)
    .flatMap((file) => (file.endsWith(`.${name}`) ? file.slice(0, -name.length - 1) : []))
    .sort();

export const removeStamps = (id: string, names: Stamp[]): Effect[] =>
  names.map((name) => ({ do: 'remove', path: paths.stamp(id, name) }));

/** Why its last landing failed, and what to do about that. */
export const landFailureRecord = stamp('land-failed', () =>
  z.object({
    reason: z.string(),
    advice: z.optional(z.string()),
    needs_follow_up: z.boolean(),
    /** The files in which it conflicts with the base. */
    conflicts: z.optional(z.array(z.string())),
    /** The id of the ticket that was made to land it. */
    follow_up: z.optional(z.string()),
    timestamp: z.string(),
  }),
);

/** Where its branch left the base before an agent's step. It stays only if that step moved the point. */
export const forkRecord = stamp('fork', () => z.object({ commit: hashSchema() }));

/** The criteria of a landed ticket whose checks no longer have to pass. */
export const retiredRecord = stamp('retired', () =>
  z.object({ criteria: z.array(z.object({ ac: z.int(), reason: z.string(), timestamp: z.string() })) }),
);
