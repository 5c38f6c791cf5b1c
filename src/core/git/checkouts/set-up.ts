import { Refusal } from '../../../ledger/model/problem';
import type { Ledger } from '../../../ledger/reader/ledger';
import type { Progress } from '../../../system/progress';
import { runShell } from '../../../system/shell';
import { describeOutcome } from '../../../system/shell-outcome';

const TIMEOUT_MS = 30 * 60_000;
const SHOWN_CHARACTERS = 2000;

/** A lock file, the command that installs from it, and the folder that this fills in a checkout, if any. */
const INSTALLERS: [lock: string, command: string, folder?: string][] = [
  ['pnpm-lock.yaml', 'pnpm install --frozen-lockfile', 'node_modules'],
  ['yarn.lock', 'yarn install --frozen-lockfile', 'node_modules'],
  ['bun.lock', 'bun install --frozen-lockfile', 'node_modules'],
  ['bun.lockb', 'bun install --frozen-lockfile', 'node_modules'],
  ['package-lock.json', 'npm ci', 'node_modules'],
  ['uv.lock', 'uv sync --frozen', '.venv'],
  ['poetry.lock', 'poetry install', '.venv'],
  ['Pipfile.lock', 'pipenv sync --dev', '.venv'],
  ['composer.lock', 'composer install', 'vendor'],
  ['Gemfile.lock', 'bundle install', 'vendor/bundle'],
  ['Cargo.lock', 'cargo fetch --locked'],
  ['go.sum', 'go mod download'],
];

/** The command for each kind of lock file that the project has. */
function installers(ledger: Ledger, wanted: (folder: string | undefined) => boolean): string | undefined {
  const found = INSTALLERS.filter(([lock, , folder]) => ledger.exists(lock) && wanted(folder));
  const distinct = found.filter(([, , folder], at) => !folder || found.findIndex((each) => each[2] === folder) === at);
  return distinct.map(([, command]) => command).join(' && ') || undefined;
}

export const configuredSetUp = ({ config: { worktreeSetup } }: Ledger): string | undefined =>
  worktreeSetup === 'auto' || worktreeSetup === 'none' ? undefined : worktreeSetup;

export const suggestedSetUp = (ledger: Ledger): string | undefined =>
  ledger.config.worktreeSetup === 'auto' ? installers(ledger, () => true) : configuredSetUp(ledger);

/** For checkouts that nobody is there to set up. They get what the project's own checkout has had installed. */
export const neededSetUp = (ledger: Ledger): string | undefined =>
  ledger.config.worktreeSetup === 'auto'
    ? installers(ledger, (folder) => folder !== undefined && ledger.exists(folder))
    : configuredSetUp(ledger);

export async function runSetUp(
  { config }: Ledger,
  command: string,
  cwd: string,
  { signal, onOutput, onProcess, onNote, onWait }: Progress,
): Promise<void> {
  onNote?.(`Setting up: ${command}`);
  onWait?.('Setting up');
  const result = await runShell(command, {
    shell: config.shell,
    cwd,
    timeoutMs: TIMEOUT_MS,
    signal,
    onOutput,
    onStart: onProcess,
  });
  if (result.exitCode === 0) return;
  const advice = 'Set worktree_setup in harness.yaml to a command that works in a fresh checkout, or to none.';
  const output = result.output.trim().slice(-SHOWN_CHARACTERS);
  throw new Refusal(
    'set-up',
    `The set-up command "${command}" ${describeOutcome(result)}. ${advice}\n${output}`.trim(),
  );
}
