import * as vscode from 'vscode';
import { paths } from '../../ledger/paths';
import { Refusal } from '../../ledger/problem';
import { readSidecars } from '../../ledger/records/sidecar';
import { removeFile } from '../../ledger/store/disk';
import { SIDES } from '../../ledger/vocabulary';
import { startDraft, withGrade } from '../../workflow/reviews/draft';
import type { Activity } from '../moves/activity';
import type { Projects } from '../projects/projects';
import { savedTicket, type Target, ticketCommand } from '../projects/target';
import { command, confirm, showFailure } from '../ui/failures';
import { openFile, tabsOf } from '../ui/files';
import { inert } from '../ui/text';
import { publish, reconcile } from './publishing';
import { chooseSide, editDraft, type Review, reviewAt, savedDraft, unfinishedReviews } from './review';

/** Lenses pass the draft's address, alone or with a criterion. */
type ReviewArgument = vscode.Uri | { uri: vscode.Uri; ac?: number } | undefined;

async function resolveReview(projects: Projects, uri: vscode.Uri | undefined): Promise<Review | undefined> {
  const given = reviewAt(projects, uri) ?? reviewAt(projects, vscode.window.activeTextEditor?.document.uri);
  const reviews = given ? [given] : unfinishedReviews(projects);
  if (reviews.length === 0)
    throw new Refusal('not-found', 'No review is under way. Start one with "CT2: Review Ticket".');
  const items = reviews.map((review) => ({
    label: inert(`${review.ticket.id} ${review.ticket.title}`),
    description: review.side,
    review,
  }));
  return items.length === 1
    ? reviews[0]
    : (await vscode.window.showQuickPick(items, { placeHolder: 'Choose a review' }))?.review;
}

async function discard(review: Review): Promise<void> {
  const { project, ticket, side, uri } = review;
  if (!(await confirm(`Discard your review of ${ticket.id}?`, 'Its comments and grades are deleted.', 'Discard')))
    return;
  await savedDraft(review);
  await vscode.window.tabGroups.close(tabsOf(uri));
  removeFile(project.writable(), paths.reviewDraft(ticket.id, side, ticket.round));
}

export function reviewCommands(projects: Projects, activity: Activity, memory: vscode.Memento): vscode.Disposable[] {
  const reviewCommand = (name: string, run: (review: Review, ac: number) => unknown) =>
    command(name, async (argument: ReviewArgument) => {
      const { uri, ac = 0 } = argument instanceof vscode.Uri ? { uri: argument } : (argument ?? {});
      const review = await resolveReview(projects, uri);
      try {
        if (review) await run(review, ac);
      } catch (error) {
        showFailure(error, review?.project.view);
      }
    });
  const busy = (target: Target, work: () => Promise<void>) => activity.run({ target, move: 'review' }, work);
  const settle = (target: Target) =>
    busy(target, async () => reconcile(target.project, await savedTicket(target), memory));

  async function open(target: Target): Promise<void> {
    const ledger = target.project.writable();
    const ticket = await savedTicket(target);
    if (readSidecars(ledger, ticket.id, ticket.round).length === SIDES.length) return settle(target);
    const side = await chooseSide(target.project, ticket);
    if (side) await openFile(ledger, (await startDraft(ledger, ticket, side)).path, { preview: false });
  }

  const verdictCommand = (name: string, verdict: 'approved' | 'rejected') =>
    reviewCommand(name, (review) =>
      busy({ project: review.project, file: review.ticket }, () => publish(review, verdict, memory)),
    );

  return [
    ticketCommand(projects, 'ct2.review', ['in-review'], open),
    ticketCommand(projects, 'ct2.reconcile', ['in-review'], settle),
    verdictCommand('ct2.review.approve', 'approved'),
    verdictCommand('ct2.review.reject', 'rejected'),
    reviewCommand('ct2.review.discard', discard),
    reviewCommand('ct2.review.pass', (review, ac) => editDraft(review, (draft) => withGrade(draft, ac, true))),
    reviewCommand('ct2.review.fail', (review, ac) => editDraft(review, (draft) => withGrade(draft, ac, false))),
  ];
}
