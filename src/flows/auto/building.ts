/** Builds the packets one at a time, for as long as any can safely be built. */
import { putBack } from '../../app/put-back';
import { Catalog } from '../../ledger/tickets/catalog';
import { drive } from '../backlog/drive';
import {
  awaitDecision,
  checkAssumptions,
  isUnwanted,
  MOST_OPEN_DECISIONS,
  openDecisions,
  passOnAnswers,
} from '../supervisor/decisions';
import { draftPackets, markDone, sealOnTop, ticketOf } from '../supervisor/packets';
import { Stop, type SupervisedRun } from '../supervisor/run';
import type { LogRow } from '../supervisor/tables';
import { recoverPacket } from './recovery';
import { choosePacket } from './scoring';

/** A plan and two builds, so that no failure is met more than twice before the run looks at it. */
const CALLS_AN_ATTEMPT = 3;
const RESERVED = 'The time that is left is kept for closing.';

async function attempt(run: SupervisedRun, packet: LogRow<'packet'>): Promise<void> {
  const { log, ledger, context } = run;
  // By a person's choice, so the run can be complete without it.
  const leaveOut = (note: string) => log.set('packet', packet.key, { state: 'left out', note, mode: 'detached' });
  const before = ticketOf(run, packet);
  if (!before) return leaveOut('Its ticket was dropped.');
  if (isUnwanted(run, packet)) return leaveOut('You chose to leave it out.');
  const [holder] = new Catalog(ledger).files(['in-progress']);
  if (holder && holder.id !== before.id && ['draft', 'backlog', 'rejected'].includes(before.state))
    throw new Stop('authority', `${holder.name} is in progress, and there is one slot. Submit it or put it back.`);
  if (before.state === 'draft') await sealOnTop(run, packet);
  await passOnAnswers(run, packet);

  log.set('packet', packet.key, { state: 'building' });
  run.checkpoint('forge', `the checks of ${before.id}`);
  const started = Date.now();
  const { blocked, halt } = await drive(context, {
    maxCalls: CALLS_AN_ATTEMPT,
    push: false,
    wanted: () => (run.isPausing ? undefined : (id) => id === before.id),
  });
  const ticket = ticketOf(run, packet);
  if (!ticket) return leaveOut('Its ticket was dropped.');
  if (ticket.state === 'done') return markDone(run, packet, ticket, Date.now() - started);
  run.checkpoint('CT2', `the failure of ${ticket.id}`);

  if (halt && !packet.isFix && Date.now() >= run.deadlines.reserve) {
    if (ticket.state === 'in-progress') await putBack(ledger, ticket.name);
    return log.set('packet', packet.key, {
      state: 'left out',
      note: `${RESERVED} Its work so far is kept with ${ticket.id}.`,
      rule: 'timebox',
    });
  }
  if (halt) throw halt;
  const failure = blocked.get(ticket.id);
  if (failure) return recoverPacket(run, packet, ticket, failure);
  log.set('packet', packet.key, {
    state: 'blocked',
    rule: 'authority',
    note: `${ticket.id} is in ${ticket.state}. "ct2 resume ${ticket.id}" gives an escalated ticket another round.`,
  });
}

/** Whether a new packet is likely to be done before the reserve, going by those that are. */
function hasTimeForMore({ log, deadlines }: SupervisedRun): boolean {
  const times = log.donePackets.map(({ ms = 0 }) => ms);
  return Date.now() + (times.length > 0 ? Math.min(...times) : 0) < deadlines.reserve;
}

const needsDetached = ({ log }: SupervisedRun, { proposal }: LogRow<'packet'>): boolean =>
  (proposal.depends_on ?? []).some((key) => log.get('packet', key)?.mode === 'detached');

export async function buildPackets(run: SupervisedRun): Promise<void> {
  const { log, context } = run;
  for (;;) {
    await draftPackets(run);
    const open = await openDecisions(run);
    const left = log.all('packet').filter(({ state }) => state === 'waiting' || state === 'building');
    const isHeld = ({ key }: LogRow<'packet'>) => open.some(({ packets }) => packets.includes(key));
    const isFounded = ({ proposal }: LogRow<'packet'>) =>
      (proposal.depends_on ?? []).every((key) => log.get('packet', key)?.state === 'done');
    const inTime = left.filter(
      ({ isFix, state }) => isFix || (state === 'building' ? Date.now() < run.deadlines.reserve : hasTimeForMore(run)),
    );
    const ready =
      open.length > MOST_OPEN_DECISIONS ? [] : inTime.filter((packet) => isFounded(packet) && !isHeld(packet));

    if (ready.length > 0) {
      context.endAt(ready.some(({ isFix }) => isFix) ? run.deadlines.end : run.deadlines.reserve);
      // One that has been begun is seen to its end, since the next will be built on top of it.
      const packet =
        ready.find((each) => each.state === 'building' || ticketOf(run, each)?.state !== 'draft') ??
        (await choosePacket(run, ready));
      if (await checkAssumptions(run, packet)) await attempt(run, packet);
    } else if (open.length > 0 && (inTime.length > 0 || Date.now() < run.deadlines.reserve))
      await awaitDecision(run, open);
    else {
      for (const packet of left) {
        const isLate = !inTime.includes(packet);
        log.set('packet', packet.key, {
          state: 'left out',
          note: isLate ? RESERVED : 'It depends on a packet that is not done.',
          rule: isLate ? 'timebox' : undefined,
          ...(needsDetached(run, packet) && { mode: 'detached' }),
        });
      }
      return context.endAt(run.deadlines.end);
    }
  }
}
