/** Commits and merges made in git's object store alone. No working file, index or branch is involved, so none is left half done. */
import type { Git } from './git';
import { withScratchIndex } from './working-tree';

/** Commits that only we read need no identity from the user. */
const OUR_IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'CT2'],
    [`GIT_${role}_EMAIL`, 'ct2@localhost'],
  ]),
);

const commitArguments = (tree: string, parents: string[], message: string): string[] => [
  ...parents.flatMap((parent) => ['-p', parent]),
  ...['-m', message, tree],
];

/** A commit that is never pushed. */
export const privateCommit = (git: Git, tree: string, parents: string[], message: string): Promise<string> =>
  git.withEnv(OUR_IDENTITY).run('commit-tree', '--no-gpg-sign', ...commitArguments(tree, parents, message));

/** A commit in the user's name, signed if theirs are. */
export async function userCommit(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  const signs = (await git.ask('config', '--type=bool', 'commit.gpgSign')) === 'true';
  return git.run('commit-tree', ...(signs ? ['--gpg-sign'] : []), ...commitArguments(tree, parents, message));
}

export const treeOf = (git: Git, revision: string): Promise<string> => git.run('rev-parse', `${revision}^{tree}`);

export interface Merged {
  /** With conflict markers where there are conflicts. */
  tree: string;
  conflicts: string[];
}

/** Applies the change from `base` to `theirs` to `ours`. Each is a commit or a tree. */
export async function mergeTrees(git: Git, sides: { base: string; ours: string; theirs: string }): Promise<Merged> {
  const trees = await git.run('rev-parse', ...[sides.base, sides.ours, sides.theirs].map((side) => `${side}^{tree}`));
  const [base, ours, theirs] = trees.split('\n') as [string, string, string];
  if (base === ours) return { tree: theirs, conflicts: [] };
  if (base === theirs || ours === theirs) return { tree: ours, conflicts: [] };

  // Before 2.40, git takes no merge base, so it is given a history with that one.
  const root = await privateCommit(git, base, [], 'Base');
  const tips = await Promise.all([ours, theirs].map((tree) => privateCommit(git, tree, [root], 'Side')));
  const result = await git.attempt('merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ...tips);
  const [tree = '', ...files] = result.stdout.split('\0').filter(Boolean);
  if (!/^[0-9a-f]{40,64}$/.test(tree)) throw new Error(`Merging needs git 2.38 or later. Git said: ${result.failure}`);
  return { tree, conflicts: result.ok || files.length > 0 ? files : ['a renamed folder'] };
}

/** A commit's tree without the folders of one name. */
export const treeWithout = (repository: Git, commit: string, folder: string): Promise<string> =>
  withScratchIndex(repository, { keep: true }, async (git) => {
    await git.run('read-tree', commit);
    await git.run('rm', '-r', '-q', '-f', '--cached', '--ignore-unmatch', '--', `:(top,glob)**/${folder}/**`);
    return git.run('write-tree');
  });

export const emptyTree = (git: Git): Promise<string> => git.run('hash-object', '-t', 'tree', '--stdin');
