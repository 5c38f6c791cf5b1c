import * as z from 'zod/mini';
import { paths } from '../model/paths';
import type { Ledger } from '../reader/ledger';
import { type ShapeOf, shapeReader } from '../text/shape';

const HASH = /^[0-9a-f]{40,64}$/;
export const hashSchema = () => z.string().check(z.regex(HASH));

/** What was handed to the reviewers in one round. Outside git there is only a fingerprint. */
const parseSubmission = shapeReader(() =>
  z.object({
    timestamp: z.string(),
    fingerprint: hashSchema(),
    /** The snapshot, pinned under `refs/ct2/`. */
    commit: z.optional(hashSchema()),
    /** What the snapshot is compared with. Absent in a repository that had no commit. */
    base: z.optional(hashSchema()),
    /** A hash of the changes from `base` to `commit`, which a rebase leaves the same. */
    patch: z.optional(hashSchema()),
    /** The ticket's own branch, when the work was on it. */
    branch: z.optional(z.string()),
    /** What was checked out. It is the snapshot itself unless there was uncommitted work. */
    head: z.optional(hashSchema()),
    /** The snapshots of this same patch from before the base was brought in. Reviews of those still count. */
    refreshed_from: z.optional(z.array(hashSchema())),
  }),
);
export type Submission = ShapeOf<typeof parseSubmission>;

export const readSubmission = (ledger: Ledger, id: string, round: number): Submission | undefined =>
  parseSubmission(ledger.readIfAble(paths.submission(id, round)));

/** The commit that was checked out when the ticket was first picked up, or "unborn" if there was none. */
export function readStartingCommit(ledger: Ledger, id: string): string | undefined {
  const text = ledger.readIfAble(paths.stamp(id, 'base'))?.trim();
  return text === 'unborn' || HASH.test(text ?? '') ? text : undefined;
}
