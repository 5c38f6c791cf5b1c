/** What the trials leave in doubt. Nothing here runs or reads anything. */
import type { Doubt, DoubtCode } from '../../../ledger/records/submission';
import { listSome } from '../../../ledger/text/lines';
import { type Run, unseenTests } from '../judge';
import { describeRun } from '../run-wording';
import type { Job } from '../runner';
import type { TrialPlan } from './plan';
import { cannotFail } from './shell';

/** A trial's runs, or why it could not be held. */
export type Trial = { runs: (Run & Job)[]; obstacle?: undefined } | { runs?: undefined; obstacle: string };

export interface Findings {
  commands: string[];
  plan: Omit<TrialPlan, 'without' | 'old'>;
  withChange: Trial;
  without?: Trial;
  /** Only the runs that fail, and that do not fail in the same way with the tests as submitted. */
  oldTests?: Trial;
}

const MOST_FILES = 50;

const doubt = (code: DoubtCode, message: string, files: string[], run?: Run): Doubt => ({
  code,
  message,
  files: files.slice(0, MOST_FILES),
  evidence: run?.evidence,
});

export const EMPTY_CHANGE = doubt('empty-change', 'No file was changed, so the checks show nothing new.', []);

const told = (run: Run): string => {
  const names = run.tests?.names.failed ?? [];
  return `"${run.command}" ${describeRun(run)}.${names.length > 0 ? ` Failed: ${listSome(names)}.` : ''}`;
};

/** New tests that live in new source cannot fail without it. They are simply not there. */
export const showsChange = (
  without: Run,
  withChange: Run | undefined,
  { hasUnplacedTests }: Findings['plan'],
): boolean =>
  !without.stopped &&
  (!without.ok || (hasUnplacedTests && (withChange?.tests?.passed ?? 0) > (without.tests?.passed ?? Infinity)));

function ofFirstTrial({ plan, withChange, without }: Findings): Doubt[] {
  if (!withChange.runs)
    return [
      doubt('not-reproduced', `The checks could not be run in a clean checkout. ${withChange.obstacle}`, plan.changed),
    ];
  const failed = withChange.runs.find(({ ok }) => !ok);
  if (failed)
    return [
      doubt('not-reproduced', `In a clean checkout of the submitted code, ${told(failed)}`, plan.changed, failed),
    ];
  for (const [at, run] of withChange.runs.entries()) {
    const before = without?.runs?.[at];
    const onlyLoads = plan.addsOnlySkippedTests && before?.ok === false && !before.tests?.failed && run.tests?.skipped;
    const unseen = onlyLoads ? run.tests!.names.skipped : before && unseenTests(before, run);
    if (!unseen) continue;
    const names = unseen.length > 0 ? `: ${listSome(unseen)}` : '';
    return [
      doubt(
        'not-reproduced',
        `"${run.command}" ends well, but the tests that fail without the change were not seen to pass${names}.`,
        plan.putBack,
        run,
      ),
    ];
  }
  return [];
}

function ofSecondTrial({ plan, withChange, without }: Findings): Doubt[] {
  const passes = (message: string, run?: Run) => [
    doubt('passes-without-change', message, plan.putBack.length > 0 ? plan.putBack : plan.changed, run),
  ];
  if (plan.changed.length === 0) return [EMPTY_CHANGE];
  if (plan.putBack.length === 0) return passes('Only tests were changed, so the checks pass on the source as it was.');
  if (!without) return [];
  if (!without.runs) return passes(`The checks could not be tried without the change. ${without.obstacle}`);
  if (without.runs.some((run, at) => showsChange(run, withChange.runs?.[at], plan))) return [];
  const stopped = without.runs.find((run) => run.stopped);
  return stopped
    ? passes(`No check was seen to fail without the change, since ${told(stopped)}`, stopped)
    : passes(
        'Every check also passes without the change, so none of them proves that the work was done. Unless this is a refactoring, it needs a test that fails without the change.',
        without.runs[0],
      );
}

function ofThirdTrial({ plan: { restored }, oldTests }: Findings): Doubt[] {
  const [failed] = oldTests?.runs ?? [];
  const outcome = failed ? told(failed) : oldTests?.obstacle && `the checks could not be tried. ${oldTests.obstacle}`;
  if (!outcome) return [];
  const kinds = [
    ['tests-changed', 'edits or deletes tests', restored.test],
    ['harness-changed', 'alters how the checks run', restored.harness],
  ] as const;
  return kinds.flatMap(([code, does, files]) =>
    files.length > 0 ? doubt(code, `The change ${does}. With the old version, ${outcome}`, files, failed) : [],
  );
}

/** `hollow` are those that only call a package script which cannot fail. */
export function unfailingDoubts(commands: string[], hollow: string[] = []): Doubt[] {
  const unfailing = [...new Set(commands)].filter((command) => cannotFail(command) || hollow.includes(command));
  const files = unfailing.some((command) => hollow.includes(command)) ? ['package.json'] : [];
  const named = unfailing.map((command) => `"${command}"`).join(' and ');
  return unfailing.length > 0 ? [doubt('cannot-fail', `${named} cannot fail, whatever the code does.`, files)] : [];
}

export const doubtsIn = (findings: Findings): Doubt[] => [
  ...unfailingDoubts(findings.commands, findings.plan.hollow),
  ...ofFirstTrial(findings),
  ...ofSecondTrial(findings),
  ...ofThirdTrial(findings),
];

export const describeDoubt = ({ code, message, files }: Pick<Doubt, 'message' | 'files'> & { code: string }): string =>
  `${code}${files.length > 0 ? ` (${listSome(files)})` : ''}: ${message}`;
