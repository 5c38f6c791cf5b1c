export interface JsonSchema {
  properties?: Record<string, JsonSchema>;
  items?: JsonSchema;
  required?: string[];
  [keyword: string]: unknown;
}

/**
 * Only the keywords that the strict modes of both vendors take. Anthropic's refuses bounds, and under a pattern
 * a model may be held to the shortest match. We check the answer against the whole schema ourselves.
 */
export function portableSchema({
  type,
  description,
  enum: values,
  items,
  properties,
  required,
}: JsonSchema): JsonSchema {
  const plain = { type, description, enum: values, items: items && portableSchema(items) };
  if (!properties) return plain;
  const entries = Object.entries(properties).map(([key, schema]) => [key, portableSchema(schema)] as const);
  return { ...plain, properties: Object.fromEntries(entries), required, additionalProperties: false };
}
