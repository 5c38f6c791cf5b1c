import * as z from 'zod/mini';
import { AGENT_ROLES, agentSchema } from './agent-settings';
import { blockSchemas } from './auto-settings';
import { SETTINGS } from './settings';

interface Schema {
  type: string;
  properties: Record<string, object>;
}

/** `harness.yaml` as JSON Schema, for editors that take one. Other tools' keys stay allowed. */
export function configSchema(): object {
  const root: Schema = { type: 'object', properties: {} };
  for (const { key, kind, fallback, description } of Object.values(SETTINGS)) {
    const [block, name] = key.split('.') as [string, string?];
    const parent =
      name === undefined ? root : ((root.properties[block] ??= { type: 'object', properties: {} }) as Schema);
    parent.properties[name ?? block] = { ...kind.schema, default: fallback, description };
  }
  const agent = z.toJSONSchema(agentSchema(), { target: 'draft-7', io: 'output' });
  root.properties.agents = {
    type: 'object',
    properties: Object.fromEntries(AGENT_ROLES.map((role) => [role, { ...agent, $schema: undefined }])),
  };
  for (const [name, block] of Object.entries(blockSchemas()))
    root.properties[name] = { ...z.toJSONSchema(block, { target: 'draft-7' }), $schema: undefined };
  return { $schema: 'http://json-schema.org/draft-07/schema#', title: 'CT2 harness.yaml', ...root };
}
