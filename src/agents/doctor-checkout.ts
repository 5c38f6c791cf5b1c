import { newestBase } from '../core/git/branches/branches';
import { assertCanCommit } from '../core/git/files/commit';
import { openRepository } from '../core/git/files/fingerprint';
import { landingObstacle } from '../core/landing/readiness';
import { probeChecks } from '../core/verify/probe';
import { gatesOf } from '../core/verify/repository-gates';
import { sealedBindings } from '../core/verify/run-checks';
import { Refusal } from '../ledger/model/problem';
import { Ledger } from '../ledger/reader/ledger';
import { Catalog } from '../ledger/tickets/catalog';
import { UntrustedRepository } from '../system/git';
import type { Progress } from '../system/progress';
import type { Diagnosis } from './doctor';

/** Sets up a fresh checkout, and starts the gates and the checks of open tickets there. It runs the project's code. */
export async function diagnoseCheckout(ledger: Ledger, progress: Progress): Promise<Diagnosis[]> {
  const attempt = async (name: string, detail: string, trial: () => Promise<unknown>): Promise<Diagnosis> => {
    try {
      await trial();
      return { name, usable: true, detail };
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof UntrustedRepository)) throw error;
      return { name, usable: false, detail: 'does not work', fix: error.message };
    }
  };
  const git = await openRepository(ledger).catch(() => undefined);
  if (!git) return [{ name: 'checkout', usable: true, detail: 'not tried, since there is no repository to check out' }];
  const landing = await attempt('landing', 'finished work can be committed and landed', async () => {
    await assertCanCommit(git);
    const obstacle = await landingObstacle(ledger);
    if (obstacle) throw new Refusal('git', obstacle);
  });
  const commit = (await newestBase(ledger, git)) ?? (await git.resolve('HEAD'));
  if (!commit) return [landing];
  const tickets = [...new Catalog(ledger).tickets(['backlog', 'rejected', 'in-progress', 'in-review'])];
  const checkout = await attempt('checkout', 'a fresh checkout can be set up, and the checks start there', () => {
    const commands = [...gatesOf(ledger), ...tickets.flatMap((ticket) => sealedBindings(ledger, ticket))].map(
      ({ command }) => command,
    );
    return probeChecks(ledger, commit, commands, {
      ...progress,
      touchedFiles: tickets.flatMap(({ touchedFiles }) => touchedFiles),
    });
  });
  return [checkout, landing];
}
