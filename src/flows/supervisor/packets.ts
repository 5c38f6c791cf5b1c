/** A packet is a ticket. It is drafted when it is planned, and sealed when its turn comes. */
import { refresh } from '../../core/landing/refresh';
import { seal } from '../../core/lifecycle/seal';
import { filesChanged } from '../../core/reviews/change';
import { sharedEntries } from '../../core/tickets/touched-files';
import { stackRecord } from '../../ledger/records/checkout-records';
import { readSubmission } from '../../ledger/records/submission';
import { replaceFile } from '../../ledger/store/disk';
import { withLedgerLock } from '../../ledger/store/lock';
import { setFields } from '../../ledger/text/frontmatter-edit';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { asHalt } from '../../runtime/halt';
import { Git } from '../../system/git';
import { writeDrafts } from '../plan/proposals';
import type { RunLog } from './log';
import type { SupervisedRun } from './run';
import type { LogRow, Packet } from './tables';

/** How each kind of work is gone about. Forge reads it in the ticket's context. */
const WAYS: Record<Packet['kind'], string> = {
  task: 'Make the smallest change that meets the criteria.',
  bug: 'This is a bug. Reproduce it first, find its cause, fix that, and keep the reproduction as a test.',
  tdd: 'Work test first: write a test that fails, make it pass, then tidy.',
  cleanup: 'This is a cleanup. Behaviour stays as it is, and no test is weakened.',
  removal: 'This is a removal. Take out every use, test and mention as well, and leave no shim.',
  design: 'This shapes an interface. Settle how it is used, with its empty and error states, before how it works.',
};

type NewPacket = Pick<Packet, 'proposal' | 'kind' | 'mode' | 'joined' | 'isFix' | 'ticket'>;

/** Packets that touch a file in common share a conflict group. Each criterion becomes a row of the proof matrix. */
export function addPackets({ log }: SupervisedRun, packets: NewPacket[]): void {
  for (const packet of packets.filter(({ proposal }) => !log.get('packet', proposal.key))) {
    const { key, criteria, touched_files } = packet.proposal;
    const earlier = log.all('packet');
    const rival = earlier.find(({ proposal }) => sharedEntries(proposal.touched_files, touched_files).length > 0);
    criteria.forEach(({ text, check }, at) => {
      const command = check?.trim() || undefined;
      log.set('scenario', `${key}/AC${at + 1}`, {
        text,
        packet: key,
        harness: command ? 'its bound check' : 'two reviews',
        command,
        receipt: `packet:${key}`,
      });
    });
    log.add('packet', key, {
      ...packet,
      state: 'waiting',
      conflictGroup: rival?.conflictGroup ?? Math.max(0, ...earlier.map(({ conflictGroup = 0 }) => conflictGroup)) + 1,
    });
  }
}

export async function draftPackets({ log, ledger }: SupervisedRun): Promise<void> {
  const idOf = (key: string) => log.get('packet', key)?.ticket?.replace(/-.*/, '') ?? key;
  for (const { key, proposal, kind } of log.all('packet').filter(({ ticket }) => !ticket)) {
    const routed = {
      ...proposal,
      context: `${proposal.context}\n\n${WAYS[kind]}`,
      depends_on: proposal.depends_on?.map(idOf),
    };
    log.set('packet', key, { ticket: (await writeDrafts(ledger, log.id, [routed])).get(key)!.name });
  }
}

/** Undefined if a person has dropped it. */
export function ticketOf({ ledger }: SupervisedRun, { ticket = '' }: Packet): Ticket | undefined {
  const catalog = new Catalog(ledger);
  return catalog.matching(ticket).length > 0 ? catalog.open(ticket) : undefined;
}

/** It is made to depend on the last packet that was built, so that one branch ends up with the whole run. */
export async function sealOnTop(run: SupervisedRun, packet: Packet): Promise<void> {
  const { ledger, log } = run;
  const below = log.donePackets.flatMap((each) => ticketOf(run, each) ?? []).at(-1);
  await withLedgerLock(ledger, () => {
    const { path, text, dependencies } = ticketOf(run, packet)!;
    const ids = dependencies.map(({ value }) => value);
    if (below && !ids.includes(below.id))
      replaceFile(ledger, path, setFields(text, { 'depends-on': [...ids, below.id] }), text);
  });
  await seal(ledger, packet.ticket!);
}

export const leftOut = (log: RunLog): LogRow<'packet'>[] =>
  log.all('packet').filter(({ state }) => state === 'left out');

/** All that the packets have changed so far, relative to the project. */
export async function changedByRun({ ledger, log }: SupervisedRun): Promise<string[]> {
  const [base, tip] = [log.base, log.tip];
  return base && tip
    ? (await filesChanged(new Git(ledger.project), base, tip)).flatMap(({ from, path }) => (from ? [from, path] : path))
    : [];
}

/** A packet that was built beside others is put on top of the last that is done, so that one branch holds them all. */
async function restack(run: SupervisedRun, ticket: Ticket): Promise<void> {
  const { ledger, log, context } = run;
  const below = log.donePackets.flatMap((each) => ticketOf(run, each) ?? []).at(-1);
  const [parent, own] = [below, ticket].map((each) => each && readSubmission(ledger, each.id, each.round));
  if (
    !below ||
    !parent?.branch ||
    !parent.head ||
    !own?.head ||
    (await new Git(ledger.project).isAncestor(parent.head, own.head))
  )
    return;
  stackRecord.write(ledger, ticket.id, {
    id: below.id,
    round: below.round,
    branch: parent.branch,
    commit: parent.head,
  });
  context.relay(await refresh(ledger, ticket.name, context.progress));
}

export async function markDone(run: SupervisedRun, packet: LogRow<'packet'>, ms: number): Promise<void> {
  const [{ key }, ticket] = [packet, ticketOf(run, packet)!];
  try {
    if ((run.profile.parallel ?? 1) > 1) await restack(run, ticket);
  } catch (error) {
    const note = `It is done, but does not fit with the tickets that were built beside it. ${asHalt(error).message}`;
    return run.log.set('packet', key, { state: 'blocked', rule: 'authority', note });
  }
  const { commit, base } = readSubmission(run.ledger, ticket.id, ticket.round) ?? {};
  run.log.set('packet', key, { state: 'done', note: undefined, order: run.log.donePackets.length, commit, base, ms });
  run.note({ changedFiles: (await changedByRun(run)).slice(-20) });
}
