import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse, type TomlTable } from 'smol-toml';
import * as z from 'zod/mini';
import { Usage } from '../ledger/records/telemetry';
import { parseObject } from '../ledger/text/json';
import { decode } from '../ledger/text/lines';
import { type Adapter, type Call, giveUp, type JsonSchema, portableSchema, type Reading, troubleIn } from './adapter';
import { lastJsonObject } from './last-json';

const text = z.catch(z.string(), '');
const Item = z.looseObject({
  type: z.string(),
  text: z.optional(text),
  message: z.optional(text),
  command: z.optional(text),
  aggregated_output: z.optional(text),
  exit_code: z.catch(z.optional(z.number()), undefined),
  status: z.optional(text),
  changes: z.optional(z.array(z.object({ kind: text, path: text }))),
});
const Event = z.object({
  type: z.string(),
  message: text,
  item: z.optional(Item),
  usage: z.optional(Usage),
  error: z.optional(z.object({ message: text })),
});

const SETTINGS = [
  'approval_policy=never',
  // A login shell would reset PATH.
  'allow_login_shell=false',
  // A refused connection would be retried for ever.
  'features.unbounded_connection_retries=false',
  // These act outside the sandbox.
  'features.apps=false',
  'web_search=disabled',
];

const RETRY = /^Reconnecting\W+(\d+)\/\d+ \((.*)\)$/s;

/** Codex sends it as a strict schema, in which every key is required, and so an optional one is nullable. */
function strict({ properties, items, required = [], ...rest }: JsonSchema): JsonSchema {
  if (!properties) return items ? { ...rest, items: strict(items) } : rest;
  const entries = Object.entries(properties).map(([key, schema]): [string, JsonSchema] => [
    key,
    required.includes(key) ? strict(schema) : { anyOf: [strict(schema), { type: 'null' }] },
  ]);
  return { ...rest, properties: Object.fromEntries(entries), required: Object.keys(properties) };
}

const configured = (...settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting]);

/** The user's own settings of Codex. If those cannot be read, Codex will say so itself. */
export function codexUserSettings(): TomlTable {
  const file = path.join(process.env.CODEX_HOME || path.join(os.homedir(), '.codex'), 'config.toml');
  try {
    return parse(decode(fs.readFileSync(file), file), { integersAsBigInt: 'asNeeded' });
  } catch {
    return {};
  }
}

/** An MCP server acts outside the sandbox, and can only be turned off by name. */
function withoutUserServers(): string {
  const names = Object.keys(codexUserSettings().mcp_servers ?? {});
  return `mcp_servers={${names.map((name) => `${JSON.stringify(name)}={enabled=false}`).join(',')}}`;
}

function sandbox({ writes, hidden = [] }: Call): string[] {
  // The lenses' checkouts are in /tmp, so it gets a TMPDIR of its own.
  if (writes) return ['-s', 'workspace-write', ...configured('sandbox_workspace_write.exclude_slash_tmp=true')];
  const denials = hidden.map((folder) => `${JSON.stringify(folder)}="deny"`).join(',');
  return [
    // A command that the user's rules allow would run outside the sandbox.
    '--ignore-rules',
    // With -s as well, the denials would be dropped in silence.
    ...configured('default_permissions=ct2', `permissions.ct2={extends=":read-only",filesystem={${denials}}}`),
  ];
}

function readRetry(message: string, reading: Reading): void {
  const [, attempt, detail = ''] = RETRY.exec(message) ?? [];
  // The first retry may be made with a renewed token.
  if (/status:? 401\b/.test(detail) && Number(attempt) > 1) giveUp(reading, { kind: 'signed-out', detail });
  // It would sleep for as long as Retry-After says, an hour even, without telling us how long that is.
  if (/status:? 429\b/.test(detail)) giveUp(reading, { kind: 'rate-limited', detail });
}

function describe(item: z.infer<typeof Item>): string[] {
  const { command, aggregated_output: output = '', exit_code, changes, status } = item;
  if (command) return [`> ${command}`, output.trimEnd(), exit_code ? `Exit ${exit_code}` : ''].filter(Boolean);
  if (changes) return changes.map(({ kind, path }) => `> ${kind} ${path}${status === 'failed' ? ' (failed)' : ''}`);
  return [item.text ?? item.message ?? JSON.stringify(item)];
}

export const codex: Adapter = {
  launch(call) {
    const schemaFile = path.join(call.scratch, 'answer.schema.json');
    fs.writeFileSync(schemaFile, JSON.stringify(strict(portableSchema(call.schema))));
    return {
      args: [
        ...['exec', '--json', '--skip-git-repo-check', '--output-schema', schemaFile],
        // Its own record of the session would hold secrets unmasked, and one lens's review where the other can read.
        '--ephemeral',
        ...configured(...SETTINGS, withoutUserServers()),
        ...sandbox(call),
        ...(call.settings.model ? ['--model', call.settings.model] : []),
        ...(call.settings.args ?? []),
        '-',
      ],
      env: { TMPDIR: call.scratch },
    };
  },

  read(line, reading) {
    const { data: event } = Event.safeParse(parseObject(line));
    if (!event) return [line];
    const { type, message, item, usage, error } = event;
    if (type === 'turn.completed') reading.usage = usage ?? {};
    if (type === 'turn.failed')
      reading.trouble = { kind: troubleIn(error?.message ?? ''), detail: error?.message ?? '' };
    if (type === 'error') readRetry(message, reading);
    if (type !== 'item.completed' || !item) return [message, error?.message ?? ''].filter(Boolean);
    if (item.type === 'agent_message') reading.answer = lastJsonObject(item.text ?? '');
    return describe(item);
  },
};
