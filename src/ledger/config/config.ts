import { isMap, isScalar, isSeq, LineCounter, type Node, parseDocument, visit } from 'yaml';
import { paths } from '../model/paths';
import type { Problem } from '../model/problem';
import { isDeeperThan, MAX_YAML_BYTES, PLAIN_YAML } from '../text/yaml-limits';
import { type AgentEntry, readAgentEntry } from './agent-settings';
import { type Block, type Blocks, readBlock } from './auto-settings';
import { type Setting, SETTINGS } from './settings';

type Settings = { [Name in keyof typeof SETTINGS]: (typeof SETTINGS)[Name]['fallback'] };

export interface Config extends Settings {
  /** A bad value never stops a command: it is reported, and the default stands in. An unreadable file is an error. */
  problems: Problem[];
  agents: Partial<Record<string, AgentEntry>>;
  blocks: { [Name in keyof Blocks]: Block<Blocks[Name]> };
}

interface Entry {
  /** Undefined for a list or a map. */
  value: string | undefined;
  line: number;
  /** The items of a list of plain values, one to a line. */
  items?: string;
  /** A map, whole. */
  nested?: unknown;
}

/** Blocks whose keys are all known, so that any other is a typing mistake. */
const CLOSED_BLOCKS = /^(circuit_breaker|verification)\./;
const KNOWN_KEYS = new Set(Object.values(SETTINGS).map(({ key }) => key));

const BLOCK_NAMES = ['agents', 'gates', 'auto', 'autoplan'];
const isOurs = (key: string): boolean => KNOWN_KEYS.has(key) || BLOCK_NAMES.includes(key.split('.')[0]!);
/** Deeper than frontmatter may go, since a command can be a script with indents and brackets of its own. */
const MAX_DEPTH = 64;

const foldKey = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '');
/** Other tools' keys are welcome, but one that differs from ours only in case, dashes or indent was meant as ours. */
const LOOKALIKES = new Map(
  [...KNOWN_KEYS, 'agents', 'gates', 'autoplan']
    .flatMap((key) => [key, key.split('.')[0]!])
    .map((key) => [foldKey(key), key]),
);
const meantBy = (key: string): string | undefined =>
  foldKey(key) === 'auto'
    ? 'auto'
    : (LOOKALIKES.get(foldKey(key)) ?? LOOKALIKES.get(foldKey(key.replace(/^[^.]*\./, ''))));

const warn = (line: number, message: string): Problem => ({
  code: 'config',
  message,
  path: paths.config,
  line,
  warning: true,
});

/** An alias comes back as a value that no setting takes. */
const plainValue = (node: unknown): unknown =>
  isMap(node)
    ? Object.fromEntries(node.items.map(({ key, value }) => [isScalar(key) ? key.value : '?', plainValue(value)]))
    : isSeq(node)
      ? node.items.map(plainValue)
      : isScalar(node) && node.value;

/** In a file that is not valid YAML, what a block was meant to hold cannot be known. */
function syntaxFault(entries: Map<string, Entry>, name: string, problems: Problem[]) {
  const broken = entries.has(name) ? problems.find(({ cause }) => cause === 'yaml-syntax') : undefined;
  return broken && { fault: broken.message, line: broken.line };
}

function blockOf<Name extends keyof Blocks>(
  entries: Map<string, Entry>,
  name: Name,
  problems: Problem[],
): Block<Blocks[Name]> {
  const entry = entries.get(name);
  if (!entry) return { value: {} };
  const block = readBlock(name, entry.nested ?? entry.value ?? [], entry.line);
  if (block.fault) problems.push(warn(entry.line, block.fault));
  return syntaxFault(entries, name, problems) ?? block;
}

function readAgents(entries: Map<string, Entry>, problems: Problem[]): Config['agents'] {
  const agents: Config['agents'] = {};
  const broken = syntaxFault(entries, 'agents', problems);
  for (const [key, { value, nested, line }] of entries) {
    const role = /^agents\.(?:ct2-)?(.*)/.exec(key)?.[1];
    if (role === undefined) continue;
    const entry = (agents[role] = readAgentEntry(role, nested ?? value ?? [], line));
    if (entry.fault) problems.push(warn(line, entry.fault));
  }
  const block = entries.get('agents');
  const stray = block && !block.nested && !/^(|null|~)$/.test(block.value ?? '?') ? block : undefined;
  const misshapen = stray && {
    fault: 'agents must hold indented lines such as "forge: {use: claude}".',
    line: stray.line,
  };
  if (misshapen && !broken) problems.push(warn(misshapen.line, misshapen.fault));
  const fault = broken ?? misshapen;
  return fault ? { ...agents, default: fault } : agents;
}

/** YAML takes neither tabs nor no-break spaces for blank space, but people type the one and paste the other. */
const withPlainBlanks = (text: string): string =>
  text
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \t\u00a0]+/gm, (indent) =>
      indent.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length)).replaceAll('\u00a0', ' '),
    )
    .replace(/^( *(?:-|[\w-]+:))\u00a0/gm, '$1 ');

function limitBrokenBy(text: string): string | undefined {
  if (Buffer.byteLength(text) > MAX_YAML_BYTES) return 'The file is over 64 KiB. Move long commands into scripts.';
  return isDeeperThan(MAX_DEPTH, withPlainBlanks(text))
    ? `The file is nested deeper than ${MAX_DEPTH} levels. Flatten it.`
    : undefined;
}

/** Flattens the first two levels to dotted keys. Of repeated keys the last counts. */
function readEntries(text: string, problems: Problem[]): Map<string, Entry> {
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0) => lineCounter.linePos(offset).line;
  const source = withPlainBlanks(text);
  const document = parseDocument(source, { ...PLAIN_YAML, lineCounter });
  const [error] = document.errors;
  if (error)
    problems.push({
      ...warn(lineAt(error.pos[0]), `This is not valid YAML, so settings may be missed: ${error.message}.`),
      cause: 'yaml-syntax',
    });
  else if (document.contents && !isMap(document.contents))
    problems.push(warn(1, 'Write settings as "key: value" lines.'));

  const entries = new Map<string, Entry>();
  const collect = (node: unknown, prefix: string) => {
    for (const { key, value } of isMap(node) ? node.items : []) {
      if (!isScalar(key)) continue;
      const name = prefix + String(key.value);
      const entry = { value: isScalar(value) ? String(value.value).trim() : undefined, line: lineAt(key.range?.[0]) };
      const nested = isMap(value) ? plainValue(value) : undefined;
      const earlier = entries.get(name);
      if (earlier && isOurs(name) && name !== 'agents') {
        problems.push(
          warn(entry.line, `${name} is also set on line ${earlier.line}. This one counts; remove the other.`),
        );
      }
      if (isOurs(name) && !BLOCK_NAMES.includes(name)) {
        visit(value as Node, {
          Alias(_, { source, range }) {
            const message = `*${source} is a YAML alias, which is not read. Put a glob in quotes, or write the value out.`;
            problems.push(warn(lineAt(range?.[0]), message));
          },
        });
      }
      const items =
        isSeq(value) && value.items.every(isScalar)
          ? value.items.map((item) => String(item.value)).join('\n')
          : undefined;
      entries.set(name, { ...entry, nested, items });
      if (prefix === '') collect(value, `${name}.`);
    }
  };
  collect(document.contents, '');
  // A mistake elsewhere in the file must not switch the safeguard off.
  const proof = error && /^proof:[ \t]*(\w*)/m.exec(source);
  if (proof) entries.set('proof', { value: proof[1], line: lineAt(proof.index) });
  // Nor may it make a block look as if it were left out.
  for (const name of error ? BLOCK_NAMES : []) {
    const at = source.search(new RegExp(`^${name}:`, 'm'));
    if (at !== -1 && !entries.has(name)) entries.set(name, { value: '', line: lineAt(at) });
  }
  return entries;
}

function resolve(entries: Map<string, Entry>, setting: Setting<unknown>, problems: Problem[]): unknown {
  const { key, kind, fallback, onBadValue = fallback } = setting;
  const entry = entries.get(key) ?? (CLOSED_BLOCKS.test(key) ? entries.get(key.replace(CLOSED_BLOCKS, '')) : undefined);
  // An empty value asks for the default, but it must not switch a safeguard off in silence.
  if (!entry || (onBadValue === fallback && /^(|null|~)$/.test(entry.value ?? '?'))) return fallback;
  const written = entry.value ?? (kind.isList ? entry.items : undefined);
  const value = written === undefined ? undefined : kind.parse(written);
  if (value !== undefined) return value;
  const found = entry.value === undefined ? 'a list or a map' : `"${entry.value}"`;
  problems.push(warn(entry.line, `${key} must be ${kind.expected}, not ${found}. Using ${String(onBadValue)}.`));
  return onBadValue;
}

export function parseConfig(text: string): Config {
  const limit = limitBrokenBy(text);
  if (limit) return { ...parseConfig('proof: required'), problems: [{ ...warn(1, limit), warning: false }] };
  const problems: Problem[] = [];
  const entries = readEntries(text, problems);
  const values = Object.entries(SETTINGS).map(([name, setting]) => [name, resolve(entries, setting, problems)]);
  const settings = Object.fromEntries(values) as Settings;

  for (const [key, { line, value }] of entries) {
    if (/^(agents|gates|auto|autoplan)\./.test(key)) continue;
    if (CLOSED_BLOCKS.test(key) ? !KNOWN_KEYS.has(key) : (meantBy(key) ?? key) !== key) {
      problems.push(warn(line, `${key} is not a setting, so it has no effect. Check its spelling and indent.`));
    } else if (value && CLOSED_BLOCKS.test(`${key}.`) && !key.includes('.')) {
      problems.push(warn(line, `${key} must hold indented "key: value" lines, with a space after each colon.`));
    }
  }
  // A ledger from before that block existed keeps its old branch names.
  if (!entries.has('trace_hygiene')) settings.tracePreset = 'legacy-branded';
  const blocks = {
    gates: blockOf(entries, 'gates', problems),
    auto: blockOf(entries, 'auto', problems),
    autoplan: blockOf(entries, 'autoplan', problems),
  };
  return {
    ...settings,
    blocks,
    agents: readAgents(entries, problems),
    problems: problems.sort((a, b) => a.line - b.line),
  };
}
