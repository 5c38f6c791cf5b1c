import * as vscode from 'vscode';
import { initLedger, STRATEGY_NOTES } from '../../features/setup/init';
import { restoreLedger } from '../../ledger/backup/restore';
import { GIT_STRATEGIES, type GitStrategy } from '../../ledger/config/settings';
import { LEDGER } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { plural } from '../../ledger/text/lines';
import { Git } from '../../system/git';
import { importTasks } from '../authoring/import';
import type { Projects } from '../projects/projects';
import { chooseProject, projectCommand, projectFor, requireLedger } from '../projects/target';
import { runTask } from '../tasks/run';
import { command, showFailure } from '../ui/failures';
import { log } from '../ui/log';

const STRATEGY_NAMES: Record<GitStrategy, string> = {
  'branch-per-ticket': 'A branch for each ticket (recommended)',
  'direct-to-main': 'Straight on the main branch',
  none: 'Leave git to me',
};

async function askStrategy(): Promise<GitStrategy | undefined> {
  const items = GIT_STRATEGIES.map((strategy) => ({
    label: STRATEGY_NAMES[strategy],
    description: strategy,
    detail: STRATEGY_NOTES[strategy],
    strategy,
  }));
  return (
    await vscode.window.showQuickPick(items, {
      title: 'Set Up CT2',
      placeHolder: 'How should tickets use git?',
      matchOnDescription: true,
      ignoreFocusOut: true,
    })
  )?.strategy;
}

async function init(projects: Projects): Promise<void> {
  if (projects.withoutLedger.length === 0) {
    throw new Refusal(
      'not-found',
      projects.current ? 'CT2 is set up in every folder here already.' : 'Open a folder first.',
    );
  }
  const project = await chooseProject(projects.withoutLedger, 'Set up CT2 in which folder?');
  const ledger = project?.writable();
  const strategy = ledger && ((await Git.open(ledger.project)) ? await askStrategy() : 'none');
  if (!project || !ledger || !strategy) return;
  await initLedger(ledger.project, { repair: ledger.exists(LEDGER), chooseStrategy: () => strategy });
  project.board.reload();
  projects.select(project);
}

async function restore(projects: Projects): Promise<void> {
  const lost = projects.restorable;
  const project = await chooseProject(
    lost.length > 0 ? lost : requireLedger(projects),
    'Restore the tickets of which folder?',
  );
  if (!project) return;
  const { files, tickets } = restoreLedger(project.writable({ anyProtocol: true }));
  project.board.reload();
  void vscode.window.showInformationMessage(
    files > 0 ? `Restored ${plural(tickets, 'ticket')}.` : 'Nothing is missing.',
  );
}

/** A command that runs tasks on a whole ledger, with their output on show. */
const ledgerTasks = (projects: Projects, name: string, ...tasks: [string, ...string[]][]) =>
  command(name, async (row?: { uri?: vscode.Uri }) => {
    const project = await projectFor(projects, row);
    if (!project) return;
    for (const [index, task] of tasks.entries())
      await runTask(project, task, { reveal: index === 0 }).catch((error) => showFailure(error, project.view));
  });

export const ledgerCommands = (projects: Projects): vscode.Disposable[] => [
  command('ct2.init', () => init(projects)),
  command('ct2.restoreLedger', () => restore(projects)),
  command('ct2.refresh', () => projects.withLedger.forEach(({ board }) => board.reload())),
  projectCommand(projects, 'ct2.import', importTasks),
  command('ct2.showLog', () => log.show()),
  // Reconciling first keeps the watchdog from escalating a ticket that two approvals have settled.
  ledgerTasks(
    projects,
    'ct2.applyBreakers',
    ['duration-check'],
    ['reconcile', '--discover', '--no-publish'],
    ['review-watchdog'],
  ),
  ledgerTasks(projects, 'ct2.verify', ['verify']),
  ledgerTasks(projects, 'ct2.repair', ['verify', '--repair']),
];
