/** A draft that is planned again. It takes what the plan changes, and keeps every other byte. */
import { fieldsOf, type NewTicket } from '../../core/tickets/create';
import { paths } from '../../ledger/model/paths';
import type { LineEdit } from '../../ledger/model/problem';
import { type FieldMap, setFields } from '../../ledger/text/frontmatter-edit';
import { applyEdits } from '../../ledger/text/lines';
import { compactTimestamp } from '../../ledger/text/stamps';
import { SECTIONS, type Ticket } from '../../ledger/tickets/ticket';

/** Bindings go by a criterion's number, so those two sections change together. */
const PARTS = [
  [SECTIONS.requirements],
  [SECTIONS.constraints],
  [SECTIONS.context],
  [SECTIONS.criteria, SECTIONS.verification],
];

export interface Rendered {
  draft: NewTicket;
  ticket: Ticket;
}

export const archivePathOf = ({ id, name }: Ticket): string => `${paths.archive}/${compactTimestamp()}-${id}/${name}`;

function linesOf({ body }: Ticket, title: string): string[] {
  const section = body.section(title);
  const lines = section ? [`## ${title}`, ...section.lines.map(({ raw }) => raw)] : [];
  return lines.slice(0, lines.findLastIndex((line) => line.trim() !== '') + 1);
}

function sectionEdit(old: Ticket, title: string, insert: string[]): LineEdit {
  const section = old.body.section(title);
  return section
    ? { line: section.line, remove: linesOf(old, title).length, insert }
    : { line: old.lines.length + 1, remove: 0, insert: insert.length > 0 ? ['', ...insert] : [] };
}

/** `proposed` is given where the canvas was made from this draft: what the user left alone there stays as it is here. */
export function rewriteDraft(old: Ticket, planned: Rendered, proposed?: Rendered): string {
  const differs = (valueOf: (rendered: Rendered) => unknown) =>
    !proposed || JSON.stringify(valueOf(proposed)) !== JSON.stringify(valueOf(planned));
  const edits = PARTS.filter((titles) => differs(({ ticket }) => titles.map((title) => linesOf(ticket, title))))
    .flat()
    .map((title) => sectionEdit(old, title, linesOf(planned.ticket, title)));
  const emptied: FieldMap = old.front.field('depends-on') ? { 'depends-on': [] } : {};
  const fields = Object.entries({ ...emptied, ...fieldsOf(planned.draft) }).filter(([key]) =>
    differs(({ draft }) => fieldsOf(draft)[key]),
  );
  return setFields(applyEdits(old.text, edits), Object.fromEntries(fields));
}
