/** Which ticket a command is about: the one it was given, the one in the editor, or one that the user picks. */
import * as vscode from 'vscode';
import { type Card, compareCards } from '../../features/board/card';
import { Refusal } from '../../ledger/model/problem';
import { type State, STATE_NAMES, STATES } from '../../ledger/model/vocabulary';
import { assertWhole, readTicket, type Ticket, type TicketFile, ticketFileAt } from '../../ledger/tickets/ticket';
import { command, showFailure } from '../ui/failures';
import { isSameFile, saveDocuments, uriOf } from '../ui/files';
import { inert } from '../ui/text';
import type { CardContext } from './card-context';
import type { Project } from './project';
import type { Projects } from './projects';

export interface Target {
  project: Project;
  file: TicketFile;
  /** It was asked for on a board, which is then where a refusal belongs. */
  fromBoard?: boolean;
  /** It came from the ticket's own panel, so the board leaves a refusal to that. */
  fromPanel?: boolean;
}

/** Lenses and editor menus pass the file, a tree row holds it, and a card's menu passes its context. */
export type TicketArgument =
  vscode.Uri | { uri?: vscode.Uri } | Pick<CardContext, 'ct2Project' | 'ct2Path'> | undefined;

export function targetAt(projects: Projects, uri: vscode.Uri | undefined): Target | undefined {
  const held = uri && projects.holding(uri);
  const file = held && ticketFileAt(held.path);
  return file && { project: held.project, file };
}

/** The ticket in front, as a panel or as a file. */
export const activeTicket = (projects: Projects): Target | undefined =>
  projects.panelTicket ?? targetAt(projects, vscode.window.activeTextEditor?.document.uri);

export function requireLedger(projects: Projects): Project[] {
  if (projects.withLedger.length > 0) return projects.withLedger;
  const way = projects.restorable.length > 0 ? 'CT2: Restore Deleted Tickets' : 'CT2: Set Up in This Folder';
  throw new Refusal('no-ledger', `CT2 is not set up in this workspace. Run "${way}" first.`);
}

export async function chooseProject(among: Project[], placeHolder: string): Promise<Project | undefined> {
  if (among.length <= 1) return among[0];
  const items = among.map((project) => ({ label: project.folder.name, description: project.key, project }));
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.project;
}

/** The project of the row that was clicked, or one that the user picks. */
export const projectFor = async (projects: Projects, row?: { uri?: vscode.Uri }): Promise<Project | undefined> =>
  (row?.uri && projects.holding(row.uri)?.project) ?? chooseProject(requireLedger(projects), 'Choose a project');

/** Registers a command that acts on a project: the one that it is given, or one that the user picks. */
export const projectCommand = (
  projects: Projects,
  name: string,
  run: (project: Project) => unknown,
): vscode.Disposable =>
  command(name, async (given?: { project?: Project }) => {
    const project = given?.project ?? (await projectFor(projects));
    try {
      if (project) await run(project);
    } catch (error) {
      showFailure(error, project?.view);
    }
  });

/** The tickets that a command offers when it has to ask. */
interface Choice {
  states: readonly State[];
  only?: (card: Card, project: Project) => boolean;
  /** What to say when there is none. */
  none?: string;
}

async function pickTicket(projects: Projects, { states, only, none }: Choice): Promise<Target | undefined> {
  const all = requireLedger(projects);
  const items = all.flatMap((project) =>
    // Rework comes first, as it does in pickup.
    states
      .toSorted((a, b) => Number(b === 'rejected') - Number(a === 'rejected'))
      .flatMap((state) =>
        project.board
          .cardsIn(state)
          .filter((card) => only?.(card, project) ?? true)
          .sort(compareCards)
          .map((card) => ({
            label: inert(`${card.id} ${card.title}`),
            description: [all.length > 1 && project.folder.name, STATE_NAMES[state]].filter(Boolean).join(' · '),
            target: { project, file: ticketFileAt(card.path)! },
          })),
      ),
  );
  if (items.length === 0)
    throw new Refusal(
      'not-found',
      none ??
        (states.length === STATES.length
          ? 'There is no ticket yet.'
          : `No ticket is in ${states.map((state) => STATE_NAMES[state]).join(' or ')}.`),
    );
  if (items.length === 1) return items[0]!.target;
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Choose a ticket', matchOnDescription: true }))
    ?.target;
}

async function resolveTarget(
  projects: Projects,
  argument: TicketArgument,
  choice: Choice,
): Promise<Target | undefined> {
  if (argument && 'ct2Path' in argument) {
    const [project, file] = [projects.byKey(argument.ct2Project), ticketFileAt(argument.ct2Path)];
    return project && file && { project, file, fromBoard: true };
  }
  const given = targetAt(projects, argument instanceof vscode.Uri ? argument : argument?.uri);
  const active = activeTicket(projects);
  return given ?? (active && choice.states.includes(active.file.state) ? active : pickTicket(projects, choice));
}

/** Registers a command that acts on one ticket. */
export function ticketCommand<Args extends unknown[]>(
  projects: Projects,
  name: string,
  choice: Choice | Choice['states'],
  run: (target: Target, ...args: Args) => unknown,
): vscode.Disposable {
  return command(name, async (argument: TicketArgument, ...args: Args) => {
    const target = await resolveTarget(projects, argument, 'states' in choice ? choice : { states: choice });
    try {
      if (target) await run(target, ...args);
    } catch (error) {
      showFailure(error, target?.project.view);
    }
  });
}

/** The ticket as it is on disk, once any unsaved typing is there too. */
export async function savedTicket({ project, file }: Target): Promise<Ticket> {
  const ledger = project.fresh();
  const uri = uriOf(ledger, file.path);
  // Saving a file that has moved would make a second copy of it.
  if (ledger.exists(file.path)) await saveDocuments((each) => isSameFile(each, uri));
  const ticket = readTicket(ledger, file);
  if (!ticket) throw new Refusal('not-found', `${file.name} is no longer in ${file.state}.`);
  return assertWhole(ticket);
}
