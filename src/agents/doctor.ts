import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ACP_AGENTS, KNOWN_AGENTS, type Vendor, VENDORS } from '../ledger/config/agent-settings';
import { Refusal } from '../ledger/model/problem';
import { isOneOf } from '../ledger/model/vocabulary';
import type { Ledger } from '../ledger/reader/ledger';
import { describeError } from '../system/errors';
import { Git } from '../system/git';
import { acp } from './acp';
import { type Agent, agentFor, signInAdvice } from './choose';
import { codexUserSettings } from './codex';
import { Conversation } from './conversation';
import { askProgram, isOlder, obstacleTo, versionIn } from './usable';
import { PRODUCTS, programOf } from './vendors';

export interface Diagnosis {
  name: string;
  usable: boolean;
  detail: string;
  /** What to do about it. Something usable may have one too. */
  fix?: string;
}

const SESSION_MS = 100_000;
const UNKNOWN = 'an unknown version';
const STATUS: Record<Vendor, string[]> = { claude: ['auth', 'status'], codex: ['login', 'status'] };

async function diagnoseGit(cwd: string): Promise<Diagnosis> {
  const { ok, stdout } = await askProgram(cwd, 'git', '--version');
  if (!ok) return { name: 'git', usable: false, detail: 'not installed', fix: 'Install it from https://git-scm.com.' };
  const version = versionIn(stdout) ?? UNKNOWN;
  const git = { name: 'git', usable: true, detail: version };
  if (isOlder(version, '2.38')) return { ...git, fix: 'Landing and refreshing need 2.38 or later.' };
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
  status: string[] | undefined,
  advice: { install: string; signIn: string },
): Promise<Diagnosis> {
  const version = program === undefined ? undefined : await askProgram(cwd, program, '--version');
  if (!program || !version?.ok)
    return {
      name,
      usable: false,
      detail: !version || version.missing ? 'not installed' : version.failure,
      fix: advice.install,
    };
  const detail = versionIn(version.stdout) ?? UNKNOWN;
  const obstacle = isOneOf(KNOWN_AGENTS, name) && (await obstacleTo(name, program));
  if (obstacle) return { name, usable: false, detail: `${detail}, but ${obstacle.cause}`, fix: obstacle.fix };
  if (!status) return { name, usable: true, detail };
  // Codex reports itself signed out even with a key in the environment.
  if ((name === 'codex' && process.env.CODEX_API_KEY) || (await askProgram(cwd, program, ...status)).ok)
    return { name, usable: true, detail };
  if (name === 'codex' && 'model_provider' in codexUserSettings())
    return { name, usable: true, detail: `${detail}, with a model provider whose sign-in was not checked` };
  return { name, usable: false, detail: `${detail}, signed out`, fix: advice.signIn };
}

/** An ACP agent says whether it is signed in when a session is opened. No prompt is sent. */
async function trySession(agent: Agent): Promise<Partial<Diagnosis>> {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'ct2-doctor-'));
  const conversation = new Conversation(agent, { cwd, env: {}, writes: false, schema: {} });
  const ignore = () => undefined;
  const { trouble } = await conversation
    .prompt({ prompt: '', timeoutMs: SESSION_MS, emit: ignore, onStart: ignore, permit: () => Promise.resolve(false) })
    .finally(() => conversation.close().then(() => fs.rmSync(cwd, { recursive: true, force: true })));
  if (!trouble) return {};
  return {
    usable: false,
    fix: trouble.kind === 'signed-out' ? `It is signed out. ${signInAdvice(agent)}` : trouble.detail,
  };
}

async function diagnoseRoles(ledger: Ledger, tools: Diagnosis[]): Promise<Diagnosis[]> {
  const sessions = new Map<string, Partial<Diagnosis>>();
  const roles: Diagnosis[] = [];
  for (const name of ['helm', 'forge', 'lens-cc', 'lens-cx'] as const) {
    try {
      const agent = agentFor(ledger, name);
      const { usable = true, fix } = tools.find((tool) => tool.name === agent.vendor) ?? {};
      if (usable && agent.vendor && agent.adapter === acp && !sessions.has(agent.name))
        sessions.set(agent.name, await trySession(agent));
      roles.push({ name, usable, detail: agent.name, fix, ...sessions.get(agent.name) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      roles.push({ name, usable: false, detail: 'no agent', fix: error.problems[0]?.message ?? error.message });
    }
  }
  const [cc, cx] = roles.slice(-2) as [Diagnosis, Diagnosis];
  if (cx.usable && cc.detail === cx.detail)
    cx.fix = 'It gives both reviews, so they are not independent. Set another in agents.lens-cx.';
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
    ...VENDORS.map((vendor) => diagnoseTool(cwd, vendor, programOf(vendor), STATUS[vendor], PRODUCTS[vendor])),
    ...ACP_AGENTS.filter((agent) => programOf(agent) && !PRODUCTS[agent].hasNamesake).map((agent) =>
      diagnoseTool(cwd, agent, programOf(agent), undefined, PRODUCTS[agent]),
    ),
  ]);
  return { tools, roles: ledger ? await diagnoseRoles(ledger, tools) : [] };
}
