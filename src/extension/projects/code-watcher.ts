import path from 'node:path';
import * as vscode from 'vscode';
import { ignoredPaths, openRepository } from '../../core/git/files/fingerprint';
import { pathWithin } from '../ui/files';

const NOT_CODE = /(^|\/)(\.ct2|\.git|node_modules)(\/|$)/;

/** Tells of changes to the code in one checkout: the project's own, or a ticket's worktree. */
export class CodeWatcher implements vscode.Disposable {
  /** Whether a working file has changed since this was last cleared. */
  sawChange = false;
  private watchers: vscode.Disposable[] | undefined = [];
  private root: string;
  private ignored: string[] = [];

  constructor(
    private readonly workdir: string,
    private readonly onChange: () => void,
  ) {
    this.root = workdir;
    this.watch(workdir, '**', this.notice);
    void this.watchRepository();
  }

  private watch(folder: string, glob: string, listener: (uri: vscode.Uri) => void): void {
    if (!this.watchers) return;
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, glob));
    this.watchers.push(
      watcher,
      watcher.onDidChange(listener),
      watcher.onDidCreate(listener),
      watcher.onDidDelete(listener),
    );
  }

  private async watchRepository(): Promise<void> {
    const git = await openRepository({ workdir: this.workdir });
    const [gitFolder, wayUp] = (await git?.ask('rev-parse', '--absolute-git-dir', '--show-cdup'))?.split('\n') ?? [];
    if (!gitFolder) return;
    // A fingerprint covers the whole repository, of which the project may be one folder.
    if (wayUp) this.watch((this.root = path.resolve(this.workdir, wayUp)), '**', this.notice);
    // A commit changes no working file, but it does change what is uncommitted.
    this.watch(gitFolder, '{HEAD,COMMIT_EDITMSG}', this.onChange);
    this.watch(path.join(gitFolder, 'logs'), 'HEAD', this.onChange);
  }

  readonly notice = (uri: vscode.Uri): void => {
    const file = pathWithin(this.root, uri);
    if (file === undefined || NOT_CODE.test(file)) return;
    if (file.endsWith('.gitignore')) this.ignored = [];
    if (this.ignored.some((entry) => (entry.endsWith('/') ? `${file}/`.startsWith(entry) : file === entry))) return;
    this.sawChange = true;
    this.onChange();
  };

  async learnWhatIsIgnored(): Promise<void> {
    this.ignored = await ignoredPaths({ workdir: this.workdir }).catch(() => []);
  }

  dispose(): void {
    this.watchers?.forEach((watcher) => void watcher.dispose());
    this.watchers = undefined;
  }
}
