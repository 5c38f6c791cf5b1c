/** The roles, as tasks. They take long, so they leave the card free for Stop and the ways back. */
import * as vscode from 'vscode';
import { offersOf } from '../../features/board/card';
import { Refusal } from '../../ledger/model/problem';
import { type Role, SIDES, STATES } from '../../ledger/model/vocabulary';
import { isLive, listActivities } from '../../ledger/records/activity';
import { Ticket, type TicketFile } from '../../ledger/tickets/ticket';
import type { DecisionPanels } from '../canvas/panels';
import { askConsent } from '../moves/consent';
import { tellBuilder } from '../moves/tell-builder';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import {
  projectCommand,
  projectFor,
  savedTicket,
  type Target,
  targetAt,
  type TicketArgument,
  ticketCommand,
} from '../projects/target';
import { runTask } from '../tasks/run';
import { command } from '../ui/failures';
import { inert } from '../ui/text';
import { chooseAgent, ensureAgent } from './choose-agent';
import { followUpCommands } from './follow-ups';
import { queueTickets, runnableTickets } from './queue';
import { runRole, showTranscript } from './run-role';

async function idleTicket(target: Target): Promise<Ticket> {
  const ticket = await savedTicket(target);
  const busy = listActivities(target.project.writable(), ticket.id).find(isLive);
  if (busy) throw new Refusal('busy', `${busy.role} is at work on ${ticket.id} already.`);
  return ticket;
}

async function say({ project, file }: Target): Promise<void> {
  const text = await vscode.window.showInputBox({
    title: `Message the Builder of ${file.id}`,
    prompt: 'The builder reads this before the ticket is submitted.',
    ignoreFocusOut: true,
  });
  if (!text?.trim()) return;
  const outcome = await tellBuilder({ project, file }, text);
  if (outcome) void vscode.window.showInformationMessage(inert(outcome));
}

export function agentCommands(projects: Projects, panels: DecisionPanels): vscode.Disposable[] {
  /** Starts one task for each list of words. */
  const onTicket = (roles: Role[], tasks: (id: string) => [string, ...string[]][]) => async (target: Target) => {
    const { project } = target;
    const { id } = await idleTicket(target);
    if (!(await ensureAgent(project, roles))) return;
    await project.saveCode();
    await askConsent(project);
    await Promise.all(tasks(id).map((words) => runRole(project, panels, words, { ticket: id })));
  };

  async function plan(argument: TicketArgument): Promise<unknown> {
    const isDraft = targetAt(projects, vscode.window.activeTextEditor?.document.uri)?.file.state === 'draft';
    if (argument ?? isDraft) return vscode.commands.executeCommand('ct2.planDraftWithAgent', argument);
    const project = await projectFor(projects);
    if (!project || !(await ensureAgent(project, ['helm']))) return;
    const prompt = 'What should change? Helm asks what it must, then puts its plan on a canvas.';
    const value = await vscode.window.showInputBox({ title: 'Plan with Agent', prompt, ignoreFocusOut: true });
    if (!value?.trim()) return;
    await project.saveCode();
    await runRole(project, panels, ['helm', '--canvas', '--wait'], { text: { flag: '--intent-file', value } });
  }

  const buildable = ['in-progress', 'rejected', 'backlog'] as const;
  return [
    command('ct2.planWithAgent', plan),
    ticketCommand(
      projects,
      'ct2.planDraftWithAgent',
      ['draft'],
      onTicket(['helm'], (id) => [['helm', '--wait', '--ticket', id]]),
    ),
    ticketCommand(
      projects,
      'ct2.build',
      buildable,
      onTicket(['forge'], (id) => [['forge', '--ticket', id]]),
    ),
    ticketCommand(
      projects,
      'ct2.reviewWithAgents',
      ['in-review'],
      onTicket(['lens-cc', 'lens-cx'], (id) => SIDES.map((side) => [`lens-${side}`, '--ticket', id])),
    ),
    ticketCommand(projects, 'ct2.run', [...buildable, 'in-review'], async (target) =>
      queueTickets(target.project, panels, [await idleTicket(target)]),
    ),
    command('ct2.runSeveral', (project: Project, files: TicketFile[]) => queueTickets(project, panels, files)),
    projectCommand(projects, 'ct2.stopAll', (project) => runTask(project, ['stop'])),
    projectCommand(projects, 'ct2.runAll', (project) =>
      queueTickets(project, panels, runnableTickets(project.fresh())),
    ),
    ticketCommand(projects, 'ct2.say', [...buildable, 'in-review'], say),
    ...followUpCommands(projects, panels),
    ticketCommand(
      projects,
      'ct2.stop',
      { states: STATES, only: (card) => offersOf(card).includes('stop'), none: 'No agent is at work on a ticket.' },
      ({ project, file }) => runTask(project, ['stop', file.id]),
    ),
    ticketCommand(projects, 'ct2.showTranscript', STATES, ({ project, file }) => showTranscript(project, file.id)),
    projectCommand(projects, 'ct2.chooseAgent', chooseAgent),
    projectCommand(
      projects,
      'ct2.tryAgent',
      async (project) =>
        (await ensureAgent(project, ['forge', 'lens-cc', 'lens-cx'])) &&
        runTask(project, ['doctor', '--live'], { reveal: true }),
    ),
    projectCommand(projects, 'ct2.doctor', (project) => runTask(project, ['doctor'], { reveal: true })),
    projectCommand(projects, 'ct2.tryCheckout', (project) =>
      runTask(project, ['doctor', '--checkout'], { reveal: true }),
    ),
  ];
}
