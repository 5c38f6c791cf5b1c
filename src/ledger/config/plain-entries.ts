/** Most files hold only `key: word` lines. Reading those here spares every command the start of the YAML parser. */

export interface Entry {
  /** Undefined for a list or a map. */
  value: string | undefined;
  line: number;
  /** A map, whole. */
  nested?: unknown;
}

const FILLER = /^ *(#[ -~]*)?$/;
const FIELD = /^( {2})?([a-z][\w-]{0,99}):(?: (\w[\w./-]*)| "([ !#-[\]-~]*)")?(?: +#[ -~]*)?$/;

/** By dotted key. Undefined unless every line is plain, and no key is repeated. */
export function plainEntries(source: string): Map<string, Entry> | undefined {
  const entries = new Map<string, Entry>();
  let parent: { key: string; entry: Entry } | undefined;
  for (const [index, text] of source.split('\n').entries()) {
    if (FILLER.test(text)) continue;
    const [, indent, key, word, quoted] = FIELD.exec(text) ?? [];
    const written = word ?? quoted;
    if (!key || (indent && !parent)) return undefined;
    const name = indent ? `${parent!.key}.${key}` : key;
    if (entries.has(name)) return undefined;
    const entry: Entry = { value: written?.trim() ?? '', line: index + 1, nested: undefined };
    entries.set(name, entry);
    if (!indent) parent = written === undefined ? { key, entry } : undefined;
    else
      Object.assign(parent!.entry, {
        value: undefined,
        nested: { ...(parent!.entry.nested as object), [key]: written ?? '' },
      });
  }
  return entries;
}
