import * as vscode from 'vscode';
import { type Change, changeSinceLastRound, submittedChange } from '../../core/reviews/change';
import { readSubmission } from '../../ledger/records/submission';
import { readTicket, type Ticket } from '../../ledger/tickets/ticket';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { codeFiles, openMultiDiff } from '../proof/code-diff';
import { Owner } from '../ui/disposables';
import { isSameFile } from '../ui/files';
import { log } from '../ui/log';
import { inert } from '../ui/text';
import { type Review, unfinishedReviews } from './review';

/** A submitted change that has been looked up. */
export interface OpenChange {
  project: Project;
  ticket: Ticket;
  change: Change;
}

/** What is being reviewed in this window. It is all found again from the draft files after a reload. */
export class ReviewDesk extends Owner {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  readonly onDidChange = this.changed.event;

  /** The unfinished review that the Review view and new comments belong to. */
  current: Review | undefined;
  private readonly changes = new Map<string, OpenChange>();

  constructor(private readonly projects: Projects) {
    super();
    this.own(
      projects.onDidChange(() => this.sync()),
      vscode.window.tabGroups.onDidChangeTabs(() => this.followTab()),
      vscode.window.tabGroups.onDidChangeTabGroups(() => this.followTab()),
      projects.onDidTouch(({ impact }) => impact && this.sync()),
      // With no snapshot the working files are on show, and the reviewer has to be told when they change.
      vscode.workspace.onDidSaveTextDocument(() => this.sync({ reloadUnpinned: true })),
    );
    this.sync();
  }

  /** The changes that were opened here, with their tickets as they are now, while that round is the current one. */
  get opened(): OpenChange[] {
    return [...this.changes].flatMap(([key, { project, ticket: then, change }]) => {
      const [file] = project.board.catalog.withId(then.id);
      const ticket = file && readTicket(project.view, file);
      return ticket && keyOf(project, ticket) === key ? { project, ticket, change } : [];
    });
  }

  changeOf(project: Project, ticket: Ticket): Change | undefined {
    return this.changes.get(keyOf(project, ticket))?.change;
  }

  select(review: Review): void {
    this.current = review;
    this.changed.fire();
  }

  /** How the titles of a ticket's diffs begin. */
  private titleOf({ folder }: Project, { id }: Ticket): string {
    return `Review of ${id}${this.projects.withLedger.length > 1 ? ` in ${folder.name}` : ''},`;
  }

  /** The review whose diff, or one of whose files, is in front. */
  private inFront(reviews: Review[]): Review | undefined {
    const { label = '', input } = vscode.window.tabGroups.activeTabGroup.activeTab ?? {};
    const uri =
      input instanceof vscode.TabInputTextDiff
        ? input.modified
        : input instanceof vscode.TabInputText
          ? input.uri
          : undefined;
    const revision = uri && codeFiles.sourceOf(uri)?.revision;
    return reviews.find(
      ({ project, ticket, uri: draft }) =>
        label.startsWith(this.titleOf(project, ticket)) ||
        (uri && isSameFile(uri, draft)) ||
        (revision && revision === readSubmission(project.view, ticket.id, ticket.round)?.commit),
    );
  }

  /** Approve has to mean the ticket that is being read. */
  private followTab(): void {
    const review = this.inFront(unfinishedReviews(this.projects));
    if (!review || (this.current && isSameFile(review.uri, this.current.uri))) return;
    this.current = review;
    this.sync();
  }

  async showDiff(project: Project, ticket: Ticket, { sinceLast = false } = {}): Promise<void> {
    const whole = await this.load(project, ticket);
    const since = sinceLast ? await changeSinceLastRound(project.fresh(), ticket, whole) : undefined;
    const [{ files, range }, { caveat }] = [since ?? whole, whole];
    if (files.length === 0)
      return void vscode.window.showInformationMessage(inert(`Ticket ${ticket.id} changes no file. ${caveat ?? ''}`));
    await openMultiDiff(
      project,
      `${this.titleOf(project, ticket)} ${since ? 'changes since the last review' : 'all changes'}`,
      files,
      range ?? {},
    );
    // As a preview, it would be replaced by the first file that the reviewer opens.
    await vscode.commands.executeCommand('workbench.action.keepEditor');
  }

  async closeDiff(project: Project, ticket: Ticket): Promise<void> {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(({ label, isDirty }) => !isDirty && label.startsWith(this.titleOf(project, ticket))),
    );
  }

  private async load(project: Project, ticket: Ticket): Promise<Change> {
    const change = await submittedChange(project.writable(), ticket);
    this.changes.set(keyOf(project, ticket), { project, ticket, change });
    this.changed.fire();
    return change;
  }

  private sync({ reloadUnpinned = false } = {}): void {
    const reviews = unfinishedReviews(this.projects).filter(({ project }) => !project.readOnly);
    const review =
      reviews.find(({ uri }) => this.current && isSameFile(uri, this.current.uri)) ??
      this.inFront(reviews) ??
      reviews[0];
    this.current = review;
    this.changed.fire();
    const known = review && this.changeOf(review.project, review.ticket);
    if (!review || (known && (known.range || !reloadUnpinned))) return;
    this.load(review.project, review.ticket).catch((error: Error) =>
      log.warn(`The change of ${review.ticket.id} could not be read:`, error),
    );
  }
}

/** A revised ticket starts again at round 0, so the submission's time is part of it. */
const keyOf = ({ key, view }: Project, { id, round }: Ticket): string =>
  `${key} ${id} ${round} ${readSubmission(view, id, round)?.timestamp}`;
