/** Reads a Markdown task list, such as the `tasks.md` of spec-kit or Kiro. */

import nodePath from 'node:path';
import { Refusal } from '../../ledger/model/problem';
import { Ledger } from '../../ledger/reader/ledger';
import { listSome } from '../../ledger/text/lines';
import { citationIn, numberedCriteria } from './citations';
import { filesIn, isProhibition, statedConstraints } from './free-text';
import { isStruck, outlineOf, type Entry, type Prose } from './outline';
import { needsIn, phaseOrder, statedOrder } from './stated-order';
import { MAX_SOURCE_BYTES, type ForeignTask, type Source } from './task';

const MAX_TITLE_LENGTH = 120;
const TAGS = /^(?:\[(?:P|US\d+)\]\s*)+/;
const PHASE_TEST = /^\*\*(Independent Test|Checkpoint):?\*\*:?\s*(\S.*)$/is;
const DOCUMENTS_BESIDE = ['plan.md', 'spec.md', 'requirements.md', 'design.md'];

function titleOf(text: string): string {
  // In "**Sign in** - with a password", the rest describes it.
  const title = (/^\*\*([^*]{8,})\*\*\s*[-–—:]\s/.exec(text)?.[1] ?? text)
    .replace(/\((?:depends on|blocked by)\b[^()]*\)/i, '')
    .replace(/(?<!\S)\*\*(\w[^*]*)\*\*/g, '$1')
    .trim();
  if (title.length <= MAX_TITLE_LENGTH) return title || text;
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

/** The plain bullets that become neither a task's context nor a constraint. */
function droppedBullets(entries: Entry[], prose: Prose[], constraints: string[]): string[] {
  const context = new Set(entries.flatMap(({ background }) => background));
  return prose.flatMap(({ text, bullet }) =>
    bullet && !context.has(bullet) && !constraints.some((each) => each.includes(text)) ? text : [],
  );
}

const isUnder = (entry: Entry | undefined, { key }: Entry): boolean =>
  key !== undefined && Boolean(entry?.key?.startsWith(`${key}.`));
const isTest = ({ isOptional, text }: Entry): boolean =>
  isOptional || /\btests?\b|测试|テスト|테스트|\bpruebas?\b/i.test(text);

interface Placed {
  /** The entries that it is numbered under. */
  groups: Entry[];
  subtasks: Entry[];
}

/** A "2" that "2.1" follows is only a heading, unless it has work of its own or its subtasks only test it. */
function tasksAmong(entries: Entry[]): Map<Entry, Placed> {
  const tasks = new Map<Entry, Placed>();
  let groups: Entry[] = [];
  entries.forEach((entry, index) => {
    groups = groups.filter((group) => isUnder(entry, group));
    const subtasks: Entry[] = [];
    while (isUnder(entries[index + 1 + subtasks.length], entry)) subtasks.push(entries[index + 1 + subtasks.length]!);
    const hasWork = entry.bullets.some((line) => citationIn(line).rest !== '' && needsIn(line, []).length === 0);
    if (hasWork || subtasks.length === 0 || (subtasks.every(isTest) && !isTest(entry)))
      tasks.set(entry, { groups, subtasks });
    if (subtasks.length > 0) groups = [...groups, entry];
  });
  return tasks;
}

export function readTaskList(ledger: Ledger, path: string): Source {
  const markdown = ledger.read(path, MAX_SOURCE_BYTES) ?? '';
  const outline = outlineOf(markdown);
  if (outline.entries.length === 0)
    throw new Refusal('not-found', `${path} holds no task. Each is a line such as "- [ ] Add a login page".`);
  const warnings: string[] = [];
  const isSpecKit = outline.entries.some(({ key }) => key?.startsWith('T'));
  const entries = outline.entries.filter(({ key }) => key || !isSpecKit);
  const strays = outline.entries.filter(({ key, isFinished }) => !key && isSpecKit && !isFinished);
  if (strays.length > 0)
    warnings.push(`These have no number such as T001, and are left out: ${listSome(strays.map(({ text }) => text))}.`);
  addPhaseTests(entries, outline.prose);

  const beside = (name: string) => ledger.readIfAble(nodePath.join(nodePath.dirname(path), name)) ?? '';
  const isKiro =
    path.split(/[/\\]/).includes('.kiro') || (beside('requirements.md') !== '' && entries.some(({ key }) => key));
  const cited = numberedCriteria(beside('requirements.md'));
  // What is indented in the list belongs to one task.
  const documents = [
    markdown.replace(/^[ \t]+\S.*$/gm, ''),
    ...(isKiro || isSpecKit ? DOCUMENTS_BESIDE.map(beside) : []),
  ];
  const shared = documents.flatMap(statedConstraints);
  // spec-kit and Kiro end their lists with notes, which nobody takes for tasks.
  const dropped = isKiro || isSpecKit ? [] : droppedBullets(entries, outline.prose, shared);
  if (dropped.length > 0) warnings.push(`These have no checkbox, and are left out: ${listSome(dropped)}.`);
  const tasks = tasksAmong(entries);
  const keys = [...tasks.keys()].flatMap(({ key }) => key ?? []);
  const known = new Set(keys);
  const order = statedOrder(outline.prose, keys, warnings);
  const phases = isSpecKit ? phaseOrder([...tasks.keys()]) : undefined;
  const tasksNamed = (key: string) => {
    const inside = known.has(key) ? [] : keys.filter((each) => each.startsWith(`${key}.`));
    return inside.length > 0 ? inside : [key];
  };
  // In Kiro, a dash means that work on it has begun.
  const isCancelled = ({ mark, text }: Entry) => (!isKiro && /[-~]/.test(mark)) || isStruck(text);

  function criteriaCitedBy({ key, text }: Entry, lines: string[]): string[] {
    return [...new Set(lines.flatMap((line) => citationIn(line).numbers))].flatMap((number) => {
      const found = [...cited].filter(([each]) => `${each}.`.startsWith(`${number}.`));
      if (found.length === 0) warnings.push(`${key ?? text} cites requirement ${number}, which requirements.md lacks.`);
      return found.map(([, wording]) => wording);
    });
  }

  function toTask([entry, { groups, subtasks }]: [Entry, Placed]): ForeignTask {
    const { key, boxes, description, isFinished } = entry;
    const text = citationIn(entry.text.replace(TAGS, '')).rest || entry.text;
    const headings = groups.filter((group) => !tasks.has(group));
    const lines = [entry, ...headings].flatMap((each) => [each.text, ...each.bullets, ...each.description]);
    const bullets = entry.bullets.flatMap((line) => citationIn(line).rest || []);
    const needs = [
      ...lines.flatMap((line) => needsIn(line, keys)),
      ...order.flatMap(({ first, then }) => (key && then.includes(key) ? first : [])),
      ...(phases?.get(entry) ?? []),
      // A task comes after the parts that it is made of, and before its tests.
      ...subtasks.flatMap((each) => (tasks.has(each) && !isTest(each) ? each.key! : [])),
      ...groups.flatMap((group) => (tasks.has(group) && isTest(entry) ? group.key! : [])),
    ];
    const context = [
      description.join('\n'),
      ...entry.background.map((line) => line.replace(/^#+\s+/, '')),
      ...groups.flatMap((group) => [
        `Part of ${group.key}: ${group.text}`,
        ...(tasks.has(group) ? [] : [...group.bullets, ...group.boxes]),
      ]),
      ...entry.bullets.filter((line) => citationIn(line).rest === ''),
      entry.code.join('\n'),
    ];
    const criteria = [...boxes, ...(isFinished ? [] : criteriaCitedBy(entry, lines))];
    return {
      key,
      isFinished,
      isCancelled: [entry, ...groups].some(isCancelled),
      dependsOn: needs.flatMap(tasksNamed).filter((each) => each !== key),
      draft: {
        title: titleOf(text),
        requirements: [text, ...bullets.filter((line) => !isProhibition(line))],
        constraints: [...bullets.filter(isProhibition), ...statedConstraints(description.join('\n')), ...shared],
        context: context.filter(Boolean).join('\n\n'),
        criteria: [...new Set(criteria)].map((wording) => ({ text: wording })),
        touchedFiles: filesIn([text, ...bullets, ...description]),
      },
    };
  }
  return { path, tasks: [...tasks].map(toTask), warnings };
}
