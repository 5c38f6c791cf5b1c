/** How the commands that supervise a run carry it out, and report on it. */
import { totalsOf } from '../../features/insights/cost';
import { runSupervised } from '../../flows/run-supervised';
import { usagesOf } from '../../flows/supervisor/handoff';
import type { RunLog } from '../../flows/supervisor/log';
import { runViewOf } from '../../flows/supervisor/view';
import { openForWriting } from '../../ledger/store/lock';
import { describeDenials } from '../../runtime/run-context';
import { editorReport } from './editor-report';
import { report } from './output';
import { personAt, runContextFor, STOPPED } from './run-options';

export const WAIT = ['--wait', 'wait for answers from Needs You, rather than ask here or stop'] as const;

export function reportRun(flags: { json?: boolean }, log: RunLog, lines: string[]): void {
  const { capsule, ...view } = runViewOf(log);
  const data = () => ({
    ...view,
    capsule: Object.fromEntries(capsule),
    plan: `${log.folder}/plan.md`,
    handoff: lines,
    routes: log.all('selection').map(({ chosen, reason }) => ({ chosen, reason })),
    remains: log.run.remains ?? [],
    usage: totalsOf(usagesOf(log)),
  });
  report(flags, flags.json && data(), lines);
}

export async function runAndReport(log: RunLog, flags: { json?: boolean; wait?: boolean }): Promise<void> {
  const context = runContextFor(
    openForWriting(log.ledger),
    { json: flags.json, goal: log.id, maxUsd: log.run.profile.maxUsd },
    { patient: true, person: personAt(flags) },
  );
  const handoff = await runSupervised(context, log, personAt(flags));
  editorReport.notes = handoff.slice(0, log.run.blocker ? 2 : 1);
  reportRun(flags, log, [...handoff, ...describeDenials(context)]);
  if (log.run.status !== 'complete') process.exitCode = STOPPED;
}
