import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { isMissing } from './errors';
import type { Git } from './git';
import { IN_ENGLISH } from './git';

export interface TreeOptions {
  /** Folders of this name are left out at any depth, tracked or not. */
  without: string;
  /** Store new objects in the repository. Otherwise they last only as long as the callback. */
  keep: boolean;
}

async function copyIndex(from: string, to: string): Promise<Buffer | undefined> {
  try {
    const { mtime } = await fs.stat(from);
    const bytes = await fs.readFile(from);
    await fs.writeFile(to, bytes);
    // Git rereads files that are as new as the index. A fresher copy would hide their changes.
    await fs.utimes(to, mtime, mtime);
    return bytes;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Index version 4 compresses paths, so its bytes cannot rule a name out. */
const mayTrack = (index: Buffer, folder: string): boolean => index[7] === 4 || index.includes(`${folder}/`);

/** Lends a Git with an empty index of its own. Without `keep`, the objects that it makes go when the callback ends. */
export async function withScratchIndex<T>(
  repository: Git,
  { keep }: Pick<TreeOptions, 'keep'>,
  use: (git: Git, indexes: { real: string; scratch: string }) => Promise<T>,
): Promise<T> {
  const places = await repository.run('rev-parse', '--git-path', 'index', '--git-path', 'objects');
  const [real, objects] = places.split('\n').map((place) => path.resolve(repository.cwd, place)) as [string, string];
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'ct2-tree-'));
  try {
    const scratch = path.join(folder, 'index');
    const elsewhere = { GIT_OBJECT_DIRECTORY: folder, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects) };
    return await use(repository.withEnv({ GIT_INDEX_FILE: scratch, ...(keep ? {} : elsewhere) }), { real, scratch });
  } finally {
    await fs.rm(folder, { recursive: true, force: true });
  }
}

/**
 * Calls back with the tree id of the working files, untracked ones included, and a Git that can read that tree.
 * It works on a copy of the index, so the user's own index and files never change.
 */
export function withWorkingTree<T>(
  repository: Git,
  { without, keep }: TreeOptions,
  use: (tree: string, git: Git) => T | Promise<T>,
): Promise<T> {
  return withScratchIndex(repository, { keep }, async (git, { real, scratch }) => {
    const indexBytes = await copyIndex(real, scratch);
    const edit = (...args: string[]) =>
      git
        .withEnv(IN_ENGLISH)
        .attempt('-c', 'core.splitIndex=false', '-c', 'core.safecrlf=false', '-c', 'core.hooksPath=', ...args);

    const left = `**/${without}/**`;
    if (indexBytes && mayTrack(indexBytes, without)) {
      await edit('rm', '-r', '-q', '-f', '--cached', '--ignore-unmatch', '--', `:(top,glob)${left}`);
    }
    const added = await edit('add', '--all', '--ignore-errors', '--', ':/', `:(top,glob,exclude)${left}`);
    // A nested repository with no commit has nothing to record. Any other failure would leave code out.
    const faults = added.failure.split('\n').filter((line) => /^(error|fatal):/.test(line));
    if (!added.ok && (faults.length === 0 || faults.some((line) => !isAboutNestedRepository(line)))) {
      throw new Error(`git could not read the working files: ${added.failure}`);
    }
    const tree = await edit('write-tree');
    if (!tree.ok) throw new Error(`git could not read the working files: ${tree.failure}`);
    return use(tree.stdout.trim(), git);
  });
}

/** Git names a nested repository with a slash at its end. */
const isAboutNestedRepository = (line: string): boolean => line.includes("/'");
