/**
 * Git's commit of parked work has been through its filters, and knows only two modes. So a plain copy of the files is
 * kept beside it, with the names of those that were marked by `git add -N`. Work that 0.1.0 parked has no such copy.
 */
import path from 'node:path';
import fs from 'node:fs';
import { filesUnder, haveSameBytes, lstatOf } from '../../../system/files';
import type { Git } from '../../../system/git';
import { unrecoverable } from '../../../system/tree-entries';
import { inGitFolder, newSavedFolder, savedWarning, saveFiles } from './saved-files';

export class ParkedCopy {
  readonly filesFolder: string;
  private readonly intentFile: string;

  private constructor(
    readonly commit: string,
    private readonly folder: string,
  ) {
    this.filesFolder = path.join(folder, 'files');
    this.intentFile = path.join(folder, 'intent-to-add');
  }

  static async of(git: Git, commit: string): Promise<ParkedCopy> {
    return new ParkedCopy(commit, await inGitFolder(git, 'parked', commit));
  }

  write(root: string, files: string[], intended: string[]): void {
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    saveFiles(root, files, this.filesFolder);
    fs.writeFileSync(this.intentFile, intended.join('\0'));
  }

  get files(): string[] {
    return filesUnder(this.filesFolder, '.');
  }

  get intended(): string[] {
    return fs.existsSync(this.intentFile) ? fs.readFileSync(this.intentFile, 'utf8').split('\0').filter(Boolean) : [];
  }

  /** Gives a file that git has just written its old mode and, unless it was merged with newer code, its old bytes. */
  restore(root: string, file: string, { isMerged }: { isMerged: boolean }): void {
    const [source, target] = [path.join(this.filesFolder, file), path.join(root, file)];
    if (!lstatOf(source)?.isFile() || !lstatOf(target)?.isFile()) return;
    if (!isMerged && !haveSameBytes(source, target)) {
      fs.rmSync(target);
      fs.copyFileSync(source, target);
    }
    fs.chmodSync(target, fs.statSync(source).mode);
  }

  restoreFolder(root: string, folder: string): void {
    const [source, target] = [path.join(this.filesFolder, folder), path.join(root, folder)];
    if (lstatOf(target)?.isDirectory()) fs.chmodSync(target, fs.statSync(source).mode);
  }

  /** Deletes the copy, but for what is neither back in the working files nor in the commit. Returns warnings. */
  async discard(git: Git): Promise<string[]> {
    const changed = this.files.filter(
      (file) => !haveSameBytes(path.join(this.filesFolder, file), path.join(git.cwd, file)),
    );
    const files = await unrecoverable(git, this.commit, changed, this.filesFolder);
    const folder = await newSavedFolder(git, 'parked');
    saveFiles(this.filesFolder, files, folder);
    this.remove();
    return savedWarning(files, folder);
  }

  remove(): void {
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}
