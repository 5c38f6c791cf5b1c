/** Undoes what an agent did to the parts of the ledger that are never its to write, and tells a person. */
import { raiseBlock, unansweredBlocks } from '../../core/tickets/blocked-messages';
import { baseName, LEDGER, paths } from '../../ledger/model/paths';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { activityPath, type AgentActivity, listActivities } from '../../ledger/records/activity';
import { differingSections, hashesOf } from '../../ledger/records/baseline';
import type { BlockCause } from '../../ledger/records/message';
import {
  discardSnapshot,
  discrepancies,
  type Discrepancy,
  type FreeEdit,
  savedSnapshot,
  type StepSnapshot,
} from '../../ledger/records/step-snapshot';
import { renameFile, replaceFile } from '../../ledger/store/disk';
import { listSome } from '../../ledger/text/lines';
import { generatedId } from '../../ledger/text/stamps';
import { Ticket, ticketFileAt } from '../../ledger/tickets/ticket';

/** What a ticket's gates and its scope rest on, besides its sealed text. */
const DECISIVE_FIELDS = ['sealed', 'review-round', 'plan-exempt', 'touched-files', 'quick', 'mends'];
/** The subject of the message about it, and its cause. */
export const forbiddenWrite = (role: string) =>
  ({ tell: `${role} wrote where it may not`, cause: 'forbidden-write' }) as const;
const SETTINGS_CHANGED = {
  tell: `${paths.settings} changed while an agent was at work`,
  cause: 'settings-changed',
} as const;

/** People edit open tickets by hand at any time, and may change all but what is sealed. */
function isFreeEdit(path: string, before: string, after: string, subject: string | undefined): boolean {
  const file = ticketFileAt(path);
  if (!file || file.state === 'done') return before === after;
  const [a, b] = [new Ticket(file, before), new Ticket(file, after)];
  const decisive = ({ front }: Ticket) =>
    JSON.stringify(DECISIVE_FIELDS.map((key) => [front.field(key)?.raw, front.field(key)?.nested]));
  return (
    differingSections(hashesOf(a.lines), hashesOf(b.lines)).length === 0 &&
    (file.id !== subject || decisive(a) === decisive(b))
  );
}

const pathsOf = (found: Discrepancy[]): string[] => found.map(({ path }) => path);
const newQuarantine = (): string => `${paths.quarantine}/${generatedId('step')}`;
const within = (folder: string, path: string): string => `${folder}/${path.slice(LEDGER.length + 1)}`;

/** Moves files out of the way, and returns where they are now. */
export function quarantine(ledger: WritableLedger, files: string[]): string {
  const folder = newQuarantine();
  for (const path of files) renameFile(ledger, path, within(folder, path));
  return folder;
}

function putBack(ledger: WritableLedger, found: Discrepancy[], mayUndo: (path: string) => boolean): string {
  const undone = found.filter(({ path, canRestore }) => canRestore && mayUndo(path));
  const removed = undone.map(({ path }) => path).filter((path) => ledger.exists(path));
  const folder = quarantine(ledger, removed);
  for (const { path, expected } of undone) if (expected !== undefined) replaceFile(ledger, path, expected);
  const left = found.filter((each) => !undone.includes(each));
  const kept = removed.length > 0 ? `, with the new text kept in ${folder}/` : '';
  return [
    "Reviews, done tickets and sealed text are not an agent's to write.",
    ...(undone.length > 0 ? [`${pathsOf(undone).join(', ')}: put back as before${kept}.`] : []),
    ...(left.length > 0 ? [`${pathsOf(left).join(', ')}: left as changed, for you to check.`] : []),
  ].join(' ');
}

/** The change may well be the user's own, so it stays. No role starts until they have looked at it. */
function holdSettings(ledger: WritableLedger, found: Discrepancy[]): string {
  const folder = newQuarantine();
  for (const { path, expected = '' } of found) replaceFile(ledger, within(folder, path), expected);
  return `${pathsOf(found).join(', ')} changed during the step. The earlier text is in ${folder}/. No agent starts until you have checked that, and dismissed this in Needs You.`;
}

/** Why no role may start. */
export const settingsHold = (ledger: Ledger): string | undefined =>
  unansweredBlocks(ledger).find(({ cause }) => cause === 'settings-changed')?.body;

export const describeStep = ({ role, ticket, step }: AgentActivity): string =>
  `the ${step} step of ${role}${ticket ? ` on ${ticket}` : ''}`;

/** The other steps that were under way when one of these files changed, and so may have done it. */
function otherSuspects(ledger: Ledger, own: AgentActivity, only: string[], isFree: FreeEdit): AgentActivity[] {
  return listActivities(ledger).filter((other) => {
    const snapshot = activityPath(other) === activityPath(own) ? undefined : savedSnapshot(ledger, other);
    return snapshot && discrepancies(ledger, other, snapshot, { only, isFree }).length > 0;
  });
}

/**
 * Needs the lock. A `violation` fails the step. Where another step may have done it, it is undone all the same, and
 * nobody is blamed. After a kill, anyone may have been at the ledger since, so only the ticket in hand is put back.
 */
export function checkStep(
  ledger: WritableLedger,
  activity: AgentActivity,
  snapshot: StepSnapshot,
  { wasKilled = false } = {},
): { violation?: string; warnings: string[] } {
  const { role, ticket, step, transcript } = activity;
  const isFree: FreeEdit = (path, before, after) => isFreeEdit(path, before, after, ticket);
  const found = discrepancies(ledger, activity, snapshot, { isFree });
  const settings = found.filter(({ path }) => path.startsWith(paths.settings));
  const records = found.filter((each) => !settings.includes(each));
  const mayUndo = (path: string) => !wasKilled || baseName(path).startsWith(`${ticket}-`);
  const [violations, warnings]: [string[], string[]] = [[], []];
  const blame = ({ tell, cause }: { tell: string; cause: BlockCause }, about: string | undefined, finding: string) => {
    const body = `The ${step} step of ${role} failed. ${finding} Its transcript is ${transcript}`;
    raiseBlock(ledger, { role, ticket: about, subject: tell, body, cause });
    violations.push(body);
  };

  const others = records.length > 0 ? otherSuspects(ledger, activity, pathsOf(records), isFree) : [];
  if (others.length > 0) {
    const steps = [activity, ...others].map(describeStep).join(', and ');
    const body = `${putBack(ledger, records, mayUndo)} It is not known who did that. These were running: ${steps}.`;
    const subject = `${listSome(pathsOf(records).map(baseName), 2)} changed while several agents were at work`;
    raiseBlock(ledger, { role: 'run', subject, body, cause: 'forbidden-write' });
    warnings.push(body);
  } else if (records.length > 0) blame(forbiddenWrite(role), ticket, putBack(ledger, records, mayUndo));

  // Every step that was under way finds the same change, and one message is enough.
  const hold = settings.length > 0 ? settingsHold(ledger) : undefined;
  if (hold) violations.push(hold.trim());
  else if (settings.length > 0) blame(SETTINGS_CHANGED, undefined, holdSettings(ledger, settings));
  discardSnapshot(ledger, activity);
  return { violation: violations.join('\n') || undefined, warnings };
}
