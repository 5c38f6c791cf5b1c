/** Makes drafts of another tool's tasks. Each says where it came from, which is how a second run knows it. */
import fs from 'node:fs';
import nodePath from 'node:path';
import { createTicket, renderDraft } from '../../core/tickets/create';
import { idOf, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { Frontmatter } from '../../ledger/text/frontmatter';
import { listSome, plural, splitLines } from '../../ledger/text/lines';
import { quoteScalar } from '../../ledger/text/scalar';
import { Catalog } from '../../ledger/tickets/catalog';
import { listDropped } from '../../ledger/tickets/dropped';
import { Ticket, ticketFile } from '../../ledger/tickets/ticket';
import { wayFrom } from '../../system/files';
import { oneLine } from '../../system/terminal-text';
import { readBacklogFolder } from './backlog-md';
import { readBeads } from './beads';
import type { ForeignTask, Source } from './task';
import { readTaskList } from './task-list';
import { readTaskMaster } from './task-master';

const FIELDS = { source: 'imported-from', key: 'imported-key', title: 'imported-title' } as const;

export interface ImportRow {
  task: ForeignTask;
  outcome: 'new' | 'imported-before' | 'finished';
  /** Its ticket's id, once it has one. */
  ticket?: string;
  /** Each comes before it. */
  waitsFor: ImportRow[];
}

export interface ImportPlan {
  /** From the project, with `/`. */
  source: string;
  rows: ImportRow[];
  warnings: string[];
}

/** Where the tools keep their lists, from a project or from their own folder. */
export const USUAL_FILES = [
  'tasks.md',
  '.taskmaster/tasks/tasks.json',
  'tasks/tasks.json',
  'tasks.json',
  '.beads/issues.jsonl',
  'issues.jsonl',
];

function readSource(ledger: Ledger, given: string): Source {
  if (!ledger.exists(given))
    throw new Refusal(
      'not-found',
      `${given} does not exist. Name a task list, a tasks.json, an issues.jsonl or a Backlog.md folder.`,
    );
  const path = fs.realpathSync.native(given);
  if (!fs.statSync(path).isDirectory())
    return (/\.jsonl$/i.test(path) ? readBeads : /\.json$/i.test(path) ? readTaskMaster : readTaskList)(ledger, path);
  const isBacklog = ['backlog', '.backlog'].some((folder) => ledger.exists(nodePath.join(path, folder)));
  const list = USUAL_FILES.slice(0, isBacklog ? 1 : undefined)
    .map((name) => nodePath.join(path, name))
    .find((file) => ledger.exists(file));
  return list ? readSource(ledger, list) : readBacklogFolder(ledger, path);
}

/** Dropped tickets count, or each run would bring them back. */
function importedFrom(ledger: Ledger, source: string) {
  const files = [
    ...new Catalog(ledger).files(),
    ...listDropped(ledger).map(({ name }) => ({ name, path: `${paths.dropped}/${name}` })),
  ];
  return files.flatMap(({ name, path }) => {
    const text = ledger.readIfAble(path);
    const front = text?.includes(FIELDS.source) ? new Frontmatter(splitLines(text)) : undefined;
    if (front?.literal(FIELDS.source) !== source) return [];
    return { id: idOf(name), key: front.text(FIELDS.key), title: front.literal(FIELDS.title) };
  });
}

/** Most of their words are the same. */
function isRewording(a: string, b = ''): boolean {
  const [ours, theirs] = [a, b].map((title) => new Set(title.toLowerCase().split(/[\s,.:]+/)));
  return [...ours!].filter((word) => theirs!.has(word)).length > new Set([...ours!, ...theirs!]).size / 2;
}

/** Lists get renumbered and keys used again, so a title is trusted before a key. Each ticket is matched once. */
function matchEarlier(ledger: Ledger, { source, rows, warnings }: ImportPlan): void {
  const matched = new Set(rows.map(({ ticket }) => ticket));
  const earlier = new Set(importedFrom(ledger, source).filter(({ id }) => !matched.has(id)));
  for (const needs of ['both', 'title', 'key']) {
    for (const row of rows.filter(({ ticket }) => !ticket)) {
      const [key, title] = [row.task.key, oneLine(row.task.draft.title)];
      const match = [...earlier].find(
        (each) => (needs === 'key' ? key : each.title === title) && (needs === 'title' || each.key === key),
      );
      if (!match) continue;
      if (isRewording(title, match.title) && earlier.delete(match))
        Object.assign(row, { outcome: 'imported-before', ticket: match.id });
      else if (row.outcome === 'new')
        warnings.push(`${key} is taken as new. It was "${match.title}" when it became ${match.id}.`);
    }
  }
}

/** Fills in `waitsFor`, and returns the rows with each after those that it waits for. */
function inDependencyOrder(rows: ImportRow[], warnings: string[]): ImportRow[] {
  const byKey = new Map(rows.map((row) => [row.task.key, row]));
  const repeated = new Set(rows.filter((row) => byKey.get(row.task.key) !== row).map(({ task }) => task.key));
  const [ordered, begun] = [new Set<ImportRow>(), new Set<ImportRow>()];
  // A chain can be thousands long, which is too deep for the call stack.
  const visit = (row: ImportRow) => (
    begun.add(row),
    { row, keys: row.outcome === 'new' ? [...new Set(row.task.dependsOn)].reverse() : [] }
  );
  for (const first of rows) {
    for (const stack = begun.has(first) ? [] : [visit(first)]; stack.length > 0;) {
      const { row, keys } = stack.at(-1)!;
      const key = keys.at(-1);
      const other = repeated.has(key) ? undefined : byKey.get(key);
      if (key === undefined) ordered.add(stack.pop()!.row);
      else if (other && !begun.has(other)) stack.push(visit(other));
      else {
        keys.pop();
        const fault = !other ? 'names no one task' : !ordered.has(other) && 'leads back to it';
        if (fault)
          warnings.push(`${row.task.key ?? row.task.draft.title} depends on ${key}, which ${fault}. That is left out.`);
        else if (other!.outcome !== 'finished') row.waitsFor.push(other!);
      }
    }
  }
  return [...ordered];
}

/** Writes nothing. `given` is an absolute path. */
export function planImport(ledger: Ledger, given: string): ImportPlan {
  const { path, tasks, warnings } = readSource(ledger, given);
  const source = wayFrom(fs.realpathSync.native(ledger.workdir), path) || '.';
  for (const { key, draft } of tasks) {
    draft.context = [draft.context?.trim(), `Imported from ${source}${key ? `, where it is ${key}` : ''}.`]
      .filter(Boolean)
      .join('\n\n');
    draft.constraints = [...new Set(draft.constraints)];
  }
  const rows = tasks.map((task): ImportRow => ({
    task,
    outcome: task.isFinished || task.isCancelled ? 'finished' : 'new',
    waitsFor: [],
  }));
  const cancelled = tasks.filter(({ isCancelled }) => isCancelled).map(({ key, draft }) => key ?? draft.title);
  if (cancelled.length > 0) warnings.push(`These were cancelled, and are left out: ${listSome(cancelled)}.`);
  matchEarlier(ledger, { source, rows, warnings });
  return { source, rows: inDependencyOrder(rows, warnings), warnings };
}

/** Makes the chosen rows' drafts, and those that they wait for. Each is whole, so a run that is cut short can be repeated. */
export async function runImport(ledger: WritableLedger, plan: ImportPlan, chosen = plan.rows): Promise<ImportRow[]> {
  const wanted = new Set(chosen);
  for (const row of wanted) for (const other of row.waitsFor) wanted.add(other);
  // The preview may have stood open while another import ran.
  matchEarlier(ledger, { ...plan, warnings: [] });
  const made = plan.rows.filter((row) => row.outcome === 'new' && wanted.has(row));
  for (const row of made) {
    const { key, draft } = row.task;
    const fields = {
      [FIELDS.source]: quoteScalar(plan.source),
      ...(key && { [FIELDS.key]: quoteScalar(key) }),
      [FIELDS.title]: quoteScalar(oneLine(draft.title)),
    };
    const dependsOn = row.waitsFor.map(({ ticket }) => ticket!);
    row.ticket = (await createTicket(ledger, { ...draft, dependsOn, fields })).id;
  }
  return made;
}

export function describeRow({ task, waitsFor }: ImportRow): { label: string; detail: string } {
  const criteria = task.draft.criteria?.length ?? 0;
  const after = waitsFor.map((other) => other.task.key).join(', ');
  return {
    label: oneLine(`${task.key ?? ''} ${task.draft.title}`),
    detail: `${criteria === 0 ? 'no criteria' : plural(criteria, 'criterion', 'criteria')}${after && `, after ${after}`}`,
  };
}

/** The sections of its draft, exactly as they will be written. */
export function previewOf(template: string, { task }: ImportRow): string[] {
  const { touchedFiles = [], labels = [], priority } = task.draft;
  const { body } = new Ticket(ticketFile('draft', 'new.md'), renderDraft(template, '0', task.draft));
  const fields = { Priority: priority, Files: touchedFiles.join(', '), Labels: labels.join(', ') };
  return [
    ...Object.entries(fields).flatMap(([name, value]) => (value ? `${name}: ${value}` : [])),
    ...body.sections.flatMap(({ title, lines }) => {
      const written = lines.filter(({ text }) => !/^\s*(-\s*(\[ \]\s*)?)?$/.test(text)).map(({ raw }) => `  ${raw}`);
      return written.length > 0 ? [`${title}:`, ...written] : [];
    }),
  ];
}

/** The parts without which a draft cannot be sealed, and that a source may lack. */
export const GAPS = {
  constraints: { one: 'a constraint', flag: '--constraint', example: 'Keep the existing tests passing.' },
  criteria: {
    one: 'a criterion',
    flag: '--criterion',
    example: 'What its requirements say is true, and a test shows it.',
  },
  touchedFiles: { one: 'a file or folder', flag: '--file', example: 'src/' },
} as const;
export type Gap = keyof typeof GAPS;

export const rowsLacking = (rows: ImportRow[], gap: Gap): ImportRow[] =>
  rows.filter(({ outcome, task }) => outcome === 'new' && !task.draft[gap]?.length);

/** Gives the same values to every new draft that has none. */
export function fillGap(rows: ImportRow[], gap: Gap, values: string[]): void {
  for (const { task } of rowsLacking(rows, gap))
    Object.assign(task.draft, { [gap]: gap === 'criteria' ? values.map((text) => ({ text })) : values });
}
