/** What a task list says, in words, about which task waits for which. */
import type { Entry, Prose } from './outline';

const KEY = String.raw`(?:T\d+[a-z]?|\d+(?:\.\d+)*)(?![a-z\d])`;
/** A bare number counts only where the sentence ends with it, unlike that in "depends on 3 services". */
const NEEDS = new RegExp(
  String.raw`(?<![a-z])(?:depends on|blocked by|requires|dependencies[*_]*:)[*_:\s]*(?:tasks? )?` +
    String.raw`(${KEY}(?:(?: ?[-–,&] ?|,? and )${KEY})*)(?:(?<=T\d+[a-z]?)|(?=\s*(?:[);_*]|\.(?!\d)|$)))`,
  'i',
);
const FORWARDS = /\b(?:blocks?|before)\b|→|->/i;
const BACKWARDS = /\b(?:depends? on|requires?|after|blocked by)\b/i;

/** The keys that a text names, with `T004-T007` as all four. */
function keysIn(text: string, all: string[]): string[] {
  const ranges = [...text.matchAll(/\b(T\d+) ?[-–] ?(T\d+)/g)].flatMap(([, from, to]) =>
    all.includes(from!) ? all.slice(all.indexOf(from!), all.indexOf(to!) + 1) : [],
  );
  return [...new Set([...(text.match(new RegExp(String.raw`\b${KEY}`, 'g')) ?? []), ...ranges])];
}

/** From a task's own line, such as "Sign in (depends on T001, T002)". */
export const needsIn = (line: string, all: string[]): string[] => keysIn(NEEDS.exec(line)?.[1] ?? '', all);

/** From lines such as "T008 blocks T009, T015" and "Tests (T004-T007) before the rest (T008-T014)". */
export function statedOrder(prose: Prose[], all: string[], warnings: string[]): { first: string[]; then: string[] }[] {
  const tasksIn = (text: string) => keysIn(text, all).filter((key) => key.startsWith('T') && all.includes(key));
  return prose.flatMap(({ text, heading }) =>
    text.split(/;|\. /).flatMap((clause) => {
      if (tasksIn(clause).length < 2 || /\bnot\b|n't\b|\bparallel\b/i.test(clause)) return [];
      const [forwards, backwards] = [clause.split(FORWARDS), clause.split(BACKWARDS).reverse()];
      const [chain, ...rivals] = [forwards, backwards].filter((parts) => parts.length > 1);
      if (chain && rivals.length === 0)
        return chain.slice(1).map((part, index) => ({ first: tasksIn(chain[index]!), then: tasksIn(part) }));
      if (/dependenc/i.test(heading)) warnings.push(`"${clause.trim()}" was not understood as a dependency.`);
      return [];
    }),
  );
}

/**
 * spec-kit's phases, as the keys that each task waits for. A phase waits for the last one with open work, but user
 * stories wait only for what came before the first of them, and the phase after them waits for them all.
 */
export function phaseOrder(entries: Entry[]): Map<Entry, string[]> {
  const phases = new Map<string, Entry[]>();
  for (const entry of entries) {
    const heading = entry.background.findLast((line) => /^#{2,3} \W*(phase|fase|阶段|フェーズ)\s*\d/i.test(line));
    if (heading) (phases.get(heading) ?? phases.set(heading, []).get(heading)!).push(entry);
  }
  const order = new Map<Entry, string[]>();
  let [ground, stories]: [string[], string[]] = [[], []];
  for (const [heading, tasks] of phases) {
    const isStory = /user story|\bUS\d/i.test(heading) || tasks.every(({ text }) => /\[US\d+\]/.test(text));
    if (!isStory && stories.length > 0) [ground, stories] = [stories, []];
    for (const task of tasks) order.set(task, ground);
    const open = tasks.flatMap(({ key, isFinished }) => (isFinished ? [] : (key ?? [])));
    if (isStory) stories = [...stories, ...open];
    else if (open.length > 0) ground = open;
  }
  return order;
}
