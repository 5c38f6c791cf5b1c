import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { retiredRecord } from '../../ledger/records/checkout-records';
import { readRegression, writeRegression } from '../../ledger/records/regression';
import { readSubmission } from '../../ledger/records/submission';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { assertWhole, Ticket } from '../../ledger/tickets/ticket';
import { Landings } from '../git/branches/landings';
import { recordLandings } from '../git/checkouts/after-landing';
import { openRepository } from '../git/files/fingerprint';
import type { Run } from '../verify/judge';
import type { CheckProgress, CheckResult } from '../verify/run-checks';
import { runJob } from '../verify/runner';
import { retryTrials } from '../verify/trials/submitted';
import type { TrialOptions } from '../verify/trials/trials';
import { standingChecks } from './keep-green';

export interface RecheckProgress extends Pick<
  CheckProgress,
  'signal' | 'onOutput' | 'onWarning' | 'onNote' | 'onWait'
> {
  /** `position` counts the distinct commands from 1. */
  onCommand?: (command: string, position: number, total: number) => void;
  onCommandEnd?: (command: string, result: Run) => void;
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
  const due: { id: string; title: string; bindings: { ac: number; command: string }[] }[] = [];
  const skipped: Recheck['skipped'] = [];

  for (const ticket of queries.length > 0 ? named.values() : catalog.tickets(['done'])) {
    const { id, title } = ticket;
    try {
      const bindings = standingChecks(ledger, assertWhole(ticket));
      if (bindings.length === 0) {
        if (queries.length > 0)
          skipped.push({
            id,
            reason: retiredRecord.read(ledger, id) ? 'Its checks are retired.' : 'No command is bound to it.',
          });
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

/** Gives done tickets the trials that they never had, or with `afresh` has them run again. Returns the tickets tried. */
export async function tryDoneTickets(
  ledger: WritableLedger,
  queries: string[],
  options: TrialOptions,
): Promise<Ticket[]> {
  const catalog = new Catalog(ledger);
  const tried: Ticket[] = [];
  for (const ticket of queries.length > 0
    ? queries.map((query) => catalog.read(query, ['done']))
    : catalog.tickets(['done'])) {
    if (ticket.fault || (readSubmission(ledger, ticket.id, ticket.round)?.trials && !options.afresh)) continue;
    const trials = await retryTrials(ledger, ticket, options).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      options.onWarning?.(error.message);
    });
    if (trials) tried.push(ticket);
  }
  return tried;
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
  const outcomes = new Map<string, Run>();

  async function outcomeOf(command: string): Promise<Run> {
    if (!outcomes.has(command)) {
      progress.onCommand?.(command, outcomes.size + 1, total);
      const outcome = await runJob(ledger, { command }, { ...progress, purpose: 'recheck' });
      progress.onCommandEnd?.(command, outcome);
      // Thousands of passing commands must not keep their output in memory.
      outcomes.set(command, outcome.ok ? { ...outcome, output: '', tests: undefined } : outcome);
    }
    return outcomes.get(command)!;
  }

  const tickets: Rechecked[] = [];
  for (const { id, title, bindings } of due) {
    const results: CheckResult[] = [];
    for (const { ac, command } of bindings) {
      const outcome = await outcomeOf(command);
      results.push({ ...outcome, ac });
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
