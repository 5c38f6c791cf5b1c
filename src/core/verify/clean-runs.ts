/** Runs on a commit, in a clean checkout. What has passed on the same code is not run again for a second reader. */
import { LEDGER } from '../../ledger/model/paths';
import { Ledger } from '../../ledger/reader/ledger';
import { runsOn } from '../../ledger/records/run';
import { Git } from '../../system/git';
import { treeWithout } from '../../system/trees';
import { withCleanCheckout } from '../git/checkouts/clean-checkout';
import { EnvironmentFault } from '../git/setup/checkout';
import { assertStarted } from './environment-fault';
import { failsAnew, type Run } from './judge';
import { type Job, keyOf, runFrom, runJobs, type RunOptions } from './runner';

export interface CleanOptions<Each extends Job> extends Omit<RunOptions<Each>, 'workdir' | 'isClean' | 'record'> {
  /** A failure is what the caller hopes for, so one from the same trial of the same ticket stands too. */
  reusesFailures?: boolean;
  /** Run it all, whatever is on record. */
  afresh?: boolean;
  /** Throw if a command could not start. These are the files that the ticket changes. */
  mustStart?: string[];
}

/** All or none, since a later command may need what an earlier one built. */
function recorded<Each extends Job>(ledger: Ledger, fingerprint: string, jobs: Each[], options: CleanOptions<Each>) {
  const known = options.afresh ? [] : runsOn(ledger, fingerprint);
  const runs = jobs.map((job) => {
    const key = keyOf(job);
    const last = known.find((each) => each.key === key);
    const isOwnFailure =
      options.reusesFailures &&
      last?.purpose === options.purpose &&
      last.subject === options.ticket?.id &&
      !last.stopped;
    return last && (last.status === 'passed' || isOwnFailure)
      ? { ...runFrom(last, last.path, fingerprint), ...job }
      : undefined;
  });
  return runs.every((run) => run !== undefined) ? runs : undefined;
}

export async function runOnCommit<Each extends Job>(
  ledger: Ledger,
  commit: string,
  jobs: Each[],
  options: CleanOptions<Each>,
): Promise<(Run & Each)[]> {
  if (jobs.length === 0) return [];
  const known = recorded(ledger, await treeWithout(new Git(ledger.project), commit, LEDGER), jobs, options);
  known?.forEach((run) => options.onRun?.(run));
  return (
    known ??
    withCleanCheckout(ledger, commit, { ...options, purpose: undefined }, async (workdir) => {
      const runs = await runJobs(ledger, jobs, { ...options, workdir, isClean: true });
      if (options.mustStart)
        await assertStarted(ledger, workdir, runs, { ...options, touchedFiles: options.mustStart });
      return runs;
    })
  );
}

/** Which of these a commit breaks, and which fail on its base too and so are not its doing. */
export async function compareWithBase<Each extends Job>(
  ledger: Ledger,
  { commit, base }: { commit: string; base: string | undefined },
  jobs: Each[],
  options: CleanOptions<Each>,
): Promise<{ broken: (Run & Each)[]; failingBefore: (Run & Each)[] }> {
  const runs = await runOnCommit(ledger, commit, jobs, options);
  const upToLastFailure = jobs.slice(0, runs.findLastIndex(({ ok }) => !ok) + 1);
  const onBase = (revision: string) =>
    runOnCommit(ledger, revision, upToLastFailure, { ...options, onRun: undefined, onRemedy: undefined }).catch(
      (error: unknown) => {
        // A base that cannot even be set up excuses nothing.
        if (error instanceof EnvironmentFault) return [];
        throw error;
      },
    );
  const before = base ? await onBase(base) : [];
  const broken = runs.filter((run, at) => (before[at] ? failsAnew(run, before[at]) : !run.ok));
  return { broken, failingBefore: runs.filter((run) => !run.ok && !broken.includes(run)) };
}
