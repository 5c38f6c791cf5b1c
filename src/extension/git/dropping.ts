import * as vscode from 'vscode';
import { dependantsOf } from '../../core/lifecycle/drop';
import { Refusal } from '../../ledger/model/problem';
import { OPEN_STATES } from '../../ledger/model/vocabulary';
import { Catalog } from '../../ledger/tickets/catalog';
import { listDropped } from '../../ledger/tickets/dropped';
import type { BusyTickets } from '../moves/busy-tickets';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { projectFor, type Target, ticketCommand } from '../projects/target';
import { runTask, runTaskForReport } from '../tasks/run';
import { command, pickOne, showFailure } from '../ui/failures';
import { isSameFile, saveDocuments, tabsOf, uriOf } from '../ui/files';
import { inert } from '../ui/text';

const bringBack = (project: Project, id: string) => runTask(project, ['drop', id, '--undo']);

async function drop({ project, file }: Target): Promise<void> {
  const ledger = project.writable();
  const waiting = dependantsOf(new Catalog(ledger), file);
  const isDraft = file.state === 'draft';
  const value =
    isDraft && waiting.length === 0
      ? ''
      : await vscode.window.showInputBox({
          title: `Drop ${file.id}`,
          prompt: `Why? Its branch is kept, and this can be undone.${waiting.length > 0 ? ` It will hold up ${waiting.join(', ')}.` : ''}`,
          ignoreFocusOut: true,
          validateInput: (text) => (text.trim() === '' && !isDraft ? 'Give a reason.' : undefined),
        });
  if (value === undefined) return;
  const uri = uriOf(ledger, file.path);
  await saveDocuments((each) => isSameFile(each, uri));
  if (file.state === 'in-progress') await project.saveCode();
  const { ok, notes = [] } = await runTaskForReport(project, ['drop', file.id], {
    text: { flag: '--reason-file', value },
  });
  if (!ok) return;
  await vscode.window.tabGroups.close(tabsOf(uri));
  void vscode.window
    .showInformationMessage(
      inert([isDraft ? `Draft ${file.id} is deleted.` : `Ticket ${file.id} is dropped.`, ...notes].join(' ')),
      'Undo',
    )
    .then((undo) => undo && bringBack(project, file.id).catch(showFailure));
}

async function undrop(project: Project | undefined): Promise<void> {
  if (!project) return;
  const items = listDropped(project.fresh())
    .reverse()
    .map(({ id, title, from, reason }) => ({
      id,
      label: inert(`${id} ${title}`),
      description: `from ${from}`,
      detail: inert(reason),
    }));
  if (items.length === 0) throw new Refusal('not-found', 'No ticket has been dropped.');
  const picked = await pickOne(items, { placeHolder: 'Bring back which ticket?' });
  if (picked) await bringBack(project, picked.id);
}

export const dropCommands = (projects: Projects, busy: BusyTickets): vscode.Disposable[] => [
  ticketCommand(projects, 'ct2.drop', OPEN_STATES, (target) => busy.run({ target, doing: 'Drop' }, () => drop(target))),
  ticketCommand(projects, 'ct2.deleteDraft', ['draft'], (target) =>
    busy.run({ target, doing: 'Delete' }, () => drop(target)),
  ),
  command('ct2.undrop', async (row?: { uri?: vscode.Uri }) => undrop(await projectFor(projects, row))),
];
