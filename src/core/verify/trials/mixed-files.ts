/** Files that hold source beside tests or harness, and how to take the one part from one version and the rest from another. */

import { isDeepStrictEqual } from 'node:util';
import { baseName } from '../../../ledger/model/paths';
import { parseObject } from '../../../ledger/text/json';

export interface Mixed {
  kind: 'test' | 'harness';
  /** The base's source, with tests and harness as submitted. */
  without: string;
  /** The submitted source, with the base's version of the tests and harness that were edited or deleted. */
  old: string;
  /** It gained tests that cannot exist without the change, such as those in a new function's docstring. */
  hasUnplacedTests?: boolean;
}

interface Rule {
  files: RegExp;
  kind: Mixed['kind'];
  /** In each match, `key` names a part and `part` is its text. */
  parts: RegExp;
  /** For documentation, which belongs to its key and is a test only if it holds this. */
  example?: string;
}

// prettier-ignore
const RULES: Rule[] = [
  { files: /\.rs$/, kind: 'test', parts: /^(?<part>#\[(?:cfg\((?:all\((?:[^\n]*[ ,])?)?test\b[^\n]*\)|(?:\w+::)?test)\]\s*(?:#\[.*\]\s*)*(?:pub |async )*(?<key>(?:mod|fn) \w+)(?:[^\n]*[;}]$|[^]*?^\}))/dgm },
  { files: /\.rs$/, kind: 'test', example: '```', parts: /^(?<part>(?: *\/\/\/.*\r?\n){0,300})(?: *#\[.*\]\r?\n)*(?<key> *pub (?:\w+ )*(?:fn|struct|enum|trait) \w+)/dgm },
  { files: /\.[cm]?[jt]sx?$/, kind: 'test', parts: /^(?<part>if \((?<key>import\.meta\.vitest)\) \{$[^]*?^\})/dgm },
  { files: /\.py$/, kind: 'test', example: '>>> ', parts: /^(?<key> *(?:def|class) \w+)[^]{0,2000}?:\r?\n(?<part>(?: *r?"{3}[^]*?"{3}\r?\n)?)/dgm },
  { files: /(^|\/)(pyproject\.toml|setup\.cfg)$/, kind: 'harness', parts: /^(?<part>\[(?<key>tool[.:]pytest[^\]]*)\](?:\r?\n(?!\[).*)*)/dgm },
];

function partsOf(text: string, pattern: RegExp) {
  return new Map(
    [...text.matchAll(pattern)].map(({ groups, indices }) => [
      groups!.key!,
      { text: groups!.part!, span: indices!.groups!.part! },
    ]),
  );
}

/** `host` with the parts that `donor` has. With `keepsOwn`, those that only `host` has stay too. */
function graft({ parts, example }: Rule, host: string, donor: string, keepsOwn: boolean): string {
  const [own, given] = [partsOf(host, parts), partsOf(donor, parts)];
  const isTest = (text: string) => text.includes(example ?? '');
  const replaced = [...own]
    .sort(([, a], [, b]) => b.span[0] - a.span[0])
    .reduce((text, [key, { text: part, span }]) => {
      const next = given.get(key)?.text ?? (keepsOwn || example ? part : '');
      return isTest(next) || (!keepsOwn && isTest(part)) ? text.slice(0, span[0]) + next + text.slice(span[1]) : text;
    }, host);
  return replaced + [...given].flatMap(([key, { text }]) => (own.has(key) || example ? [] : `\n${text}\n`)).join('');
}

function splitByParts(file: string, base: string, submitted: string): Mixed | undefined {
  const both = `${base}\n${submitted}`;
  const rules = RULES.filter(
    ({ files, parts, example = '' }) => files.test(file) && both.includes(example) && partsOf(both, parts).size > 0,
  );
  const kind = rules[0]?.kind;
  if (!kind) return undefined;
  const gains = ({ parts, example }: Rule) => {
    const before = partsOf(base, parts);
    const isNew = [...partsOf(submitted, parts)].some(
      ([key, { text }]) => !before.has(key) && text.includes(example ?? ''),
    );
    // A new file that holds nothing but tests shows nothing by being there.
    return (
      isNew &&
      (example !== undefined ||
        (base === '' && /\b(fn|function|const|struct|class)\b/.test(submitted.replace(parts, ''))))
    );
  };
  return {
    kind,
    without: rules.reduce((text, rule) => graft(rule, text, submitted, false), base),
    old: rules.reduce((text, rule) => graft(rule, text, base, kind === 'test'), submitted),
    hasUnplacedTests: kind === 'test' && rules.some(gains),
  };
}

const RUNNER_KEYS = ['jest', 'mocha', 'ava', 'vitest', 'tap', 'c8', 'nyc'];
const INSTALL_KEYS = [
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
  'overrides',
  'resolutions',
  'pnpm',
  'packageManager',
];

export const scriptsIn = (manifest: string | undefined): Record<string, string> =>
  Object.fromEntries(
    Object.entries(parseObject(manifest?.trim())?.scripts ?? {}).map(([name, body]) => [name, String(body)]),
  );

export function changesTestTools(base: string, submitted: string): boolean {
  const [before, after] = [base, submitted].map((text) => JSON.stringify(parseObject(text.trim())?.devDependencies));
  return before !== after;
}

function splitManifest(
  base: string,
  submitted: string,
  { scripts: used, keepsInstall }: SplitOptions,
): Mixed | undefined {
  const [before, after] = [parseObject(base.trim()), parseObject(submitted.trim())];
  if (!before || !after) return undefined;
  const pick = (from: Record<string, unknown>, keys: string[]) =>
    Object.fromEntries(keys.map((key) => [key, from[key]]));
  const [was, is] = [scriptsIn(base), scriptsIn(submitted)];
  const without = {
    ...before,
    ...pick(after, [...RUNNER_KEYS, ...(keepsInstall ? INSTALL_KEYS : [])]),
    scripts: { ...was, ...pick(is, [...used]) },
  };
  const old = {
    ...after,
    ...pick(before, RUNNER_KEYS),
    scripts: {
      ...is,
      ...pick(
        was,
        [...used].filter((name) => name in was),
      ),
    },
  };
  // A version that is the same as a committed one keeps its bytes, so that no run is needed to tell.
  const plain = (manifest: object) => JSON.parse(JSON.stringify({ scripts: {}, ...manifest })) as unknown;
  const textOf = (manifest: object) =>
    isDeepStrictEqual(plain(manifest), plain(after))
      ? submitted
      : isDeepStrictEqual(plain(manifest), plain(before))
        ? base
        : `${JSON.stringify(manifest, null, 2)}\n`;
  return { kind: 'harness', without: textOf(without), old: textOf(old) };
}

export interface SplitOptions {
  /** The names of the package scripts that the checks and gates reach. */
  scripts: Set<string>;
  /** The tests need new tools, so what is installed stays as submitted. */
  keepsInstall: boolean;
}

export const mayBeMixed = (file: string): boolean =>
  baseName(file) === 'package.json' || RULES.some(({ files }) => files.test(file));

/** Undefined for a file that is all source. */
export const splitMixed = (file: string, base: string, submitted: string, options: SplitOptions): Mixed | undefined =>
  baseName(file) === 'package.json' ? splitManifest(base, submitted, options) : splitByParts(file, base, submitted);
