/** One file for each role at work, kept by the process that supervises it. It is also that role's claim on the ticket. */
import * as z from 'zod/mini';
import { isSameProcess } from '../../system/processes';
import type { Ledger } from '../ledger';
import { paths } from '../paths';
import { parseObject } from '../text/json';

/** The start time tells it from a later process with the same id. */
const Process = z.object({ pid: z.int(), started: z.optional(z.string()) });

const Activity = z.object({
  role: z.string(),
  ticket: z.optional(z.string()),
  step: z.string(),
  /** Milliseconds since the epoch. */
  since: z.number(),
  supervisor: Process,
  agent: z.optional(Process),
  /** The last check, test or set-up that it started. */
  command: z.optional(Process),
  /** So far, in words. */
  cost: z.optional(z.string()),
  transcript: z.optional(z.string()),
});
export type Activity = z.infer<typeof Activity>;

export const activityPath = ({ role, ticket }: Pick<Activity, 'role' | 'ticket'>): string =>
  `${paths.activities}/${ticket ? `${ticket}-` : ''}${role}.json`;

export const isLive = ({ supervisor }: Activity): boolean => isSameProcess(supervisor);

/** Those whose supervisor has been killed are among them. */
export const listActivities = (ledger: Ledger, ticket?: string): Activity[] =>
  (ledger.exists(paths.activities) ? ledger.list(paths.activities) : [])
    .filter((name) => ticket === undefined || name.startsWith(`${ticket}-`))
    .sort()
    .flatMap((name) => Activity.safeParse(parseObject(ledger.readIfAble(`${paths.activities}/${name}`))).data ?? []);

/** Newest first. */
export const transcriptsOf = (ledger: Ledger, ticket?: string): string[] =>
  ledger
    .list(paths.transcripts)
    .filter((name) => ticket === undefined || name.includes(`Z-${ticket}-`))
    .sort()
    .reverse()
    .map((name) => `${paths.transcripts}/${name}`);
