import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { readSidecars, type WrittenFinding } from '../../ledger/records/sidecar';
import { replaceFile } from '../../ledger/store/disk';
import { asProse, Body, bulletsOf, endOf, fromProse, meaningfulText } from '../../ledger/text/body';
import { parseObject } from '../../ledger/text/json';
import { applyEdits, splitLines } from '../../ledger/text/lines';
import type { Ticket } from '../../ledger/tickets/ticket';
import { oneLine } from '../../system/terminal-text';

export const RESOLUTIONS = 'Rework Resolutions';

export interface Blocker extends WrittenFinding {
  /** The review that raised it. */
  sidecar: string;
  resolved: boolean;
}

const fold = (text: string): string => text.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim();

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string'
    ? [value]
    : typeof value === 'object' && value
      ? Object.entries(value).flat().flatMap(stringsIn)
      : [];

const resolutionsIn = (plan: string) => new Body(splitLines(plan)).section(RESOLUTIONS);

/** The last round's blocking findings, each title once, and whether this round's plan, or the one given, answers it. */
export function blockersOfLastRound(ledger: Ledger, { id, round }: Ticket, plan?: string): Blocker[] {
  if (round === 0) return [];
  const json = parseObject(ledger.readIfAble(paths.plan(id, round, 'json')));
  const markdown = meaningfulText(resolutionsIn(plan ?? ledger.readIfAble(paths.plan(id, round)) ?? ''));
  const answers = fold([fromProse(markdown), ...stringsIn(json?.rework_resolutions)].join('\n'));
  const raised = readSidecars(ledger, id, round - 1).flatMap(({ blockers, path }) =>
    blockers.map((finding) => ({ ...finding, sidecar: path })),
  );
  const titles = raised.map(({ title }) => fold(title));
  // "Missing test" is not answered by the answer to "Missing test for an empty name".
  const isAnswered = (title: string) =>
    titles
      .filter((other) => other !== title && other.includes(title))
      .reduce((rest, other) => rest.replaceAll(other, '\n'), answers)
      .includes(title);
  return raised.flatMap((blocker, index) =>
    titles.indexOf(titles[index]!) === index ? { ...blocker, resolved: isAnswered(titles[index]!) } : [],
  );
}

function editPlan(ledger: WritableLedger, { id, round }: Ticket, edit: (plan: string) => string): void {
  const path = paths.plan(id, round);
  const plan = ledger.read(path);
  replaceFile(ledger, path, edit(plan ?? ''), plan);
}

/** Adds a blocker's line to this round's plan. */
export function resolveBlocker(ledger: WritableLedger, ticket: Ticket, title: string, how: string): void {
  editPlan(ledger, ticket, (plan) => {
    const section = resolutionsIn(plan);
    const answer = asProse(`- ${title}: ${oneLine(how)}`);
    const line = section ? endOf(section) : splitLines(plan).length + 1;
    return applyEdits(plan, [{ line, remove: 0, insert: section ? [answer] : ['', `## ${RESOLUTIONS}`, answer] }]);
  });
}

/** Takes out the one-line answer that `resolveBlocker` wrote. A longer one is the user's prose, and theirs to remove. */
export function reopenBlocker(ledger: WritableLedger, ticket: Ticket, title: string): void {
  editPlan(ledger, ticket, (plan) => {
    const answer = bulletsOf(resolutionsIn(plan)).find(
      ({ label, wholeText }) => label === wholeText && fold(fromProse(label)).startsWith(`${fold(title)}:`),
    );
    if (answer) return applyEdits(plan, [{ line: answer.line, remove: 1, insert: [] }]);
    throw new Refusal('conflict', `"${title}" is answered in your own words. Remove that from the plan to reopen it.`);
  });
}
