import path from 'node:path';
import * as vscode from 'vscode';
import { describeRow, planImport, runImport } from '../../features/import/import';
import { plural } from '../../ledger/text/lines';
import type { Project } from '../projects/project';
import { inert } from '../ui/text';

const TITLE = 'Import Tasks';
const USUAL_PLACES = ['backlog', '.backlog', 'tasks.md', 'TODO.md'];
const SPEC_FOLDERS = ['specs', '.kiro/specs'];

async function askForSource({ view, folder }: Project): Promise<string | undefined> {
  const lists = SPEC_FOLDERS.flatMap((specs) => view.list(specs).map((name) => `${specs}/${name}/tasks.md`));
  const found = [...USUAL_PLACES, ...lists].filter((place) => view.exists(place));
  const items = [
    ...found.map((place) => ({ label: inert(place), place, isFolder: false })),
    { label: 'Choose a Markdown task list…', place: undefined, isFolder: false },
    { label: 'Choose a Backlog.md folder…', place: undefined, isFolder: true },
  ];
  const picked = await vscode.window.showQuickPick(items, { title: TITLE, placeHolder: 'Where are the tasks?' });
  if (!picked || picked.place) return picked?.place && path.join(view.project, picked.place);
  const options = { defaultUri: folder.uri, canSelectFolders: picked.isFolder, canSelectFiles: !picked.isFolder };
  return (await vscode.window.showOpenDialog(options))?.[0]?.fsPath;
}

/** The list of tasks to tick is the preview. */
export async function importTasks(project: Project): Promise<void> {
  const source = await askForSource(project);
  if (!source) return;
  const plan = planImport(project.writable(), source);
  if (plan.warnings.length > 0) void vscode.window.showWarningMessage(inert(plan.warnings.join(' ')));
  const items = plan.rows
    .filter(({ outcome }) => outcome === 'new')
    .map((row) => ({
      row,
      label: inert(describeRow(row).label),
      description: inert(describeRow(row).detail),
      picked: true,
    }));
  if (items.length === 0)
    return void vscode.window.showInformationMessage(
      inert(`Every task in ${plan.source} is finished or imported already.`),
    );

  const placeHolder = 'Each becomes a draft, and brings those that it waits for';
  const chosen = await vscode.window.showQuickPick(items, {
    title: TITLE,
    placeHolder,
    canPickMany: true,
    ignoreFocusOut: true,
  });
  if (!chosen?.length) return;
  const made = await runImport(
    project.writable(),
    plan,
    chosen.map(({ row }) => row),
  );
  void vscode.window.showInformationMessage(
    `Made ${plural(made.length, 'draft')}. Open one to see what it needs to be sealed.`,
  );
}
