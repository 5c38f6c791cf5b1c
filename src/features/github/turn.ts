import { setTimeout as sleep } from 'node:timers/promises';
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { tryLock } from '../../ledger/store/lock-file';
import { openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';

const PATIENCE_MS = 60_000;

/** Looking and then posting is safe for one process at a time. This is not the ledger's lock, so no move waits on GitHub. */
export async function inTurn<T>(ledger: WritableLedger, subject: string, work: () => Promise<T>): Promise<T> {
  const path = paths.lock(`${subject}-github`);
  const deadline = Date.now() + PATIENCE_MS;
  let lock;
  while (!(lock = tryLock(ledger, path))) {
    if (Date.now() > deadline)
      throw new Refusal('busy', `Another process holds ${path}. Try again when it has finished.`);
    await sleep(100);
  }
  try {
    return await work();
  } finally {
    lock.release();
  }
}

/** The ticket is read again once it is our turn, since whoever went first may have given it an issue. */
export async function onTicket<T>(
  ledger: WritableLedger,
  query: string,
  work: (ticket: Ticket) => Promise<T>,
): Promise<T> {
  const { id, name } = openTicket(ledger, query);
  return await inTurn(ledger, id, () => work(openTicket(ledger, name)));
}
