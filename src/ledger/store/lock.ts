import { setTimeout as sleep } from 'node:timers/promises';
import { isRunning } from '../../system/processes';
import { paths } from '../model/paths';
import { Refusal } from '../model/problem';
import type { Ledger } from '../reader/ledger';
import { assertWritable } from '../reader/protocol';
import { removeFile, stagedBy, undiscarded } from './disk';
import { recoverJournal } from './journal';
import { type HeldLock, holderOf, tryLock } from './lock-file';

const LEDGER_LOCK = paths.lock('lifecycle');
/** How long one holder may keep us waiting. A queue that moves is waited out. */
const PATIENCE_MS = 5_000;

async function acquire(ledger: Ledger): Promise<HeldLock> {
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
    await sleep(5 + Math.random() * 20);
  }
}

export const deadLocks = (ledger: Ledger): string[] =>
  ledger
    .list(paths.meta)
    .filter((name) => name.endsWith('.lock'))
    .map((name) => `${paths.meta}/${name}`)
    .filter((path) => holderOf(ledger.absolute(path))?.live === false);

function clearStaging(ledger: Ledger): void {
  for (const name of ledger.list(paths.staging)) {
    const writer = stagedBy(name);
    if (undiscarded.delete(name) || (writer && !isRunning(writer))) removeFile(ledger, `${paths.staging}/${name}`);
  }
}

/** Clears the locks and staged files of processes that died. */
export function sweep(ledger: Ledger): void {
  for (const path of deadLocks(ledger)) tryLock(ledger, path)?.release();
  clearStaging(ledger);
}

/**
 * The one lock around every change to a ticket. `change` is synchronous, so the lock is held for moments only:
 * run checks and git before it, then read again inside it.
 */
export async function withLedgerLock<T>(ledger: Ledger, change: () => T, { anyProtocol = false } = {}): Promise<T> {
  if (!anyProtocol) assertWritable(ledger);
  const lock = await acquire(ledger);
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

/** For commands that read before they lock and write: sees an interrupted move to its end first. */
export async function settle(ledger: Ledger): Promise<void> {
  assertWritable(ledger);
  if (ledger.exists(paths.journal) || ledger.exists(LEDGER_LOCK)) await withLedgerLock(ledger, () => undefined);
}
