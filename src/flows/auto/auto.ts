import { agentFor } from '../../agents/choose';
import { currentDiff } from '../../app/quick-fix';
import { blocksOn, dismiss } from '../../core/tickets/blocked-messages';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { assertAgentsReady } from '../backlog/readiness';
import { beginRun } from '../supervisor/begin';
import { LANES, lanesOf } from '../supervisor/lanes';
import type { RunLog } from '../supervisor/log';
import { ticketOf } from '../supervisor/packets';
import { planFaults, renderPlan } from '../supervisor/plan';
import { type AutoRequest, compileProfile } from '../supervisor/profile';
import { Stop, type SupervisedRun } from '../supervisor/run';
import { buildPackets } from './building';
import { closeOut, draftOpenFindings } from './closing';
import { deliver } from './deliver';
import { planPackets } from './modes';

/** Whatever can be refused is refused before the log has its first line. */
export async function startRun(ledger: WritableLedger, request: AutoRequest): Promise<RunLog> {
  const profile = await compileProfile(ledger, request);
  if (profile.mode === 'clean') await currentDiff(ledger);
  agentFor(ledger, profile.mode === 'sweep' ? 'helm-auto-cx' : 'helm');
  if (profile.delivery) assertAgentsReady(ledger);
  return beginRun(ledger, profile.mode, profile);
}

/** A person who resumes may have fixed what blocked a packet, so each gets its attempts again. */
async function releasePackets(run: SupervisedRun): Promise<void> {
  const { log, ledger } = run;
  for (const packet of log.all('packet').filter(({ state }) => state === 'blocked' || state === 'left out')) {
    const forgiven = log.all('attempt').filter((each) => each.packet === packet.key).length;
    for (const { name } of blocksOn(ledger, ticketOf(run, packet)?.id ?? '-')) await dismiss(ledger, name);
    log.set('packet', packet.key, { state: 'waiting', note: undefined, rule: undefined, forgiven });
  }
}

function waiveEmptyLanes({ log, profile }: SupervisedRun): void {
  const reasons: Record<string, string | false> = log.tip
    ? {
        scenarios: 'The criteria cover every scenario.',
        assumptions: 'None was made.',
        generated: 'No generated files are configured.',
        briefs: 'No brief or skill changed.',
        gates: profile.harness.length === 0 && 'The repository has no gate.',
      }
    : Object.fromEntries(
        Object.keys(LANES).map((lane) => [
          lane,
          lane !== 'source' &&
            log.all('packet').every(({ mode }) => mode === 'detached') &&
            'No code was to be changed.',
        ]),
      );
  for (const [lane, reason] of Object.entries(reasons))
    if (reason && !log.get('waiver', lane)) log.set('waiver', lane, { reason });
}

export async function runAutoFlow(run: SupervisedRun): Promise<void> {
  const { log, context } = run;
  await releasePackets(run);
  context.endAt(run.deadlines.reserve);
  const source = await planPackets(run);
  if (log.damaged.length > 0)
    throw new Stop(
      'authority',
      `The log has lost what it knew of ${log.damaged.join(', ')}. Stop this run; "ct2 run" builds its sealed tickets.`,
    );
  // What intake found is in the log, so a lost record of it can be written again.
  const intake = log.get('receipt', 'source');
  if (intake && !run.ledger.exists(intake.evidence)) run.receipt('source', { ...intake, evidence: undefined });
  await buildPackets(run, source);

  const unfinished = log.all('packet').filter(({ state, mode }) => state !== 'done' && mode !== 'detached');
  const cause = unfinished.find(({ rule }) => rule && rule !== 'timebox') ?? unfinished[0];
  const stop = cause && new Stop(cause.rule ?? 'authority', `${cause.proposal.title}: ${cause.note}`);
  // Only the end of its time makes a run close on part of the work.
  if (stop && (stop.rule !== 'timebox' || !log.tip)) throw stop;
  await closeOut(run, source);
  await draftOpenFindings(run);
  waiveEmptyLanes(run);
  const short = lanesOf(log).find(
    ({ name, isComplete }) => !isComplete && name !== 'delivery' && !(stop && name === 'behaviour'),
  );
  if (short) {
    // Resuming takes the evidence again.
    run.note({ round: (log.run.round ?? 0) + 1 });
    const details = log
      .all('receipt')
      .flatMap(({ lane, ok, detail }) => (lane === short.name && !ok ? (detail ?? []) : []));
    throw new Stop(
      'environment',
      `The ${short.name} lane scores ${short.score ?? 0}. ${details.join(' ') || 'Its evidence is missing or stale.'}`,
    );
  }
  if (log.tip) await deliver(run);
  if (stop) throw stop;
  const faults = planFaults(renderPlan(log));
  if (faults.length > 0) throw new Stop('authority', `The plan is not complete: ${faults.slice(0, 5).join('; ')}.`);
}
