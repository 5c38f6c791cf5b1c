import * as z from 'zod/mini';
import { paths } from '../model/paths';
import type { Ledger } from '../reader/ledger';
import { type ShapeOf, shapeReader } from '../text/shape';

const HASH = /^[0-9a-f]{40,64}$/;
export const hashSchema = () => z.string().check(z.regex(HASH));

export const DOUBT_CODES = [
  'not-reproduced',
  'passes-without-change',
  'tests-changed',
  'harness-changed',
  'empty-change',
  'cannot-fail',
] as const;
export type DoubtCode = (typeof DOUBT_CODES)[number];

function trialsSchema() {
  const runs = z.array(
    z.object({ ac: z.optional(z.int()), command: z.string(), ok: z.boolean(), evidence: z.optional(z.string()) }),
  );
  return z.object({
    /** The code that was tried. Bringing the base in leaves them standing, since the patch is the same. */
    fingerprint: hashSchema(),
    with_change: runs,
    without_change: runs,
    old_tests: runs,
    /** A failure with the change has been seen a second time, for the reviewers. */
    confirmed: z.optional(z.boolean()),
    doubts: z.array(
      z.object({
        code: z.enum(DOUBT_CODES),
        message: z.string(),
        files: z.array(z.string()),
        evidence: z.optional(z.string()),
      }),
    ),
  });
}

export type Trials = z.infer<ReturnType<typeof trialsSchema>>;
export type Doubt = Trials['doubts'][number];

/** What was handed to the reviewers in one round. Outside git there is only a fingerprint. */
const parseSubmission = shapeReader(() =>
  z.object({
    timestamp: z.string(),
    fingerprint: hashSchema(),
    /** The snapshot, pinned under `refs/ct2/`. */
    commit: z.optional(hashSchema()),
    /** What the snapshot is compared with. Absent in a repository that had no commit. */
    base: z.optional(hashSchema()),
    /** For a ticket that merges the base into a done one: that merge as git made it, markers and all. Reviews start there. */
    unresolved: z.optional(hashSchema()),
    /** A hash of the changes from `base` to `commit`, which a rebase leaves the same. */
    patch: z.optional(hashSchema()),
    /** The ticket's own branch, when the work was on it. */
    branch: z.optional(z.string()),
    /** What was checked out. It is the snapshot itself unless there was uncommitted work. */
    head: z.optional(hashSchema()),
    /** The snapshots of this same patch from before the base was brought in. Reviews of those still count. */
    refreshed_from: z.optional(z.array(hashSchema())),
    trials: z.optional(trialsSchema()),
    /** The doubts that a person has accepted. A reviewer's acceptance is in the review. */
    accepted: z.optional(
      z.array(z.object({ code: z.string(), why: z.string(), by: z.optional(z.string()), timestamp: z.string() })),
    ),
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
