/** The file of a lease: one for each role at work, kept by the process that supervises it. */
import * as z from 'zod/mini';
import { isSameFolder } from '../../system/files';
import { isSameProcess } from '../../system/processes';
import { paths } from '../model/paths';
import type { Ledger } from '../reader/ledger';
import { type ShapeOf, shapeReader } from '../text/shape';

/** The start time tells it from a later process with the same id. */
export const processSchema = () => z.object({ pid: z.int(), started: z.optional(z.string()) });

const parseActivity = shapeReader(() =>
  z.object({
    role: z.string(),
    ticket: z.optional(z.string()),
    step: z.string(),
    /** Milliseconds since the epoch. */
    since: z.number(),
    supervisor: processSchema(),
    /** The project that it works on. */
    project: z.optional(z.string()),
    agent: z.optional(processSchema()),
    /** The last check, test or set-up that it started. */
    command: z.optional(processSchema()),
    /** Its last tool call or edit, in words. */
    latest: z.optional(z.string()),
    /** It has asked for permission, and waits for a person. */
    isWaiting: z.optional(z.boolean()),
    /** So far, in words. */
    cost: z.optional(z.string()),
    transcript: z.optional(z.string()),
  }),
);
export type AgentActivity = ShapeOf<typeof parseActivity>;

export const activityPath = ({ role, ticket }: Pick<AgentActivity, 'role' | 'ticket'>): string =>
  `${paths.activities}/${ticket ? `${ticket}-` : ''}${role}.json`;

export const isLive = ({ supervisor }: AgentActivity): boolean => isSameProcess(supervisor);

/** A project that was copied during a run has the original's records, and those processes are not its own to stop. */
function ownedBy(ledger: Ledger, activity: AgentActivity): AgentActivity {
  const isOwn = !activity.project || isSameFolder(activity.project, ledger.project);
  return isOwn ? activity : { ...activity, supervisor: { pid: 0 }, agent: undefined, command: undefined };
}

/** Those whose supervisor has been killed are among them. */
export const listActivities = (ledger: Ledger, ticket?: string): AgentActivity[] =>
  (ledger.exists(paths.activities) ? ledger.list(paths.activities) : [])
    .filter((name) => ticket === undefined || name.startsWith(`${ticket}-`))
    .sort()
    .flatMap((name) => parseActivity(ledger.readIfAble(`${paths.activities}/${name}`)) ?? [])
    .map((activity) => ownedBy(ledger, activity));

/** Newest first. */
export const transcriptsOf = (ledger: Ledger, ticket?: string): string[] =>
  ledger
    .list(paths.transcripts)
    .filter((name) => ticket === undefined || name.includes(`Z-${ticket}-`))
    .sort()
    .reverse()
    .map((name) => `${paths.transcripts}/${name}`);
