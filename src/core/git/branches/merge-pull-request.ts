import type { Config } from '../../../ledger/config/config';
import { addressAt, gh } from '../../../system/gh';

export interface MergeRequest {
  pr: string;
  method: Config['mergeMethod'];
  /** Nothing but this commit may be merged. */
  head?: string;
  deletesBranch?: boolean;
}

/** Whether CI is still at work on a commit. */
async function hasPendingChecks(cwd: string, { pr, head }: MergeRequest): Promise<boolean> {
  const address = addressAt(pr, 'pull');
  if (!address || !head) return false;
  const lists = {
    'check-runs': '.check_runs[] | select(.conclusion == null) | .name',
    status: '.statuses[] | select(.state == "pending") | .context',
  };
  for (const [path, pending] of Object.entries(lists)) {
    const { ok, stdout } = await gh(
      cwd,
      'api',
      `repos/${address.owner}/${address.name}/commits/${head}/${path}`,
      `--hostname=${address.host}`,
      '--paginate',
      `--jq=${pending}`,
    );
    if (ok && stdout.trim() !== '') return true;
  }
  return false;
}

/** Has GitHub merge it now or, behind a merge queue or required checks, in its turn. Returns why not, if not. */
export async function mergePullRequest(cwd: string, request: MergeRequest): Promise<string | undefined> {
  const { pr, method, head, deletesBranch } = request;
  const merge = (...flags: string[]) =>
    gh(cwd, 'pr', 'merge', pr, `--${method}`, ...flags, ...(head ? ['--match-head-commit', head] : []));
  let result = await merge(...(deletesBranch ? ['--delete-branch'] : []));
  // gh will not delete a branch that has to wait in a queue.
  if (!result.ok && deletesBranch && /merge queue/i.test(result.failure)) result = await merge();
  if (result.ok) return undefined;
  if (!/policy prohibits|status check/i.test(result.failure) || !(await hasPendingChecks(cwd, request)))
    return result.failure;
  const later = await merge('--auto');
  return later.ok
    ? undefined
    : `its required checks are still running, so land it again once they pass. GitHub will not merge it by itself: ${later.failure}`;
}

/** Through the API, since "gh pr edit" fails before gh 2.82.1. Returns why not, if not. */
export async function retargetPullRequest(cwd: string, pr: string, base: string): Promise<string | undefined> {
  const address = addressAt(pr, 'pull');
  if (!address) return 'that is not the address of a pull request';
  const { ok, failure } = await gh(
    cwd,
    'api',
    `repos/${address.owner}/${address.name}/pulls/${address.number}`,
    `--hostname=${address.host}`,
    '--method=PATCH',
    `--raw-field=base=${base}`,
  );
  return ok ? undefined : failure;
}
