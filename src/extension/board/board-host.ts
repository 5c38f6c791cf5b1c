import * as vscode from 'vscode';
import { createTicket } from '../../core/tickets/create';
import { reorderTicket } from '../../core/tickets/edit';
import { compareCards } from '../../features/board/card';
import { baseName, paths } from '../../ledger/model/paths';
import { withoutRepeats } from '../../ledger/model/problem';
import { compareIds, STATES } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { liveRun } from '../../ledger/records/running';
import { type TicketFile, ticketFileAt } from '../../ledger/tickets/ticket';
import { describeError } from '../../system/errors';
import type { BusyTickets } from '../moves/busy-tickets';
import { OFFER_COMMANDS } from '../moves/commands';
import { performMove } from '../moves/moves';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { Owner } from '../ui/disposables';
import { reasonOf } from '../ui/failures';
import { openFile, uriOf } from '../ui/files';
import type { Page, PageView } from '../webviews/page';
import type { BoardHeader, FromBoard, ToBoard } from './protocol';

/** One message is serialised in one go, so a long board is sent in parts. */
const CARDS_PER_MESSAGE = 1000;
/** Of each state. The rest waits until these are on screen. */
const FIRST_CARDS = 50;

/** One board, in the sidebar or an editor. It sends the cards once and patches from then on. */
export class BoardHost extends Owner implements Page<FromBoard> {
  private shown: Project | undefined;
  /** Paths of the cards that the view has yet to get. */
  private unsent: string[] = [];
  private isListening = false;

  constructor(
    private readonly view: PageView<ToBoard>,
    private readonly projects: Projects,
    private readonly busy: BusyTickets,
  ) {
    super();
    projects.current?.board.makeWay();
    this.own(
      projects.onDidChange(() =>
        projects.current === this.shown ? this.post({ kind: 'header', header: this.header() }) : this.reset(),
      ),
      projects.onDidPatch(({ project, patch }) => {
        if (project === this.shown)
          this.post({ kind: 'patch', cards: patch.cards, removed: patch.removed.map(({ path }) => path) });
      }),
      projects.onDidTouch(
        ({ impact }) => impact?.paths.includes(paths.liveRun) && this.post({ kind: 'header', header: this.header() }),
      ),
      busy.onDidChange(() => this.postBusy()),
      busy.onDidRefuse(({ target, refusal }) => {
        const [message, { problems }] = [reasonOf(refusal), refusal];
        if (target.project === this.shown && !target.fromPanel)
          this.post({ kind: 'refused', id: target.file.id, message, problems: withoutRepeats(problems) });
      }),
      { dispose: () => (this.isListening = false) },
    );
  }

  get ledger(): Ledger | undefined {
    return this.shown?.view;
  }

  /** A hidden view has lost its page, and says "ready" again when it is back. */
  private post(message: ToBoard): void {
    this.isListening &&= this.view.visible;
    if (this.isListening) this.view.post(message);
  }

  private header(): BoardHeader {
    const { shown } = this;
    return {
      projects: this.projects.withLedger.map(({ key, folder }) => ({ key, name: folder.name })),
      project: shown?.key,
      readOnly: shown?.readOnly,
      loading: Boolean(shown?.board.loading) || this.unsent.length > 0,
      isRunning: shown && liveRun(shown.fresh()) !== undefined,
    };
  }

  private reset(): void {
    this.shown = this.projects.current;
    const cards = this.shown?.board.cards ?? [];
    const inOrder = STATES.map((state) => cards.filter((card) => card.state === state).sort(compareCards));
    this.unsent = inOrder.flatMap((each) => each.slice(FIRST_CARDS)).map(({ path }) => path);
    this.post({ kind: 'reset', header: this.header(), cards: inOrder.flatMap((each) => each.slice(0, FIRST_CARDS)) });
    this.postBusy();
  }

  /** Each card is looked up as it is sent, so that it cannot undo a later patch. */
  private sendRest(): void {
    const cards = this.unsent.splice(0, CARDS_PER_MESSAGE).flatMap((path) => this.shown?.board.card(path) ?? []);
    this.post({ kind: 'patch', cards, removed: [] });
    if (this.unsent.length > 0 && this.isListening) setImmediate(() => this.sendRest());
    else this.post({ kind: 'header', header: this.header() });
  }

  private postBusy(): void {
    const busyTickets = this.shown ? this.busy.in(this.shown) : [];
    this.post({
      kind: 'busy',
      moves: Object.fromEntries(busyTickets.flatMap(({ target, doing }) => (doing ? [[target.file.id, doing]] : []))),
    });
  }

  async receive(message: FromBoard): Promise<void> {
    if (message.kind === 'init') return vscode.commands.executeCommand('ct2.init');
    if (message.kind === 'ready') {
      this.isListening = true;
      return this.reset();
    }

    const project = message.kind === 'selectProject' ? this.projects.byKey(message.key) : this.shown;
    if (!project) return;
    switch (message.kind) {
      case 'selectProject':
        return this.projects.select(project);
      case 'drawn':
        project.board.hurry();
        return this.sendRest();
      case 'deepen':
        return project.board.deepen(message.paths);
      case 'create':
        return this.create(project, message.title);
      case 'open':
        if (this.projects.holding(uriOf(project.view, message.path)))
          await openFile(project.view, message.path, { line: message.line });
        return;
      case 'offer':
        return vscode.commands.executeCommand(OFFER_COMMANDS[message.offer], uriOf(project.view, message.path));
      case 'act':
        return vscode.commands.executeCommand(`ct2.${message.action}`, uriOf(project.view, message.path));
      case 'agents':
        return vscode.commands.executeCommand(`ct2.${message.action}`, { project });
      case 'reorder':
        return this.reorder(project, message.path, message.side, message.other);
      case 'several':
        return this.several(
          project,
          message.paths.flatMap((path) => ticketFileAt(path) ?? []),
          message.action,
        );
      case 'move': {
        const file = ticketFileAt(message.path);
        if (file) await performMove(this.busy, { project, file, fromBoard: true }, message.move);
      }
    }
  }

  private async reorder(project: Project, path: string, side: 'before' | 'after', other: string): Promise<void> {
    const was = project.board.card(path)?.priority;
    const { id, priority } = await reorderTicket(project.writable(), baseName(path), side, baseName(other));
    if (priority !== was)
      void vscode.window.showInformationMessage(
        `${id} went from ${was} to ${priority} priority, since the backlog is sorted by priority.`,
      );
  }

  private async several(project: Project, files: TicketFile[], action: 'seal' | 'run'): Promise<void> {
    if (action === 'run') return vscode.commands.executeCommand('ct2.runSeveral', project, files);
    // Those that will be refused go last, so that the refusal stays on show.
    const blockersOf = ({ path }: TicketFile) => project.board.card(path)?.blockers.length ?? 0;
    for (const file of files.toSorted(
      (a, b) => Math.sign(blockersOf(a)) - Math.sign(blockersOf(b)) || compareIds(a.id, b.id),
    ))
      await performMove(this.busy, { project, file, fromBoard: true }, 'seal');
  }

  private async create(project: Project, title: string): Promise<void> {
    try {
      const { id, path } = await createTicket(project.writable(), { title });
      this.post({ kind: 'created' });
      this.post({ kind: 'reveal', id });
      // In an editor, the panel would hide the board on which more may be added.
      if (!this.view.panel) await vscode.commands.executeCommand('ct2.showTicket', uriOf(project.view, path));
    } catch (error) {
      this.post({ kind: 'created', error: describeError(error) });
    }
  }
}
