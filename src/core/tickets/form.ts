/** A ticket as a form, and the fewest changes to its text that give it other values. */

import { diffArrays } from 'diff';
import { type LineEdit, Refusal } from '../../ledger/model/problem';
import type { Priority } from '../../ledger/model/vocabulary';
import { MAX_FILE_BYTES } from '../../ledger/reader/ledger';
import { asProse, type BodyLine, bulletsOf, fromProse } from '../../ledger/text/body';
import { setFields } from '../../ledger/text/frontmatter-edit';
import { formatJson } from '../../ledger/text/json';
import { applyEdits, splitLines } from '../../ledger/text/lines';
import { quoteScalar } from '../../ledger/text/scalar';
import { renderBinding, unbindable } from '../../ledger/tickets/criteria';
import { SECTIONS, Ticket } from '../../ledger/tickets/ticket';
import { oneLine } from '../../system/terminal-text';
import { fillSection, titleFault } from './create';

export interface FormCriterion {
  text: string;
  checks: string[];
}

export interface TicketForm {
  title: string;
  priority: Priority;
  labels: string[];
  files: string[];
  dependsOn: string[];
  requirements: string[];
  constraints: string[];
  context: string;
  criteria: FormCriterion[];
}

export type FormField = keyof TicketForm;

/** No seal covers these, so they can be changed at any time. */
export const FREE_FIELDS: readonly FormField[] = ['title', 'priority', 'labels'];

/** Something that takes up lines of the file. */
interface Placed {
  value: string;
  line: number;
  length: number;
}

function bulletsIn(ticket: Ticket, title: string): Placed[] {
  const bullets = bulletsOf(ticket.body.section(title));
  return bullets.map(({ wholeText, line, lastLine }) => ({
    value: fromProse(wholeText),
    line,
    length: lastLine - line + 1,
  }));
}

function contextLines({ body }: Ticket): Placed[] {
  const lines = body.section(SECTIONS.context)?.lines ?? [];
  const isText = ({ raw }: BodyLine) => raw.trim() !== '';
  return lines
    .slice(Math.max(0, lines.findIndex(isText)), lines.findLastIndex(isText) + 1)
    .map(({ raw, number, fenced }) => ({ value: fenced ? raw : fromProse(raw), line: number, length: 1 }));
}

const criteriaIn = ({ criteria }: Ticket): Placed[] =>
  criteria.map(({ label, line }) => ({ value: fromProse(label), line, length: 1 }));
const valuesOf = (items: Placed[]): string[] => items.map(({ value }) => value);

export function formOf(ticket: Ticket): TicketForm {
  const { title, priority, labels, bindings } = ticket;
  return {
    title,
    priority,
    labels,
    files: ticket.touchedFiles,
    dependsOn: ticket.dependencies.map(({ value }) => value),
    requirements: valuesOf(bulletsIn(ticket, SECTIONS.requirements)),
    constraints: valuesOf(bulletsIn(ticket, SECTIONS.constraints)),
    context: valuesOf(contextLines(ticket)).join('\n'),
    criteria: criteriaIn(ticket).map(({ value: text }, at) => ({
      text,
      checks: bindings.filter(({ ac }) => ac === at + 1).map(({ command }) => command),
    })),
  };
}

/** Items that stay keep their lines, and so does whatever lies between them, such as a comment. */
function withItems(
  ticket: Ticket,
  title: string,
  old: Placed[],
  values: string[],
  render: (value: string) => string,
): string {
  if (old.length === 0 || !ticket.body.section(title)) return fillSection(ticket.text, title, values.map(render));
  const edits: LineEdit[] = [];
  let at = 0;
  for (const { added, removed, value, count } of diffArrays(valuesOf(old), values)) {
    const line = at > 0 ? old[at - 1]!.line + old[at - 1]!.length : old[0]!.line;
    if (added) edits.push({ line, remove: 0, insert: value.map(render) });
    if (removed)
      edits.push(...old.slice(at, at + count).map(({ line, length }) => ({ line, remove: length, insert: [] })));
    if (!added) at += count;
  }
  return applyEdits(ticket.text, edits);
}

const cleanList = (items: string[]): string[] => items.map(oneLine).filter(Boolean);
const withBullets = (title: string) => (ticket: Ticket, items: string[]) =>
  withItems(ticket, title, bulletsIn(ticket, title), cleanList(items), (text) => `- ${asProse(text)}`);
const withList = (key: string) => (ticket: Ticket, items: string[]) =>
  setFields(ticket.text, { [key]: [...new Set(cleanList(items))] });

function withCriteria(ticket: Ticket, given: FormCriterion[]): string {
  const criteria = given.map(({ text, checks }) => ({
    text: oneLine(text),
    checks: checks.map((each) => each.trim()).filter(Boolean),
  }));
  for (const { text, checks } of criteria) {
    const fault =
      checks.map(unbindable).find(Boolean) ?? (!text && checks[0] && `Say which criterion "${checks[0]}" checks.`);
    if (fault) throw new Refusal('usage', fault);
  }
  const kept = criteria.filter(({ text }) => text !== '');
  const boxes = kept.map(({ text }) => text);
  const next = new Ticket(
    ticket,
    withItems(ticket, SECTIONS.criteria, criteriaIn(ticket), boxes, (text) => `- [ ] ${asProse(text)}`),
  );
  const bound = next.bindings
    .filter(({ ac }) => ticket.criteria[ac - 1])
    .map(({ ac, command, line }) => ({ value: renderBinding(ac, command), line, length: 1 }));
  const bindings = kept.flatMap(({ checks }, at) => checks.map((command) => renderBinding(at + 1, command)));
  return withItems(next, SECTIONS.verification, bound, bindings, (line) => line);
}

const WRITERS: { [Field in FormField]: (ticket: Ticket, value: TicketForm[Field]) => string } = {
  title(ticket, title) {
    const fault = titleFault(title);
    if (fault) throw new Refusal('usage', fault);
    return setFields(ticket.text, { title: quoteScalar(oneLine(title)) });
  },
  priority: (ticket, priority) => setFields(ticket.text, { priority }),
  labels: withList('labels'),
  files: withList('touched-files'),
  dependsOn: withList('depends-on'),
  requirements: withBullets(SECTIONS.requirements),
  constraints: withBullets(SECTIONS.constraints),
  context: (ticket, text) =>
    withItems(ticket, SECTIONS.context, contextLines(ticket), text.trim() ? splitLines(text.trimEnd()) : [], (line) =>
      line.replace(/\S.*/s, asProse),
    ),
  criteria: withCriteria,
};

export const isSameValue = (a: unknown, b: unknown): boolean => formatJson(a) === formatJson(b);

function withField<Field extends FormField>(ticket: Ticket, field: Field, value: TicketForm[Field]): Ticket {
  const before = formOf(ticket);
  if (isSameValue(before[field], value)) return ticket;
  const edited = new Ticket(ticket, WRITERS[field](ticket, value));
  const isContained = !edited.fault && isSameValue({ ...formOf(edited), [field]: null }, { ...before, [field]: null });
  if (isContained && Buffer.byteLength(edited.text) <= MAX_FILE_BYTES) return edited;
  throw new Refusal(
    'usage',
    'That edit would make the file too long, or hide another part of it, as an open code fence does. Make it in the Markdown file.',
  );
}

export const withForm = (ticket: Ticket, change: Partial<TicketForm>): Ticket =>
  (Object.keys(change) as FormField[]).reduce(
    (edited, field) => (change[field] === undefined ? edited : withField(edited, field, change[field])),
    ticket,
  );
