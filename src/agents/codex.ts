import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse, type TomlTable } from 'smol-toml';
import * as z from 'zod/mini';
import type { AgentEvent } from '../ledger/records/agent-events';
import { Usage } from '../ledger/records/telemetry';
import { parseObject } from '../ledger/text/json';
import { decode } from '../ledger/text/lines';
import { runProgram } from '../system/program';
import { AgentProcess, whileListening } from './agent-process';
import { editEvent } from './edit-event';
import type { JsonSchema } from './json-schema';
import { lastJsonObject } from './last-json';
import type { Adapter, Launch, Reply, Session, Setup, Turn } from './session';
import { troubleIn } from './trouble';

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
  thread_id: z.optional(text),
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

function sandbox({ writes, hidden = [], settings }: Setup): string[] {
  if (writes)
    return configured(
      // The reviewers' checkouts are in /tmp, so it gets a TMPDIR of its own.
      'sandbox_workspace_write.exclude_slash_tmp=true',
      ...(settings.network ? ['sandbox_workspace_write.network_access=true'] : []),
    );
  // Its usual sandbox on Windows will not start with a folder that is denied.
  const denials = process.platform === 'win32' ? [] : hidden.map((folder) => `${JSON.stringify(folder)}="deny"`);
  return [
    // Its own record of the session would hold one review where the other reviewer can read.
    '--ephemeral',
    // A command that the user's rules allow would run outside the sandbox.
    '--ignore-rules',
    // With -s as well, the denials would be dropped in silence.
    ...configured(
      'default_permissions=ct2',
      `permissions.ct2={extends=":read-only",filesystem={${denials.join(',')}}}`,
    ),
  ];
}

function launch(setup: Setup, thread?: string): Launch {
  const { scratch, settings, writes } = setup;
  const schemaFile = path.join(scratch, 'answer.schema.json');
  fs.writeFileSync(schemaFile, JSON.stringify(strict(setup.schema)));
  return {
    args: [
      ...['exec', '--json', '--skip-git-repo-check'],
      // A schema also shapes what it says along the way, and a builder may then stop before its first edit.
      ...(writes ? ['-s', 'workspace-write'] : ['--output-schema', schemaFile]),
      ...configured(...SETTINGS, withoutUserServers()),
      ...sandbox(setup),
      ...(settings.model ? ['--model', settings.model] : []),
      ...(settings.args ?? []),
      ...(thread ? ['resume', thread] : []),
      '-',
    ],
    // The usual caches of uv and Go lie where the sandbox does not let them write.
    env: { TMPDIR: scratch, UV_CACHE_DIR: path.join(scratch, 'uv'), GOCACHE: path.join(scratch, 'go') },
  };
}

/** The trouble for which it would only go on retrying, if this is one. */
function hopelessRetry(message: string): Reply['trouble'] {
  const [, attempt, detail = ''] = RETRY.exec(message) ?? [];
  // The first retry may be made with a renewed token.
  if (/status:? 401\b/.test(detail) && Number(attempt) > 1) return { kind: 'signed-out', detail };
  // It would sleep for as long as Retry-After says, an hour even, without telling us how long that is.
  return /status:? 429\b/.test(detail) ? { kind: 'rate-limited', detail } : undefined;
}

function eventsOf(cwd: string, item: z.infer<typeof Item>): AgentEvent[] {
  const { command, aggregated_output: output = '', exit_code, changes, status } = item;
  if (command)
    return [output.trimEnd(), exit_code ? `Exit ${exit_code}` : '']
      .filter(Boolean)
      .map((text) => ({ type: 'output', text }));
  if (changes)
    return changes.map(({ path }) =>
      status === 'failed' ? { type: 'output', text: `${path} could not be edited.` } : editEvent(cwd, path),
    );
  return [{ type: item.text ? 'text' : 'output', text: item.text ?? item.message ?? JSON.stringify(item) }];
}

/** It runs each command through a shell, and names that first. */
const withoutShell = (command: string): string => /^\S*sh -l?c (['"]?)(.*)\1$/s.exec(command)?.[2] ?? command;

/** Each prompt is a process of its own, which takes up the builder's saved session. */
class CodexSession implements Session {
  private thread: string | undefined;
  private used: Usage = {};

  constructor(private readonly setup: Setup) {}

  get remembers(): boolean {
    return this.thread !== undefined;
  }

  async prompt(turn: Turn): Promise<Reply> {
    const reply: Reply = { usage: {} };
    const agent: AgentProcess = new AgentProcess(this.setup, launch(this.setup, this.thread), turn, {
      input: turn.prompt,
      onLine: (line) => this.read(line, turn, reply) === 'hopeless' && agent.kill(),
    });
    await whileListening(turn.signal, agent.kill, agent.ended);
    return agent.finish(reply);
  }

  private read(line: string, { emit }: Turn, reply: Reply): 'hopeless' | void {
    const { data: event } = Event.safeParse(parseObject(line));
    if (!event) return emit({ type: 'output', text: line });
    const { type, item, usage, thread_id } = event;
    const message = event.error?.message ?? event.message;
    if (message) emit({ type: 'output', text: message });
    if (thread_id && this.setup.writes) this.thread = thread_id;
    if (type === 'turn.completed' && usage) {
      // It counts from the start of the session.
      const since = (key: keyof Usage) => usage[key] && usage[key] - (this.used[key] ?? 0);
      [reply.usage, this.used] = [
        { input_tokens: since('input_tokens'), output_tokens: since('output_tokens') },
        usage,
      ];
    }
    if (type === 'turn.failed') reply.trouble = { kind: troubleIn(message), detail: message };
    if (type === 'item.started' && item?.command)
      emit({ type: 'tool', kind: 'command', text: withoutShell(item.command) });
    if (type === 'item.completed' && item) {
      if (item.type === 'agent_message') reply.answer = lastJsonObject(item.text ?? '');
      eventsOf(this.setup.cwd, item).forEach(emit);
    }
    const hopeless = type === 'error' && hopelessRetry(message);
    if (!hopeless) return;
    reply.trouble = hopeless;
    return 'hopeless';
  }

  /** The saved session holds secrets unmasked. */
  async close(): Promise<void> {
    const [program] = this.setup.argv;
    if (this.thread)
      await runProgram(program, ['delete', '--force', this.thread], { cwd: os.tmpdir(), timeoutMs: 20_000 });
  }
}

export const codex: Adapter = { launch, open: (setup) => new CodexSession(setup) };
