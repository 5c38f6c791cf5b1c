/** Reads a Markdown task list, such as the `tasks.md` of spec-kit or Kiro. */
import nodePath from 'node:path';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { listSome, splitLines } from '../../ledger/text/lines';
import { type Entry, outlineOf, type Prose } from './outline';
import { needsIn, statedOrder } from './stated-order';
import type { ForeignTask, Source } from './task';

const MAX_TITLE_LENGTH = 120;
const MOST_BACKGROUND_LINES = 20;
const TAGS = /^(?:\[(?:P|US\d+)\]\s*)+/;
const CITES = /^[_*]*(?:Requirements?|Validates)[_*]*:/i;
const PHASE_TEST = /^\*\*(Independent Test|Checkpoint):?\*\*:?\s*(\S.*)$/is;
const PART = String.raw`(?:[\w.@[\]-]{1,100}|\(\w{1,50}\))`;
/** A bare name counts only for the kinds of file that no product is named like, as Node.js is. */
const FILE = new RegExp(
  String.raw`(?<=^|[\s\x60(])(?:${PART}(?:/${PART}){1,20}(?:\.\w{1,10}|/)|[\w.-]{1,100}\.(?:json|toml|ya?ml|md|txt|ini|cfg))` +
    String.raw`(?=$|[\s\x60),:;]|\.(?:\s|$))`,
  'g',
);

/** Kiro's `requirements.md` numbers the criteria under each "Requirement N", and its tasks cite them as "N.M". */
function criteriaIn(requirements: string): Map<string, string> {
  const criteria = new Map<string, string>();
  let [requirement, open]: (string | undefined)[] = [];
  for (const line of splitLines(requirements)) {
    if (/^#{1,3}\s/.test(line)) requirement = /Requirement\s+(\d+)/i.exec(line)?.[1];
    const [, number, text] = /^(\d+)\.\s+(\S.*)$/s.exec(line) ?? [];
    if (requirement && text) criteria.set((open = `${requirement}.${number}`), text);
    else if (/^\S/.test(line)) open = undefined;
    else if (open) criteria.set(open, `${criteria.get(open)} ${line.trim()}`.trim());
  }
  return criteria;
}

function titleOf(text: string): string {
  const title = text
    .replace(/\((?:depends on|blocked by)\b[^()]*\)/i, '')
    .replace(/(?<!\S)\*\*(\w[^*]*)\*\*/g, '$1')
    .trim();
  if (title.length <= MAX_TITLE_LENGTH) return title;
  return `${[...title].slice(0, MAX_TITLE_LENGTH).join('').replace(/ \S*$/, '')}…`;
}

/** spec-kit says how to test a whole phase, which can hold only once the phase's last task is done. */
function addPhaseTests(entries: Entry[], prose: Prose[]): void {
  for (const { text, heading, after } of prose) {
    const [, kind, test] = PHASE_TEST.exec(text) ?? [];
    if (!test) continue;
    const last = /^c/i.test(kind!) ? after : entries.findLast(({ background }) => background[0] === heading);
    last?.boxes.push(test);
  }
}

/** A "2" that "2.1" follows is only a heading. Gives each task the headings above it. */
function tasksAmong(entries: Entry[]): Map<Entry, Entry[]> {
  const isUnder = (entry: Entry | undefined, { key }: Entry) => key !== undefined && entry?.key?.startsWith(`${key}.`);
  const tasks = new Map<Entry, Entry[]>();
  let groups: Entry[] = [];
  entries.forEach((entry, index) => {
    groups = groups.filter((group) => isUnder(entry, group));
    if (isUnder(entries[index + 1], entry)) groups = [...groups, entry];
    else tasks.set(entry, groups);
  });
  return tasks;
}

export function readTaskList(ledger: Ledger, path: string): Source {
  const outline = outlineOf(ledger.read(path) ?? '');
  if (outline.entries.length === 0)
    throw new Refusal('not-found', `${path} holds no task. Each is a line such as "- [ ] Add a login page".`);
  const warnings: string[] = [];
  const isSpecKit = outline.entries.some(({ key }) => key?.startsWith('T'));
  const entries = outline.entries.filter(({ key }) => key || !isSpecKit);
  const strays = outline.entries.filter(({ key, isFinished }) => !key && isSpecKit && !isFinished);
  if (strays.length > 0)
    warnings.push(`These have no number such as T001, and are left out: ${listSome(strays.map(({ text }) => text))}.`);
  addPhaseTests(entries, outline.prose);

  const cited = criteriaIn(ledger.readIfAble(nodePath.join(nodePath.dirname(path), 'requirements.md')) ?? '');
  const tasks = tasksAmong(entries);
  const keys = [...tasks.keys()].flatMap(({ key }) => key ?? []);
  const order = statedOrder(outline.prose, keys, warnings);
  const tasksNamed = (key: string) => {
    const inside = keys.includes(key) ? [] : keys.filter((each) => each.startsWith(`${key}.`));
    return inside.length > 0 ? inside : [key];
  };

  function criteriaCitedBy({ key, text }: Entry, citations: string[]): string[] {
    return [...new Set(citations.flatMap((line) => line.match(/\d+(?:\.\d+)?/g) ?? []))].flatMap((number) => {
      const found = [...cited].filter(([each]) => `${each}.`.startsWith(`${number}.`));
      if (found.length === 0) warnings.push(`${key ?? text} cites requirement ${number}, which requirements.md lacks.`);
      return found.map(([, wording]) => wording);
    });
  }

  function toTask([entry, groups]: [Entry, Entry[]]): ForeignTask {
    const { key, boxes, bullets, isFinished } = entry;
    const text = entry.text.replace(TAGS, '');
    const lines = [entry, ...groups].flatMap((each) => [each.text, ...each.bullets]);
    const citations = lines.filter((line) => CITES.test(line));
    const needs = [
      ...lines.flatMap((line) => needsIn(line, keys)),
      ...order.flatMap(({ first, then }) => (key && then.includes(key) ? first : [])),
    ];
    const context = [
      ...entry.background.slice(0, MOST_BACKGROUND_LINES).map((line) => line.replace(/^#+\s+/, '')),
      ...groups.flatMap((group) => [`Part of ${group.key}: ${group.text}`, ...group.bullets, ...group.boxes]),
      ...bullets.filter((line) => CITES.test(line)),
      entry.code.join('\n'),
    ];
    const criteria = [...boxes, ...(isFinished ? [] : criteriaCitedBy(entry, citations))];
    return {
      key,
      isFinished,
      dependsOn: needs.flatMap(tasksNamed).filter((each) => each !== key),
      draft: {
        title: titleOf(text),
        requirements: [text, ...bullets.filter((line) => !CITES.test(line))],
        context: context.join('\n\n'),
        criteria: [...new Set(criteria)].map((wording) => ({ text: wording })),
        touchedFiles: [...new Set([text, ...bullets].flatMap((line) => line.match(FILE) ?? []))],
      },
    };
  }
  return { path, tasks: [...tasks].map(toTask), warnings };
}
