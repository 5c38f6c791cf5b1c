import { setTimeout as sleep } from 'node:timers/promises';
import { pause } from '../../system/files';
import { heldLeases } from '../../system/lease';
import { isRunning } from '../../system/processes';
import { paths } from '../model/paths';
import { Refusal } from '../model/problem';
import type { Ledger, WritableLedger } from '../reader/ledger';
import { assertWritable } from '../reader/protocol';
import { removeFile, stagedBy, undiscarded } from './disk';
import { recoverJournal } from './journal';
import { type HeldLock, holderOf, tryLock } from './lock-file';

const LEDGER_LOCK = paths.lock('lifecycle');
/** How long one holder may keep us waiting. A queue that moves is waited out. */
const PATIENCE_MS = 5_000;

/** Yields how long to wait before each new try. */
function* acquire(ledger: WritableLedger): Generator<number, HeldLock> {
  let waitingOn: string | undefined;
  let since = Date.now();
  for (;;) {
    const holder = holderOf(ledger.absolute(LEDGER_LOCK));
    const lock = holder?.live ? undefined : tryLock(ledger, LEDGER_LOCK);
    if (lock) return lock;
    if (holder?.identity !== waitingOn) [waitingOn, since] = [holder?.identity, Date.now()];
    if (Date.now() - since > PATIENCE_MS) {
      const who = holder?.pid ? `Process ${holder.pid}` : 'Another process';
      throw new Refusal('busy', `${who} holds ${LEDGER_LOCK}. Try again when it has finished.`);
    }
    yield 5 + Math.random() * 20;
  }
}

export const deadLocks = (ledger: Ledger): string[] =>
  ledger
    .list(paths.meta)
    .filter((name) => name.endsWith('.lock'))
    .map((name) => `${paths.meta}/${name}`)
    .filter((path) => holderOf(ledger.absolute(path))?.live === false);

function clearStaging(ledger: WritableLedger): void {
  const names = ledger.list(paths.staging);
  if (names.some((name) => name.endsWith('.lease'))) heldLeases(ledger.absolute(paths.staging));
  for (const name of names) {
    const writer = stagedBy(name);
    if (undiscarded.delete(name) || (writer && !isRunning(writer))) removeFile(ledger, `${paths.staging}/${name}`);
  }
}

/** Clears the locks and staged files of processes that died. */
export function sweep(ledger: WritableLedger): void {
  for (const path of deadLocks(ledger)) tryLock(ledger, path)?.release();
  clearStaging(ledger);
}

function underLock<T>(ledger: WritableLedger, lock: HeldLock, change: () => T): T {
  try {
    // A process can die with a file staged and no lock taken.
    if (lock.tookOver) sweep(ledger);
    else clearStaging(ledger);
    recoverJournal(ledger);
    return change();
  } finally {
    lock.release();
  }
}

/**
 * The one lock around every change to a ticket. `change` is synchronous, so the lock is held for moments only:
 * run checks and git before it, then read again inside it.
 */
export async function withLedgerLock<T>(
  ledger: WritableLedger,
  change: () => T,
  { anyProtocol = false } = {},
): Promise<T> {
  // A run can last for hours after the ledger was opened.
  if (!anyProtocol) assertWritable(ledger);
  for (const tries = acquire(ledger); ;) {
    const { done, value } = tries.next();
    if (done) return underLock(ledger, value, change);
    await sleep(value);
  }
}

/**
 * The one way in for whoever writes. It checks the protocol and the settings, and sees an interrupted move to its end,
 * so that what is read next is whole. `anyProtocol` does neither. It is for setting up, migrating and restoring, and for
 * what must be written whatever the ledger's state: logs, caches and the backup.
 */
export function openForWriting(source: Ledger, { anyProtocol = false } = {}): WritableLedger {
  const ledger = source as WritableLedger;
  if (anyProtocol) return ledger;
  assertWritable(ledger);
  const holder = holderOf(ledger.absolute(LEDGER_LOCK));
  const isInterrupted = holder?.live
    ? holder.pid !== process.pid && ledger.exists(paths.journal)
    : holder || ledger.exists(paths.journal);
  if (!isInterrupted) return ledger;
  for (const tries = acquire(ledger); ;) {
    const { done, value } = tries.next();
    if (done) return underLock(ledger, value, () => ledger);
    pause(value);
  }
}
