import * as z from 'zod/mini';
import type { Checks } from '../../ledger/records/autoplan';
import type { Repository } from '../../system/gh';
import type { GitHub } from './client';

const CheckRun = z.object({ name: z.string(), conclusion: z.nullish(z.string()) });
const Status = z.object({ context: z.string(), state: z.string() });

const resultOf = (word: string | null | undefined): Checks[string] =>
  !word || word === 'pending'
    ? 'pending'
    : word === 'success'
      ? 'passed'
      : word === 'skipped' || word === 'neutral'
        ? 'skipped'
        : 'failed';

/** What CI says of a commit. GitHub keeps that in two places: check runs, and the older statuses. */
export async function checksOf(github: GitHub, repository: Repository, commit: string): Promise<Checks> {
  const runs = await github.list(repository, `commits/${commit}/check-runs`, CheckRun, '.check_runs[]');
  const statuses = await github.list(repository, `commits/${commit}/status`, Status, '.statuses[]');
  const results = [
    ...runs.map(({ name, conclusion }) => [name, resultOf(conclusion)] as const),
    ...statuses.map(({ context, state }) => [context, resultOf(state)] as const),
  ];
  // Two workflows may each have a "build", and neither may hide the other.
  const seen = new Map<string, number>();
  return Object.fromEntries(
    results.map(([name, result]) => {
      const count = seen.set(name, (seen.get(name) ?? 0) + 1).get(name)!;
      return [count > 1 ? `${name} (${count})` : name, result];
    }),
  );
}
