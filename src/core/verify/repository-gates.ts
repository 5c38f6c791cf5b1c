/** The repository's own checks, by name. They are about the code as a whole, and belong to no ticket. */
import type { Blocks } from '../../ledger/config/auto-settings';
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { replaceFile } from '../../ledger/store/disk';
import type { Progress } from '../../system/progress';
import { projectCommands } from './bind';
import type { Run } from './judge';
import { describeRun } from './run-wording';
import { type Job, runJob, type RunOptions } from './runner';

export interface RepositoryGate extends Job {
  name: string;
}

export type GateResult = Run &
  RepositoryGate & {
    /** Such as "failed (exit 1, 2.0 s)". */
    outcome: string;
  };

const USUAL_NAMES = /^(lint|typecheck|check|build|test)$/;

export function configBlock<Name extends keyof Blocks>({ config }: Ledger, name: Name): Blocks[Name] {
  const block = config.blocks[name];
  if (block.fault === undefined) return block.value;
  throw new Refusal('usage', `${name} in harness.yaml cannot be used.`, [
    { code: 'config', message: block.fault, path: paths.config, line: block.line },
  ]);
}

export const gatesIn = (block: Blocks['gates']): RepositoryGate[] =>
  Object.entries(block).map(([name, gate]) =>
    typeof gate === 'string'
      ? { name, command: gate }
      : { name, command: gate.run, skippedIf: gate.skipped_if, required: gate.required },
  );

export const configuredGates = (ledger: Ledger): RepositoryGate[] => gatesIn(configBlock(ledger, 'gates'));

export function suggestedGates(ledger: Ledger): RepositoryGate[] {
  const named = projectCommands(ledger).map(({ command }) => ({
    name: command
      .replace(/^pytest$/, 'test')
      .split(' ')
      .findLast((word) => USUAL_NAMES.test(word)),
    command,
  }));
  return named.flatMap(({ name, command }, at) =>
    name && named.findIndex((each) => each.name === name) === at ? { name, command } : [],
  );
}

/** Until some are configured, those that the project's scripts suggest. */
export const gatesOf = (ledger: Ledger): RepositoryGate[] =>
  configuredGates(ledger).length > 0 ? configuredGates(ledger) : suggestedGates(ledger);

/** For a reader that only tells of the gates, and so need not refuse a faulty block. */
export const knownGates = (ledger: Ledger): RepositoryGate[] =>
  ledger.config.blocks.gates.fault ? [] : gatesOf(ledger);

export const listGates = (gates: RepositoryGate[]): string =>
  gates.map(({ name, command }) => `${name}: ${command}`).join('\n');

export function adoptSuggestedGates(ledger: WritableLedger): RepositoryGate[] {
  const [text, gates] = [ledger.read(paths.config), suggestedGates(ledger)];
  if (/^gates\s*:/m.test(text ?? ''))
    throw new Refusal('conflict', `${paths.config} has a gates block already. Add to it by hand.`);
  if (gates.length === 0)
    throw new Refusal(
      'not-found',
      `The project has no lint, typecheck, check, build or test script. Name its gates in ${paths.config}.`,
    );
  const block = ['', 'gates:', ...gates.map(({ name, command }) => `  ${name}: ${JSON.stringify(command)}`), ''];
  replaceFile(ledger, paths.config, (text ?? '') + block.join(text?.includes('\r\n') ? '\r\n' : '\n'), text);
  return gates;
}

/** Tells a door of each gate as it starts and ends. */
export const announcedGates = (progress: Progress) => ({
  ...progress,
  onJob: ({ name, command }: RepositoryGate) => progress.onWait?.(`${name} running: ${command}`),
  onRun: (run: Run & RepositoryGate) => progress.onNote?.(`${run.name} ${describeRun(run)}: ${run.command}`),
});

/** Runs one named command, and records it under `subject` with the code that it ran on. */
export async function runGate(
  ledger: Ledger,
  gate: RepositoryGate,
  subject: string,
  options: Progress & Pick<RunOptions, 'workdir' | 'env' | 'timeoutMs'>,
): Promise<GateResult> {
  const { name } = gate;
  const run = await runJob(ledger, gate, {
    ...options,
    ...announcedGates(options),
    purpose: 'gate',
    record: ({ status }) => ({
      kind: 'verifier',
      ticket: subject,
      summary: `${name} ${status}`,
      record: { name, status },
      claim: { verifier: name },
    }),
  });
  return { ...run, outcome: describeRun(run) };
}
