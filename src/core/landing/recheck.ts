import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { readRegression, writeRegression } from '../../ledger/records/regression';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Binding } from '../../ledger/tickets/criteria';
import { assertWhole } from '../../ledger/tickets/ticket';
import type { ShellResult } from '../../system/shell';
import { Landings } from '../git/branches/landings';
import { recordLandings } from '../git/checkouts/after-landing';
import { openRepository } from '../git/files/fingerprint';
import { type CheckProgress, type CheckResult, runCommand, sealedBindings } from '../verify/run-checks';

export interface RecheckProgress extends Pick<CheckProgress, 'signal' | 'onOutput' | 'onWarning'> {
  /** `position` counts the distinct commands from 1. */
  onCommand?: (command: string, position: number, total: number) => void;
  onCommandEnd?: (command: string, result: ShellResult) => void;
  onTicket?: (result: Rechecked) => void;
}

export interface Rechecked {
  id: string;
  title: string;
  results: CheckResult[];
}

export interface Recheck {
  tickets: Rechecked[];
  skipped: { id: string; reason: string }[];
  /** How many distinct commands ran. */
  commands: number;
}

async function plan(ledger: Ledger, queries: string[]) {
  const catalog = new Catalog(ledger);
  const named = new Map(queries.map((query) => catalog.read(query, ['done'])).map((ticket) => [ticket.path, ticket]));
  const landings = new Landings(ledger, await openRepository(ledger));
  const due: { id: string; title: string; bindings: Binding[] }[] = [];
  const skipped: Recheck['skipped'] = [];

  for (const ticket of queries.length > 0 ? named.values() : catalog.tickets(['done'])) {
    const { id, title } = ticket;
    try {
      const bindings = sealedBindings(ledger, assertWhole(ticket));
      if (bindings.length === 0) {
        if (queries.length > 0) skipped.push({ id, reason: 'No command is bound to it.' });
      } else if (!(await landings.isLanded(ticket)))
        skipped.push({ id, reason: 'It has not landed on the base branch.' });
      else if (!(await landings.isIn('HEAD', ticket)))
        skipped.push({ id, reason: 'The checked-out branch does not have it yet.' });
      else due.push({ id, title, bindings });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      skipped.push({ id, reason: error.problems[0]?.message ?? error.message });
    }
  }
  return { due, skipped };
}

/** Runs the checks of landed tickets on today's code, each distinct command once. It moves no ticket and adds no claim. */
export async function recheck(
  ledger: WritableLedger,
  queries: string[],
  progress: RecheckProgress = {},
): Promise<Recheck> {
  for (const warning of (await recordLandings(ledger)).warnings) progress.onWarning?.(warning);
  const { due, skipped } = await plan(ledger, queries);
  const total = new Set(due.flatMap(({ bindings }) => bindings.map(({ command }) => command))).size;
  const outcomes = new Map<string, ShellResult>();

  async function outcomeOf(command: string): Promise<ShellResult> {
    if (!outcomes.has(command)) {
      progress.onCommand?.(command, outcomes.size + 1, total);
      const outcome = await runCommand(ledger, command, progress);
      progress.onCommandEnd?.(command, outcome);
      // Thousands of passing commands must not keep their output in memory.
      outcomes.set(command, outcome.exitCode === 0 ? { ...outcome, output: '' } : outcome);
    }
    return outcomes.get(command)!;
  }

  const tickets: Rechecked[] = [];
  for (const { id, title, bindings } of due) {
    const results: CheckResult[] = [];
    for (const { ac, command } of bindings) {
      const outcome = await outcomeOf(command);
      results.push({ ...outcome, ac, command, ok: outcome.exitCode === 0 });
    }
    const failures = results
      .filter(({ ok }) => !ok)
      .map(({ ac, command, exitCode, output }) => ({ ac, command, exit_code: exitCode, output }));
    writeRegression(ledger, id, { timestamp: timestamp(), failures, follow_up: readRegression(ledger, id)?.follow_up });
    tickets.push({ id, title, results });
    progress.onTicket?.({ id, title, results });
  }
  return { tickets, skipped, commands: total };
}
