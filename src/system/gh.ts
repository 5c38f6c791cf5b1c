import { type ProgramResult, runProgram } from './program';
import { maskSecrets } from './secrets';
import { oneLine } from './terminal-text';

const TIMEOUT_MS = 60_000;
const MAX_FAILURE_LENGTH = 400;
/** The last two would colour the JSON that we read. */
const QUIET = {
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_FORCE_TTY: undefined,
  CLICOLOR_FORCE: undefined,
};

/** Failures that the next call would meet too, each with its fix. */
const OUTAGES: [RegExp, string][] = [
  [/^gh is not installed/, 'Install it from https://cli.github.com'],
  [/rate limit|HTTP 429/i, 'GitHub is limiting requests, so try again later'],
  [/HTTP 401|gh auth login|GH_(ENTERPRISE_)?TOKEN/, 'gh is not signed in, so run "gh auth login"'],
  [/gave no answer|error connecting|dial (tcp|unix)/, 'Check the network, and try again'],
];

export interface GhResult extends ProgramResult {
  /** There is no point in another call for now. */
  isOutage: boolean;
}

/** `failure` comes back as one line, with no secret and with the fix where we know one. */
export async function ghWithInput(cwd: string, args: string[], input?: string): Promise<GhResult> {
  const result = await runProgram('gh', args, { cwd, env: QUIET, timeoutMs: TIMEOUT_MS, input });
  const fix = result.ok ? undefined : OUTAGES.find(([sign]) => sign.test(result.failure))?.[1];
  const cause = oneLine(maskSecrets(result.failure)).slice(-MAX_FAILURE_LENGTH);
  return { ...result, failure: fix ? `${cause.replace(/\.$/, '')}. ${fix}.` : cause, isOutage: fix !== undefined };
}

export const gh = (cwd: string, ...args: string[]): Promise<GhResult> => ghWithInput(cwd, args);

/** The first line that is a pull request's address and nothing else. */
export const pullRequestUrlIn = (text: string): string | undefined =>
  /^https?:\/\/[^\s"'#]+\/pull\/\d+$/m.exec(text.replaceAll('\r', ''))?.[0];

export interface Repository {
  host: string;
  owner: string;
  name: string;
}

/** A pull request or an issue. */
export interface Address extends Repository {
  number: number;
  url: string;
}

const REPOSITORY_URL = /^https?:\/\/(?:www\.)?(\w[\w.-]*)\/(\w[\w.-]*)\/(?!\.\.?(?:\/|$))([\w.-]+)(?:\/(.*))?$/;

export function repositoryAt(url: string): Repository | undefined {
  const [, host, owner, name] = REPOSITORY_URL.exec(url) ?? [];
  return host && owner && name ? { host, owner, name } : undefined;
}

export function addressAt(url: string | undefined, kind: 'pull' | 'issues'): Address | undefined {
  const [found, number = ''] = REPOSITORY_URL.exec(url ?? '')?.[4]?.split('/') ?? [];
  return url && found === kind && /^\d+$/.test(number)
    ? { ...repositoryAt(url)!, number: Number(number), url }
    : undefined;
}
