/** Checks name their criteria by number, so they go wrong when the list changes under them. */
import { baseName, paths } from '../../../ledger/model/paths';
import { type Problem, replaceLine } from '../../../ledger/model/problem';
import { Ledger } from '../../../ledger/reader/ledger';
import { Baseline } from '../../../ledger/records/baseline';
import { Body } from '../../../ledger/text/body';
import { type Binding, readCriteria } from '../../../ledger/tickets/criteria';
import { SECTIONS, Ticket } from '../../../ledger/tickets/ticket';

/** Where each box of `before` is in `after`. Boxes that read the same pair off; the rest do if as many came as went. */
export function follow(before: string[], after: string[]): (number | undefined)[] {
  const free = new Set(after.keys());
  const places = before.map((label) => {
    const place = [...free].find((index) => after[index] === label);
    if (place !== undefined) free.delete(place);
    return place;
  });
  const edited = places.filter((place) => place === undefined).length === free.size ? [...free] : [];
  return places.map((place) => place ?? edited.shift());
}

/** For each check that reads as it did when the ticket was sealed, while its criterion has moved or gone. */
export function strandedChecks(ticket: Ticket, sealed: Baseline): { problem: Problem; hasGone: boolean }[] {
  const before = readCriteria(new Body(sealed.lines).section(SECTIONS.criteria)).criteria.map(({ label }) => label);
  const places = follow(
    before,
    ticket.criteria.map(({ label }) => label),
  );
  const has = (bindings: Binding[], ac: number, command: string) =>
    bindings.some((each) => each.ac === ac && each.command === command);
  return ticket.bindings.flatMap(({ ac, command, line }) => {
    const place = places[ac - 1];
    if (!has(sealed.bindings, ac, command) || place === ac - 1) return [];
    // Somebody has bound it to its criterion's new number already, and means it for both.
    if (place !== undefined && has(ticket.bindings, place + 1, command) && !has(sealed.bindings, place + 1, command))
      return [];
    const number = place === undefined ? '?' : String(place + 1);
    const message = `This check was sealed for "${before[ac - 1]}", which is now criterion ${number}. Change its number to ${number}.`;
    const fix = replaceLine(
      `Bind it to criterion ${number}`,
      line,
      ticket.lines[line - 1]!.replace(/AC\d+/, `AC${number}`),
    );
    return { problem: { code: 'seal_gate_verification_binding', line, message, fix }, hasGone: place === undefined };
  });
}

/** The sealed text from before the ticket last returned to draft. */
export function lastArchivedBaseline(ledger: Ledger, id: string): Baseline | undefined {
  const folder = ledger
    .list(paths.archive)
    .filter((name) => name.endsWith(`Z-${id}`))
    .sort()
    .at(-1);
  const path = `${paths.archive}/${folder}/${baseName(paths.baseline(id))}`;
  const text = folder && ledger.readIfAble(path);
  return text ? new Baseline(path, text) : undefined;
}
