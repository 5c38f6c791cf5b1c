/** Tells a check that could not start in a fresh checkout from one that ran and failed. */

import fs from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { LEDGER } from '../../ledger/model/paths';
import { Ledger } from '../../ledger/reader/ledger';
import { listSome } from '../../ledger/text/lines';
import { ignoredAmong, ignoredEntries } from '../../system/excludes';
import { foldersAbove, isSamePath, lstatOf, wayFrom, wayInside } from '../../system/files';
import { Git } from '../../system/git';
import { gitPlaceOf } from '../../system/git-folder';
import type { Progress } from '../../system/progress';
import { maskSecrets } from '../../system/secrets';
import type { ShellResult } from '../../system/shell';
import { EnvironmentFault, type Twins, twinsOf } from '../git/setup/checkout';
import { isManifest, MANIFESTS } from '../git/setup/installers';
import { INCLUDE_FILE } from '../git/setup/local-files';
import { venvEntries } from '../git/setup/python';
import { touchedBy } from '../tickets/touched-files';

const SAYS_MISSING =
  /no such file|not found|ENOENT|can(not|'t| not) (find|open|load|resolve|read|stat|access)|could(n't| not) (find|open|load|resolve|read)|failed to (load|resolve|open|read)|does(n't| not) exist|no module named|missing|is not (set|defined|recognized)|required|KeyError/i;
/** A test's title may well speak of something that is missing. */
const TEST_TITLE = /^\s*([✔✓√✖✕×○●▶-] |(not )?ok \d|# Subtest|\d+\) |(PASS|FAIL)\b|(it|test|describe)\(|>? ?\d+ ?\|)/;
const MISSING_PROGRAM = [
  /^(?:\S*sh|env|make(?:\[\d+\])?|\S+\.sh):(?: (?:line )?\d+:)? ['‘]?([\w+-]+)['’]?: (?:(?:command )?not found|No such file or directory)$/m,
  /^'([\w+-]+)' is not recognized as an internal/m,
  /(?:Failed to spawn: `|^Command not found: |python[\d.]*: No module named )([\w+-]+)`?$/m,
];
const MISSING_MODULE =
  /(?:Cannot find (?:module|package)|No module named|Failed to resolve import|Failed to load url) ['"]?((?:@[\w.-]+\/)?\w[\w-]*)(?![\w.-])/g;
/** A part of a command that writes nothing. */
const ONLY_LOOKS = /^\s*(grep|test|\[|cd|true)\b/;
const UNBUILT_PACKAGE = /Failed to resolve entry for package|valid "main" entry/;
const PATH_LIKE = /[\w@.~/-]*\w/g;
/** A file that the command itself runs or reads its settings from. */
const STARTED_FILE = /(?:^|[;&|(])\s*(?:(?:\.|source)\s+([\w./-]+)|([\w.-]*\/[\w./-]+))|(?:^|[\s=/])(\.env[\w.-]*)/g;
const MOST_LINES = 200;
const SHOWN_LINE = 300;

export interface FailedRun extends Pick<ShellResult, 'exitCode' | 'stopped' | 'output'> {
  command: string;
}

/** Files, from the project, that the user's checkout ignores and this one lacks. */
async function ignoredAndLacking({ git, workdir, user }: Twins, names: string[]): Promise<string[]> {
  const files = [...new Set(names)].flatMap((name) => {
    const file = wayInside(git.cwd, path.resolve(workdir, name));
    return file && !fs.existsSync(path.join(git.cwd, file)) && fs.existsSync(path.join(user.cwd, file)) ? file : [];
  });
  // Git will not look beyond a link, and a workspace's packages are linked.
  const real = files.flatMap((file) => wayInside(user.cwd, fs.realpathSync(path.join(user.cwd, file))) ?? file);
  const ignored = await ignoredAmong(
    user,
    real.filter((file) => !file.split('/').includes(LEDGER)),
  );
  return [...ignored].map((file) => wayFrom(workdir, path.join(git.cwd, file)));
}

/** A loader of `.env` files says nothing when there is none. What then fails names a variable. */
function envFilesNaming({ git, workdir, user }: Twins, lines: string[]): string[] {
  const names = new Set(lines.join(' ').match(/\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b/g));
  const folder = path.join(user.cwd, path.relative(git.cwd, workdir));
  return [...new Set([folder, user.cwd])].flatMap((place) =>
    (names.size > 0 ? fs.readdirSync(place) : [])
      .filter((name) => name.startsWith('.env') && lstatOf(path.join(place, name))?.isFile())
      .filter((name) =>
        Object.keys(parseEnv(fs.readFileSync(path.join(place, name), 'utf8'))).some((key) => names.has(key)),
      )
      .map((name) => wayFrom(folder, path.join(place, name))),
  );
}

/** A package that the user has installed. The fresh checkout lacks it. */
function missingPackage({ git, workdir, user }: Twins, output: string): string | undefined {
  const folders = [...new Set([path.relative(git.cwd, workdir), ''])];
  const has = ({ cwd }: Git, name: string) =>
    folders.some(
      (folder) =>
        fs.existsSync(path.join(cwd, folder, 'node_modules', name)) ||
        venvEntries(path.join(cwd, folder)).includes(name),
    );
  return [...output.matchAll(MISSING_MODULE)].find(([, name = '']) => has(user, name) && !has(git, name))?.[1];
}

/** A workspace's package that has not been built does not say which file it lacks. These are the user's builds. */
async function unbuiltFolders({ git, workdir, user }: Twins, output: string): Promise<string[]> {
  const entries = UNBUILT_PACKAGE.test(output) ? await ignoredEntries(user) : [];
  return entries
    .filter((entry) => /(^|\/)(dist|build|lib|out)\/$/.test(entry))
    .map((entry) => wayFrom(workdir, path.join(git.cwd, entry)));
}

/** A program that the check calls for, or that the user has installed. Any other is a mistake in the code. */
function missingProgram({ git, workdir, user }: Twins, { command, output }: FailedRun): string | undefined {
  const program = MISSING_PROGRAM.map((pattern) => pattern.exec(output)?.[1]).find(Boolean);
  const folder = path.join(user.cwd, path.relative(git.cwd, workdir));
  const scripts = ['package.json', 'Makefile'].flatMap((name) =>
    lstatOf(path.join(folder, name))?.isFile() ? fs.readFileSync(path.join(folder, name), 'utf8') : [],
  );
  const isInstalled = (name: string) =>
    [folder, user.cwd].some((place) =>
      ['node_modules/.bin', '.venv/bin'].some((bin) => fs.existsSync(path.join(place, bin, name))),
    );
  return program &&
    ([command, ...scripts].some((text) => text.split(/[^\w+-]+/).includes(program)) || isInstalled(program))
    ? program
    : undefined;
}

/** Whether the command reads a file after a step that may be meant to write it. */
function mayProduce(command: string, file: string): boolean {
  const steps = command.split(/&&|;/);
  return steps
    .slice(
      0,
      Math.max(
        0,
        steps.findIndex((step) => step.includes(file)),
      ),
    )
    .some((step) => !ONLY_LOOKS.test(step));
}

/**
 * Throws if a check failed for want of something that no change to the code would bring. What the ticket may yet add, a
 * file among `touchedFiles` or a dependency in a manifest among them, is no such thing.
 */
export async function assertStarted(
  ledger: Ledger,
  workdir: string,
  runs: FailedRun[],
  { touchedFiles = [], onRemedy }: { touchedFiles?: string[] } & Progress,
): Promise<void> {
  const failed = runs.filter(({ exitCode, stopped }) => exitCode !== 0 && !stopped);
  if (failed.length === 0 || !gitPlaceOf(workdir)) return;
  const twins = await twinsOf(ledger, fs.realpathSync(workdir));
  if (isSamePath(twins.git.cwd, twins.user.cwd)) return;
  const isTouched = touchedBy(touchedFiles);
  const mayInstall = MANIFESTS.some(isTouched) || touchedFiles.some(isManifest);

  for (const run of failed) {
    const { command, output } = run;
    const lines = output
      .split('\n')
      .filter((line) => SAYS_MISSING.test(line) && !TEST_TITLE.test(line))
      .slice(0, MOST_LINES)
      .map((line) => line.slice(0, 1000));
    const named = [
      ...lines
        .flatMap((line) => line.replaceAll('file://', ' ').match(PATH_LIKE) ?? [])
        .filter(
          (word) =>
            /[./]/.test(word) &&
            !mayProduce(command, wayInside(twins.workdir, path.resolve(twins.workdir, word)) || word),
        ),
      ...[...command.matchAll(STARTED_FILE)]
        .map((match) => match[1] ?? match[2] ?? match[3]!)
        .filter((file) => !/(dist|build|target|out|bin)\//.test(file) || !mayProduce(command, file)),
      ...envFilesNaming(twins, lines),
      ...(await unbuiltFolders(twins, output)),
    ];
    const files = await ignoredAndLacking(twins, named);
    const include = files.filter((file) => !/(^|\/)(node_modules|\.?venv|dist|build|target|out|lib)(\/|$)/.test(file));
    const uninstalled = mayInstall ? undefined : (missingPackage(twins, output) ?? missingProgram(twins, run));
    if (files.length === 0 && !uninstalled) continue;

    const cause =
      files.length > 0 ? `it needs ${listSome(files)}, which git ignores` : `${uninstalled} is not installed there`;
    const fix =
      include.length > 0
        ? `List ${listSome(include)} in ${INCLUDE_FILE}, and it is copied from your checkout. Or have worktree_setup in harness.yaml make it.`
        : 'Set worktree_setup in harness.yaml to a command that installs and builds what the checks need.';
    const said = lines[0] ? `\nIt said: ${maskSecrets(lines[0]).trim().slice(0, SHOWN_LINE)}` : '';
    onRemedy?.({ include });
    throw new EnvironmentFault(
      `The check "${command}" cannot start in a fresh checkout, because ${cause}. ${fix}${said}`,
      false,
    );
  }
}

/** Whether set-up fails on a file that a ticket is to change, as when the ticket is to fix the build. */
export const isTicketsToMend = (error: unknown, touchedFiles: string[]): boolean =>
  error instanceof EnvironmentFault &&
  error.isGeneral &&
  (error.message.split('\n').slice(1).join(' ').match(PATH_LIKE) ?? []).some((word) =>
    [word, ...foldersAbove(word).map((folder) => word.slice(folder.length + 1))].some(
      (file) =>
        /\.\w+$/.test(file) && !word.includes('node_modules') && !isManifest(file) && touchedBy(touchedFiles)(file),
    ),
  );
