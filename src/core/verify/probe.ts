import { Ledger } from '../../ledger/reader/ledger';
import type { Progress } from '../../system/progress';
import { withCleanCheckout } from '../git/checkouts/clean-checkout';
import { assertStarted } from './environment-fault';
import { runJob } from './runner';

/** A check that is still running by then has plainly started. */
export const PROBE_MS = 30_000;

/** Sets up a clean checkout of a commit and starts these commands there. It throws if one cannot start, and not if one fails. */
export function probeChecks(
  ledger: Ledger,
  commit: string,
  commands: string[],
  options: Progress & { touchedFiles?: string[] },
): Promise<void> {
  return withCleanCheckout(ledger, commit, options, async (workdir) => {
    for (const command of new Set(commands)) {
      options.onWait?.(`Trying in a fresh checkout: ${command}`);
      const run = await runJob(
        ledger,
        { command },
        { ...options, purpose: 'probe', onOutput: undefined, workdir, timeoutMs: PROBE_MS },
      );
      await assertStarted(ledger, workdir, [run], options);
    }
  });
}
