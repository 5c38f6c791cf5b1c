/** What a lens is shown. It holds nothing that the other lens wrote, in any round, and no lesson. */
import brief from '../../../spec/steps/review.md';
import { ALL_CODE } from '../../core/git/files/fingerprint';
import type { Change } from '../../core/reviews/change';
import { listLessons } from '../../core/reviews/lessons';
import { planPath } from '../../core/reviews/plan';
import { proofOf } from '../../core/verify/criteria-proof';
import type { CheckResult } from '../../core/verify/run-checks';
import { paths } from '../../ledger/model/paths';
import type { Side } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { otherSide, readSidecar } from '../../ledger/records/sidecar';
import { splitLines } from '../../ledger/text/lines';
import type { Ticket } from '../../ledger/tickets/ticket';
import { prompt, quoted, tailOf, ticketText } from '../../runtime/prompt';
import { Git } from '../../system/git';
import { describeOutcome } from '../../system/shell-outcome';

const MAX_DIFF_CHARACTERS = 300_000;

export const lensBrief = (ledger: Ledger, side: Side): string =>
  [brief.trim(), ledger.readIfAble(paths.lensRules(side))?.trim()].filter(Boolean).join('\n\n');

function findingsOf(ledger: Ledger, { id, round }: Ticket, side: Side) {
  return Array.from(
    { length: Math.min(round, 100) },
    (_, earlier) => readSidecar(ledger, id, side, earlier)?.findings ?? [],
  );
}

/** Forge's plan and notes quote both reviews and its lessons, so those lines are left out. */
function censor(ledger: Ledger, ticket: Ticket, side: Side): (text: string) => string {
  const own = new Set(
    findingsOf(ledger, ticket, side)
      .flat()
      .map(({ title }) => title),
  );
  const others = findingsOf(ledger, ticket, otherSide(side))
    .flat()
    .filter(({ title }) => !own.has(title));
  const banned = [
    'Lessons consulted:',
    ...others.map(({ title }) => title),
    ...listLessons(ledger).map(({ rule }) => rule),
  ].map((text) => text.toLowerCase());
  return (text) =>
    splitLines(text)
      .filter((line) => !banned.some((each) => line.toLowerCase().includes(each)))
      .join('\n');
}

export async function diffBetween(ledger: Ledger, base: string, commit: string): Promise<string> {
  const diff = await new Git(ledger.project).run(
    'diff-tree',
    '-r',
    '--stat=200',
    '-p',
    '--find-renames',
    base,
    commit,
    '--',
    ...ALL_CODE,
  );
  return diff.length > MAX_DIFF_CHARACTERS
    ? `${diff.slice(0, MAX_DIFF_CHARACTERS)}\n\nThe diff is cut here. Read the other files themselves.`
    : diff;
}

const diffOf = async (ledger: Ledger, { range, files }: Change): Promise<string> =>
  range ? diffBetween(ledger, range.base, range.commit) : files.map(({ path }) => path).join('\n');

function flagsOf(ledger: Ledger, ticket: Ticket, { caveat, outsideScope, alteredTests }: Change): string {
  const names = (files: Change['files']) => files.map(({ path }) => path).join(', ');
  return [
    caveat,
    outsideScope.length > 0 && `Outside touched-files: ${names(outsideScope)}`,
    alteredTests.length > 0 && `Existing tests that were changed or removed: ${names(alteredTests)}`,
    ...proofOf(ledger, ticket).map(
      ({ number, passedBeforeWork }) => passedBeforeWork && `The check of AC${number} passed before any work was done.`,
    ),
  ]
    .filter(Boolean)
    .join('\n');
}

export async function reviewPrompt(
  ledger: Ledger,
  ticket: Ticket,
  side: Side,
  change: Change,
  checks: CheckResult[],
): Promise<string> {
  const clean = censor(ledger, ticket, side);
  const path = planPath(ledger, ticket);
  const blockers = (findingsOf(ledger, ticket, side).at(-1) ?? []).filter(({ severity }) => severity === 'BLOCKING');
  const runs = checks.map(
    (result) => `AC${result.ac} ${describeOutcome(result)}: ${result.command}\n${tailOf(result.output)}`,
  );
  return prompt(
    lensBrief(ledger, side),
    quoted('The ticket', ticketText(ticket, clean)),
    quoted(
      'The plan',
      path ? clean(ledger.read(path) ?? '') : `None. The reason given: ${ticket.planExemption ?? 'none'}`,
    ),
    quoted('Your blockers of the last round', blockers.map(({ title, detail }) => `${title}\n${detail}`).join('\n\n')),
    quoted('The bound checks, as they ran just now', runs.join('\n\n')),
    quoted('Worth a look', flagsOf(ledger, ticket, change)),
    quoted('The change', await diffOf(ledger, change)),
  );
}
