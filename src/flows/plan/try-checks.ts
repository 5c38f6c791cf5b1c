import { withWorkingCopy } from '../../core/git/checkouts/working-copy';
import { EnvironmentFault } from '../../core/git/setup/checkout';
import { assertStarted } from '../../core/verify/environment-fault';
import { PROBE_MS } from '../../core/verify/probe';
import { runJobs } from '../../core/verify/runner';
import { isTestFile } from '../../core/verify/trials/file-kinds';
import { cannotFail } from '../../core/verify/trials/shell';
import { Ticket } from '../../ledger/tickets/ticket';
import { RunContext } from '../../runtime/run-context';

export interface Tried {
  /** Why its checks could not prove the work, if they could not. */
  fault?: string;
  /** A check cannot start, so no builder could finish the ticket. */
  isUnusable?: boolean;
}

/** Runs a draft's checks on a copy of today's code. Call it only once its seal is agreed, since they are an agent's commands. */
export async function tryChecks({ ledger, progress }: RunContext, draft: Ticket): Promise<Tried> {
  const checks = draft.bindings.map(({ ac, command }) => ({ ac, command }));
  const hollow = checks.find(({ command }) => cannotFail(command));
  if (hollow) return { fault: `The check of AC${hollow.ac} of ${draft.id} cannot fail: ${hollow.command}` };
  if (checks.length === 0) return {};
  try {
    const runs = await withWorkingCopy(ledger, progress, async (workdir) => {
      const results = await runJobs(ledger, checks, { ...progress, purpose: 'probe', workdir, timeoutMs: PROBE_MS });
      await assertStarted(ledger, workdir, results, { ...progress, touchedFiles: draft.touchedFiles });
      return results;
    });
    // A suite that passes today can still come to fail without the work, once the ticket has added its tests.
    const isVacuous = runs.every(
      ({ ok, tests }) =>
        ok && !(tests && draft.touchedFiles.some((entry) => isTestFile(entry) || isTestFile(`${entry}/`))),
    );
    return isVacuous
      ? { fault: `The checks of ${draft.id} pass already, so they will not show that the work was done.` }
      : {};
  } catch (error) {
    if (error instanceof EnvironmentFault) return { fault: error.message, isUnusable: !error.isGeneral };
    throw error;
  }
}
