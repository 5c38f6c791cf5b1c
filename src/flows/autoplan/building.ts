/** Forge builds the ticket by its route, and holds it in progress. Submitting comes after the pull request. */
import { lessonsConsulted } from '../../core/reviews/plan';
import { paths } from '../../ledger/model/paths';
import { startClock } from '../../ledger/records/clock';
import { createFile } from '../../ledger/store/disk';
import { commitEffects } from '../../ledger/store/journal';
import { withLedgerLock } from '../../ledger/store/lock';
import { tailOf } from '../../runtime/prompt';
import { Git } from '../../system/git';
import { forgeTicket } from '../build/ticket';
import type { WorkFault } from '../supervisor/proof';
import { Stop, type SupervisedRun } from '../supervisor/run';
import type { Agreed } from './consensus';
import type { Size } from './sizing';
import { PACKET, ticketOfRun } from './ticket';
import { buildWithWorkers } from './workers';

export interface WorkPlan {
  agreed: Agreed;
  size: Size;
  base: string;
}

/** The time since forge last had it went to gates, reviews and people, and so is not the breaker's to count. */
function restartClock(run: SupervisedRun): Promise<void> {
  return withLedgerLock(run.ledger, () => {
    const { id, state } = ticketOfRun(run);
    if (state === 'in-progress') commitEffects(run.ledger, [startClock(id, 'started')]);
  });
}

/** Returns the tip of the branch, which holds all the work and passes the ticket's checks. */
export async function build(run: SupervisedRun, { agreed, size }: WorkPlan, faults: WorkFault[] = []): Promise<string> {
  const { ledger, log, context } = run;
  const ticket = ticketOfRun(run);
  await restartClock(run);
  log.set('packet', PACKET, { state: 'building' });
  run.checkpoint('forge', `the checks of ${ticket.id}`);
  // Only the middle route has forge plan for itself.
  if (ticket.round === 0 && size.route !== 'plan, build, QA and validate')
    createFile(
      ledger,
      paths.plan(ticket.id, 0),
      `# Plan for ${ticket.id}, round 0\n\n${lessonsConsulted(ledger, ticket)}\n\n${agreed.plan.trim()}\n`,
    );

  const { state, evidence } = await forgeTicket(context, ticket, {
    hold: true,
    toFix: faults.map(({ text, detail }) => `${text}\n${tailOf(detail)}`),
    beforeBuild: async (job, task) => {
      if (size.route === 'workers') await run.log.once('workers', () => buildWithWorkers(run, job, task, size));
    },
  });
  if (state !== 'review_pending') throw new Stop(context.usdLeft <= 0 ? 'timebox' : 'authority', evidence);
  return (await new Git(ledger.project).localBranch(ticketOfRun(run).branch!))!;
}
