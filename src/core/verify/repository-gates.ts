/** The repository's own checks, by name. They are about the code as a whole, and belong to no ticket. */
import type { Blocks } from '../../ledger/config/auto-settings';
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { recordEvidence } from '../../ledger/records/evidence';
import { replaceFile } from '../../ledger/store/disk';
import { maskSecrets } from '../../system/secrets';
import { describeOutcome } from '../../system/shell-outcome';
import { byLine, plainText } from '../../system/terminal-text';
import { withWorkingFiles } from '../git/files/fingerprint';
import { projectCommands } from './bind';
import { runCommand, type RunOptions } from './run-checks';

export interface RepositoryGate {
  name: string;
  command: string;
  /** Text in its output that means that it did not really run. */
  skippedIf?: string;
  /** Tests that its output must name, on no line that speaks of a skip. */
  required?: string[];
}

export interface GateResult extends RepositoryGate {
  status: 'passed' | 'failed' | 'skipped';
  /** Such as "failed (exit 1, 2.0 s)". */
  outcome: string;
  output: string;
  /** The path of its record. */
  evidence: string;
}

/** What Automake, Meson and others take for "skipped". */
const SKIP_EXIT_CODE = 77;
const SKIP_WORDS = /\b(skip(ped)?|ignored|todo)\b|[↓○]/i;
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

const configuredGates = (ledger: Ledger): RepositoryGate[] => gatesIn(configBlock(ledger, 'gates'));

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

/** Searches all of a gate's output, of which only the end is kept. */
function watchForSkips({ skippedIf, required = [] }: RepositoryGate) {
  const [ran, skipped] = [new Set<string>(), new Set<string>()];
  const read = byLine((line) => {
    if (skippedIf !== undefined && line.includes(skippedIf)) skipped.add(skippedIf);
    for (const test of required.filter((each) => line.includes(each)))
      (SKIP_WORDS.test(plainText(line).replace(test, '')) ? skipped : ran).add(test);
  });
  const hasSkipped = () => {
    read();
    return skipped.size > 0 || required.some((test) => !ran.has(test));
  };
  return { onOutput: (chunk: Buffer) => read(chunk), hasSkipped };
}

/** Runs one named command, and records it under `subject` with the code that it ran on. */
export async function runGate(
  ledger: Ledger,
  gate: RepositoryGate,
  subject: string,
  options: RunOptions,
): Promise<GateResult> {
  const { name, command } = gate;
  const { workdir = ledger.workdir } = options;
  const fingerprint = await withWorkingFiles(
    ledger,
    { id: '', touchedFiles: [] },
    { keep: false, workdir },
    (files) => files.git && files.fingerprint,
  );
  const { onOutput, hasSkipped } = watchForSkips(gate);
  options.onWait?.(`${name} running: ${command}`);
  const result = await runCommand(ledger, command, { ...options, onOutput });
  const { exitCode, durationMs } = result;
  const status =
    exitCode === SKIP_EXIT_CODE || (exitCode === 0 && hasSkipped()) ? 'skipped' : exitCode === 0 ? 'passed' : 'failed';
  const [outcome, output] = [
    status === 'skipped' ? 'was skipped, which is no pass' : describeOutcome(result),
    maskSecrets(result.output),
  ];
  const { path } = recordEvidence(ledger, {
    kind: 'verifier',
    ticket: subject,
    ok: status === 'passed',
    summary: `${name} ${status}`,
    record: { name, command, status, fingerprint, exit_code: exitCode, duration_ms: durationMs, output },
    claim: { verifier: name },
  });
  options.onNote?.(`${name} ${outcome}: ${command}`);
  return { ...gate, status, outcome, output, evidence: path };
}
