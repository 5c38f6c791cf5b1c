/** A run of a command that makes no claim about a ticket: a trial, a landing's check, a recheck. */
import * as z from 'zod/mini';
import { paths } from '../model/paths';
import { Ledger } from '../reader/ledger';
import { replaceFile } from '../store/disk';
import { openForWriting } from '../store/lock';
import { formatJson } from '../text/json';
import { type ShapeOf, shapeReader } from '../text/shape';
import { randomHex } from '../text/stamps';

export const countsSchema = () =>
  z.object({
    passed: z.int(),
    failed: z.int(),
    skipped: z.int(),
    /** Go counts tests only when it is asked to be verbose. */
    unit: z.optional(z.literal('package')),
  });

export type TestCounts = z.infer<ReturnType<typeof countsSchema>>;
export type TestStatus = 'passed' | 'failed' | 'skipped';

/** What a run says of its tests. The names are only those that it printed. */
export interface TestReport extends TestCounts {
  names: Record<TestStatus, string[]>;
}

const parseRun = shapeReader(() => {
  const names = z.array(z.string());
  return z.object({
    timestamp: z.string(),
    purpose: z.string(),
    /** The ticket that it was for, if any. */
    subject: z.optional(z.string()),
    command: z.string(),
    /** A hash of the command and of what else decides its result. It is there only for a run in a clean checkout. */
    key: z.optional(z.string()),
    status: z.enum(['passed', 'failed', 'skipped']),
    exit_code: z.int(),
    duration_ms: z.number(),
    stopped: z.optional(z.enum(['timed-out', 'flooded'])),
    changed_files: z.optional(names),
    tests: z.optional(z.extend(countsSchema(), { names: z.object({ passed: names, failed: names, skipped: names }) })),
    assertion: z.optional(z.string()),
    output: z.string(),
  });
});

export type RunRecord = ShapeOf<typeof parseRun>;

export const MAX_RUN_BYTES = 16 * 1024 * 1024;

export const readRun = (ledger: Ledger, path: string): RunRecord | undefined =>
  parseRun(ledger.readIfAble(path, MAX_RUN_BYTES));

/** The runs on one state of the code, newest first. */
export const runsOn = (ledger: Ledger, fingerprint: string): (RunRecord & { path: string })[] =>
  ledger
    .list(paths.runsOn(fingerprint))
    .sort()
    .reverse()
    .flatMap((name) => {
      const path = `${paths.runsOn(fingerprint)}/${name}`;
      const record = readRun(ledger, path);
      return record ? { ...record, path } : [];
    });

/** Returns its path. */
export function writeRun(ledger: Ledger, fingerprint: string | undefined, record: RunRecord): string {
  const path = `${paths.runsOn(fingerprint ?? 'unknown')}/${Date.now()}-${randomHex()}.json`;
  replaceFile(openForWriting(ledger), path, formatJson(record));
  return path;
}
