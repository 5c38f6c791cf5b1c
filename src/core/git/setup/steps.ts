/** The commands of a set-up, and how one is run. */
import fs from 'node:fs';
import path from 'node:path';
import { Ledger } from '../../../ledger/reader/ledger';
import { wayFrom } from '../../../system/files';
import type { Progress } from '../../../system/progress';
import { maskSecrets } from '../../../system/secrets';
import { runShell } from '../../../system/shell';
import { describeOutcome } from '../../../system/shell-outcome';
import { EnvironmentFault, type Twins } from './checkout';
import type { Install } from './installers';
import { layerVenv } from './python';
import { checkoutVariables } from './variables';

const TIMEOUT_MS = 30 * 60_000;
const SHOWN_CHARACTERS = 2000;

/** Nobody is there to answer an installer, and it must not install into the user's active environment. */
const INSTALL_VARIABLES = {
  VIRTUAL_ENV: undefined,
  CONDA_PREFIX: undefined,
  UV_PROJECT_ENVIRONMENT: undefined,
  POETRY_VIRTUALENVS_IN_PROJECT: 'true',
  PIPENV_VENV_IN_PROJECT: '1',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
  npm_config_confirm_modules_purge: 'false',
};

export interface Step {
  cwd: string;
  command?: string;
  venv?: string;
  /** The user has never run it, so the checks may well do without. */
  isOptional?: boolean;
}

export const stepOf = (
  { git }: Twins,
  { folder, venv, need, ...commands }: Install,
  kind: 'frozen' | 'update',
): Step => ({
  cwd: path.join(git.cwd, folder),
  command: commands[kind],
  venv,
  isOptional: kind === 'frozen' && need !== 'used',
});

/** An install whose manifest has changed is updated. Where all is installed and only a build is due, npm keeps what it has. */
export function stepsFor(twins: Twins, installs: Install[], outdated: Install[], isInstalled: boolean): Step[] {
  const others = installs.filter((each) => !outdated.includes(each)).map((each) => stepOf(twins, each, 'frozen'));
  return [
    ...outdated.map((each) => stepOf(twins, each, 'update')),
    ...others.map((step) =>
      isInstalled && step.command === 'npm ci' ? { ...step, command: 'npm install --no-save' } : step,
    ),
  ];
}

export async function runStep(
  ledger: Ledger,
  twins: Twins,
  { cwd, command, venv, isOptional }: Step,
  progress: Progress,
) {
  if (venv && !fs.existsSync(path.join(twins.git.cwd, venv)))
    await layerVenv(twins, venv, { needsPip: command !== undefined });
  if (!command) return;
  const where = wayFrom(twins.workdir, cwd);
  progress.onNote?.(`Setting up: ${command}${where && ` (in ${where})`}`);
  progress.onWait?.('Setting up');
  const { signal, onOutput, onProcess: onStart } = progress;
  const env = { ...checkoutVariables(ledger, cwd), ...INSTALL_VARIABLES };
  const result = await runShell(command, {
    shell: ledger.config.shell,
    cwd,
    env,
    timeoutMs: TIMEOUT_MS,
    signal,
    onOutput,
    onStart,
  });
  if (result.exitCode === 0) return;
  const failure = `The set-up command "${command}" ${describeOutcome(result)}.`;
  if (isOptional) return progress.onWarning?.(`${failure} Your own checkout does without it, so this one does too.`);
  const advice = 'Set worktree_setup in harness.yaml to a command that works in a fresh checkout, or to none.';
  const output = maskSecrets(result.output).trim().slice(-SHOWN_CHARACTERS);
  throw new EnvironmentFault(`${failure} ${advice}\n${output}`.trim(), true);
}
