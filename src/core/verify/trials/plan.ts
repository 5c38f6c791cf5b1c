/** The trees that the second and third trials run on. They are made in git's object store, and no file is touched. */
import path from 'node:path';
import { baseName, folderOf } from '../../../ledger/model/paths';
import { Ledger } from '../../../ledger/reader/ledger';
import { Git } from '../../../system/git';
import { diffTrees, type EntryChange, listTree, type TreeEntry, treeWithChanges } from '../../../system/tree-entries';
import { rootOf } from '../../../system/worktrees';
import { ALL_CODE } from '../../git/files/fingerprint';
import { isLockFile } from '../../git/setup/installers';
import { hasTestName, isProse, isRunnerSettings, isTestFile, kindOf } from './file-kinds';
import { harnessOf } from './harness';
import { changesTestTools, mayBeMixed, splitMixed } from './mixed-files';
import { addsOnlySkippedTests, type Edit, hasFocusedTest, newSelectors } from './new-tests';

export interface TrialPlan {
  /** Every file of the change. These and the others are from the project. */
  changed: string[];
  /** The submitted tree with the source put back. Absent when only tests changed. */
  without?: string;
  putBack: string[];
  hasUnplacedTests: boolean;
  /** The submitted tree with the base's tests and harness. Absent when none was edited or deleted. */
  old?: string;
  restored: Record<'test' | 'harness', string[]>;
  /** The names of new tests and their files, which the old tree lacks. */
  newNames: string[];
  addsOnlySkippedTests: boolean;
  hollow: string[];
}

const MAX_TEXT_BYTES = 1024 * 1024;

/** The parts of a name by which a runner finds a test file. */
const markOf = (file: string): string =>
  baseName(file)
    .match(/^test_|[._-](test|spec)s?(?=\.)|\.\w+$/g)
    ?.join('') ?? '';

/** The new path of each renamed file, by its old one. */
async function renamesIn(git: Git, base: string, tree: string): Promise<Map<string, string>> {
  const fields = await git.paths(
    'diff-tree',
    '-r',
    '-z',
    '--name-status',
    '--find-renames',
    '--diff-filter=R',
    base,
    tree,
  );
  return new Map(Array.from({ length: fields.length / 3 }, (_, at) => [fields[3 * at + 1]!, fields[3 * at + 2]!]));
}

/** Where the base's version of a test goes. Beside its renamed self it would define everything twice. */
function restoring(
  { path: file, from }: EntryChange,
  renamed: EntryChange | undefined,
  commands: string[],
): EntryChange[] {
  const isStillRun = renamed && isTestFile(renamed.path) && markOf(renamed.path) === markOf(file);
  if (!isStillRun) return [{ path: file, to: from }];
  if (folderOf(renamed.path) === folderOf(file))
    return renamed.to?.id === from?.id ? [] : [{ path: renamed.path, to: from }];
  const isNamed = commands.some((command) => command.includes(baseName(folderOf(renamed.path))));
  return [{ path: file, to: from }, ...(isNamed ? [] : [{ path: renamed.path }])];
}

/** `commands` are the checks and the gates. */
export async function planTrials(ledger: Ledger, base: string, tree: string, commands: string[]): Promise<TrialPlan> {
  const project = new Git(ledger.project);
  const [git, prefix] = [project.in(await rootOf(project)), await project.run('rev-parse', '--show-prefix')];
  const local = (file: string) => path.posix.relative(`/${prefix}`, `/${file}`);
  const changes = await diffTrees(git, base, tree, ALL_CODE);
  const texts = new Map<string, Promise<string>>();
  const textOf = (entry: TreeEntry | undefined) => {
    if (!entry?.mode.startsWith('100')) return Promise.resolve('');
    if (!texts.has(entry.id))
      texts.set(
        entry.id,
        git.attempt('cat-file', 'blob', entry.id).then(({ stdout }) => (stdout.length > MAX_TEXT_BYTES ? '' : stdout)),
      );
    return texts.get(entry.id)!;
  };

  const manifests = changes.filter((change) => baseName(change.path) === 'package.json');
  const versions = await Promise.all(
    manifests.map(async ({ from, to }) => [await textOf(from), await textOf(to)] as const),
  );
  const own = await git.ask('cat-file', 'blob', `${tree}:${prefix}package.json`);
  const harness = harnessOf(commands, [own ?? '', ...versions.flat()], own);
  const keepsInstall = versions.some(([before, after]) => before && after && changesTestTools(before, after));
  const renames = await renamesIn(git, base, tree);

  const [source, supporting, old] = [[], [], []] as [EntryChange[], EntryChange[], EntryChange[]];
  const plan = { restored: { test: [] as string[], harness: [] as string[] }, hasUnplacedTests: false };
  const [edits, added] = [[] as Edit[], [] as EntryChange[]];
  for (const change of changes) {
    const { path: file, from, to } = change;
    const kind = kindOf(ledger, local(file), harness.files);
    const back = { path: file, to: from };
    if (kind !== 'source') {
      if (kind === 'harness') supporting.push(back);
      if (!from && ![...renames.values()].includes(file)) added.push(change);
      const renamed = renames.has(file) ? changes.find((each) => each.path === renames.get(file)) : undefined;
      const entries = from ? restoring(change, renamed, commands) : [];
      if (entries.length === 0) continue;
      old.push(...entries);
      plan.restored[kind].push(local(file));
      edits.push({
        before: await textOf(from),
        after: await textOf(to ?? renamed?.to),
      });
      continue;
    }
    const [before, after] = to && mayBeMixed(file) ? [await textOf(from), await textOf(to)] : [];
    const mixed = after ? splitMixed(file, before!, after, { scripts: harness.scripts, keepsInstall }) : undefined;
    plan.hasUnplacedTests ||= mixed?.hasUnplacedTests === true;
    if (!mixed || !from || !to) {
      (keepsInstall && isLockFile(file) ? supporting : source).push(back);
      continue;
    }
    const entryOf = async (text: string) => (text === before ? from : { ...to, id: await git.store(text) });
    if (mixed.without.trim() !== after!.trim()) source.push({ path: file, to: await entryOf(mixed.without) });
    if (mixed.kind === 'harness') supporting.push(back);
    if (mixed.old === after) continue;
    old.push({ path: file, to: await entryOf(mixed.old) });
    plan.restored[mixed.kind].push(local(file));
    edits.push({ before: before!, after: after! });
  }

  // Where the harness is all that changed, that is the change.
  const putBack = [
    ...new Map(
      [...source, ...(source.every((each) => isProse(each.path)) ? supporting : [])].map((each) => [each.path, each]),
    ).values(),
  ];
  const additions = await Promise.all(added.map(async ({ to }) => ({ before: '', after: await textOf(to) })));
  // Rust names a file of tests under src/ in its source, so that cannot be left out.
  const newTests = added.map((each) => each.path).filter((file) => hasTestName(file) && !/src\/.*\.rs$/.test(file));
  // A new file can switch old tests off, too.
  const switches = added
    .filter((each, at) => isRunnerSettings(each.path) || hasFocusedTest(additions[at]!.after))
    .map((each) => each.path);
  const hadTests =
    switches.length > 0 && [...(await listTree(git, base)).keys()].some((file) => isTestFile(local(file)));
  for (const file of hadTests ? switches : [])
    plan.restored[isRunnerSettings(file) ? 'harness' : 'test'].push(local(file));
  const removed = old.length > 0 || hadTests ? [...new Set([...newTests, ...(hadTests ? switches : [])])] : [];
  old.push(...removed.map((file) => ({ path: file })));
  return {
    ...plan,
    changed: changes.map((change) => local(change.path)),
    putBack: putBack.map((change) => local(change.path)),
    without: putBack.length > 0 ? await treeWithChanges(git, tree, putBack) : undefined,
    old: old.length > 0 ? await treeWithChanges(git, tree, old) : undefined,
    newNames: [
      ...newSelectors(harness.lines, edits),
      ...newTests.map((file) => path.posix.parse(file).name).filter((name) => name.length > 5),
    ],
    addsOnlySkippedTests: addsOnlySkippedTests([...edits, ...additions]),
    hollow: harness.hollow,
  };
}
