import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import type { AgentSettings, Vendor } from '../ledger/config/agent-settings';
import { paths } from '../ledger/model/paths';
import { Refusal } from '../ledger/model/problem';
import type { Role } from '../ledger/model/vocabulary';
import type { Ledger } from '../ledger/reader/ledger';
import type { Adapter } from './adapter';
import { claude } from './claude';
import { codex } from './codex';
import { custom } from './custom';
import { programOf, vendorsFor } from './vendors';

export interface Agent {
  /** `claude`, `codex`, or the command. Two lenses with one name are not independent. */
  name: string;
  vendor?: Vendor;
  /** The program, found, and its first arguments. */
  argv: [string, ...string[]];
  adapter: Adapter;
  settings: AgentSettings;
}

export const VENDOR_ADVICE: Record<Vendor, { install: string; signIn: string }> = {
  claude: { install: 'npm install -g @anthropic-ai/claude-code', signIn: 'claude auth login' },
  codex: { install: 'npm install -g @openai/codex', signIn: 'codex login' },
};

function settingsOf({ config: { agents } }: Ledger, role: Role): AgentSettings {
  const entries = [agents.default, role === 'helm-auto-cx' ? agents.helm : undefined, agents[role]];
  // A mistyped role may have been meant as this one.
  const faulty = [
    ...entries,
    ...(agents[role] ? [] : Object.values(agents).filter((each) => each?.fault !== undefined && each.isUnknownRole)),
  ];
  for (const entry of faulty) {
    if (entry?.fault === undefined) continue;
    const problem = { code: 'config', message: entry.fault, path: paths.config, line: entry.line };
    throw new Refusal('agent', `The agent of ${role} is not set up correctly, so none was started.`, [problem]);
  }
  return entries.reduce<AgentSettings>((merged, entry) => {
    const own = entry && entry.fault === undefined ? entry.settings : {};
    const otherAgent =
      own.use || own.command ? { use: undefined, command: undefined, model: undefined, args: undefined } : {};
    return { ...merged, ...otherAgent, ...own };
  }, {});
}

/** A script in the project is taken from there, and not from the checkout that is being built or judged. */
function customAgent(ledger: Ledger, role: Role, command: string[], settings: AgentSettings): Agent {
  const inProject = (word: string) =>
    /[./\\]/.test(word) && ledger.exists(word) && fs.statSync(ledger.absolute(word)).isFile();
  const [first = '', ...args] = command.map((word) => (inProject(word) ? path.resolve(ledger.project, word) : word));
  const program = which.sync(first, { nothrow: true });
  if (!program)
    throw new Refusal(
      'agent',
      `The agent of ${role}, "${command[0]}", was not found or is not executable. Install it, or correct agents.${role}.command in ${paths.config}.`,
    );
  return { name: command.join(' '), argv: [program, ...args], adapter: custom, settings };
}

/** The agent that is configured for a role. With none, whichever is installed, and for the two lenses not the same one. */
export function agentFor(ledger: Ledger, role: Role, use?: Vendor): Agent {
  const configured = settingsOf(ledger, role);
  const settings =
    use && use !== configured.use
      ? { timeout_min: configured.timeout_min, max_usd: configured.max_usd, use }
      : configured;
  if (settings.command) return customAgent(ledger, role, settings.command, settings);
  const wanted: Vendor[] = settings.use ? [settings.use] : vendorsFor(role);
  for (const vendor of wanted) {
    const program = programOf(vendor);
    if (program)
      return { name: vendor, vendor, argv: [program], adapter: vendor === 'claude' ? claude : codex, settings };
  }
  const ways = `Run "${VENDOR_ADVICE[wanted[0]!].install}", or set agents.${role} in ${paths.config}.`;
  throw new Refusal('agent', `${role} needs ${wanted.join(' or ')}, which is not installed or not on PATH. ${ways}`);
}
