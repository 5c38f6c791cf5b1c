/**
 * Finds what an agent did to the parts of the ledger that are never its to write. Other `ct2` processes go on working
 * during a step, and note each such write in a witness log. A change with no note is the agent's.
 */
import fs from 'node:fs';
import type { Ledger } from '../ledger/ledger';
import { ticketFileAt } from '../ledger/live/ledger-index';
import { baseName, LEDGER, paths } from '../ledger/paths';
import { differingSections, hashesOf } from '../ledger/records/baseline';
import { renameFile, replaceFile } from '../ledger/store/disk';
import { withLedgerLock } from '../ledger/store/lock';
import { GUARDED_FOLDERS } from '../ledger/store/writes';
import { generatedId } from '../ledger/text/stamps';
import { Ticket } from '../ledger/tickets/ticket';

/** The text of this many of the newest files is held, so that they can be put back. */
const HELD_FILES = 1000;
const MAX_WITNESS_BYTES = 256 * 1024 * 1024;
/** What a ticket's gates and its scope rest on, besides its sealed text. */
const DECISIVE_FIELDS = ['sealed', 'review-round', 'plan-exempt', 'touched-files', 'quick', 'mends'];

function survey(ledger: Ledger): Map<string, fs.Stats> {
  const files = new Map<string, fs.Stats>();
  for (const folder of GUARDED_FOLDERS) {
    const absolute = ledger.absolute(folder);
    for (const name of ledger.list(folder)) {
      const stats = name.startsWith('.') ? undefined : fs.lstatSync(`${absolute}/${name}`, { throwIfNoEntry: false });
      if (stats) files.set(`${folder}/${name}`, stats);
    }
  }
  return files;
}

const isUntouched = (a?: fs.Stats, b?: fs.Stats): boolean =>
  a?.ino === b?.ino && a?.size === b?.size && a?.mtimeMs === b?.mtimeMs;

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

/** Moves files out of the way, and returns where they are now. */
export function quarantine(ledger: Ledger, files: string[]): string {
  const folder = `${paths.quarantine}/${generatedId('step')}`;
  for (const path of files) renameFile(ledger, path, `${folder}/${path.slice(LEDGER.length + 1)}`);
  return folder;
}

/** Call the function that it returns after the step. That undoes each such change and describes them, if there were any. */
export function guardLedger(ledger: Ledger, subject: string | undefined): Promise<() => Promise<string | undefined>> {
  const witnessed = () => ledger.readIfAble(paths.witness, MAX_WITNESS_BYTES) ?? '';
  return withLedgerLock(ledger, () => {
    const [before, config, seen] = [survey(ledger), ledger.readIfAble(paths.config), witnessed().length];
    const newest = new Set(
      [...before]
        .sort(([, a], [, b]) => b.mtimeMs - a.mtimeMs)
        .slice(0, HELD_FILES)
        .map(([path]) => path),
    );
    const isHeld = (path: string) =>
      newest.has(path) || baseName(path).startsWith(`${subject}-`) || (ticketFileAt(path)?.state ?? 'done') !== 'done';
    const texts = new Map([...before.keys()].filter(isHeld).map((path) => [path, ledger.readIfAble(path)]));

    return () =>
      withLedgerLock(
        ledger,
        () => {
          const [after, excused] = [survey(ledger), new Set(witnessed().slice(seen).split('\n'))];
          const changed = [...new Set([...before.keys(), ...after.keys()])].filter((path) => {
            if (excused.has(path) || isUntouched(before.get(path), after.get(path))) return false;
            const [then, now] = [texts.get(path), ledger.readIfAble(path)];
            return then === undefined || now === undefined || !isFreeEdit(path, then, now, subject);
          });
          const undone = changed.filter((path) => !before.has(path) || texts.get(path) !== undefined);
          const removed = undone.filter((path) => after.has(path));
          const folder = quarantine(ledger, removed);
          for (const path of undone.filter((each) => before.has(each))) replaceFile(ledger, path, texts.get(path)!);

          const left = [
            ...changed.filter((path) => !undone.includes(path)),
            ...(ledger.readIfAble(paths.config) === config ? [] : [paths.config]),
          ];
          const findings = [
            undone.length > 0 &&
              `${undone.join(', ')}: put back as before${removed.length > 0 ? `, with the new text kept in ${folder}/` : ''}.`,
            left.length > 0 && `${left.join(', ')}: left as changed, for you to check.`,
          ];
          return findings.filter(Boolean).join(' ') || undefined;
        },
        { anyProtocol: true },
      );
  });
}
