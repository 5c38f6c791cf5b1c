/** What each agent's files get. They are meant to be committed, so they name `ct2` and no path of this machine. */
import { createHash } from 'node:crypto';
import { parse, TomlError, type TomlTable } from 'smol-toml';
import type { Vendor } from '../../../ledger/config/agent-settings';
import { SERVER, TOOL_TIMEOUT_SECONDS } from '../../vendors';
import { BRIEFS } from '../briefs';
import { guardHook } from '../guard-hook';
import { type Craft, CRAFTS } from '../seats';
import { JsonFile } from './json';
import { type Merge, Unmergeable } from './merge';

const STAMP = /\n<!-- Written by "ct2 setup", which updates this file until you edit it\. \w+ -->\n$/;

/** The hash tells a skill from an earlier release, which we may update, from one that the user has edited. */
export function stamped(skill: string): string {
  const hash = createHash('sha256').update(skill).digest('hex').slice(0, 12);
  return `${skill}\n<!-- Written by "ct2 setup", which updates this file until you edit it. ${hash} -->\n`;
}

const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

function skill(craft: Craft): Merge {
  const { when, text: brief } = BRIEFS[craft];
  const ours = stamped(`---\nname: ct2-${craft}\ndescription: ${when}\n---\n\n${withLf(brief)}`);
  return (text) => {
    if (text === undefined) return ours;
    const found = withLf(text);
    if (found === ours) return text;
    return found === stamped(found.replace(STAMP, '')) ? ours : undefined;
  };
}

const skillsIn = (folder: string): Record<string, Merge> =>
  Object.fromEntries(CRAFTS.map((craft) => [`${folder}/skills/ct2-${craft}/SKILL.md`, skill(craft)]));

const claudeServer: Merge = (text) => {
  const [file, keys] = [new JsonFile(text), ['mcpServers', SERVER]];
  return file.valueAt(keys) === undefined ? file.textWith(keys, { command: 'ct2', args: ['mcp'] }) : text;
};

const claudeGuard: Merge = (text) => {
  const [file, keys] = [new JsonFile(text), ['hooks', 'PreToolUse']];
  const [hooks, ours] = [file.valueAt(keys), guardHook('ct2 guard')];
  if (hooks === undefined) return file.textWith(keys, [ours]);
  if (!Array.isArray(hooks)) throw new Unmergeable('"PreToolUse" is not a list');
  // The user may have given the program a path, in quotes.
  return /\bct2(\.cmd)?[\\"']*[ -]guard\b/.test(JSON.stringify(hooks)) ? text : file.textWith([...keys, -1], ours);
};

const CODEX_TABLE = [
  `[mcp_servers.${SERVER}]`,
  'command = "ct2"',
  'args = ["mcp"]',
  // Codex passes a server only the variables that are named.
  'env_vars = ["CT2_ROLE", "CT2_NODE"]',
  `tool_timeout_sec = ${TOOL_TIMEOUT_SECONDS}`,
];

function readToml(text: string): TomlTable | TomlError {
  try {
    return parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (error instanceof TomlError) return error;
    throw error;
  }
}

/** The table is appended, so comments, order and layout stay. */
const codexServer: Merge = (text = '') => {
  const settings = readToml(text);
  if (settings instanceof TomlError) {
    const reason = settings.message.split('\n')[0]!.replace('Invalid TOML document: ', '');
    throw new Unmergeable(`It is not valid TOML (${reason})`, settings.line);
  }
  if (Object.keys(settings.mcp_servers ?? {}).includes(SERVER)) return text;
  const gap = text === '' ? [] : text.endsWith('\n') ? [''] : ['', ''];
  const merged = text + [...gap, ...CODEX_TABLE, ''].join(text.includes('\r\n') ? '\r\n' : '\n');
  if (Array.isArray(settings.mcp_servers) || readToml(merged) instanceof TomlError)
    throw new Unmergeable('"mcp_servers" is not written as [mcp_servers.NAME] tables, so none can be added');
  return merged;
};

export const ENTRIES: Record<Vendor, Record<string, Merge>> = {
  claude: { ...skillsIn('.claude'), '.mcp.json': claudeServer, '.claude/settings.json': claudeGuard },
  codex: { ...skillsIn('.agents'), '.codex/config.toml': codexServer },
};
