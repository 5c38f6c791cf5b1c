/** Undoes what an agent did to the parts of the ledger that are never its to write, and tells a person. */
import { raiseBlock, unansweredBlocks } from '../../core/tickets/blocked-messages';
import { baseName, LEDGER, paths } from '../../ledger/model/paths';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import type { AgentActivity } from '../../ledger/records/activity';
import { differingSections, hashesOf } from '../../ledger/records/baseline';
import type { BlockCause } from '../../ledger/records/message';
import { discardSnapshot, type StepSnapshot, unexpectedChanges } from '../../ledger/records/step-snapshot';
import { renameFile, replaceFile } from '../../ledger/store/disk';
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

const newQuarantine = (): string => `${paths.quarantine}/${generatedId('step')}`;
const within = (folder: string, path: string): string => `${folder}/${path.slice(LEDGER.length + 1)}`;

/** Moves files out of the way, and returns where they are now. */
export function quarantine(ledger: WritableLedger, files: string[]): string {
  const folder = newQuarantine();
  for (const path of files) renameFile(ledger, path, within(folder, path));
  return folder;
}

function putBack(
  ledger: WritableLedger,
  { marks, texts }: StepSnapshot,
  changed: string[],
  mayUndo: (path: string) => boolean,
) {
  const undone = changed.filter((path) => mayUndo(path) && (!(path in marks) || texts[path] !== undefined));
  const removed = undone.filter((path) => ledger.exists(path));
  const folder = quarantine(ledger, removed);
  for (const path of undone.filter((each) => each in marks)) replaceFile(ledger, path, texts[path]!);
  const left = changed.filter((path) => !undone.includes(path));
  const kept = removed.length > 0 ? `, with the new text kept in ${folder}/` : '';
  return [
    "Reviews, done tickets and sealed text are not an agent's to write.",
    ...(undone.length > 0 ? [`${undone.join(', ')}: put back as before${kept}.`] : []),
    ...(left.length > 0 ? [`${left.join(', ')}: left as changed, for you to check.`] : []),
  ].join(' ');
}

/** The change may well be the user's own, so it stays. No role starts until they have looked at it. */
function holdSettings(ledger: WritableLedger, { texts }: StepSnapshot, changed: string[]): string {
  const folder = newQuarantine();
  for (const path of changed) replaceFile(ledger, within(folder, path), texts[path] ?? '');
  return `${changed.join(', ')} changed during the step. The earlier text is in ${folder}/. No agent starts until you have checked that, and dismissed this in Needs You.`;
}

/** Why no role may start. */
export const settingsHold = (ledger: Ledger): string | undefined =>
  unansweredBlocks(ledger).find(({ cause }) => cause === 'settings-changed')?.body;

/**
 * Needs the lock. Describes what was wrong, if anything was. After a kill, anyone may have been at the ledger since, so
 * only the files of the ticket in hand are put back.
 */
export function checkStep(
  ledger: WritableLedger,
  activity: AgentActivity,
  snapshot: StepSnapshot,
  { wasKilled = false } = {},
) {
  const { role, ticket, step, transcript } = activity;
  const changed = unexpectedChanges(ledger, snapshot).filter((path) => {
    const [then, now] = [snapshot.texts[path], ledger.readIfAble(path)];
    return then === undefined || now === undefined || !isFreeEdit(path, then, now, ticket);
  });
  const settings = changed.filter((path) => path.startsWith(paths.settings));
  const records = changed.filter((path) => !settings.includes(path));
  const mayUndo = (path: string) => !wasKilled || baseName(path).startsWith(`${ticket}-`);
  const report = (
    { tell: subject, cause }: { tell: string; cause: BlockCause },
    about: string | undefined,
    finding: string,
  ) => {
    const body = `The ${step} step of ${role} failed. ${finding} Its transcript is ${transcript}`;
    raiseBlock(ledger, { role, ticket: about, subject, body, cause });
    return body;
  };
  const findings = [
    records.length > 0 && report(forbiddenWrite(role), ticket, putBack(ledger, snapshot, records, mayUndo)),
    settings.length > 0 && report(SETTINGS_CHANGED, undefined, holdSettings(ledger, snapshot, settings)),
  ];
  discardSnapshot(ledger, activity);
  return findings.filter(Boolean).join('\n') || undefined;
}
