import { type ProgramResult, runProgram } from './program';

const TIMEOUT_MS = 60_000;

export const gh = (cwd: string, ...args: string[]): Promise<ProgramResult> =>
  runProgram('gh', args, { cwd, env: { GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1' }, timeoutMs: TIMEOUT_MS });

/** The first line that is a pull request's address and nothing else. */
export const pullRequestUrlIn = (text: string): string | undefined =>
  /^https?:\/\/[^\s"'#]+\/pull\/\d+$/m.exec(text.replaceAll('\r', ''))?.[0];
