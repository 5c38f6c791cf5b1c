import which from 'which';
import type { Vendor } from '../ledger/config/agent-settings';
import { KNOWN_AGENTS, type KnownAgent } from '../ledger/config/agent-settings';
import type { Role } from '../ledger/model/vocabulary';

interface Product {
  title: string;
  /** Where it is not the agent's own name. */
  program?: string;
  install: string;
  signIn: string;
  /** The first version that has every flag that we pass. */
  oldest?: string;
  /** Another well-known program has the same name, so it is never started unless it was chosen. */
  hasNamesake?: boolean;
  models?: string[];
}

// prettier-ignore
export const PRODUCTS: Record<KnownAgent, Product> = {
  claude: { title: 'Claude Code', install: 'npm install -g @anthropic-ai/claude-code', signIn: 'claude auth login',
    oldest: '2.1.259', models: ['sonnet', 'opus', 'haiku'] },
  codex: { title: 'Codex', install: 'npm install -g @openai/codex', signIn: 'codex login' },
  gemini: { title: 'Gemini CLI', install: 'npm install -g @google/gemini-cli', signIn: 'gemini', models: ['pro', 'flash'] },
  opencode: { title: 'OpenCode', install: 'npm install -g opencode-ai', signIn: 'opencode auth login' },
  copilot: { title: 'Copilot CLI', install: 'npm install -g @github/copilot', signIn: 'copilot login', hasNamesake: true },
  cursor: { title: 'Cursor', program: 'cursor-agent', install: 'https://cursor.com/cli', signIn: 'cursor-agent login' },
  qwen: { title: 'Qwen Code', install: 'npm install -g @qwen-code/qwen-code', signIn: 'qwen' },
  goose: { title: 'Goose', install: 'https://github.com/block/goose', signIn: 'goose configure', hasNamesake: true },
  kiro: { title: 'Kiro', program: 'kiro-cli', install: 'https://kiro.dev/cli', signIn: 'kiro-cli login' },
};

export const variableOf = (agent: KnownAgent): string => `CT2_${agent.toUpperCase()}_CMD`;

export const programNameOf = (agent: KnownAgent): string =>
  process.env[variableOf(agent)] || (PRODUCTS[agent].program ?? agent);

export const programOf = (agent: KnownAgent): string | undefined =>
  which.sync(programNameOf(agent), { nothrow: true }) ?? undefined;

export const installedAgents = (): KnownAgent[] => KNOWN_AGENTS.filter(programOf);

export function installAdvice(agent: KnownAgent): string {
  const { install } = PRODUCTS[agent];
  return install.startsWith('https:') ? `Install it from ${install}.` : `Install it with "${install}".`;
}

/** The usual one first, so that the two lenses differ where both are installed. */
export const vendorsFor = (role: Role): [Vendor, Vendor] =>
  role.endsWith('-cx') ? ['codex', 'claude'] : ['claude', 'codex'];

/** The name of our server in an agent's configuration. */
export const SERVER = 'ct2';

/** Codex gives up on a tool after a minute, and a ticket's checks may take far longer. */
export const TOOL_TIMEOUT_SECONDS = 3600;
