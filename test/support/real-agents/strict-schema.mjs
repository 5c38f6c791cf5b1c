/** The scripted model takes any schema. These are the rules by which the real APIs' strict modes would refuse one. */

const KEYWORDS = ['type', 'description', 'enum', 'items', 'properties', 'required', 'additionalProperties', 'anyOf'];

export function strictFaults(schema, vendor, at = '$') {
  const { properties = {}, required = [], items, anyOf = [] } = schema;
  const isObject = schema.type === 'object';
  const optional = Object.keys(properties).filter((key) => !required.includes(key));
  const inner = [...Object.entries(properties), ...anyOf.entries(), ...(items ? [['items', items]] : [])];
  return [
    ...Object.keys(schema).flatMap((keyword) => (KEYWORDS.includes(keyword) ? [] : `${at} has ${keyword}`)),
    ...(Boolean(schema.type) === Boolean(schema.anyOf) ? [`${at} needs either type or anyOf`] : []),
    ...(isObject && schema.additionalProperties !== false ? [`${at} is open`] : []),
    ...(vendor.name === 'codex' ? optional.map((key) => `${at}.${key} is optional`) : []),
    ...inner.flatMap(([key, each]) => strictFaults(each, vendor, `${at}.${key}`)),
  ];
}
