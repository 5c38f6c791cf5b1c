/** Reads a Markdown task list, such as the `tasks.md` of spec-kit or Kiro. */
import nodePath from 'node:path';
import type { Ledger } from '../../ledger/ledger';
import { Refusal } from '../../ledger/problem';
import { splitLines } from '../../ledger/text/lines';
import { type Entry, outlineOf } from './outline';
import type { ForeignTask, Source } from './task';

const MAX_TITLE_LENGTH = 120;
const MOST_BACKGROUND_LINES = 20;
const TAGS = /^(?:\[(?:P|US\d+)\]\s*)+/;
const NEEDS = /\b(?:depends on|dependencies|blocked by)\b[*_:\s]*([^)]*)/i;
const CITES = /^[_*]*Requirements?[_*]*:/i;
const FILE = /(?<=^|[\s`(])[\w.@-]{1,100}(?:\/[\w.@[\]-]{1,100}){1,20}(?:\.\w{1,10}|\/)(?=$|[\s`),:;]|\.(?:\s|$))/g;
const NUMBER = /\b(?:T\d+[a-z]?|\d+(?:\.\d+)*)\b/g;

/** Kiro's `requirements.md` numbers the criteria under each "Requirement N", and its tasks cite them as "N.M". */
function criteriaIn(requirements: string): Map<string, string> {
  const criteria = new Map<string, string>();
  let requirement: string | undefined;
  for (const line of splitLines(requirements)) {
    if (/^#{1,3}\s/.test(line)) requirement = /Requirement\s+(\d+)/i.exec(line)?.[1];
    const [, number, text] = /^(\d+)\.\s+(\S.*)$/s.exec(line) ?? [];
    if (requirement && text) criteria.set(`${requirement}.${number}`, text);
  }
  return criteria;
}

/** The keys that a text names, with `T004-T007` as all four. */
function keysIn(text: string, all: string[]): string[] {
  const ranges = [...text.matchAll(/\b(T\d+) ?[-–] ?(T\d+)/g)].flatMap(([, from, to]) =>
    all.includes(from!) ? all.slice(all.indexOf(from!), all.indexOf(to!) + 1) : [],
  );
  return [...new Set([...(text.match(NUMBER) ?? []), ...ranges])];
}

/** From lines such as "T008 blocks T009, T015" and "Tests (T004-T007) before implementation (T008-T014)". */
function statedOrder(prose: string[], all: string[]): { first: string[]; then: string[] }[] {
  const tasksIn = (text = '') => keysIn(text, all).filter((key) => key.startsWith('T') && all.includes(key));
  return prose.flatMap((line) => {
    const [left, word, right] = line.split(/\b(blocks?|before|depends? on)\b/i);
    if (!word) return [];
    const [first, then] = /^d/i.test(word) ? [right, left] : [left, right];
    return { first: tasksIn(first), then: tasksIn(then) };
  });
}

function titleOf(text: string): string {
  const title = text
    .replace(/\((?:depends on|blocked by)\b[^()]*\)/i, '')
    .replaceAll('**', '')
    .trim();
  return title.length > MAX_TITLE_LENGTH
    ? `${[...title].slice(0, MAX_TITLE_LENGTH).join('').replace(/ \S*$/, '')}…`
    : title;
}

export function readTaskList(ledger: Ledger, path: string): Source {
  const { entries, prose } = outlineOf(ledger.read(path) ?? '');
  if (entries.length === 0)
    throw new Refusal('not-found', `${path} holds no task. Each is a line such as "- [ ] Add a login page".`);
  const cited = criteriaIn(ledger.readIfAble(nodePath.join(nodePath.dirname(path), 'requirements.md')) ?? '');
  const keys = entries.flatMap(({ key }) => key ?? []);
  const order = statedOrder(prose, keys);
  // Where "2.1" exists, "2" is only its heading.
  const groupKeys = new Set(keys.map((key) => key.replace(/\.?[^.]*$/, '')));
  const groups = entries.filter(({ key }) => key && groupKeys.has(key));
  const leavesOf = (key: string) =>
    groupKeys.has(key) ? keys.filter((each) => each.startsWith(`${key}.`) && !groupKeys.has(each)) : [key];
  const needsOf = ({ text, bullets }: Entry) =>
    [text, ...bullets].flatMap((line) =>
      keysIn(NEEDS.exec(line)?.[1] ?? '', keys).filter((key) => /^T/.test(key) || keys.includes(key)),
    );

  function toTask(entry: Entry): ForeignTask {
    const { key, boxes, bullets, isTicked } = entry;
    const text = entry.text.replace(TAGS, '');
    const parents = groups.filter((group) => key?.startsWith(`${group.key}.`));
    const citations = bullets.filter((line) => CITES.test(line));
    const numbers = citations.flatMap((line) => line.match(/\d+(?:\.\d+)?/g) ?? []);
    const criteria = [...cited].filter(([number]) => numbers.some((each) => `${number}.`.startsWith(`${each}.`)));
    const stated = order.flatMap(({ first, then }) => (key && then.includes(key) ? first : []));
    const context = [
      ...entry.background.slice(0, MOST_BACKGROUND_LINES).map((line) => line.replace(/^#+\s+/, '')),
      ...parents.flatMap((group) => [`Part of ${group.key}: ${group.text}`, ...group.bullets, ...group.boxes]),
      ...citations,
    ];
    return {
      key,
      isFinished: isTicked,
      dependsOn: [...[entry, ...parents].flatMap(needsOf), ...stated].flatMap(leavesOf).filter((each) => each !== key),
      draft: {
        title: titleOf(text),
        requirements: [text, ...bullets.filter((line) => !CITES.test(line))],
        context: context.join('\n\n'),
        criteria: [...boxes, ...criteria.map(([, wording]) => wording)].map((wording) => ({ text: wording })),
        touchedFiles: [...new Set([text, ...bullets].flatMap((line) => line.match(FILE) ?? []))],
      },
    };
  }
  return { path, tasks: entries.filter((entry) => !groups.includes(entry)).map(toTask), warnings: [] };
}
