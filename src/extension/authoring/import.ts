import path from 'node:path';
import * as vscode from 'vscode';
import { readTemplate } from '../../core/tickets/create';
import {
  describeRow,
  fillGap,
  GAPS,
  planImport,
  previewOf,
  rowsLacking,
  runImport,
  USUAL_FILES,
  type Gap,
  type ImportRow,
} from '../../features/import/import';
import { incompleteDrafts } from '../../flows/plan/complete';
import { plural } from '../../ledger/text/lines';
import type { Project } from '../projects/project';
import { VirtualFiles } from '../projects/virtual-files';
import { tabsOf } from '../ui/files';
import { inert } from '../ui/text';

const TITLE = 'Import Tasks';
const USUAL_PLACES = ['backlog', '.backlog', 'TODO.md', ...USUAL_FILES];
const SPEC_FOLDERS = ['specs', '.kiro/specs'];

async function askForSource({ view, folder }: Project): Promise<string | undefined> {
  const lists = SPEC_FOLDERS.flatMap((specs) => view.list(specs).map((name) => `${specs}/${name}/tasks.md`));
  const found = [...USUAL_PLACES, ...lists].filter((place) => view.exists(place));
  const items = [
    ...found.map((place) => ({ label: inert(place), place, isFolder: false })),
    { label: 'Choose a task list, a tasks.json or an issues.jsonl…', place: undefined, isFolder: false },
    { label: 'Choose a Backlog.md folder…', place: undefined, isFolder: true },
  ];
  const picked = await vscode.window.showQuickPick(items, { title: TITLE, placeHolder: 'Where are the tasks?' });
  if (!picked || picked.place) return picked?.place && path.join(view.project, picked.place);
  const options = { defaultUri: folder.uri, canSelectFolders: picked.isFolder, canSelectFiles: !picked.isFolder };
  return (await vscode.window.showOpenDialog(options))?.[0]?.fsPath;
}

const previews = new Map<string, string>();
export const importPreviews = new VirtualFiles<{ key: string }>(
  'ct2-import',
  (_, { key }) => previews.get(key) ?? 'This preview is over.',
);

/** Beside the list of tasks to tick, all that each draft will say. */
async function showPreview(project: Project, rows: ImportRow[]): Promise<vscode.Uri> {
  const [key, template] = [String(Date.now()), readTemplate(project.fresh())];
  const blocks = rows.map((row) =>
    [`# ${describeRow(row).label} (${describeRow(row).detail})`, ...previewOf(template, row)].join('\n'),
  );
  previews.clear();
  previews.set(key, blocks.join('\n\n'));
  const uri = importPreviews.uri(project, 'Import Preview.md', { key });
  await vscode.window.showTextDocument(uri, { preserveFocus: true });
  return uri;
}

/** False if the user backs out. */
async function offerToFill(rows: ImportRow[]): Promise<boolean> {
  for (const gap of Object.keys(GAPS) as Gap[]) {
    const [{ length }, { one, example }] = [rowsLacking(rows, gap), GAPS[gap]];
    const prompt = `${length} of them lack ${one}, which sealing needs. Type one for them all, or leave it empty.`;
    const typed =
      length > 0
        ? await vscode.window.showInputBox({ title: TITLE, prompt, placeHolder: example, ignoreFocusOut: true })
        : '';
    if (typed === undefined) return false;
    if (typed.trim()) fillGap(rows, gap, [typed.trim()]);
  }
  return true;
}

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

  const preview = await showPreview(
    project,
    items.map(({ row }) => row),
  );
  const placeHolder = 'Each becomes a draft, and brings those that it waits for';
  const chosen = await vscode.window.showQuickPick(items, {
    title: TITLE,
    placeHolder,
    canPickMany: true,
    ignoreFocusOut: true,
  });
  await vscode.window.tabGroups.close(tabsOf(preview));
  if (!chosen?.length || !(await offerToFill(chosen.map(({ row }) => row)))) return;
  const made = await runImport(
    project.writable(),
    plan,
    chosen.map(({ row }) => row),
  );
  const unready = incompleteDrafts(project.fresh()).filter(({ id }) => made.some(({ ticket }) => ticket === id)).length;
  void vscode.window
    .showInformationMessage(
      `Made ${plural(made.length, 'draft')}, of which ${made.length - unready} can be sealed as they are.`,
      ...(unready > 0 ? ['Complete Them with an Agent'] : []),
    )
    .then((choice) => choice && vscode.commands.executeCommand('ct2.completeDrafts', { project }));
}
