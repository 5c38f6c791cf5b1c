/** How each known agent is started for the Agent Client Protocol, and kept from writing when it may only read. */

import path from 'node:path';
import { ACP_AGENTS, type AcpAgent } from '../ledger/config/agent-settings';
import { parseObject } from '../ledger/text/json';
import type { Launch, Setup } from './session';

const modelFlag = ({ settings: { model } }: Setup): string[] => (model ? ['--model', model] : []);

/** It asks before nothing by default, and its own plan mode still runs commands. */
function openCodeSettings({ writes, settings: { model } }: Setup): NodeJS.ProcessEnv {
  const own = parseObject(process.env.OPENCODE_CONFIG_CONTENT) ?? {};
  const rule = writes ? 'ask' : 'deny';
  const permission = {
    edit: rule,
    bash: rule,
    webfetch: rule,
    websearch: rule,
    external_directory: rule,
    task: 'deny',
    question: 'deny',
  };
  // The rules of an agent outrank the general ones, so it gets an agent of ours.
  const agent = { ...(own.agent as object), ct2: { mode: 'primary', permission } };
  return {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      ...own,
      ...(model && { model }),
      permission,
      agent,
      default_agent: 'ct2',
    }),
    // The project's own file could allow everything again, and OpenCode would rewrite it.
    OPENCODE_DISABLE_PROJECT_CONFIG: '1',
  };
}

export const ACP_LAUNCHES: Record<AcpAgent, (setup: Setup) => Launch> = {
  gemini: (setup) => ({
    args: ['--acp', '--approval-mode', 'default', ...modelFlag(setup)],
    // In a trusted folder it would run the hooks and servers of the very code that it is to judge.
    env: { GEMINI_CLI_TRUST_WORKSPACE: String(setup.writes) },
  }),
  opencode: (setup) => ({ args: ['acp'], env: openCodeSettings(setup) }),
  copilot: (setup) => ({
    args: [
      '--acp',
      '--stdio',
      ...modelFlag(setup),
      ...(setup.writes ? [] : ['--deny-tool', 'write', '--deny-tool', 'shell']),
    ],
  }),
  cursor: (setup) => ({ args: [...modelFlag(setup), 'acp'] }),
  qwen: (setup) => ({ args: ['--acp', '--approval-mode', setup.writes ? 'default' : 'plan', ...modelFlag(setup)] }),
  goose: ({ settings: { model } }) => ({
    args: ['acp'],
    env: { GOOSE_MODE: 'approve', ...(model && { GOOSE_MODEL: model }) },
  }),
  kiro: (setup) => ({ args: ['acp', ...modelFlag(setup)] }),
};

/**
 * An agent that is given as a command keeps the user's arguments, and gets none of ours. It gets a known agent's
 * variables only if its program has that agent's name.
 */
export function acpLaunch(setup: Setup): Launch {
  const { use, acp: [program = ''] = [], args = [] } = setup.settings;
  const known = ACP_AGENTS.find((name) => name === (use ?? path.parse(program).name));
  const launch = known && ACP_LAUNCHES[known](setup);
  return { args: use ? [...(launch?.args ?? []), ...args] : [], env: launch?.env };
}
