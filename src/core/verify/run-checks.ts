import { paths } from '../../ledger/model/paths';
import { inFile, Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { readBaseline } from '../../ledger/records/baseline';
import type { Evidence } from '../../ledger/records/evidence';
import type { Binding } from '../../ledger/tickets/criteria';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { Progress } from '../../system/progress';
import { enterWorkdir } from '../git/files/workdir';
import { DRIFT, missingBaseline, tamperingFaults } from '../tickets/sealing/drift';
import type { Run } from './judge';
import { runJobs } from './runner';

export type CheckResult = Run & { ac: number };

export interface CheckProgress extends Progress {
  onStart?: (binding: Pick<Binding, 'ac' | 'command'>) => void;
  onResult?: (result: CheckResult) => void;
}

export interface CheckOptions extends CheckProgress {
  /** Criterion numbers. All of them by default. */
  only?: number[];
  record?: boolean;
  /** Another checkout than the ticket's own. */
  workdir?: string;
  /** No work has been done yet. That is taken for granted of a ticket that was never picked up. */
  beforeWork?: boolean;
}

/** What may run: the commands that were sealed, from a baseline that still matches its hashes. */
export function sealedBindings(ledger: Ledger, ticket: Ticket): Binding[] {
  const baseline = ticket.state === 'draft' ? undefined : readBaseline(ledger, ticket.id);
  if (!baseline && ticket.bindings.length === 0) return [];
  if (ticket.state === 'draft')
    throw new Refusal('wrong-state', `${ticket.name} is a draft, and only sealed checks run. Seal it first.`);
  const faults = baseline ? tamperingFaults(baseline) : [missingBaseline(ticket)];
  if (baseline && faults.length === 0) return baseline.bindings;
  const problems = inFile(
    ticket.path,
    faults.map((fault) => ({ ...fault, code: DRIFT })),
  );
  throw new Refusal('unreadable', `The checks of ${ticket.name} cannot be trusted, so none was run.`, problems);
}

export const isUnstarted = (ledger: Ledger, ticket: Ticket): boolean =>
  ticket.state === 'backlog' &&
  ticket.round === 0 &&
  ticket.counter('duration-bounce-count') === 0 &&
  !ledger.exists(paths.stamp(ticket.id, 'base'));

export const checksOf = (ledger: Ledger, ticket: Ticket) =>
  sealedBindings(ledger, ticket).map(({ ac, command }) => ({ ac, command }));

/** Tells a door of each check as it starts and ends. */
export const announced = (progress: CheckProgress) => ({
  ...progress,
  onJob: progress.onStart,
  onRun: progress.onResult,
});

/** The claim that a run of a bound command makes. */
export function claimOf({ id, round }: Ticket, { ac }: { ac: number }, beforeWork = false): Omit<Evidence, 'ok'> {
  const record = { before_work: beforeWork || undefined };
  return {
    kind: 'command',
    ticket: id,
    summary: `ac-verify AC${ac} round ${round}`,
    record,
    claim: { ...record, ac: String(ac), round: String(round) },
  };
}

/** Runs a ticket's bound commands on its working files, as proof of its criteria. */
export async function runChecks(ledger: Ledger, ticket: Ticket, options: CheckOptions = {}): Promise<CheckResult[]> {
  const { only, record = true, workdir = enterWorkdir(ledger, ticket) } = options;
  const beforeWork = options.beforeWork || isUnstarted(ledger, ticket);
  const checks = checksOf(ledger, ticket).filter(({ ac }) => !only || only.includes(ac));
  return runJobs(ledger, checks, {
    ...announced(options),
    purpose: beforeWork ? 'probe' : 'check',
    ticket,
    workdir,
    record: record && ((run) => claimOf(ticket, run, beforeWork)),
  });
}
