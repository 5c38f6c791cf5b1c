/** How Claude Code or Codex is opened in a role. It keeps its own permission prompts. */
import type { Vendor } from '../../ledger/config/agent-settings';
import { VENDORS } from '../../ledger/config/agent-settings';
import { folderOf, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Role } from '../../ledger/model/vocabulary';
import { backupRootOf } from '../../ledger/reader/backup-place';
import type { Ledger } from '../../ledger/reader/ledger';
import { PRODUCTS, programNameOf, programOf, SERVER, TOOL_TIMEOUT_SECONDS, variableOf, vendorsFor } from '../vendors';
import { BRIEFS } from './briefs';
import { guardHook } from './guard-hook';
import { craftOf } from './seats';

export const OPENABLE_ROLES = ['helm', 'forge', 'lens-cc', 'lens-cx'] as const satisfies Role[];

export interface Opening {
  role: Role;
  /** The id of the ticket to start on. */
  ticket?: string;
  /** The `ct2` launcher. It runs on this process's Node, so neither need be on PATH. */
  launcher: string;
}

/** The role's configured agent or its usual one, unless only the other is installed. */
export function defaultVendor({ config: { agents } }: Ledger, role: Role): Vendor {
  const entry = agents[role] ?? agents.default;
  const configured = entry && entry.fault === undefined ? entry.settings.use : undefined;
  return VENDORS.find((vendor) => vendor === configured) ?? vendorsFor(role).find(programOf) ?? vendorsFor(role)[0];
}

export function findProgram(vendor: Vendor): string {
  const found = programOf(vendor);
  if (found) return found;
  const variable = variableOf(vendor);
  throw new Refusal(
    'not-found',
    process.env[variable]
      ? `${variable} is "${programNameOf(vendor)}", and there is no such program. Give its path alone, or unset it.`
      : `${PRODUCTS[vendor].title} is not on PATH. Install it, or set ${variable} to where it is.`,
  );
}

const serverOf = (ledger: Ledger, { role, launcher }: Opening) => ({
  command: process.execPath,
  args: [launcher, 'mcp', '--role', role, '--project-dir', ledger.workdir],
  env: { ELECTRON_RUN_AS_NODE: '1' },
});

const briefOf = (role: Role): string => `Your CT2 role in this session is ${role}.\n\n${BRIEFS[craftOf(role)].text}`;
const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

function claudeArguments(ledger: Ledger, opening: Opening): string[] {
  const guard = `ELECTRON_RUN_AS_NODE=1 ${[process.execPath, opening.launcher].map(shellWord).join(' ')} guard`;
  const brief = briefOf(opening.role);
  return [
    ['--mcp-config', JSON.stringify({ mcpServers: { [SERVER]: serverOf(ledger, opening) } })],
    ['--settings', JSON.stringify({ hooks: { PreToolUse: [guardHook(guard)] } })],
    // Last, since --mcp-config takes a list and would swallow the prompt. A .cmd file ends at a line break.
    ['--append-system-prompt', process.platform === 'win32' ? brief.replace(/\s+/g, ' ') : brief],
  ].flat();
}

/** JSON's strings and lists are also TOML's. */
const toml = JSON.stringify;

/** Codex does not run the guard, so its sandbox keeps helm and the lenses from writing. */
function codexSandbox(ledger: Ledger, role: Role): string[] {
  const craft = craftOf(role);
  if (craft !== 'lens') return ['--sandbox', craft === 'helm' ? 'read-only' : 'workspace-write'];
  const folders = [
    paths.reviews,
    paths.reviewDrafts,
    paths.transcripts,
    paths.agentEvents,
    folderOf(paths.lessons),
    backupRootOf(ledger) ?? [],
  ].flat();
  const denials = folders.map((folder) => `${toml(ledger.absolute(folder))}="deny"`);
  // Beside --sandbox, the denials would be dropped.
  const profile = `permissions.review={extends=":read-only",filesystem={${denials.join(',')}}}`;
  return ['-c', 'default_permissions=review', '-c', profile];
}

function codexArguments(ledger: Ledger, opening: Opening): string[] {
  const { command, args } = serverOf(ledger, opening);
  const settings = [
    `mcp_servers.${SERVER}.command=${toml(command)}`,
    `mcp_servers.${SERVER}.args=${toml(args)}`,
    `mcp_servers.${SERVER}.env={ELECTRON_RUN_AS_NODE="1"}`,
    `mcp_servers.${SERVER}.tool_timeout_sec=${TOOL_TIMEOUT_SECONDS}`,
    `developer_instructions=${toml(briefOf(opening.role))}`,
  ];
  return [...settings.flatMap((setting) => ['-c', setting]), ...codexSandbox(ledger, opening.role)];
}

export const argumentsFor = (ledger: Ledger, vendor: Vendor, opening: Opening): string[] => [
  ...(vendor === 'claude' ? claudeArguments : codexArguments)(ledger, opening),
  ...(opening.ticket ? [`Begin with ticket ${opening.ticket}.`] : []),
];
