/** Builds the packets, for as long as any can safely be built. Independent ones go side by side if the user asked for that. */
import { putBack } from '../../app/put-back';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { overlaps } from '../../runtime/scheduler';
import { buildTicket, reviewByBoth } from '../backlog/actions';
import { drive, type Driven } from '../backlog/drive';
import { widthOf } from '../backlog/readiness';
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

/** By a person's choice, so the run can be complete without it. */
const leaveOut = ({ log }: SupervisedRun, { key }: LogRow<'packet'>, note: string): undefined =>
  void log.set('packet', key, { state: 'left out', note, mode: 'detached' });

/** Returns its ticket, sealed, unless it is no longer wanted. */
async function begin(run: SupervisedRun, packet: LogRow<'packet'>): Promise<Ticket | undefined> {
  const { log, ledger, profile } = run;
  const ticket = ticketOf(run, packet);
  if (!ticket) return leaveOut(run, packet, 'Its ticket was dropped.');
  if (isUnwanted(run, packet)) return leaveOut(run, packet, 'You chose to leave it out.');
  const [holder] = (profile.parallel ?? 1) > 1 ? [] : new Catalog(ledger).files(['in-progress']);
  if (holder && holder.id !== ticket.id && ['draft', 'backlog', 'rejected'].includes(ticket.state))
    throw new Stop('authority', `${holder.name} is in progress, and there is one slot. Submit it or put it back.`);
  if (ticket.state === 'draft') await sealOnTop(run, packet);
  await passOnAnswers(run, packet);
  log.set('packet', packet.key, { state: 'building' });
  return ticket;
}

async function settle(run: SupervisedRun, packet: LogRow<'packet'>, { blocked, halt }: Driven): Promise<void> {
  const { log, ledger } = run;
  const ticket = ticketOf(run, packet);
  if (!ticket) return leaveOut(run, packet, 'Its ticket was dropped.');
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

async function attempt(run: SupervisedRun, packets: LogRow<'packet'>[], source: string): Promise<void> {
  const begun = new Map<string, LogRow<'packet'>>();
  for (const packet of packets) {
    const ticket = await begin(run, packet);
    if (ticket) begun.set(ticket.id, packet);
  }
  if (begun.size === 0) return;
  run.checkpoint('forge', `the checks of ${[...begun.keys()].join(', ')}`);
  const started = Date.now();
  const driven = await drive(run.context, {
    wanted: () => (run.isPausing ? undefined : (id) => begun.has(id)),
    width: widthOf(run.profile.parallel ?? 1),
    isHandedOver: () => true,
    build: (context, ticket) =>
      buildTicket(context, ticket, { maxCalls: CALLS_AN_ATTEMPT, push: false, background: source }),
    review: reviewByBoth,
    onHalt: (context, id, { message }) => context.say(`${id} is blocked. ${message}`),
  });
  const done = [...begun.values()].filter((packet) => ticketOf(run, packet)?.state === 'done');
  for (const packet of done) await markDone(run, packet, Date.now() - started);
  for (const packet of begun.values()) if (!done.includes(packet)) await settle(run, packet, driven);
}

/** `first`, and as many others as may be built beside it. */
function besides(first: LogRow<'packet'>, ready: LogRow<'packet'>[], width = 1): LogRow<'packet'>[] {
  const files = ({ proposal }: LogRow<'packet'>) => ({ files: proposal.touched_files });
  const chosen = [first];
  for (const packet of ready)
    if (chosen.length < width && !chosen.some((each) => each === packet || overlaps(files(each), files(packet))))
      chosen.push(packet);
  return chosen;
}

/** Whether a new packet is likely to be done before the reserve, going by those that are. */
function hasTimeForMore({ log, deadlines }: SupervisedRun): boolean {
  const times = log.donePackets.map(({ ms = 0 }) => ms);
  return Date.now() + (times.length > 0 ? Math.min(...times) : 0) < deadlines.reserve;
}

const needsDetached = ({ log }: SupervisedRun, { proposal }: LogRow<'packet'>): boolean =>
  (proposal.depends_on ?? []).some((key) => log.get('packet', key)?.mode === 'detached');

/** `source` is what was asked for, which each builder is shown. */
export async function buildPackets(run: SupervisedRun, source: string): Promise<void> {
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
      const sound: LogRow<'packet'>[] = [];
      for (const each of besides(packet, ready, run.profile.parallel))
        if (await checkAssumptions(run, each)) sound.push(each);
      await attempt(run, sound, source);
    } else if (open.length > 0 && (inTime.length > 0 || Date.now() < run.deadlines.reserve))
      await awaitDecision(run, open);
    else {
      for (const packet of left) {
        const isLate = !inTime.includes(packet);
        log.set('packet', packet.key, {
          state: 'left out',
          note: isLate ? RESERVED : 'It depends on a ticket that is not done.',
          rule: isLate ? 'timebox' : undefined,
          ...(needsDetached(run, packet) && { mode: 'detached' }),
        });
      }
      return context.endAt(run.deadlines.end);
    }
  }
}
