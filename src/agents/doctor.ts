import { type Vendor, VENDORS } from '../ledger/config/agent-settings';
import { Refusal } from '../ledger/model/problem';
import type { Ledger } from '../ledger/reader/ledger';
import { describeError } from '../system/errors';
import { Git } from '../system/git';
import { runProgram } from '../system/program';
import { agentFor, VENDOR_ADVICE } from './choose';
import { codexUserSettings } from './codex';
import { programOf } from './vendors';

export interface Diagnosis {
  name: string;
  usable: boolean;
  detail: string;
  /** What to do about it. Something usable may have one too. */
  fix?: string;
}

const TIMEOUT_MS = 20_000;
const STATUS: Record<Vendor, string[]> = { claude: ['auth', 'status'], codex: ['login', 'status'] };

const ask = (cwd: string, program: string, ...args: string[]) =>
  runProgram(program, args, { cwd, timeoutMs: TIMEOUT_MS });
const versionIn = (text: string): string => /\d+\.\d+(\.\d+)?/.exec(text)?.[0] ?? 'an unknown version';

async function diagnoseGit(cwd: string): Promise<Diagnosis> {
  const { ok, stdout } = await ask(cwd, 'git', '--version');
  if (!ok) return { name: 'git', usable: false, detail: 'not installed', fix: 'Install it from https://git-scm.com.' };
  const version = versionIn(stdout);
  const git = { name: 'git', usable: true, detail: version };
  if (version.localeCompare('2.38', 'en', { numeric: true }) < 0)
    return { ...git, fix: 'Landing and refreshing need 2.38 or later.' };
  const repository = await Git.open(cwd).catch(describeError);
  if (typeof repository === 'string') return { ...git, usable: false, fix: repository };
  if (!repository) return { ...git, fix: 'This folder is not a repository. "git init" gives tickets branches.' };
  const hasIdentity = await new Git(cwd).succeeds('var', 'GIT_AUTHOR_IDENT');
  return hasIdentity
    ? git
    : { ...git, usable: false, fix: 'It cannot commit. Set user.name and user.email with "git config".' };
}

async function diagnoseTool(
  cwd: string,
  name: string,
  program: string | undefined,
  status: string[],
  advice: { install: string; signIn: string },
): Promise<Diagnosis> {
  const version = program === undefined ? undefined : await ask(cwd, program, '--version');
  if (!program || !version?.ok)
    return {
      name,
      usable: false,
      detail: !version || version.missing ? 'not installed' : version.failure,
      fix: advice.install,
    };
  const detail = versionIn(version.stdout);
  // Codex reports itself signed out even with a key in the environment.
  if ((name === 'codex' && process.env.CODEX_API_KEY) || (await ask(cwd, program, ...status)).ok)
    return { name, usable: true, detail };
  if (name === 'codex' && 'model_provider' in codexUserSettings())
    return { name, usable: true, detail: `${detail}, with a model provider whose sign-in was not checked` };
  return { name, usable: false, detail: `${detail}, signed out`, fix: advice.signIn };
}

function diagnoseRoles(ledger: Ledger, tools: Diagnosis[]): Diagnosis[] {
  const roles = (['helm', 'forge', 'lens-cc', 'lens-cx'] as const).map((name): Diagnosis => {
    try {
      const { name: detail, vendor } = agentFor(ledger, name);
      const { usable = true, fix } = tools.find((tool) => tool.name === vendor) ?? {};
      return { name, usable, detail, fix };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { name, usable: false, detail: 'no agent', fix: error.problems[0]?.message ?? error.message };
    }
  });
  const [cc, cx] = roles.slice(-2) as [Diagnosis, Diagnosis];
  if (cx.usable && cc.detail === cx.detail)
    cx.fix = 'It serves both lenses, so their reviews are not independent. Set another in agents.lens-cx.';
  return roles;
}

/** Asks each program for its version and whether it is signed in. A custom command is only looked for. */
export async function diagnose(
  cwd: string,
  ledger: Ledger | undefined,
): Promise<{ tools: Diagnosis[]; roles: Diagnosis[] }> {
  const tools = await Promise.all([
    diagnoseGit(cwd),
    diagnoseTool(cwd, 'gh', 'gh', ['auth', 'status'], {
      install: 'Only GitHub needs it: https://cli.github.com',
      signIn: 'gh auth login',
    }),
    ...VENDORS.map((vendor) => diagnoseTool(cwd, vendor, programOf(vendor), STATUS[vendor], VENDOR_ADVICE[vendor])),
  ]);
  return { tools, roles: ledger ? diagnoseRoles(ledger, tools) : [] };
}
