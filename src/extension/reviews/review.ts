import * as vscode from 'vscode';
import { openSides } from '../../app/review-by-hand';
import { readDraft, saveDraft } from '../../core/reviews/draft';
import { baseName, folderOf, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { SIDE_NAMES, type Side } from '../../ledger/model/vocabulary';
import { Ledger } from '../../ledger/reader/ledger';
import { parseSidecarName, type Sidecar } from '../../ledger/records/sidecar';
import { readTicket, type Ticket } from '../../ledger/tickets/ticket';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { isSameFile, saveDocuments, uriOf } from '../ui/files';

/** A review that a person has started. Its whole state is its draft file, so it survives a reload. */
export interface Review {
  project: Project;
  ticket: Ticket;
  side: Side;
  /** Of the draft. Commands take it as their argument. */
  uri: vscode.Uri;
}

export const noReview = () => new Refusal('not-found', 'No review is under way. Start one with "CT2: Review Ticket".');

export const reviewOf = (project: Project, ticket: Ticket, side: Side): Review => ({
  project,
  ticket,
  side,
  uri: uriOf(project.view, paths.reviewDraft(ticket.id, side, ticket.round)),
});

/** The review that a draft file belongs to, while its ticket is still in that round of review. */
export function reviewAt(projects: Projects, uri: vscode.Uri | undefined): Review | undefined {
  const held = uri && projects.holding(uri);
  const name = held && folderOf(held.path) === paths.reviewDrafts ? parseSidecarName(baseName(held.path)) : undefined;
  if (!held || !name) return undefined;
  const { catalog } = held.project.board;
  const file = catalog.withId(name.id).find(({ state }) => state === 'in-review');
  const ticket = file && readTicket(catalog.ledger, file);
  return ticket?.round === name.round ? reviewOf(held.project, ticket, name.side) : undefined;
}

export function unfinishedReviews(projects: Projects): Review[] {
  return projects.withLedger.flatMap((project) => {
    const folder = uriOf(project.view, paths.reviewDrafts);
    return project.view
      .list(paths.reviewDrafts)
      .sort()
      .flatMap((name) => reviewAt(projects, vscode.Uri.joinPath(folder, name)) ?? []);
  });
}

/** The draft on disk, once any unsaved typing is there too. */
export async function savedDraft({ project, ticket, side, uri }: Review): Promise<Sidecar> {
  await saveDocuments((each) => isSameFile(each, uri));
  const draft = readDraft(project.fresh(), ticket, side);
  if (!draft)
    throw new Refusal('not-found', `The ${SIDE_NAMES[side]} review of ${ticket.id} has been published or discarded.`);
  return draft;
}

export async function editDraft(review: Review, edit: (draft: Sidecar) => Sidecar): Promise<void> {
  const ledger = review.project.writable();
  const draft = await savedDraft(review);
  saveDraft(ledger, draft, edit(draft));
}

/** The side whose draft holds the user's notes: one that is begun, or the first that is missing. */
export function sideToDraft(ledger: Ledger, ticket: Ticket): Side | undefined {
  const open = openSides(ledger, ticket);
  return open.find((side) => ledger.exists(paths.reviewDraft(ticket.id, side, ticket.round))) ?? open[0];
}
