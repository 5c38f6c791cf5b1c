import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Ledger } from '../../ledger/reader/ledger';
import { stagingPath, writablePath } from '../../ledger/store/disk';
import { openForWriting } from '../../ledger/store/lock';
import { type Lease, tryLease } from '../../system/lease';
import type { Progress } from '../../system/progress';

/** Tells a check that runs `ct2` itself that it has the turn already. */
const HAS_TURN = 'CT2_HAS_TURN';
const RETRY_MS = 100;

/** Waits until fewer than `capacity` others in the project hold the lease of this name. */
export async function withLease<T>(
  ledger: Ledger,
  name: string,
  capacity: number,
  { signal, onWait }: Progress,
  use: (lease: Lease) => Promise<T>,
): Promise<T> {
  const writable = openForWriting(ledger, { anyProtocol: true });
  const take = () => tryLease(path.dirname(writablePath(writable, stagingPath())), name, capacity);
  let lease = take();
  if (!lease) onWait?.(name === 'landing' ? 'Waiting for another landing to end' : 'Waiting for another check to end');
  for (; !lease; lease = take()) await sleep(RETRY_MS * (0.5 + Math.random()), undefined, { signal });
  try {
    return await use(lease);
  } finally {
    lease.release();
  }
}

/** Checks take turns within a project, since they may share a port or a database. */
export const inTurn = <T>(
  ledger: Ledger,
  progress: Progress,
  run: (turn: { env: NodeJS.ProcessEnv; adopt?: Lease['adopt'] }) => Promise<T>,
): Promise<T> =>
  process.env[HAS_TURN] === ledger.project
    ? run({ env: {} })
    : withLease(ledger, 'checks', ledger.config.concurrency, progress, ({ adopt }) =>
        run({ env: { [HAS_TURN]: ledger.project }, adopt }),
      );
