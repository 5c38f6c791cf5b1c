import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { Usage } from '../ledger/records/telemetry';
import { parseObject } from '../ledger/text/json';
import { type Adapter, type Call, type JsonSchema, troubleIn } from './adapter';
import { lastJsonObject } from './last-json';

const text = z.catch(z.string(), '');
const Event = z.object({
  type: z.string(),
  message: text,
  item: z.optional(z.looseObject({ type: text, text, command: text, aggregated_output: text })),
  usage: z.optional(Usage),
  error: z.optional(z.object({ message: text })),
});

/** Codex sends it as a strict schema, in which every key is required, and so an optional one is nullable. */
function strict({ properties, items, required = [], ...rest }: JsonSchema): JsonSchema {
  if (!properties) return items ? { ...rest, items: strict(items) } : rest;
  const entries = Object.entries(properties).map(([key, schema]) => [
    key,
    required.includes(key) ? strict(schema) : { anyOf: [strict(schema), { type: 'null' }] },
  ]);
  return {
    ...rest,
    properties: Object.fromEntries(entries) as JsonSchema['properties'],
    required: Object.keys(properties),
    additionalProperties: false,
  };
}

function sandbox({ writes, hidden }: Call): string[] {
  if (writes || !hidden) return ['-s', writes ? 'workspace-write' : 'read-only'];
  // With -s as well, the denial would be dropped in silence.
  const profile = `{extends=":read-only",filesystem={${JSON.stringify(hidden)}="deny"}}`;
  return ['-c', 'default_permissions=review', '-c', `permissions.review=${profile}`];
}

export const codex: Adapter = {
  launch(call) {
    const schemaFile = path.join(call.scratch, 'answer.schema.json');
    fs.writeFileSync(schemaFile, JSON.stringify(strict(call.schema)));
    return {
      args: [
        ...['exec', '--json', '--skip-git-repo-check', '--output-schema', schemaFile],
        // A login shell would reset PATH, and a refused connection would be retried for ever.
        ...['-c', 'approval_policy=never', '-c', 'allow_login_shell=false'],
        ...['-c', 'features.unbounded_connection_retries=false'],
        ...sandbox(call),
        ...(call.settings.model ? ['--model', call.settings.model] : []),
        ...(call.settings.args ?? []),
        '-',
      ],
    };
  },

  read(line, reading) {
    const { data: event } = Event.safeParse(parseObject(line));
    if (!event) return [line];
    const { type, item, usage, error } = event;
    if (type === 'turn.completed') reading.usage = usage ?? {};
    if (type === 'turn.failed')
      reading.trouble = { kind: troubleIn(error?.message ?? ''), detail: error?.message ?? '' };
    if (type !== 'item.completed' || !item) return [event.message, error?.message ?? ''].filter(Boolean);
    if (item.type === 'agent_message') reading.answer = lastJsonObject(item.text);
    return item.type === 'command_execution'
      ? [`> ${item.command}`, item.aggregated_output]
      : [item.text || JSON.stringify(item)];
  },
};
