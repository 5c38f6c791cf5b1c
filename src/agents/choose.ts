import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import type { AgentSettings, Vendor } from '../ledger/config/agent-settings';
import { ACP_AGENTS, KNOWN_AGENTS, type KnownAgent } from '../ledger/config/agent-settings';
import { paths } from '../ledger/model/paths';
import { Refusal } from '../ledger/model/problem';
import type { Role } from '../ledger/model/vocabulary';
import type { Ledger } from '../ledger/reader/ledger';
import { acp } from './acp';
import { claude } from './claude';
import { codex } from './codex';
import { custom } from './custom';
import type { Adapter } from './session';
import { installAdvice, PRODUCTS, programOf, vendorsFor } from './vendors';

export interface Agent {
  /** A known agent's name, or the command. Two reviewers with one name are not independent. */
  name: string;
  vendor?: KnownAgent;
  /** The program, found, and its first arguments. */
  argv: [string, ...string[]];
  adapter: Adapter;
  settings: AgentSettings;
}

export class NoAgent extends Refusal {}

export function settingsOf({ config: { agents } }: Ledger, role: Role): AgentSettings {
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
      own.use || own.acp || own.command
        ? { use: undefined, acp: undefined, command: undefined, model: undefined, args: undefined }
        : {};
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
      `The agent of ${role}, "${command[0]}", was not found or is not executable. Install it, or correct agents.${role}.${settings.acp ? 'acp' : 'command'} in ${paths.config}.`,
    );
  return { name: command.join(' '), argv: [program, ...args], adapter: settings.acp ? acp : custom, settings };
}

/** The agent that is configured for a role. With none, whichever is installed, and for the two reviewers not the same one. */
export function agentFor(ledger: Ledger, role: Role, use?: Vendor): Agent {
  const configured = settingsOf(ledger, role);
  const settings =
    use && use !== configured.use
      ? { timeout_min: configured.timeout_min, max_usd: configured.max_usd, use }
      : configured;
  const command = settings.command ?? settings.acp;
  if (command) return customAgent(ledger, role, command, settings);

  const wanted = settings.use
    ? [settings.use]
    : [...vendorsFor(role), ...ACP_AGENTS.filter((each) => !PRODUCTS[each].hasNamesake)];
  for (const vendor of wanted) {
    const [program, adapter] = [programOf(vendor), vendor === 'claude' ? claude : vendor === 'codex' ? codex : acp];
    if (program) return { name: vendor, vendor, argv: [program], adapter, settings: { ...settings, use: vendor } };
  }
  const { title } = PRODUCTS[wanted[0]!];
  const cause = settings.use
    ? `${title} is not installed, or is not on PATH.`
    : `No coding agent is installed, or none is on PATH. ${title} is one.`;
  throw new NoAgent(
    'agent',
    `${cause} ${installAdvice(wanted[0]!)} To use another, set agents.default in ${paths.config}. It takes ${KNOWN_AGENTS.join(', ')}, or any command.`,
  );
}

export const signInAdvice = ({ vendor }: Agent): string =>
  vendor ? `Run "${PRODUCTS[vendor].signIn}".` : 'Sign it in.';

/** For people: the product, or the last file that its command names. */
export function titleOf({ vendor, argv }: Agent): string {
  return vendor ? PRODUCTS[vendor].title : path.basename(argv.slice(0, 2).findLast((word) => path.isAbsolute(word))!);
}
