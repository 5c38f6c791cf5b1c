/** Makes drafts of another tool's tasks. Each says where it came from, which is how a second run knows it. */
import fs from 'node:fs';
import nodePath from 'node:path';
import { createTicket } from '../../core/tickets/create';
import { idOf, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { Frontmatter } from '../../ledger/text/frontmatter';
import { plural, splitLines } from '../../ledger/text/lines';
import { quoteScalar } from '../../ledger/text/scalar';
import { Catalog } from '../../ledger/tickets/catalog';
import { listDropped } from '../../ledger/tickets/dropped';
import { wayFrom } from '../../system/files';
import { oneLine } from '../../system/terminal-text';
import { readBacklogFolder } from './backlog-md';
import type { ForeignTask, Source } from './task';
import { readTaskList } from './task-list';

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

function readSource(ledger: Ledger, given: string): Source {
  if (!ledger.exists(given))
    throw new Refusal('not-found', `${given} does not exist. Name a Backlog.md folder or a Markdown task list.`);
  const path = fs.realpathSync.native(given);
  if (!fs.statSync(path).isDirectory()) return readTaskList(ledger, path);
  const list = nodePath.join(path, 'tasks.md');
  return ledger.exists(list) ? readTaskList(ledger, list) : readBacklogFolder(ledger, path);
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
  function place(row: ImportRow): void {
    begun.add(row);
    for (const key of row.outcome === 'new' ? new Set(row.task.dependsOn) : []) {
      const other = repeated.has(key) ? undefined : byKey.get(key);
      if (other && !begun.has(other)) place(other);
      const fault = !other ? 'names no one task' : !ordered.has(other) && 'leads back to it';
      if (fault)
        warnings.push(`${row.task.key ?? row.task.draft.title} depends on ${key}, which ${fault}. That is left out.`);
      else if (other!.outcome !== 'finished') row.waitsFor.push(other!);
    }
    ordered.add(row);
  }
  for (const row of rows) if (!begun.has(row)) place(row);
  return [...ordered];
}

/** Writes nothing. `given` is an absolute path. */
export function planImport(ledger: Ledger, given: string): ImportPlan {
  const { path, tasks, warnings } = readSource(ledger, given);
  const source = wayFrom(fs.realpathSync.native(ledger.workdir), path) || '.';
  const rows = tasks.map((task): ImportRow => ({ task, outcome: task.isFinished ? 'finished' : 'new', waitsFor: [] }));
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
