/** The commands that a builder may run without asking. */
import path from 'node:path';
import { realPathFrom } from '../agents/interactive/real-path';
import { isTestRunner, makeTargets, projectCommands } from '../core/verify/bind';
import { harnessOf } from '../core/verify/trials/harness';
import { filesRunBy, wordsOf } from '../core/verify/trials/shell';
import { Ledger } from '../ledger/reader/ledger';
import { wayInside } from '../system/files';

/** A script that ships something, or changes stored data, is for a person to allow. */
const SHIPS = /deploy|publish|release|upload|push|gh-pages/i;
/** Only as whole words, since a preset or a dropdown does no harm. */
const DESTROYS = /(?<![a-z])(ship|reset|drop(db)?|migrat(e|ion)|(re)?seed|rollback|truncate|wipe|destroy)(?![a-z])/i;
/** As in `--mode release`, which only builds. */
const BUILD_MODE = /--(mode|profile|configuration)[ =]\S+/g;

/** Arguments in which nothing starts another command, or names a file to write to. */
const PLAIN_ARGUMENTS = /^(?: +(?:[\w./:=@,+*?-]|(?<=\w)[~^]|'[^']*'|"[^"$`\\]*")+)*$/;
/** What agents habitually put after a command, to see less of its output. */
const SHORTENED = /( +2>&1)?( *\| *(head|tail)( +-n)?( +-?\d+)?)?$/;
const PACKAGE_SCRIPT = /^(npm|pnpm|yarn|bun) (test|run [\w:.-]+)$/;

/** The flags that are known to write nothing and to start nothing. */
const RUNNER_FLAGS = /^(-[xqvsk]+|-run|--(quiet|verbose|lib|nocapture|tb=\w+)?)$/;
const GIT_FLAGS =
  /^(-[sbpuw]+|-[nU]?\d*|--(short|branch|porcelain|stat|numstat|name-only|name-status|cached|staged|oneline|graph|decorate|all|no-color|max-count=\d+)?)$/;
const READERS: [string, RegExp][] = [
  ['ls', /^-[1aAdFhlrRSt]+$/],
  ['git status', GIT_FLAGS],
  ['git diff', GIT_FLAGS],
  ['git log', GIT_FLAGS],
];

/** The command, and the text of every package script and make target that it reaches. */
function linesRunBy(command: string, manifest: string, targets: [string, string][]): string[] {
  const lines = new Set([command]);
  for (const line of lines) {
    const called = /\bmake\b/i.test(line) ? wordsOf(line) : [];
    const recipes = targets.flatMap(([name, rest]) => (called.includes(name) ? `make ${rest}`.split(/\n\t@?/) : []));
    for (const next of [...harnessOf([line], [manifest], undefined).lines, ...recipes]) lines.add(next);
  }
  return [...lines];
}

/** Programs, subcommands and scripts. A flag, or a file that is only read, says nothing of what is done. */
const actionsIn = (line: string): string[] => [
  ...wordsOf(line.replace(BUILD_MODE, '')).filter((word) => !/^-|[./]/.test(word)),
  ...filesRunBy(line).map((file) => path.basename(file)),
];

const needsPerson = (name: string): boolean =>
  SHIPS.test(name) || DESTROYS.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, ' '));

export function projectScripts(ledger: Ledger): string[] {
  const read = (file: string) => ledger.readIfAble(`${ledger.workdir}/${file}`) ?? '';
  const [manifest, targets] = [read('package.json'), makeTargets(read('Makefile'))];
  return projectCommands(ledger)
    .map(({ command }) => command)
    .filter((command) => ![command, ...linesRunBy(command, manifest, targets).flatMap(actionsIn)].some(needsPerson));
}

/** Where a path leads, once links are followed. What is `ours` belongs to CT2 or to git. */
export function placeOf(cwd: string, file: string): 'inside' | 'ours' | 'outside' {
  const way = wayInside(realPathFrom(cwd, '.'), realPathFrom(cwd, file));
  return way === undefined ? 'outside' : /(^|\/)\.(ct2|git)(\/|$)/i.test(way) ? 'ours' : 'inside';
}

function staysInside(cwd: string, word: string): boolean {
  // A shell may expand `.*` to `..`.
  if (/(^|\/)\.[^/]*[*?]/.test(word)) return false;
  try {
    return [word, word.replace(/^-(\w|[^=]*=)/, '')].every((file) => placeOf(cwd, file) === 'inside');
  } catch {
    // A path that cannot be followed may lead anywhere.
    return false;
  }
}

/** Whether `part` is `start` with plain arguments, which are such flags or stay in the checkout. */
function addsTo(part: string, [start, flags]: [string, RegExp], cwd: string): boolean {
  const rest = part.slice(start.length);
  if (!part.startsWith(start) || !PLAIN_ARGUMENTS.test(rest)) return false;
  return (rest.match(/(?:[^ '"]|'[^']*'|"[^"]*")+/g) ?? [])
    .map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'))
    .every((word) => (!word.startsWith('-') || flags.test(word)) && staysInside(cwd, word));
}

/** Before `--`, an argument is the package manager's own, and can choose another shell or another project. */
const openingsOf = (command: string): [string, RegExp][] =>
  PACKAGE_SCRIPT.test(command) ? [[`${command} --`, /^/]] : isTestRunner(command) ? [[command, RUNNER_FLAGS]] : [];

const spelledOut = (command: string): string => command.trim().replace(/^(npm|pnpm|yarn) run test(?= |$)/, '$1 test');

/** An allowed command exactly, a script or test runner with arguments, one that only reads, or several joined by `&&`. */
export function isAllowedCommand(line: string, allowed: string[], cwd: string): boolean {
  const known = allowed.map(spelledOut);
  const openings = [...known.flatMap(openingsOf), ...READERS];
  const entering = [cwd, `'${cwd}'`, `"${cwd}"`]
    .map((folder) => `cd ${folder} && `)
    .find((start) => line.startsWith(start));
  const command = line.trim().slice(entering?.length).replace(SHORTENED, '');
  const isKnown = (part: string) => known.includes(part) || openings.some((opening) => addsTo(part, opening, cwd));
  return [line, command].map(spelledOut).some(isKnown) || command.split(' && ').map(spelledOut).every(isKnown);
}
