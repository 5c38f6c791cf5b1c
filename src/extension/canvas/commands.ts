import * as vscode from 'vscode';
import { titleFault } from '../../core/tickets/create';
import { recover } from '../../features/canvas/lifecycle';
import { replanDraft, startCanvas } from '../../features/canvas/start';
import { canvasesOf, canvasTitle } from '../../features/canvas/view';
import { Refusal } from '../../ledger/model/problem';
import { STATES } from '../../ledger/model/vocabulary';
import { confirmedCanvases } from '../../ledger/records/canvas-files';
import { type Decision, listDecisions } from '../../ledger/records/decision';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { chooseProject, requireLedger, savedTicket, ticketCommand } from '../projects/target';
import { command } from '../ui/failures';
import { inert } from '../ui/text';
import { type DecisionPanels, showDecision } from './panels';

interface Choice {
  project: Project;
  decision: Decision;
}

/** Those that are pending or, with none, those that are confirmed and not yet sealed. */
function unfinishedCanvases(projects: Project[]): Choice[] {
  const across = (find: (project: Project) => Decision[]) =>
    projects.flatMap((project) => find(project).map((decision) => ({ project, decision })));
  const pending = across((project) => listDecisions(project.fresh(), ['pending']).filter(({ isCanvas }) => isCanvas));
  if (pending.length > 0) return pending;
  return across((project) => confirmedCanvases(project.fresh()));
}

export function canvasCommands(projects: Projects, panels: DecisionPanels): vscode.Disposable[] {
  async function openOneOf(choices: Choice[]): Promise<void> {
    const items = choices.map((choice) => {
      const { decision } = choice;
      return {
        ...choice,
        label: inert(canvasTitle(decision)),
        description: inert([decision.text('ticket'), decision.status, decision.text('created_at')].join(' · ')),
      };
    });
    const picked =
      items.length === 1
        ? items[0]
        : await vscode.window.showQuickPick(items, { placeHolder: 'Choose a canvas', matchOnDescription: true });
    if (picked) showDecision(panels, picked.project, picked.decision);
  }

  async function start(): Promise<void> {
    const project = await chooseProject(requireLedger(projects), 'Plan in which project?');
    const ledger = project?.writable();
    const sentence =
      ledger &&
      (await vscode.window.showInputBox({
        title: 'New Helm Canvas',
        prompt: 'In a sentence, what do you want?',
        validateInput: titleFault,
        ignoreFocusOut: true,
      }));
    if (project && ledger && sentence) showDecision(panels, project, (await startCanvas(ledger, sentence)).decision);
  }

  async function pasteToken(): Promise<void> {
    const all = requireLedger(projects);
    const token = await vscode.window.showInputBox({
      title: 'Paste Canvas Token',
      placeHolder: 'CT2-DECISION {…}',
      ignoreFocusOut: true,
    });
    if (!token) return;
    const project =
      all.find((each) => listDecisions(each.fresh(), ['pending']).some(({ id }) => token.includes(id))) ??
      projects.current!;
    showDecision(panels, project, await recover(project.writable(), token));
  }

  return [
    command('ct2.openCanvas', () => {
      const choices = unfinishedCanvases(requireLedger(projects));
      return choices.length > 0 ? openOneOf(choices) : start();
    }),
    command('ct2.newCanvas', start),
    command('ct2.pasteToken', pasteToken),
    ticketCommand(projects, 'ct2.planOnCanvas', ['draft'], async (target) => {
      const ledger = target.project.writable();
      const ticket = await savedTicket(target);
      const pending = canvasesOf(ledger, ticket).find(({ status }) => status === 'pending');
      showDecision(panels, target.project, pending ?? (await replanDraft(ledger, ticket.name)).decision);
    }),
    ticketCommand(projects, 'ct2.showCanvas', STATES, ({ project, file }) => {
      const decisions = canvasesOf(project.fresh(), project.board.catalog.read(file.name, [file.state]));
      if (decisions.length === 0) throw new Refusal('not-found', `${file.name} was not planned on a canvas.`);
      return openOneOf(decisions.map((decision) => ({ project, decision })));
    }),
  ];
}
