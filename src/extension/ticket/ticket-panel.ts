import * as vscode from 'vscode';
import { editAndReseal } from '../../app/revise';
import { resealProblems } from '../../core/lifecycle/seal';
import { editTicket } from '../../core/tickets/edit';
import { type FormField, formOf, withForm } from '../../core/tickets/form';
import { projectCommands } from '../../core/verify/bind';
import type { TicketChanges } from '../../features/board/changes';
import { changesOf } from '../../features/board/changes';
import { hintsOf, ticketViewOf } from '../../features/board/ticket-view';
import { answer } from '../../features/decisions/questions';
import { inPlainWords } from '../../ledger/model/plain-words';
import { Refusal, withoutRepeats } from '../../ledger/model/problem';
import { Ledger } from '../../ledger/reader/ledger';
import { EventFollower } from '../../ledger/records/agent-events';
import { readSubmission } from '../../ledger/records/submission';
import { Catalog, ticketWith } from '../../ledger/tickets/catalog';
import { readTicket, Ticket } from '../../ledger/tickets/ticket';
import { describeError } from '../../system/errors';
import { oneLine } from '../../system/terminal-text';
import { BusyTickets } from '../moves/busy-tickets';
import { OFFER_COMMANDS } from '../moves/commands';
import { performMove } from '../moves/moves';
import { tellBuilder } from '../moves/tell-builder';
import type { Project } from '../projects/project';
import { Projects } from '../projects/projects';
import { savedTicket } from '../projects/target';
import { openChanges } from '../proof/code-diff';
import { Owner } from '../ui/disposables';
import { confirm, reasonOf } from '../ui/failures';
import { log } from '../ui/log';
import { shorten } from '../ui/text';
import { KeptEdits } from '../webviews/kept-edits';
import type { Page, PageView } from '../webviews/page';
import { ActivityFeed } from './activity-feed';
import { ACTIONS, Edits, type FromTicket, type ToTicket } from './protocol';
import { tryCheck } from './try-check';

const REDRAW_MS = 20;

export interface Services {
  projects: Projects;
  busy: BusyTickets;
  kept: KeptEdits;
  /** The user has done something in this panel. */
  onUse: () => void;
}

export const editsKeyOf = (project: Project, id: string): string => `ticket:${project.key}:${id}`;

export const tabTitleOf = ({ id, title }: Pick<Ticket, 'id' | 'title'>): string =>
  shorten(oneLine(`${id} ${title}`), 40);

/** The host side of one ticket's panel. It follows the ticket from state to state. */
export class TicketPanel extends Owner implements Page<FromTicket> {
  private isListening = false;
  private lastShown = '';
  private changes: { key: string; found?: TicketChanges } = { key: '' };
  private readonly closed = new AbortController();
  private redraw: NodeJS.Timeout | undefined;
  private readonly feed = this.own(
    new ActivityFeed(
      () => new EventFollower(this.project.fresh(), this.id),
      (rows, isWhole) => this.post({ kind: 'activity', rows, isWhole }),
    ),
  );

  constructor(
    private readonly page: PageView<ToTicket>,
    private readonly project: Project,
    private readonly id: string,
    private readonly services: Services,
  ) {
    super();
    const { projects, busy } = services;
    const again = () => (this.redraw ??= setTimeout(() => this.show(), REDRAW_MS));
    this.own(
      projects.onDidChange(again),
      projects.onDidTouch((touch) => touch.project === project && again()),
      busy.onDidChange(again),
      busy.onDidRefuse(
        ({ target, refusal }) => target.project === project && target.file.id === id && this.showRefusal(refusal),
      ),
      page.panel!.onDidChangeViewState(() => this.show()),
      { dispose: () => (this.closed.abort(), clearTimeout(this.redraw), projects.setPanelTicket(this, undefined)) },
    );
  }

  get ledger(): Ledger {
    return this.project.view;
  }

  private get editsKey(): string {
    return editsKeyOf(this.project, this.id);
  }

  /** From the disk, since an edit or a move is there before the board has heard of it. */
  private find(): { catalog: Catalog; ticket?: Ticket } {
    const known = this.project.board.catalog;
    const [disk, [file]] = [this.project.fresh(), known.withId(this.id)];
    const ticket = file && readTicket(disk, file);
    return ticket ? { catalog: known, ticket } : { catalog: new Catalog(disk), ticket: ticketWith(disk, this.id) };
  }

  private post(message: ToTicket): void {
    if (this.isListening && !this.closed.signal.aborted) this.page.post(message);
  }

  private show(): void {
    this.redraw = void clearTimeout(this.redraw);
    const [{ project, page, services }, { catalog, ticket }] = [this, this.find()];
    const { board, readOnly, key } = project;
    this.isListening &&= page.visible;
    services.projects.setPanelTicket(this, ticket && page.panel!.active ? { project, file: ticket } : undefined);
    if (ticket) page.panel!.title = tabTitleOf(ticket);
    if (!this.isListening) return this.feed.dispose();

    const surroundings = {
      work: board.workOn(ticket?.path ?? ''),
      landings: board.landings,
      movedOn: board.movedOn,
      scopes: ticket?.state === 'draft' ? board.openScopes : [],
    };
    const view = ticket && ticketViewOf(catalog, ticket, surroundings);
    const busy = ticket && services.busy.on({ project, file: ticket });
    const suggestions = ticket?.state === 'done' ? [] : projectCommands(project.fresh()).map(({ command }) => command);
    const message: ToTicket = view
      ? { kind: 'view', view, project: key, readOnly, suggestions, busy: busy && (busy.doing ?? 'Running the checks') }
      : { kind: 'gone' };
    const shown = JSON.stringify(message);
    if (shown !== this.lastShown) this.post(message);
    this.lastShown = shown;
    this.feed.update(Boolean(view?.card.agents));
    if (ticket && !ticket.fault && vscode.workspace.isTrusted)
      void this.showChanges(ticket, surroundings.work?.fingerprint);
  }

  /** Git is asked only when the code may differ. */
  private async showChanges(ticket: Ticket, fingerprint: string | undefined): Promise<void> {
    const key = [
      ticket.path,
      ticket.round,
      fingerprint ?? readSubmission(this.ledger, ticket.id, ticket.round)?.fingerprint,
    ].join();
    if (key === this.changes.key) return;
    const changes = (this.changes = { ...this.changes, key });
    changes.found = await changesOf(this.project.fresh(), ticket).catch(
      (error: unknown) => void log.warn(describeError(error)),
    );
    if (changes === this.changes) this.post({ kind: 'changes', changes: changes.found });
  }

  private showRefusal(refusal: Refusal): void {
    const problems = withoutRepeats(refusal.problems).map(({ message }) => inPlainWords(message));
    this.post({ kind: 'refused', message: reasonOf(refusal), problems });
  }

  async receive(message: FromTicket): Promise<unknown> {
    const { project, services } = this;
    if (message.kind === 'ready') return this.start();
    services.onUse();
    const ticket = new Catalog(project.fresh()).read(this.id);
    const card = { ct2Project: project.key, ct2Path: ticket.path };
    switch (message.kind) {
      case 'move':
        return performMove(services.busy, { project, file: ticket, fromBoard: true, fromPanel: true }, message.move);
      case 'offer':
        return vscode.commands.executeCommand(OFFER_COMMANDS[message.offer], card);
      case 'act':
        return vscode.commands.executeCommand(ACTIONS[message.action], card, message.criterion);
      case 'keep':
        return this.keep(ticket, message.edits);
      case 'save':
        return this.save(ticket, message.edits);
      case 'reseal':
        return services.busy.run(
          { target: { project, file: ticket, fromBoard: true, fromPanel: true }, doing: 'Seal' },
          () => this.reseal(ticket, message.edits),
        );
      case 'try':
        return this.tryOut(message.command);
      case 'diff':
        return this.changes.found && openChanges(project, ticket, this.changes.found, message.path);
      case 'answer':
        return answer(project.writable(), message.id, [message.choice]);
      case 'say':
        return tellBuilder({ project, file: ticket }, message.text).then(
          () => this.post({ kind: 'said' }),
          (error: unknown) => this.post({ kind: 'said', error: inPlainWords(describeError(error)) }),
        );
    }
  }

  private start(): void {
    [this.isListening, this.lastShown, this.changes] = [true, '', { key: '' }];
    this.feed.restart();
    this.show();
    const { data: edits } = Edits.safeParse(this.services.kept.get(this.editsKey));
    if (edits) this.post({ kind: 'kept', edits });
  }

  private keep(ticket: Ticket, edits: Edits): void {
    this.services.kept.set(
      this.editsKey,
      edits.isUnsealing || Object.keys(edits.change).length > 0 ? edits : undefined,
    );
    if (!edits.isUnsealing) return;
    try {
      const edited = withForm(ticket, edits.change);
      this.post({ kind: 'hints', hints: hintsOf(edited, resealProblems(this.project.board.catalog, edited)) });
    } catch (error) {
      this.post({ kind: 'hints', hints: [{ message: describeError(error) }] });
    }
  }

  /** Unsaved typing in the Markdown file is somebody's edit too, so it is saved first and compared. */
  private async save(ticket: Ticket, { change, seen }: Edits): Promise<void> {
    const field = Object.keys(change)[0] as FormField;
    try {
      await savedTicket({ project: this.project, file: ticket });
      this.post({
        kind: 'saved',
        field,
        form: formOf(await editTicket(this.project.writable(), ticket.name, change, seen)),
      });
    } catch (error) {
      const [form, isConflict] = [
        formOf(new Catalog(this.project.fresh()).read(this.id)),
        error instanceof Refusal && error.code === 'conflict',
      ];
      this.post({
        kind: 'saved',
        field,
        form,
        isConflict,
        error: error instanceof Refusal ? reasonOf(error) : describeError(error),
      });
    }
  }

  private async reseal(ticket: Ticket, { change, seen }: Edits): Promise<void> {
    const isBegun = ticket.state !== 'backlog';
    const detail =
      'It goes to the backlog with its criteria unticked, and any agent on it is stopped. Its code is kept, and its plans and reviews are archived.';
    if (isBegun && !(await confirm(`Seal ${ticket.id} again with these changes?`, detail, 'Seal Again'))) return;
    await savedTicket({ project: this.project, file: ticket });
    await this.project.saveCode();
    await editAndReseal(this.project.writable(), ticket.name, change, seen);
    this.post({ kind: 'resealed' });
  }

  private async tryOut(command: string): Promise<void> {
    this.post({ kind: 'tried', command, result: { text: 'Running…' } });
    const result = await tryCheck(this.project, command, this.closed.signal).catch((error: unknown) => ({
      ok: false,
      text: describeError(error),
    }));
    this.post({ kind: 'tried', command, result });
  }
}
