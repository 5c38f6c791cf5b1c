import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { projectCommands } from '../../core/verify/bind';
import { LEDGER } from '../../ledger/model/paths';
import { PRIORITIES, STATES } from '../../ledger/model/vocabulary';
import { renderBinding } from '../../ledger/tickets/criteria';
import { SECTIONS } from '../../ledger/tickets/ticket';
import { type OpenTicket, TICKET_FILES, ticketIn } from '../editor/documents';
import type { Projects } from '../projects/projects';

const { Property, EnumMember, File, Folder, Reference, Snippet } = vscode.CompletionItemKind;

/** The fields that a planner sets. Commands own the rest. */
const FIELDS: Record<string, { detail: string; values?: readonly string[]; isList?: boolean }> = {
  title: { detail: 'One line, in double quotes' },
  priority: { detail: 'Its place in the pickup order', values: PRIORITIES },
  'estimated-scope': { detail: 'How big the work looks', values: ['small', 'medium', 'large'] },
  'touched-files': { detail: 'The files or folders that the work will change', isList: true },
  'depends-on': { detail: 'Tickets that must be done first', isList: true },
  'plan-exempt': { detail: 'A reason to work without a plan', values: ['null'] },
  branch: { detail: 'By default it is named from the title', values: ['null'] },
};

/** What to offer in place of the last `typed` characters. */
export interface Offer {
  typed: string;
  items: vscode.CompletionItem[];
}

export const SUGGEST_AGAIN = { title: 'Suggest', command: 'editor.action.triggerSuggest' };

export const item = (
  label: string | vscode.CompletionItemLabel,
  kind: vscode.CompletionItemKind,
  more: Partial<vscode.CompletionItem> = {},
) => Object.assign(new vscode.CompletionItem(label, kind), more);

/** Keeps the order given, which is more telling than the alphabet. */
export function toList({ typed, items }: Offer, position: vscode.Position): vscode.CompletionItem[] {
  const range = new vscode.Range(position.translate(0, -typed.length), position);
  return items.map((each, index) => Object.assign(each, { range, sortText: String(index).padStart(6, '0') }));
}

function pathsFor({ project }: OpenTicket, typed: string): Offer {
  const folder = typed.slice(0, typed.lastIndexOf('/') + 1);
  const place = path.join(project.view.workdir, folder);
  const entries = fs.statSync(place, { throwIfNoEntry: false })?.isDirectory()
    ? fs.readdirSync(place, { withFileTypes: true })
    : [];
  const items = entries
    .filter(({ name }) => !['.git', LEDGER, 'node_modules'].includes(name))
    .map((entry) =>
      entry.isDirectory() ? item(`${entry.name}/`, Folder, { command: SUGGEST_AGAIN }) : item(entry.name, File),
    );
  return { typed: typed.slice(folder.length), items };
}

const MOST_DONE_TICKETS = 50;

function idsFor({ project: { board }, ticket }: OpenTicket, typed: string): Offer {
  const listed = new Set([
    ticket.id,
    ...ticket.dependencies.map(({ value }) => value).filter((value) => value !== typed),
  ]);
  const cards = [
    ...board.cardsIn(...STATES.filter((state) => state !== 'done')),
    ...board.cardsIn('done').slice(-MOST_DONE_TICKETS).reverse(),
  ];
  const items = cards
    .filter(({ id }) => !listed.has(id))
    .map(({ id, title, state }) =>
      item({ label: id, detail: ` ${title}`, description: state }, Reference, { filterText: `${id} ${title}` }),
    );
  return { typed, items };
}

function inFrontmatter(open: OpenTicket, line: number, before: string): Offer | undefined {
  const { front } = open.ticket;
  if (/^[\w-]*$/.test(before) && before !== '-') {
    const items = Object.entries(FIELDS)
      .filter(([key]) => !front.field(key))
      .map(([key, { detail, isList }]) =>
        item(key, Property, { detail, insertText: isList ? `${key}:\n  - ` : `${key}: `, command: SUGGEST_AGAIN }),
      );
    return { typed: before, items };
  }
  const [, key = '', value = ''] = /^([\w-]+): +(\w*)$/.exec(before) ?? [];
  if (key) return { typed: value, items: (FIELDS[key]?.values ?? []).map((word) => item(word, EnumMember)) };

  const typed = /^\s*- +(.*)$/.exec(before)?.[1];
  const list = front.fields.findLast((field) => field.line < line)?.key;
  if (typed === undefined) return undefined;
  return list === 'touched-files' ? pathsFor(open, typed) : list === 'depends-on' ? idsFor(open, typed) : undefined;
}

function inVerification({ project, ticket }: OpenTicket, before: string): Offer | undefined {
  const commands = projectCommands(project.fresh());
  const typed = /^\s*-\s+AC\d+:\s*`([^`]*)$/.exec(before)?.[1];
  if (typed !== undefined)
    return { typed, items: commands.map(({ command, detail }) => item(command, Snippet, { detail })) };
  if (!/^(-\s*(A(C\d*(:\s*)?)?)?)?$/i.test(before)) return undefined;

  const asked = Number(/\d+/.exec(before)?.[0]);
  const criteria = ticket.criteria.filter(({ number }) =>
    asked ? number === asked : !ticket.bindings.some(({ ac }) => ac === number),
  );
  const items = criteria.flatMap(({ number, label }) => [
    ...commands.map(({ command }) => item({ label: renderBinding(number, command), description: label }, Snippet)),
    item({ label: renderBinding(number, '…'), description: label }, Snippet, {
      insertText: new vscode.SnippetString(renderBinding(number, '$0')),
    }),
  ]);
  return { typed: before, items };
}

export function provideTicketCompletions(projects: Projects): vscode.Disposable {
  const provideCompletionItems = (document: vscode.TextDocument, position: vscode.Position) => {
    const open = ticketIn(projects, document);
    if (!open) return [];
    const { front, body, state } = open.ticket;
    const [line, before] = [position.line + 1, document.lineAt(position).text.slice(0, position.character)];
    const isBinding =
      state === 'draft' && body.section(SECTIONS.verification)?.lines.some(({ number }) => number === line);
    const offer =
      line > front.openLine && line < front.closeLine
        ? inFrontmatter(open, line, before)
        : isBinding
          ? inVerification(open, before)
          : undefined;
    return offer ? toList(offer, position) : [];
  };
  return vscode.languages.registerCompletionItemProvider(TICKET_FILES, { provideCompletionItems }, ' ', '/', '`');
}
