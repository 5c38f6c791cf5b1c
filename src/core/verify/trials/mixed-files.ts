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

/** In each match, `key` names a part and `part` is its text. With `isAnchored`, a part has no place but after its key. */
const PARTS: { files: RegExp; kind: Mixed['kind']; parts: RegExp; isAnchored?: boolean }[] = [
  {
    files: /\.rs$/,
    kind: 'test',
    parts:
      /^(?<part>#\[(?:cfg\(test\)|test)\]\s*(?:#\[.*\]\s*)*(?:pub )?(?<key>(?:mod|fn) \w+)(?:[^\n]*[;}]$|[^]*?^\}))/dgm,
  },
  { files: /\.[cm]?[jt]sx?$/, kind: 'test', parts: /^(?<part>if \((?<key>import\.meta\.vitest)\) \{$[^]*?^\})/dgm },
  {
    files: /\.py$/,
    kind: 'test',
    isAnchored: true,
    parts: /^(?<key> *(?:def|class) \w+)[^]{0,2000}?:\r?\n(?<part>(?: *r?"{3}[^]*?"{3}\r?\n)?)/dgm,
  },
  {
    files: /(^|\/)(pyproject\.toml|setup\.cfg)$/,
    kind: 'harness',
    parts: /^(?<part>\[(?<key>tool[.:]pytest[^\]]*)\](?:\r?\n(?!\[).*)*)/dgm,
  },
];

function partsOf(text: string, pattern: RegExp) {
  return new Map(
    [...text.matchAll(pattern)].map(({ groups, indices }) => [
      groups!.key!,
      { text: groups!.part!, span: indices!.groups!.part! },
    ]),
  );
}

function splitByParts(file: string, base: string, submitted: string): Mixed | undefined {
  const rule = PARTS.find(({ files }) => files.test(file));
  // Of Python's docstrings, only those with examples are tests.
  const isTest = (text = '') => !rule?.isAnchored || text.includes('>>> ');
  if (!rule || !isTest(base + submitted)) return undefined;
  const [before, after] = [partsOf(base, rule.parts), partsOf(submitted, rule.parts)];
  if (before.size + after.size === 0) return undefined;
  const graft = (text: string, own: typeof before, donor: typeof before, keepsOthers: boolean) => {
    const replaced = [...own]
      .sort(([, a], [, b]) => b.span[0] - a.span[0])
      .reduce((rest, [key, { text: part, span }]) => {
        const given = donor.get(key)?.text ?? (keepsOthers || rule.isAnchored ? part : '');
        return isTest(given) || (!keepsOthers && isTest(part))
          ? rest.slice(0, span[0]) + given + rest.slice(span[1])
          : rest;
      }, text);
    const others = [...donor].flatMap(([key, part]) => (own.has(key) || rule.isAnchored ? [] : `\n${part.text}\n`));
    return replaced + others.join('');
  };
  const hasUnplacedTests =
    rule.kind === 'test' &&
    [...after].some(([key, { text }]) => !before.has(key) && isTest(text) && (rule.isAnchored || base === ''));
  return {
    kind: rule.kind,
    without: graft(base, before, after, false),
    old: graft(submitted, after, before, true),
    hasUnplacedTests,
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
    ...pick(
      before,
      RUNNER_KEYS.filter((key) => key in before),
    ),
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
  baseName(file) === 'package.json' || PARTS.some(({ files }) => files.test(file));

/** Undefined for a file that is all source. */
export const splitMixed = (file: string, base: string, submitted: string, options: SplitOptions): Mixed | undefined =>
  baseName(file) === 'package.json' ? splitManifest(base, submitted, options) : splitByParts(file, base, submitted);
