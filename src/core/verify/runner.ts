/** The one place where a check, a gate or any other verifying command is run and recorded. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Ledger } from '../../ledger/reader/ledger';
import { type Evidence, recordEvidence } from '../../ledger/records/evidence';
import { type RunRecord, writeRun } from '../../ledger/records/run';
import { sha256, timestamp } from '../../ledger/text/stamps';
import { Ticket } from '../../ledger/tickets/ticket';
import { describeError } from '../../system/errors';
import type { Progress } from '../../system/progress';
import { maskSecrets } from '../../system/secrets';
import { runShell } from '../../system/shell';
import { byLine, oneLine, plainText } from '../../system/terminal-text';
import { withWorkingFiles } from '../git/files/fingerprint';
import { checkoutVariables } from '../git/setup/variables';
import { judgeRun, type Run } from './judge';
import { JUNIT_FOLDER, readJUnit } from './reports/junit';
import { OutputReader } from './reports/output';
import { inTurn } from './turns';

export type Purpose =
  'check' | 'gate' | 'probe' | 'with-change' | 'without-change' | 'old-tests' | 'review' | 'landing' | 'recheck';

export interface Job {
  command: string;
  /** The criterion that it is bound to. */
  ac?: number;
  /** A gate's name. */
  name?: string;
  /** Text in its output that means that it did not really run. */
  skippedIf?: string;
  /** Tests that its output must name, on no line that speaks of a skip. */
  required?: string[];
}

export interface RunOptions<Each extends Job = Job> extends Progress {
  purpose: Purpose;
  /** By default, the folder that the user is in. */
  workdir?: string;
  ticket?: Pick<Ticket, 'id' | 'touchedFiles'>;
  env?: NodeJS.ProcessEnv;
  /** If that is sooner than the configured limit. */
  timeoutMs?: number;
  /** The folder is a clean checkout, so another reader can rely on these runs. */
  isClean?: boolean;
  /** `false` writes nothing. A function gives the claim, in the protocol's form, that each run makes. */
  record?: false | ((run: Run & Each) => Omit<Evidence, 'ok'>);
  onJob?: (job: Each) => void;
  onRun?: (run: Run & Each) => void;
}

const SKIP_WORDS = /\b(skip(ped)?|ignored|todo)\b|[↓○]/i;
const MAX_NAMED_FILES = 50;

export const keyOf = ({ command, skippedIf, required }: Job): string =>
  sha256(JSON.stringify([command, skippedIf, required]));

async function execute(
  ledger: Ledger,
  job: Job,
  cwd: string,
  options: Omit<RunOptions, 'record' | 'onJob' | 'onRun'>,
): Promise<Run> {
  const { command, skippedIf, required = [] } = job;
  const { signal, timeoutMs = Infinity } = options;
  const [ran, skipped] = [new Set<string>(), new Set<string>()];
  const reader = new OutputReader();
  const watchForSkips = byLine((line) => {
    if (skippedIf !== undefined && line.includes(skippedIf)) skipped.add(skippedIf);
    for (const test of required.filter((each) => line.includes(each)))
      (SKIP_WORDS.test(plainText(line).replace(test, '')) ? skipped : ran).add(test);
  });
  const reports = fs.mkdtempSync(path.join(os.tmpdir(), 'ct2-reports-'));
  try {
    const result = await inTurn(ledger, options, (turn) =>
      runShell(command, {
        shell: ledger.config.shell,
        cwd,
        timeoutMs: Math.max(1, Math.min(timeoutMs + 1, ledger.config.commandTimeoutSeconds * 1000)),
        signal,
        onOutput(chunk, stream) {
          reader.read(chunk, stream);
          if (skippedIf !== undefined || required.length > 0) watchForSkips(chunk);
          options.onOutput?.(chunk);
        },
        onStart: (pid) => [turn.adopt, options.onProcess].forEach((tell) => tell?.(pid)),
        env: { ...checkoutVariables(ledger, cwd), ...turn.env, [JUNIT_FOLDER]: reports, ...options.env },
      }),
    );
    watchForSkips();
    const printed = reader.end();
    const reported = await readJUnit(reports, options.onWarning);
    const tests = reported?.tests ?? printed.tests;
    const status = judgeRun({ ...result, tests }, skipped.size > 0 || required.some((test) => !ran.has(test)));
    const assertion = status === 'failed' ? reported?.assertion || printed.assertion : undefined;
    return {
      ...result,
      output: maskSecrets(result.output),
      command,
      status,
      ok: status === 'passed',
      tests,
      assertion,
    };
  } finally {
    fs.rmSync(reports, { recursive: true, force: true });
  }
}

/** Writes a run as a claim, with its record. Returns the record's path. */
export function recordClaim(ledger: Ledger, run: Run, evidence: Omit<Evidence, 'ok'>): string {
  const { command, fingerprint, stopped, tests, assertion } = run;
  const facts = {
    command,
    fingerprint,
    duration_ms: run.durationMs,
    stopped,
    changed_files: run.changedFiles?.slice(0, MAX_NAMED_FILES),
  };
  const record = { ...facts, exit_code: run.exitCode, tests, assertion, output: run.output, ...evidence.record };
  // A check's claim repeats these, so that views never open a record.
  const shown = evidence.kind === 'command' && {
    ...facts,
    tests: tests && { ...tests, names: undefined },
    assertion: assertion && oneLine(assertion).slice(0, 200),
  };
  return recordEvidence(ledger, { ...evidence, ok: run.ok, record, claim: { ...shown, ...evidence.claim } }).path;
}

function record<Each extends Job>(
  ledger: Ledger,
  run: Run & Each,
  code: string | undefined,
  options: RunOptions<Each>,
): string {
  if (options.record) return recordClaim(ledger, run, options.record(run));
  const { command, status, stopped, tests, assertion, output } = run;
  return writeRun(ledger, code, {
    ...{ timestamp: timestamp(), purpose: options.purpose, subject: options.ticket?.id, command },
    key: options.isClean ? keyOf(run) : undefined,
    ...{ status, exit_code: run.exitCode, duration_ms: run.durationMs, stopped, tests, assertion, output },
    changed_files: run.changedFiles?.slice(0, MAX_NAMED_FILES),
  });
}

/** A run as it was recorded. */
export function runFrom(stored: RunRecord, evidence: string, fingerprint?: string): Run {
  const { command, status, stopped, tests, assertion, output, changed_files: changedFiles } = stored;
  const result = { exitCode: stored.exit_code, durationMs: stored.duration_ms, stopped, output };
  return {
    ...result,
    command,
    status,
    ok: status === 'passed',
    tests,
    assertion,
    evidence,
    changedFiles,
    fingerprint: changedFiles ? undefined : fingerprint,
  };
}

/** Runs commands in order, past any failure, and records each with the code that it ran on. */
export async function runJobs<Each extends Job>(
  ledger: Ledger,
  jobs: Each[],
  options: RunOptions<Each>,
): Promise<(Run & Each)[]> {
  const { onWarning, workdir = ledger.workdir, ticket = { id: '', touchedFiles: [] } } = options;
  const lookAtCode = async (earlier?: string) => {
    if (options.record === false || jobs.length === 0) return undefined;
    return withWorkingFiles(ledger, ticket, { keep: options.ticket !== undefined, workdir }, async (files) => ({
      fingerprint: files.git || options.ticket ? files.fingerprint : undefined,
      isEmpty: files.isEmpty,
      changedFiles: earlier && earlier !== files.fingerprint ? ((await files.changedSince(earlier)) ?? []) : undefined,
    })).catch((error: unknown) => onWarning?.(`This run will prove nothing. ${describeError(error)}`) ?? undefined);
  };

  const runs: (Run & Each)[] = [];
  const first = await lookAtCode();
  let code = first;
  for (const job of jobs) {
    options.onJob?.(job);
    // In a clean checkout, a command that two criteria share says the same twice.
    const same = options.isClean ? runs.find((run) => keyOf(run) === keyOf(job)) : undefined;
    const run = { ...(same ?? (await execute(ledger, job, workdir, options))), ...job };
    if (!same) {
      const before = code?.fingerprint;
      code = await lookAtCode(before);
      Object.assign(run, {
        fingerprint: before === code?.fingerprint ? before : undefined,
        changedFiles: code?.changedFiles,
      });
    }
    try {
      if (options.record || (options.record !== false && !same))
        run.evidence = record(ledger, run, options.isClean ? first?.fingerprint : run.fingerprint, options);
    } catch (error) {
      onWarning?.(`The result of ${job.ac ? `AC${job.ac}` : job.command} was not recorded. ${describeError(error)}`);
    }
    runs.push(run);
    options.onRun?.(run);
  }
  if (code?.isEmpty && options.purpose === 'check' && options.ticket && runs.some(({ ok }) => ok))
    onWarning?.('No file matches touched-files. Outside git, proof covers only those, so it will not go stale.');
  return runs;
}

export const runJob = async <Each extends Job>(
  ledger: Ledger,
  job: Each,
  options: RunOptions<Each>,
): Promise<Run & Each> => (await runJobs(ledger, [job], options))[0]!;
