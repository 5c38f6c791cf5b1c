/** The roles, as tasks. They take long, so they leave the card free for Stop and the ways back. */
import * as vscode from 'vscode';
import { baseName, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { SIDES, STATES } from '../../ledger/model/vocabulary';
import { isLive, listActivities, transcriptsOf } from '../../ledger/records/activity';
import { findDecision } from '../../ledger/records/decision';
import { type DecisionPanels, showDecision } from '../canvas/panels';
import { askConsent } from '../moves/consent';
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
import { runTask, runTaskForReport, type TaskOptions } from '../tasks/run';
import { command } from '../ui/failures';
import { openFile } from '../ui/files';
import { inert, shorten } from '../ui/text';

async function showTranscript(project: Project, id?: string): Promise<void> {
  const ledger = project.fresh();
  const running = listActivities(ledger, id).flatMap(({ transcript }) => transcript ?? []);
  const items = (running.length > 0 ? running : transcriptsOf(ledger, id)).map((path) => {
    const [, day, hours, minutes, label = baseName(path)] =
      /^(\d{8})T(\d\d)(\d\d)\d+Z-(.*)\.log$/.exec(baseName(path)) ?? [];
    return {
      label: inert(label),
      description: day && `${day.replace(/(....)(..)/, '$1-$2-')} ${hours}:${minutes} UTC`,
      path,
    };
  });
  if (items.length === 0) throw new Refusal('not-found', `No agent has worked ${id ? `on ${id}` : 'here'} yet.`);
  const picked =
    items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { placeHolder: 'Choose a step' });
  if (picked) await openFile(ledger, picked.path);
}

/** Runs a role, opens each decision that it puts to the user, and says how it ended. */
export async function runRole(
  project: Project,
  panels: DecisionPanels,
  words: [string, ...string[]],
  options: TaskOptions & { ticket?: string } = {},
) {
  const opened = new Set<string>();
  const openDecisions = ({ paths: changed }: { paths: string[] }) => {
    const ids = changed
      .filter((path) => path.startsWith(`${paths.decisions}/pending/`))
      .map((path) => baseName(path).replace(/\.json$/, ''));
    for (const decision of ids.flatMap((id) => (opened.has(id) ? [] : (findDecision(project.fresh(), id) ?? [])))) {
      opened.add(decision.id);
      if (decision.status === 'pending') showDecision(panels, project, decision);
    }
  };
  project.board.on('files', openDecisions);
  const { ok, notes = [] } = await runTaskForReport(project, words, { reveal: true, ...options }).finally(() =>
    project.board.off('files', openDecisions),
  );
  const text = inert(shorten(notes.join(' '), 600));
  if (ok && text) void vscode.window.showInformationMessage(text);
  else if (text)
    void vscode.window
      .showWarningMessage(text, 'Show Transcript')
      .then((show) => show && showTranscript(project, options.ticket).catch(() => undefined));
}

export function agentCommands(projects: Projects, panels: DecisionPanels): vscode.Disposable[] {
  /** Starts one task for each list of words. */
  const onTicket = (tasks: (id: string) => [string, ...string[]][]) => async (target: Target) => {
    const { project } = target;
    const { id } = await savedTicket(target);
    const busy = listActivities(project.writable(), id).find(isLive);
    if (busy) throw new Refusal('busy', `${busy.role} is at work on ${id} already.`);
    await project.saveCode();
    await askConsent(project);
    await Promise.all(tasks(id).map((words) => runRole(project, panels, words, { ticket: id })));
  };

  async function plan(argument: TicketArgument): Promise<unknown> {
    const isDraft = targetAt(projects, vscode.window.activeTextEditor?.document.uri)?.file.state === 'draft';
    if (argument ?? isDraft) return vscode.commands.executeCommand('ct2.planDraftWithAgent', argument);
    const project = await projectFor(projects);
    const prompt = 'What should change? Helm asks what it must, then puts its plan on a canvas.';
    const value =
      project && (await vscode.window.showInputBox({ title: 'Plan with Agent', prompt, ignoreFocusOut: true }));
    if (!project || !value?.trim()) return;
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
      onTicket((id) => [['helm', '--wait', '--ticket', id]]),
    ),
    ticketCommand(
      projects,
      'ct2.build',
      buildable,
      onTicket((id) => [['forge', '--ticket', id]]),
    ),
    ticketCommand(
      projects,
      'ct2.reviewWithAgents',
      ['in-review'],
      onTicket((id) => SIDES.map((side) => [`lens-${side}`, '--ticket', id])),
    ),
    ticketCommand(
      projects,
      'ct2.run',
      [...buildable, 'in-review'],
      onTicket((id) => [['run', id]]),
    ),
    projectCommand(projects, 'ct2.runAll', (project) =>
      askConsent(project).then(() => runRole(project, panels, ['run'])),
    ),
    ticketCommand(
      projects,
      'ct2.stop',
      { states: STATES, only: ({ agents }) => agents !== undefined, none: 'No agent is at work on a ticket.' },
      ({ project, file }) => runTask(project, ['stop', file.id]),
    ),
    ticketCommand(projects, 'ct2.showTranscript', STATES, ({ project, file }) => showTranscript(project, file.id)),
    projectCommand(projects, 'ct2.doctor', (project) => runTask(project, ['doctor'], { reveal: true })),
    projectCommand(projects, 'ct2.tryCheckout', (project) =>
      runTask(project, ['doctor', '--checkout'], { reveal: true }),
    ),
  ];
}
