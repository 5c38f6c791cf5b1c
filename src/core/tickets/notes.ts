import type { WritableLedger } from '../../ledger/reader/ledger';
import { replaceFile } from '../../ledger/store/disk';
import { withLedgerLock } from '../../ledger/store/lock';
import { asProse, endOf, rawText } from '../../ledger/text/body';
import { applyEdits } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import { oneLine } from '../../system/terminal-text';

export const FORGE_NOTES = 'Forge Notes';
const MAX_NOTE_LENGTH = 8000;

/** Adds a line to the notes of the ticket in progress, unless it is there already. */
export function addForgeNote(ledger: WritableLedger, query: string, note: string): Promise<void> {
  return withLedgerLock(ledger, () => {
    const { path, text, lines, body } = openTicket(ledger, query, ['in-progress']);
    const section = body.section(FORGE_NOTES);
    const bullet = `- ${asProse(oneLine(note).slice(0, MAX_NOTE_LENGTH))}`;
    if (rawText(section).includes(bullet)) return;
    const edit = section
      ? { line: endOf(section), remove: 0, insert: [bullet] }
      : { line: lines.length + 1, remove: 0, insert: ['', `## ${FORGE_NOTES}`, bullet] };
    replaceFile(ledger, path, applyEdits(text, [edit]), text);
  });
}
