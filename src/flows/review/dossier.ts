/** What a lens is shown. It holds nothing that the other lens wrote, in any round, and no lesson. */
import correctnessJob from '../../../spec/steps/review-correctness.md';
import qualityJob from '../../../spec/steps/review-quality.md';
import brief from '../../../spec/steps/review.md';
import { ALL_CODE } from '../../core/git/files/fingerprint';
import type { Change } from '../../core/reviews/change';
import { doubtsOf, QUESTIONS } from '../../core/reviews/doubts';
import { listLessons } from '../../core/reviews/lessons';
import { planPath } from '../../core/reviews/plan';
import { proofOf } from '../../core/verify/criteria-proof';
import { knownGates } from '../../core/verify/repository-gates';
import type { CheckResult } from '../../core/verify/run-checks';
import { describeRun, detailOf } from '../../core/verify/run-wording';
import { runFrom } from '../../core/verify/runner';
import { describeDoubt } from '../../core/verify/trials/doubts';
import { LEDGER, paths } from '../../ledger/model/paths';
import type { Side } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { readRun, runsOn } from '../../ledger/records/run';
import { otherSide, readSidecar } from '../../ledger/records/sidecar';
import { readSubmission } from '../../ledger/records/submission';
import { splitLines } from '../../ledger/text/lines';
import type { Ticket } from '../../ledger/tickets/ticket';
import { prompt, quoted, ticketText } from '../../runtime/prompt';
import { Git } from '../../system/git';
import { treeWithout } from '../../system/trees';

const MAX_DIFF_CHARACTERS = 300_000;

const JOBS: Record<Side, string> = { cc: qualityJob, cx: correctnessJob };

/** The rules that release 0.1.0 wrote hold steps for a reviewer that runs `ct2` itself, which this one may not. */
const OWN_STEPS =
  /^\d+\. (Read the ticket, its sealed baseline|Grade every criterion, and write each|.*`ct2 ).*\r?\n/gm;

/** The rules also serve a reviewer that has no brief. These words of theirs repeat the brief, or do not apply here. */
const IN_THE_BRIEF =
  /^You are one of two reviewers\. Form your verdict alone: .* is published\.\s*|^You change no code and no ticket\.\s*|^Reject when there is a blocking finding, and only then\. /gm;

const ABOUT_DOUBTS =
  'Answer each doubt below in `doubts`, by its code. Accept `tests-changed` or `harness-changed` only if the ticket calls for that change. Unless both reviewers accept it, the work waits for a person. A doubt that shows a real fault is also a BLOCKING finding.';

export const lensBrief = (ledger: Ledger, side: Side): string =>
  [brief, JOBS[side], ledger.readIfAble(paths.lensRules(side))?.replace(OWN_STEPS, '').replace(IN_THE_BRIEF, '')]
    .flatMap((text) => text?.trim() || [])
    .join('\n\n');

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

/** A gate that fails on the base too holds nothing back, so nobody else would tell the reviewers of it. */
async function gateResults(ledger: Ledger, { id, round }: Ticket, { range }: Change): Promise<string> {
  const gates = knownGates(ledger);
  const submission = readSubmission(ledger, id, round);
  if (gates.length === 0 || !submission) return '';
  const runsAt = async (commit: string) => runsOn(ledger, await treeWithout(new Git(ledger.project), commit, LEDGER));
  const now = range ? await runsAt(range.commit) : runsOn(ledger, submission.fingerprint);
  const before = range && submission.base ? await runsAt(submission.base) : [];
  return gates
    .map(({ name, command }) => {
      const [run, onBase] = [now, before].map((runs) => {
        const last = runs.find((each) => each.command === command);
        return last && { ...runFrom(last, last.path), name };
      });
      if (!run) return `${name} has no run on record for this code: ${command}`;
      const line = `${name} ${describeRun(run)}: ${command}`;
      if (run.ok) return line;
      return [line, onBase && `On the base it ${describeRun(onBase)}.`, detailOf(run)].filter(Boolean).join('\n');
    })
    .join('\n\n');
}

function resultsWithoutChange(ledger: Ledger, { id, round }: Ticket): string {
  return (readSubmission(ledger, id, round)?.trials?.without_change ?? [])
    .map(({ ac, command, ok, evidence }) => {
      const stored = evidence && readRun(ledger, evidence);
      const outcome = stored ? describeRun(runFrom(stored, evidence)) : ok ? 'passed' : 'failed';
      return `${ac ? `AC${ac}` : 'A check'} ${outcome}: ${command}`;
    })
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
  const runs = checks.map((result) => `AC${result.ac} ${describeRun(result)}: ${result.command}\n${detailOf(result)}`);
  const doubts = doubtsOf(ledger, ticket).map((doubt) => `${describeDoubt(doubt)}\n${QUESTIONS[doubt.code]}`);
  return prompt(
    [lensBrief(ledger, side), ...(doubts.length > 0 ? [ABOUT_DOUBTS] : [])].join('\n\n'),
    quoted('The ticket', ticketText(ticket, clean)),
    quoted(
      'The plan',
      path ? clean(ledger.read(path) ?? '') : `None. The reason given: ${ticket.planExemption ?? 'none'}`,
    ),
    quoted('Your blockers of the last round', blockers.map(({ title, detail }) => `${title}\n${detail}`).join('\n\n')),
    quoted('The bound checks, as they ran on this code', runs.join('\n\n')),
    quoted('The bound checks, as they ran without the change', resultsWithoutChange(ledger, ticket)),
    quoted("The repository's gates", await gateResults(ledger, ticket, change)),
    quoted('Doubts, each with a question for you', doubts.join('\n\n')),
    quoted('Worth a look', flagsOf(ledger, ticket, change)),
    quoted('The change', await diffOf(ledger, change)),
  );
}
