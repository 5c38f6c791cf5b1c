import { paths } from '../../ledger/model/paths';
import { inFile, Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { readBaseline } from '../../ledger/records/baseline';
import { recordEvidence } from '../../ledger/records/evidence';
import type { Binding } from '../../ledger/tickets/criteria';
import type { Ticket } from '../../ledger/tickets/ticket';
import { describeError } from '../../system/errors';
import type { Progress } from '../../system/progress';
import { runShell, type ShellResult } from '../../system/shell';
import { withWorkingFiles } from '../git/files/fingerprint';
import { enterWorkdir } from '../git/files/workdir';
import { checkoutVariables } from '../git/setup/variables';
import { DRIFT, missingBaseline, tamperingFaults } from '../tickets/sealing/drift';
import { inTurn } from './turns';

export interface CheckResult extends ShellResult {
  ac: number;
  command: string;
  ok: boolean;
  /** The code that it ran on. Absent when that changed meanwhile, or when nothing is recorded. */
  fingerprint?: string;
  changedFiles?: string[];
}

export interface CheckProgress extends Progress {
  onStart?: (binding: Binding) => void;
  onResult?: (result: CheckResult) => void;
}

export interface RunOptions extends CheckProgress {
  /** Criterion numbers. All of them by default. */
  only?: number[];
  record?: boolean;
  /** Another checkout than the ticket's own. */
  workdir?: string;
  env?: NodeJS.ProcessEnv;
  /** If that is sooner than the configured limit. */
  timeoutMs?: number;
  /** No work has been done yet. That is taken for granted of a ticket that was never picked up. */
  beforeWork?: boolean;
}

const MAX_NAMED_FILES = 50;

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

export const runCommand = (
  ledger: Ledger,
  command: string,
  { signal, onOutput, onProcess, onWait, env, timeoutMs = Infinity, workdir: cwd = ledger.workdir }: RunOptions,
): Promise<ShellResult> =>
  inTurn(ledger, { signal, onWait }, (turn) =>
    runShell(command, {
      shell: ledger.config.shell,
      cwd,
      timeoutMs: Math.max(1, Math.min(timeoutMs + 1, ledger.config.commandTimeoutSeconds * 1000)),
      signal,
      onOutput,
      onStart: (pid) => [turn.adopt, onProcess].forEach((tell) => tell?.(pid)),
      env: { ...checkoutVariables(ledger, cwd), ...turn.env, ...env },
    }),
  );

export function recordRun(ledger: Ledger, ticket: Ticket, result: CheckResult, beforeWork = false): void {
  const { ac, command, ok, exitCode, stopped, output } = result;
  // The claim repeats these, so that views never open a record.
  const facts = {
    command,
    fingerprint: result.fingerprint,
    duration_ms: result.durationMs,
    stopped,
    changed_files: result.changedFiles?.slice(0, MAX_NAMED_FILES),
    before_work: beforeWork || undefined,
  };
  recordEvidence(ledger, {
    kind: 'command',
    ticket: ticket.id,
    ok,
    summary: `ac-verify AC${ac} round ${ticket.round}`,
    record: { ...facts, exit_code: exitCode, output },
    claim: { ...facts, ac: String(ac), round: String(ticket.round) },
  });
}

/** Runs bound commands in order, past any failure, and records each with the code that it ran on. */
export async function runChecks(ledger: Ledger, ticket: Ticket, options: RunOptions = {}): Promise<CheckResult[]> {
  const { only, record: recording = true, onWarning, workdir = enterWorkdir(ledger, ticket) } = options;
  const bindings = sealedBindings(ledger, ticket).filter(({ ac }) => !only || only.includes(ac));
  const beforeWork = options.beforeWork || isUnstarted(ledger, ticket);

  const lookAtCode = async (earlier?: string) => {
    if (!recording || bindings.length === 0) return undefined;
    return withWorkingFiles(ledger, ticket, { keep: true, workdir }, async (files) => ({
      fingerprint: files.fingerprint,
      isEmpty: files.isEmpty,
      changedFiles: earlier && earlier !== files.fingerprint ? ((await files.changedSince(earlier)) ?? []) : undefined,
    })).catch((error: unknown) => onWarning?.(`This run will prove nothing. ${describeError(error)}`) ?? undefined);
  };

  const results: CheckResult[] = [];
  let code = await lookAtCode();
  for (const binding of bindings) {
    options.onStart?.(binding);
    const outcome = await runCommand(ledger, binding.command, { ...options, workdir });
    const before = code?.fingerprint;
    code = await lookAtCode(before);
    const fingerprint = before === code?.fingerprint ? before : undefined;
    const { ac, command } = binding;
    const result = {
      ...outcome,
      ac,
      command,
      ok: outcome.exitCode === 0,
      fingerprint,
      changedFiles: code?.changedFiles,
    };
    try {
      if (recording) recordRun(ledger, ticket, result, beforeWork);
    } catch (error) {
      onWarning?.(`The result of AC${ac} was not recorded. ${describeError(error)}`);
    }
    results.push(result);
    options.onResult?.(result);
  }
  if (code?.isEmpty && !beforeWork && results.some(({ ok }) => ok))
    onWarning?.('No file matches touched-files. Outside git, proof covers only those, so it will not go stale.');
  return results;
}
