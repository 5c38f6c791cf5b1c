import { backUpNow } from '../../ledger/backup/mirror';
import { missingRecords } from '../../ledger/backup/missing';
import { idOf, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { type Priority, SIDES, STATES } from '../../ledger/model/vocabulary';
import { type Ledger, MAX_FILE_BYTES, type WritableLedger } from '../../ledger/reader/ledger';
import { pagesIn } from '../../ledger/records/canvas-files';
import defaultTemplate from '../../ledger/setup/templates/ticket.md';
import { createFile } from '../../ledger/store/disk';
import { commitEffects, type Effect } from '../../ledger/store/journal';
import { withLedgerLock } from '../../ledger/store/lock';
import { asProse, endOf } from '../../ledger/text/body';
import { type FieldMap, setFields } from '../../ledger/text/frontmatter-edit';
import { applyEdits, splitLines } from '../../ledger/text/lines';
import { quoteScalar } from '../../ledger/text/scalar';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { renderBinding, unbindable } from '../../ledger/tickets/criteria';
import { droppedIds } from '../../ledger/tickets/dropped';
import { SECTIONS, Ticket, ticketFile, ticketFileAt } from '../../ledger/tickets/ticket';
import { oneLine } from '../../system/terminal-text';

export interface NewTicket {
  title: string;
  priority?: Priority;
  size?: string;
  requirements?: string[];
  constraints?: string[];
  context?: string;
  /** Code to show under the context. */
  excerpt?: { language: string; code: string };
  criteria?: { text: string; commands?: string[] }[];
  touchedFiles?: string[];
  dependsOn?: string[];
  labels?: string[];
  /** More frontmatter, as it is to be written. */
  fields?: FieldMap;
}

const MAX_SLUG_BYTES = 60;
const MAX_TITLE_LENGTH = 1000;

/** Words of any script, in a name that every file system accepts. The id in front keeps it from being `CON`. */
export function slugOf(title: string): string {
  // Compiling the classes of every script takes milliseconds.
  const word = /^[ -~]*$/.test(title)
    ? /[a-z\d]+/g
    : new RegExp(String.raw`[\p{L}\p{N}][\p{L}\p{N}\p{Mc}\p{Mn}]*`, 'gu');
  const words = title.normalize('NFC').toLowerCase().replace(/['’]/g, '').match(word) ?? [];
  const whole = Buffer.from(words.join('-'));
  if (whole.length <= MAX_SLUG_BYTES) return whole.toString() || 'ticket';
  const cut = whole.subarray(0, MAX_SLUG_BYTES + 1).toString();
  return cut.includes('-') ? cut.slice(0, cut.lastIndexOf('-')) : [...cut].slice(0, -1).join('');
}

/** Probing a few names is far cheaper than listing `reviews/`. */
export function hasRecords(ledger: Ledger, id: string): boolean {
  const rounds = Array.from({ length: 10 }, (_, round) => round);
  const records = rounds.flatMap((round) => [
    paths.plan(id, round),
    ...SIDES.map((side) => paths.sidecar(id, side, round)),
  ]);
  return [paths.baseline(id), ...records].some((path) => ledger.exists(path));
}

/** One past the highest, and past `after`, any id that a canvas is planning or a deleted ticket has, and any whose approvals it would inherit. */
export function nextId(ledger: Ledger, after = '0'): string {
  const catalog = new Catalog(ledger);
  let highest = after;
  for (const name of [
    ...STATES.flatMap((state) => catalog.newest(state, 1)).map(({ name }) => name),
    ...droppedIds(ledger),
  ]) {
    if (parseInt(name, 10) >= Number(highest) && /^\d/.test(name)) highest = idOf(name);
  }
  const planned = ['open', 'answered'].flatMap((stage) => pagesIn(ledger, stage)).map(({ ticket }) => idOf(ticket));
  const deleted = missingRecords(ledger).flatMap((path) => ticketFileAt(path)?.id ?? []);
  for (let number = BigInt(highest) + 1n; ; number++) {
    const id = String(number).padStart(3, '0');
    if (!planned.includes(id) && !deleted.includes(id) && !hasRecords(ledger, id)) return id;
  }
}

const asDraft = (text: string): Ticket => new Ticket(ticketFile('draft', 'new.md'), text);

/** Puts lines in place of the template's empty item, keeping whatever else the section holds. */
export function fillSection(text: string, title: string, insert: string[]): string {
  if (insert.length === 0) return text;
  const { body, lines } = asDraft(text);
  const section = body.section(title);
  if (!section)
    return applyEdits(text, [{ line: lines.length + 1, remove: 0, insert: ['', `## ${title}`, ...insert] }]);
  const blank = section.lines.find((line) => /^\s*-\s*(\[ \]\s*)?$/.test(line.text));
  return applyEdits(text, [{ line: blank?.number ?? endOf(section), remove: blank ? 1 : 0, insert }]);
}

/** Indented, so that no line of it is a heading to the reference, which does not know fences. */
function quoteCode({ language, code }: NonNullable<NewTicket['excerpt']>): string[] {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return ['', ...[fence + language, ...splitLines(code.trimEnd()), fence].map((line) => `  ${line}`.trimEnd())];
}

function bindingsOf({ criteria = [] }: NewTicket, firstNumber: number): string[] {
  return criteria.flatMap(({ commands = [] }, index) =>
    commands.map((command) => {
      const fault = unbindable(command);
      if (fault) throw new Refusal('usage', `"${command}" cannot be bound. ${fault}`);
      return renderBinding(firstNumber + index, command.trim());
    }),
  );
}

export function fieldsOf(draft: NewTicket): FieldMap {
  const fields: FieldMap = { title: quoteScalar(oneLine(draft.title)), ...draft.fields };
  if (draft.priority) fields.priority = draft.priority;
  if (draft.size) fields['estimated-scope'] = draft.size;
  if (draft.touchedFiles?.length) fields['touched-files'] = draft.touchedFiles.map(oneLine);
  if (draft.dependsOn?.length) fields['depends-on'] = draft.dependsOn.map(oneLine);
  if (draft.labels?.length) fields.labels = draft.labels.map(oneLine);
  return fields;
}

export function renderDraft(template: string, id: string, draft: NewTicket): string {
  const now = timestamp();
  const fields = { id: `"${id}"`, status: 'draft', created: now, updated: now, ...fieldsOf(draft) };
  const items = (texts: string[] = [], box = '') => texts.map((text) => `- ${box}${asProse(oneLine(text))}`);
  const context = draft.context?.trim() ? splitLines(asProse(draft.context)) : [];
  const criteria = items(
    draft.criteria?.map(({ text }) => text),
    '[ ] ',
  );
  const sections: [string, string[]][] = [
    [SECTIONS.requirements, items(draft.requirements)],
    [SECTIONS.constraints, items(draft.constraints)],
    [SECTIONS.context, draft.excerpt ? [...context, ...quoteCode(draft.excerpt)] : context],
    [SECTIONS.criteria, criteria],
  ];
  const text = sections.reduce((text, [title, lines]) => fillSection(text, title, lines), setFields(template, fields));
  // The template may bring criteria of its own, so the numbers are read back.
  const { criteria: all, lines } = asDraft(text);
  const first = all.find(({ line }) => lines[line - 1] === criteria[0])?.number ?? 1;
  // Without a blank after an empty item, what is typed there would not count as one.
  return fillSection(text, SECTIONS.verification, bindingsOf(draft, first)).replace(/^ *-( \[ \])?(?=\r?$)/gm, '$& ');
}

export function readTemplate(ledger: Ledger): string {
  const template = ledger.read(paths.template) ?? defaultTemplate;
  const { fault } = asDraft(template);
  if (!fault) return template;
  throw new Refusal('unreadable', 'The ticket template is broken. Fix it, or delete it.', [
    { ...fault, path: paths.template },
  ]);
}

/** A draft that could not be read back would be a broken card from the start. */
export function assertReadable({ text, fault }: Ticket): void {
  const reason = Buffer.byteLength(text) > MAX_FILE_BYTES ? 'It is over 1 MiB. Shorten it.' : fault?.message;
  if (reason) throw new Refusal('usage', `The ticket was not created. ${reason}`);
}

export function titleFault(title: string): string | undefined {
  const { length } = oneLine(title);
  if (length === 0) return 'A ticket needs a title. Say in a few words what should change.';
  return length > MAX_TITLE_LENGTH
    ? `The title is over ${MAX_TITLE_LENGTH} characters. Put the detail in the ticket's Context.`
    : undefined;
}

/** `alongside` is what has to be written with the ticket, or not at all. */
export function createTicket(
  ledger: WritableLedger,
  draft: NewTicket,
  alongside?: (ticket: Ticket) => Effect[],
): Promise<Ticket> {
  const title = oneLine(draft.title);
  const fault = titleFault(title);
  if (fault) throw new Refusal('usage', fault);
  // So that a ticket that was deleted since the last command keeps its id.
  backUpNow(ledger);
  return withLedgerLock(ledger, () => {
    const id = nextId(ledger);
    const ticket = new Ticket(
      ticketFile('draft', `${id}-${slugOf(title)}.md`),
      renderDraft(readTemplate(ledger), id, draft),
    );
    assertReadable(ticket);
    if (alongside)
      commitEffects(ledger, [{ do: 'create', path: ticket.path, text: ticket.text }, ...alongside(ticket)]);
    else if (!createFile(ledger, ticket.path, ticket.text))
      throw new Refusal('conflict', `${ticket.path} appeared just now. Try again.`);
    return ticket;
  });
}
