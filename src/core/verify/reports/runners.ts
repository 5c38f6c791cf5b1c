/** What each test runner prints. A reader takes the lines of one stream, and says whether a line was its runner's. */
import type { TestStatus } from '../../../ledger/records/run';
import { Tally } from './tally';

export type Reader = (line: string) => unknown;

/** Such as "2 passed | 1 skipped". */
function numbersIn(text: string): (...words: string[]) => number {
  const found = [...text.matchAll(/(\d+) ([a-z]+)/g)];
  return (...words) => found.reduce((sum, [, count, word]) => sum + (words.includes(word!) ? Number(count) : 0), 0);
}

const on =
  (pattern: RegExp, act: (...groups: string[]) => void): Reader =>
  (line) => {
    const match = pattern.exec(line);
    if (match) act(...match.slice(1).map((group = '') => group));
    return match;
  };

const TICKS: Record<string, TestStatus> = {
  '✔': 'passed',
  '✓': 'passed',
  '√': 'passed',
  '✖': 'failed',
  '✕': 'failed',
  '×': 'failed',
  '﹣': 'skipped',
  '○': 'skipped',
  '↓': 'skipped',
};

/** node:test in both its forms, and the ticks that Mocha, Jest and Vitest print too. */
function node(tally: Tally): Reader[] {
  // Node counts a file that holds no test, or that could not be loaded, as a test with the file's name.
  const files = { passed: new Set<string>(), failed: new Set<string>(), skipped: new Set<string>() };
  const note = (status: TestStatus, name: string, indent: string) => {
    const isFile =
      indent === '' &&
      /^(\/.*|[A-Z]:\\.*|\S*)\.[cm]?[jt]s$/.test(name) &&
      (/[/\\]|[._-](test|spec)\./.test(name) || /^test\b/.test(name));
    if (isFile) files[status].add(name);
    else tally.name(status, name);
  };
  const closing: Record<string, TestStatus> = {
    pass: 'passed',
    fail: 'failed',
    cancelled: 'failed',
    skipped: 'skipped',
    todo: 'skipped',
  };
  return [
    on(/^( *)(ok|not ok) \d+ - (.*?)(?: # (SKIP|TODO)\b.*)?$/, (indent, result, name, directive) =>
      note(directive ? 'skipped' : result === 'ok' ? 'passed' : 'failed', name, indent),
    ),
    on(
      /^( *)([✔✓√✖✕×﹣○↓]) (?:skipped )?(?!failing tests:)(.*?)(?: \(?[\d.]+ ?m?s\)?)?(?: # (SKIP|TODO)\b.*)?$/,
      (indent, tick, name, directive) => note(directive ? 'skipped' : TICKS[tick]!, name, indent),
    ),
    on(/^[#ℹ] (pass|fail|cancelled|skipped|todo) +(\d+)$/, (word, count) => {
      const status = closing[word]!;
      tally.count({ [status]: Math.max(0, Number(count) - files[status].size) });
      files[status].clear();
    }),
  ];
}

function jestAndVitest(tally: Tally): Reader[] {
  return [
    on(/^ *Tests:? +((?:\d+ (?:passed|failed|skipped|todo|total|expected fail)|no tests)\b.*)$/, (text) => {
      const count = numbersIn(text);
      tally.count({ passed: count('passed', 'expected'), failed: count('failed'), skipped: count('skipped', 'todo') });
    }),
    on(/^ *FAIL +\S.*? > (?:.* > )?(.+)$/, (name) => tally.name('failed', name)),
    on(/^ {2}● (?!Test suite failed|Console$)(?:.* › )?(.+)$/, (name) => tally.name('failed', name)),
    on(/^No test(?:s| files) found, exiting with code|^Error: No test files found/, () => tally.count()),
  ];
}

function mocha(tally: Tally): Reader[] {
  let [hooks, hasClosed] = [0, false];
  return [
    on(/^ *(\d+) passing \(\d+\w+\)$/, (count) => {
      tally.count({ passed: Number(count) });
      hasClosed = true;
    }),
    on(/^ *(\d+) (pending|failing)$/, (count, word) => {
      if (hasClosed) tally.count(word === 'pending' ? { skipped: Number(count) } : { failed: Number(count) - hooks });
    }),
    on(/^ {2,}\d+\) (.+)$/, (name) => {
      if (hasClosed) return;
      if (/^"(before|after) (all|each)" hook/.test(name)) hooks++;
      else tally.name('failed', name);
    }),
  ];
}

function pytest(tally: Tally): Reader[] {
  return [
    on(
      /^(?:=+ )?((?:\d+ [a-z]+(?: passed)?(?:, )?)+|no tests ran) in [\d.]+ ?s(?:econds)?(?: \([\d:]+\))?(?: =+)?$/,
      (text) => {
        const count = numbersIn(text);
        if (/passed|failed|skipped|deselected|error|warning|no tests/.test(text))
          tally.count({
            passed: count('passed', 'xpassed'),
            failed: count('failed'),
            skipped: count('skipped', 'xfailed'),
          });
      },
    ),
    on(/^(\S+::.+?) (PASSED|FAILED|SKIPPED)\b/, (name, status) => tally.name(status.toLowerCase() as TestStatus, name)),
    on(/^ERROR (\S+\.py(?:::.+?)?)(?: - .*)?$/, (name) => tally.name('failed', name)),
    on(/^(?:=+ )?(?:no|[\d/]+) tests? collected/, () => tally.count()),
    on(/^(PASSED|FAILED) (\S+::.+?)(?: - .*)?$/, (status, name) =>
      tally.name(status.toLowerCase() as TestStatus, name),
    ),
  ];
}

function unittest(tally: Tally): Reader[] {
  let ran: number | undefined;
  return [
    on(/^Ran (\d+) tests? in [\d.]+s$/, (count) => (ran = Number(count))),
    on(/^(?:OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$/, (text) => {
      if (ran === undefined) return;
      const count = (word: string) => Number(new RegExp(`(?:^|, )${word}=(\\d+)`).exec(text)?.[1] ?? 0);
      // Each subtest is counted among the skips and failures, and not among those that ran.
      const failed = Math.min(ran, count('failures') + count('errors'));
      const skipped = Math.min(ran - failed, count('skipped') + count('expected failures'));
      tally.count({ passed: ran - failed - skipped, failed, skipped });
      ran = undefined;
    }),
    on(/^(\w+ \([\w.]+\)) \.\.\. (ok|skipped)/, (name, word) => tally.name(word === 'ok' ? 'passed' : 'skipped', name)),
    on(/^(?:FAIL|ERROR): (\w+ \([\w.]+\))/, (name) => tally.name('failed', name)),
  ];
}

const MOST_PARENTS = 10_000;

function go(tally: Tally): Reader[] {
  const statuses: Record<string, TestStatus> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
  let isVerbose = false;
  /** A test with subtests passes even when all of those are skipped, so only they count. */
  const parents = new Set<string>();
  const begin = (name: string) => {
    isVerbose = true;
    if (name.includes('/') && parents.size < MOST_PARENTS) parents.add(name.replace(/\/[^/]*$/, ''));
  };
  const note = (word: string, name: string) => {
    const status = statuses[word.toLowerCase()]!;
    tally.name(status, name);
    if (isVerbose && !parents.has(name)) tally.count({ [status]: 1 });
  };
  return [
    on(/^=== RUN +(\S+)/, begin),
    on(/^ *--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/, note),
    on(/^\{"Time":"[^"]*","Action":"(pass|fail|skip)","Package":"[^"]*"(?:,"Test":"([^"]*)")?/, (word, name) => {
      begin(name);
      if (name) note(word, name);
      else tally.count();
    }),
    on(/^(ok|FAIL|\?) *\t\S+[\t ]((?:[\d.]+s|\(cached\)|\[).*)$/, (word, rest) => {
      const ranNone = isVerbose || /\[no test(s to run| files)\]/.test(rest);
      tally.count(ranNone ? {} : { [word === 'ok' ? 'passed' : 'failed']: 1, unit: 'package' });
    }),
  ];
}

function cargo(tally: Tally): Reader[] {
  const statuses: Record<string, TestStatus> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };
  return [
    on(/^test result: \w+\. (\d+ passed; .*)$/, (text) => {
      const count = numbersIn(text);
      tally.count({ passed: count('passed', 'measured'), failed: count('failed'), skipped: count('ignored') });
    }),
    on(/^test (.+) \.\.\. (ok|FAILED|ignored)\b/, (name, word) => tally.name(statuses[word]!, name)),
  ];
}

/** pnpm and Turborepo end well when a filter matches no package. */
const workspaces = (tally: Tally): Reader[] => [
  on(
    /^\W*(?:WARNING +)?(?:No projects matched the filters|None of the selected packages has a|No tasks were executed)/,
    () => tally.count(),
  ),
];

export const readersFor = (tally: Tally): Reader[] =>
  [node, jestAndVitest, mocha, pytest, unittest, go, cargo, workspaces].flatMap((runner) => runner(tally));
