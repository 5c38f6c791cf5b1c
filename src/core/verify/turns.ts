import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { paths } from '../../ledger/model/paths';
import { Ledger } from '../../ledger/reader/ledger';
import { writablePath } from '../../ledger/store/disk';
import { openForWriting } from '../../ledger/store/lock';
import { type Lease, tryLease } from '../../system/lease';
import type { Progress } from '../../system/progress';

/** Tells a check that runs `ct2` itself that it has the turn already. */
const HAS_TURN = 'CT2_HAS_TURN';
const RETRY_MS = 100;

/** Checks take turns within a project, since they may share a port or a database. */
export async function inTurn<T>(
  ledger: Ledger,
  { signal, onWait }: Progress,
  run: (turn: { env: NodeJS.ProcessEnv; adopt?: Lease['adopt'] }) => Promise<T>,
): Promise<T> {
  if (process.env[HAS_TURN] === ledger.project) return run({ env: {} });
  const writable = openForWriting(ledger, { anyProtocol: true });
  const take = () => tryLease(path.dirname(writablePath(writable, `${paths.turns}/next`)), ledger.config.concurrency);
  let lease = take();
  if (!lease) onWait?.('Waiting for another check to end');
  for (; !lease; lease = take()) await sleep(RETRY_MS * (0.5 + Math.random()), undefined, { signal });
  try {
    return await run({ env: { [HAS_TURN]: ledger.project }, adopt: lease.adopt });
  } finally {
    lease.release();
  }
}
