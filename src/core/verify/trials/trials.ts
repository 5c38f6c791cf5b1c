/** Puts a change through the three trials: with it, without it, and with the old tests. */
import { Ledger } from '../../../ledger/reader/ledger';
import type { Doubt, Trials } from '../../../ledger/records/submission';
import { Ticket } from '../../../ledger/tickets/ticket';
import { describeError } from '../../../system/errors';
import { Git } from '../../../system/git';
import type { Progress } from '../../../system/progress';
import { oneLine } from '../../../system/terminal-text';
import { emptyTree, privateCommit } from '../../../system/trees';
import { runOnCommit } from '../clean-runs';
import { failsAnew, type Run } from '../judge';
import { configuredGates, type RepositoryGate, suggestedGates } from '../repository-gates';
import { checksOf } from '../run-checks';
import type { Job, Purpose } from '../runner';
import { runsOf } from '../runs';
import { doubtsIn, EMPTY_CHANGE, type Findings, showsChange, type Trial, unfailingDoubts } from './doubts';
import { failsOnOldTests } from './new-tests';
import { planTrials } from './plan';

export interface TrialOptions extends Progress {
  /** Run everything again, whatever is on record. */
  afresh?: boolean;
  /** Throw if the checks cannot start in a clean checkout. Otherwise that is a doubt. */
  mustStart?: boolean;
}

export interface Snapshot {
  fingerprint: string;
  /** Absent outside git. */
  commit?: string;
  base?: string;
}

const SHOWN_REASON = 500;
const summary = (runs: (Run & Job)[] = []): Trials['with_change'] =>
  runs.map(({ ac, command, ok, evidence }) => ({ ac, command, ok, evidence }));

/** Outside git there is no base to put back, so a run from before the work stands in. */
function trialsOutsideGit(ledger: Ledger, ticket: Ticket, { fingerprint }: Snapshot): Trials | undefined {
  const [checks, runs] = [checksOf(ledger, ticket), runsOf(ledger, ticket)];
  const before = checks.flatMap(({ ac, command }) => {
    const run = runs.findLast((each) => each.beforeWork && each.command === command && !each.stopped);
    return run ? { ac, command, ok: run.ok, evidence: run.path, isSameCode: run.fingerprint === fingerprint } : [];
  });
  if (before.length === 0) return undefined;
  const doubts: Doubt[] = unfailingDoubts(checks.map(({ command }) => command));
  if (before.every(({ isSameCode }) => isSameCode)) doubts.push(EMPTY_CHANGE);
  else if (before.every(({ ok }) => ok))
    doubts.push({
      code: 'passes-without-change',
      message: 'Every check passed before the work too, so none of them shows it.',
      files: ticket.touchedFiles,
      evidence: before[0]!.evidence,
    });
  return {
    fingerprint,
    with_change: [],
    without_change: before.map(({ ac, command, ok, evidence }) => ({ ac, command, ok, evidence })),
    old_tests: [],
    doubts,
  };
}

/** The gates that can tell of an old test. A script that merely looks like a gate counts only if it runs the tests. */
export function gatesForOldTests(ledger: Ledger): RepositoryGate[] {
  if (ledger.config.blocks.gates.fault) return [];
  return configuredGates(ledger).length > 0
    ? configuredGates(ledger)
    : suggestedGates(ledger).filter(({ name }) => name === 'test');
}

/** Undefined if no check is bound, or if nothing can be tried. Whatever goes wrong in a trial becomes a doubt. */
export async function runTrials(
  ledger: Ledger,
  ticket: Ticket,
  snapshot: Snapshot,
  options: TrialOptions = {},
): Promise<Trials | undefined> {
  const checks = checksOf(ledger, ticket);
  const { commit } = snapshot;
  if (checks.length === 0) return undefined;
  if (!commit) return trialsOutsideGit(ledger, ticket, snapshot);
  return tryChange(ledger, { checks, gates: gatesForOldTests(ledger), ticket }, { ...snapshot, commit }, options);
}

/** The three trials of a commit. Nothing here needs the ticket's file, so a record from elsewhere is tried the same way. */
export async function tryChange(
  ledger: Ledger,
  { checks, gates, ticket }: { checks: Job[]; gates: RepositoryGate[]; ticket: Pick<Ticket, 'id' | 'touchedFiles'> },
  snapshot: Snapshot & { commit: string },
  options: TrialOptions,
): Promise<Trials> {
  const [git, { commit, fingerprint }] = [new Git(ledger.project), snapshot];
  const plan = await planTrials(
    ledger,
    snapshot.base ?? (await emptyTree(git)),
    fingerprint,
    [...checks, ...gates].map(({ command }) => command),
  );
  const { signal, onNote, onWait, onWarning, onProcess, onSetUp, afresh } = options;
  const shared = { signal, onNote, onWait, onWarning, onProcess, onSetUp, afresh, ticket };

  async function attempt(title: string, run: () => Promise<(Run & Job)[]>, isStrict = false): Promise<Trial> {
    onWait?.(title);
    try {
      return { runs: await run() };
    } catch (error) {
      signal?.throwIfAborted();
      if (isStrict) throw error;
      return { obstacle: oneLine(describeError(error)).slice(0, SHOWN_REASON) };
    }
  }
  const runOnTree = async (tree: string, jobs: Job[], purpose: Purpose) =>
    runOnCommit(ledger, await privateCommit(git, tree, [commit], 'A trial'), jobs, {
      ...shared,
      purpose,
      reusesFailures: true,
    });

  const withChange = await attempt(
    'Trying the checks in a clean checkout',
    () =>
      runOnCommit(ledger, commit, checks, {
        ...shared,
        onRemedy: options.onRemedy,
        purpose: 'with-change',
        mustStart: plan.changed,
      }),
    options.mustStart,
  );
  const findings: Findings = { commands: checks.map(({ command }) => command), plan, withChange };
  const { without, old } = plan;
  const isReproduced = withChange.runs?.every(({ ok }) => ok);
  if (without && isReproduced)
    findings.without = await attempt('Trying the checks without the change', () =>
      runOnTree(without, checks, 'without-change'),
    );

  let oldRuns: (Run & Job)[] = [];
  // Even if the first trial failed, since this one decides whether the change may land unattended.
  if (old)
    findings.oldTests = await attempt('Trying the old tests', async () => {
      oldRuns = await runOnTree(old, [...checks, ...gates], 'old-tests');
      const failed = oldRuns.filter((run) => failsOnOldTests(run, plan.newNames));
      const gatesNow = failed.some(({ name }) => name)
        ? await runOnCommit(ledger, commit, gates, { ...shared, purpose: 'gate' })
        : [];
      const now = [...(withChange.runs ?? []), ...gatesNow];
      return failed.filter((run) => {
        const submitted = now.find(({ command }) => command === run.command);
        return !submitted || failsAnew(run, submitted);
      });
    });

  const withoutRuns = findings.without?.runs?.flatMap((run, at) =>
    run.stopped ? [] : { ...run, ok: !showsChange(run, withChange.runs?.[at], plan) },
  );
  return {
    fingerprint,
    with_change: summary(withChange.runs),
    without_change: summary(withoutRuns),
    old_tests: summary(oldRuns),
    doubts: doubtsIn(findings),
  };
}
