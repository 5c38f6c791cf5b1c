/** How the commands that supervise a run carry it out, and report on it. */
import { runAuto } from '../supervisor/auto/auto';
import { usagesOf } from '../supervisor/auto/handoff';
import type { RunLog } from '../supervisor/auto/log';
import { viewOf } from '../supervisor/auto/view';
import { totalsOf } from '../workflow/cost';
import { editorReport } from './editor-report';
import { report } from './output';
import { personAt, sessionFor, STOPPED } from './session';

export const WAIT = ['--wait', 'wait for answers from Needs You, rather than ask here or stop'] as const;

export function reportRun(flags: { json?: boolean }, log: RunLog, lines: string[]): void {
  const { capsule, ...view } = viewOf(log);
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

export async function carryOut(log: RunLog, flags: { json?: boolean; wait?: boolean }): Promise<void> {
  const session = sessionFor(
    log.ledger,
    { json: flags.json, goal: log.id, maxUsd: log.run.profile.maxUsd },
    { patient: true },
  );
  const handoff = await runAuto(session, log, personAt(flags));
  editorReport.notes = handoff.slice(0, log.run.blocker ? 2 : 1);
  reportRun(flags, log, handoff);
  if (log.run.status !== 'complete') process.exitCode = STOPPED;
}
