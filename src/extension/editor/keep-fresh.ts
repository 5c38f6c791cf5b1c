import * as vscode from 'vscode';
import { folderOf, LEDGER, paths } from '../../ledger/model/paths';
import { STATES } from '../../ledger/model/vocabulary';
import type { Projects } from '../projects/projects';
import { uriOf } from '../ui/files';

const FOLDERS_PEOPLE_OPEN = [
  LEDGER,
  ...STATES.map(paths.state),
  paths.reviews,
  paths.plans,
  paths.reviewDrafts,
  folderOf(paths.config),
];

/**
 * Makes open editors reload when a command changes their file. On Linux, the workspace's watcher misses folders that
 * are made in one burst, as `init` makes them. So the manifest takes `.ct2/` out of that watcher, and each folder gets
 * one of its own. VS Code acts on their events itself.
 */
export function keepEditorsFresh(projects: Projects): vscode.Disposable {
  const watchers = new Map<string, vscode.Disposable>();
  const update = () => {
    const folders = projects.withLedger.flatMap(({ view }) =>
      FOLDERS_PEOPLE_OPEN.filter((folder) => view.exists(folder)).map((folder) => uriOf(view, folder)),
    );
    const wanted = new Map(folders.map((uri) => [uri.toString(), uri]));
    for (const [key, watcher] of watchers) {
      if (!wanted.has(key) && watchers.delete(key)) watcher.dispose();
    }
    for (const [key, uri] of wanted) {
      if (!watchers.has(key))
        watchers.set(key, vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(uri, '*')));
    }
  };
  update();
  return vscode.Disposable.from(projects.onDidChange(update), vscode.window.onDidChangeVisibleTextEditors(update), {
    dispose: () => watchers.forEach((watcher) => void watcher.dispose()),
  });
}
