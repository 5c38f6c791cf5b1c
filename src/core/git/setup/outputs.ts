/** What set-up leaves in a checkout. None of it may become part of a ticket's change. */
import path from 'node:path';
import { LEDGER } from '../../../ledger/model/paths';
import { listSome } from '../../../ledger/text/lines';
import { areExcludesPassing, excludeLocally, ignoredEntries, patternFor } from '../../../system/excludes';
import { foldersAbove, lstatOf } from '../../../system/files';
import { Git } from '../../../system/git';
import type { Progress } from '../../../system/progress';
import { diffTrees, isRepository, listTree } from '../../../system/tree-entries';
import { withWorkingTree } from '../../../system/working-tree';
import { ALL_CODE } from '../files/fingerprint';
import { newSavedFolder, saveFiles } from '../files/saved-files';

/** Names of what is installed or fetched. Anything else that set-up writes is taken to be built from the code. */
const INSTALLED =
  /(^|\/)(node_modules|\.?venv|vendor(\/bundle)?|\.?deps|\.?tools|Pods|\.(yarn|husky)(\/[^/]*)?|\.pnp\.[^/]*|\.pnpm-store|\.bundle|\.env[^/]*|[^/]*\.(egg-info|log|stamp|lock)|package-lock\.json|[\w.-]*(installed|set-?up|ready)[\w-]*(\.(txt|ok|done|marker))?)(?=\/|$)/g;
const BUILT = /(^|\/)(dist|build|target|__pycache__)(?=\/|$)/g;

/** The folders of these kinds that a file lies in, outermost first, and the file if it is one. */
const placesOf = (file: string, ...kinds: RegExp[]): string[] =>
  kinds
    .flatMap((kind) => [...file.matchAll(kind)].map((match) => file.slice(0, match.index + match[0].length)))
    .sort((a, b) => a.length - b.length);

/** Whether it has to be made again for other code. */
export function isBuildOutput(root: string, entry: string): boolean {
  const stats = lstatOf(path.join(root, entry));
  return (
    !placesOf(entry, INSTALLED).includes(entry) && !stats?.isSymbolicLink() && !(stats?.isFile() && stats.size === 0)
  );
}

/** A folder that set-up fills whole, so that nothing of anyone's is lost with it. */
export const isDisposable = (entry: string): boolean => /(^|\/)(node_modules|\.?venv|dist|build|target)$/.test(entry);

/** What git does not track, from the root. An ignored folder stands for all that it holds. */
async function untracked(git: Git): Promise<{ ignored: string[]; exposed: string[] }> {
  const exposed = await git.paths('ls-files', '-z', '--others', '--exclude-standard', '--', ...ALL_CODE);
  return { exposed, ignored: (await ignoredEntries(git)).map((entry) => entry.replace(/\/$/, '')) };
}

const withOutputsLeftOut = { without: LEDGER, keep: true };

/**
 * Runs set-up, and returns what it made. Whatever of that git would commit is excluded, and tracked files that it
 * changed are put back. `keeps` names those that are meant to change. `isShared` where a person may be editing too.
 */
export async function containOutputs(
  git: Git,
  { keeps, isShared, onWarning }: { keeps: (file: string) => boolean; isShared: boolean } & Pick<Progress, 'onWarning'>,
  setUp: () => Promise<void>,
): Promise<{ made: string[]; undone: string[] }> {
  const treeNow = () => withWorkingTree(git, withOutputsLeftOut, (tree) => tree);
  const [tree, before] = [await treeNow(), await untracked(git)];
  const [outcome] = await Promise.allSettled([setUp()]);

  const [after, known] = [await untracked(git), new Set([...before.ignored, ...before.exposed])];
  const occupied = new Set([...(await listTree(git, tree)).keys()].flatMap(foldersAbove));
  const newAmong = (files: string[]) => [
    ...new Set(
      files
        .filter((file) => !known.has(file))
        .map(
          (file) => placesOf(file, INSTALLED, BUILT).find((place) => !occupied.has(place)) ?? file.replace(/\/$/, ''),
        ),
    ),
  ];
  const exposed = newAmong(
    after.exposed.filter((file) => !keeps(file) || /(^|\/)(node_modules|\.?venv)(\/|$)/.test(file)),
  );
  if (exposed.length > 0) {
    await excludeLocally(git, exposed.map(patternFor));
    if (!areExcludesPassing())
      onWarning?.(
        `Set-up made ${listSome(exposed)}, which git did not ignore, so .git/info/exclude now has a rule for that.`,
      );
  }

  const changed = (await diffTrees(git, tree, await treeNow()))
    .filter(({ path: file, from }) => from && !isRepository(from) && !keeps(file))
    .map((change) => change.path);
  if (changed.length > 0) {
    const folder = isShared && (await newSavedFolder(git, 'set-up'));
    if (folder)
      saveFiles(
        git.cwd,
        changed.filter((file) => lstatOf(path.join(git.cwd, file))),
        folder,
      );
    await git.runOn(
      changed.map((file) => `:(literal)${file}`),
      'restore',
      `--source=${tree}`,
      '--worktree',
      '--pathspec-from-file=-',
      '--pathspec-file-nul',
    );
    onWarning?.(
      `Set-up changed ${listSome(changed)}, which git tracks, so that was undone.${folder ? ` What it wrote is in ${folder}` : ''}`,
    );
  }
  if (outcome.status === 'rejected') throw outcome.reason;
  return {
    made: [...newAmong(after.ignored), ...exposed].filter((entry) => !entry.includes('__pycache__')),
    undone: changed,
  };
}
