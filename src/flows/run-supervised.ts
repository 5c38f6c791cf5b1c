import { newestBase } from '../core/git/branches/branches';
import { assertCanCommit } from '../core/git/files/commit';
import { probeChecks } from '../core/verify/probe';
import { leaveReport, withdrawReports } from '../features/attention/reports';
import { GitHubFailure } from '../features/github/client';
import type { Person } from '../runtime/ask-person';
import { asHalt } from '../runtime/halt';
import type { RunContext } from '../runtime/run-context';
import { Git } from '../system/git';
import { runAutoFlow } from './auto/auto';
import { runAutoplan } from './autoplan/autoplan';
import { handoffOf, outcomeOf, usagesOf } from './supervisor/handoff';
import type { RunLog } from './supervisor/log';
import { Paused, Stop, SupervisedRun } from './supervisor/run';
import { runViewOf, titleOf } from './supervisor/view';

function asStop(error: unknown, context: RunContext): Stop {
  if (error instanceof Stop) return error;
  if (error instanceof GitHubFailure) return new Stop('authority', `GitHub could not be used: ${error.message}`);
  const { message } = asHalt(error);
  return new Stop(context.millisecondsLeft <= 0 || context.usdLeft <= 0 ? 'timebox' : 'authority', message);
}

/** Planning costs agent calls too, so what would stop every packet is looked for first. */
async function probeBeforePlanning({ ledger, log, profile, context }: SupervisedRun): Promise<void> {
  if (!profile.delivery || profile.mode === 'clean' || log.all('packet').length > 0) return;
  const git = new Git(ledger.project);
  await assertCanCommit(git);
  await probeChecks(
    ledger,
    (await newestBase(ledger, git)) ?? 'HEAD',
    profile.harness.map(({ command }) => command),
    context.progress,
  );
}

/** Goes on from wherever the log stands, until a stop rule holds or a person asks for a pause. Returns the handoff. */
export async function runSupervised(context: RunContext, log: RunLog, person: Person): Promise<string[]> {
  if (log.tornWarning) context.warn(log.tornWarning);
  if (log.run.status === 'complete') return handoffOf(log, runViewOf(log));
  const run = new SupervisedRun(context.with({ actor: log.run.profile.issue ? 'autoplan' : 'auto' }), log, person);
  context.usages.push(...usagesOf(log));
  await withdrawReports(context.ledger, titleOf(log));
  try {
    await probeBeforePlanning(run);
    await (run.profile.issue ? runAutoplan : runAutoFlow)(run);
    run.note({ status: 'complete', rule: 'proven' });
  } catch (error) {
    log.readNewEvents();
    if (error instanceof Paused || context.progress.signal?.aborted) {
      run.note({ status: log.run.status === 'stopped' ? 'stopped' : 'paused' });
    } else {
      const { rule, message } = asStop(error, context);
      run.note({ status: rule === 'timebox' ? 'ended' : 'waiting', rule, blocker: message });
    }
  }
  const view = runViewOf(log);
  const handoff = handoffOf(log, view);
  if (view.status !== 'stopped') await leaveReport(context.ledger, titleOf(log), outcomeOf(log, view), handoff);
  return handoff;
}
