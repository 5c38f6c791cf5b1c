/** What earlier tickets taught. It is an event log, folded afresh on every read, and it never gates anything. */
import * as z from 'zod/mini';
import { idOf, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { compareText } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { appendLine } from '../../ledger/store/disk';
import { flatGlob } from '../../ledger/text/glob';
import { formatJsonLine } from '../../ledger/text/json';
import { lengthOf } from '../../ledger/text/lines';
import { type ShapeOf, shapeReader } from '../../ledger/text/shape';
import { generatedId, timestamp } from '../../ledger/text/stamps';
import { oneLine } from '../../system/terminal-text';
import { lensInCharge } from './visibility';

export const LESSON_CATEGORIES = [
  'missing-regression-test',
  'scope-creep',
  'ac-unverifiable',
  'evidence-missing',
  'env-setup',
  'flaky-test',
  'api-contract',
  'style-convention',
] as const;
export const LESSON_SCOPES = ['repo', 'role:forge', 'role:helm'] as const;
export const LESSON_READERS = ['forge', 'helm'] as const;

const MAX_RULE_LENGTH = 200;
const MAX_DIGEST_LENGTH = 1200;
const MAX_LOG_BYTES = 64 * 1024 * 1024;

const text = (fallback: string) => z.catch(z.pipe(z.union([z.string(), z.number()]), z.transform(String)), fallback);
const parseEvent = shapeReader(() =>
  z.discriminatedUnion('event', [
    z.object({
      event: z.literal('add'),
      id: z.string(),
      ts: text(''),
      ticket: text(''),
      round: text('0'),
      source: text(''),
      category: z.string(),
      rule: z.string(),
      scope: text('repo'),
      paths: z.catch(z.array(z.string()), []),
    }),
    z.object({ event: z.literal('retire'), ts: text(''), target: z.string(), reason: text('') }),
  ]),
);
type Add = Extract<ShapeOf<typeof parseEvent>, { event: 'add' }>;

export interface Lesson {
  id: string;
  category: string;
  scope: string;
  rule: string;
  paths: string[];
  status: 'candidate' | 'corroborated' | 'retired';
  ticket_count: number;
  member_ids: string[];
  occurrences: { ticket: string; round: string; source: string; rule: string }[];
  retired_reason: string | null;
  latest_ts: string;
}

/** The protocol fixes these globs as Python's fnmatch. */
const matchesGlob = (path: string, glob: string): boolean => flatGlob(glob)(path);

const somePairMatches = (a: string[], b: string[]): boolean =>
  a.some((x) => b.some((y) => x === y || matchesGlob(x, y) || matchesGlob(y, x)));
const belongTogether = (a: Add, b: Add): boolean =>
  a.category === b.category &&
  a.scope === b.scope &&
  (a.paths.length === 0 || b.paths.length === 0 || somePairMatches(a.paths, b.paths));

function toLesson({ members, retired }: { members: Add[]; retired?: string }): Lesson {
  const [{ id, category, scope }, latest] = [members[0]!, members.at(-1)!];
  const tickets = new Set(members.map(({ ticket }) => idOf(ticket))).size;
  return {
    id,
    category,
    scope,
    rule: oneLine(latest.rule),
    paths: [...new Set(members.flatMap((member) => member.paths))].sort(),
    status: retired !== undefined ? 'retired' : tickets > 1 ? 'corroborated' : 'candidate',
    ticket_count: tickets,
    member_ids: members.map((member) => member.id).sort(),
    occurrences: members.map(({ ticket, round, source, rule }) => ({ ticket, round, source, rule: oneLine(rule) })),
    retired_reason: retired ?? null,
    latest_ts: latest.ts,
  };
}

/** A retire closes its cluster, so a later lesson of the same kind starts afresh. */
export function listLessons(ledger: Ledger): Lesson[] {
  if (lensInCharge()) throw new Refusal('usage', 'Lessons are not shown to a lens, since they would bias its review.');
  const lines = (ledger.read(paths.lessons, MAX_LOG_BYTES) ?? '').split('\n');
  const events = lines.flatMap((line) => parseEvent(line) ?? []).sort((a, b) => compareText(a.ts, b.ts));
  const clusters: { members: Add[]; retired?: string }[] = [];
  const retire = ({ target, reason }: { target: string; reason: string }) => {
    const cluster = clusters.find(({ members }) => members.some(({ id }) => id === target));
    if (cluster) cluster.retired ??= reason;
  };
  for (const event of events) {
    if (event.event === 'retire') retire(event);
    else {
      const cluster = clusters.find(
        ({ members, retired }) => retired === undefined && members.some((member) => belongTogether(member, event)),
      );
      if (cluster) cluster.members.push(event);
      else clusters.push({ members: [event] });
    }
  }
  // A clock that ran behind can put a retire before its target.
  for (const event of events) if (event.event === 'retire') retire(event);
  const groups = [...new Set(clusters.map(({ members: [first] }) => `${first!.category} ${first!.scope}`))];
  return clusters
    .map(toLesson)
    .sort((a, b) => groups.indexOf(`${a.category} ${a.scope}`) - groups.indexOf(`${b.category} ${b.scope}`));
}

export function ruleFault(rule: string): string | undefined {
  const length = lengthOf(oneLine(rule));
  return length > 0 && length <= MAX_RULE_LENGTH
    ? undefined
    : `A rule is an instruction of 1 to ${MAX_RULE_LENGTH} characters, and this has ${length}.`;
}

export type NewLesson = Pick<Add, 'ticket' | 'rule'> &
  Partial<Pick<Add, 'round' | 'source' | 'paths'>> & {
    category: (typeof LESSON_CATEGORIES)[number];
    scope?: (typeof LESSON_SCOPES)[number];
  };

/** Returns the new event's id, and the lesson that it joined. */
export function addLesson(ledger: WritableLedger, lesson: NewLesson): { id: string; lesson: Lesson } {
  const { ticket, category, rule, round = '0', source = '', scope = 'repo', paths: globs = [] } = lesson;
  const fault = ruleFault(rule);
  if (fault) throw new Refusal('usage', fault);
  listLessons(ledger);
  const id = generatedId('lsn');
  const event = {
    id,
    event: 'add',
    ts: timestamp(),
    ticket,
    round,
    source,
    category,
    rule: oneLine(rule).replace(/\s+/g, ' '),
    scope,
    paths: globs,
  };
  appendLine(ledger, paths.lessons, formatJsonLine(event));
  return { id, lesson: listLessons(ledger).find(({ member_ids }) => member_ids.includes(id))! };
}

export function retireLesson(ledger: WritableLedger, target: string, reason: string): void {
  if (!listLessons(ledger).some(({ member_ids }) => member_ids.includes(target))) {
    throw new Refusal('not-found', `There is no lesson "${target}". "ct2 lesson list" shows them.`);
  }
  appendLine(
    ledger,
    paths.lessons,
    formatJsonLine({ id: generatedId('lsn-retire'), event: 'retire', ts: timestamp(), target, reason }),
  );
}

/** Those that came up again first, then those about these files, then the newest. */
export function lessonsFor(
  ledger: Ledger,
  role: (typeof LESSON_READERS)[number],
  touchedFiles: string[],
  most = 10,
): Lesson[] {
  // A touched folder stands for all that is in it.
  const touched = touchedFiles.map((file) => (file.endsWith('/') ? `${file}*` : file));
  const rank = ({ status, paths }: Lesson) =>
    (status === 'corroborated' ? 2 : 0) + Number(somePairMatches(paths, touched));
  return listLessons(ledger)
    .filter(({ status, scope }) => status !== 'retired' && (scope === 'repo' || scope === `role:${role}`))
    .reverse()
    .sort((a, b) => rank(b) - rank(a) || compareText(b.latest_ts, a.latest_ts))
    .slice(0, most);
}

/** For pickup and plans, which go on without lessons if the log cannot be read. */
export function lessonsForWork(ledger: Ledger, touchedFiles: string[]): Lesson[] {
  try {
    return lessonsFor(ledger, 'forge', touchedFiles);
  } catch {
    return [];
  }
}

/** Agents read this text, so its shape is fixed. */
export function renderDigest(role: string, lessons: Lesson[]): string {
  if (lessons.length === 0) return `Lessons (${role}): none recorded.`;
  let digest = `Lessons (${role}):`;
  for (const [index, { status, category, ticket_count: count, rule, id }] of lessons.entries()) {
    const line = `\n- [${status === 'candidate' ? 'unverified' : status}] ${category} (×${count}): ${rule} [${id}]`;
    if (lengthOf(digest + line) > MAX_DIGEST_LENGTH)
      return `${digest}\n- … ${lessons.length - index} more (ct2 lesson list)`;
    digest += line;
  }
  return digest;
}
