import * as vscode from 'vscode';
import { startDraft, withGrade } from '../../core/reviews/draft';
import { MOVES } from '../../core/tickets/move-table';
import { paths } from '../../ledger/model/paths';
import type { Verdict } from '../../ledger/model/vocabulary';
import { removeFile } from '../../ledger/store/disk';
import type { BusyTickets } from '../moves/busy-tickets';
import type { Projects } from '../projects/projects';
import { savedTicket, type Target, ticketCommand } from '../projects/target';
import { command, confirm, showFailure } from '../ui/failures';
import { tabsOf } from '../ui/files';
import { missedClick, setContext } from '../ui/tree';
import type { ReviewDesk } from './desk';
import { publish, reconcile } from './publishing';
import { editDraft, noReview, type Review, reviewAt, reviewOf, savedDraft, sideToDraft } from './review';

/** Lenses and rows pass the draft's address, alone or with a criterion. */
type ReviewArgument = vscode.Uri | { uri?: vscode.Uri; ac?: number } | undefined;

const grade = (pass: boolean) => (review: Review, ac: number) => {
  if (ac === 0) throw missedClick();
  return editDraft(review, (draft) => withGrade(draft, ac, pass));
};

export function reviewCommands(
  projects: Projects,
  busy: BusyTickets,
  desk: ReviewDesk,
  memory: vscode.Memento,
): vscode.Disposable[] {
  const reviewCommand = (name: string, run: (review: Review, ac: number) => unknown) =>
    command(name, async (argument: ReviewArgument) => {
      const { uri, ac = 0 } = argument instanceof vscode.Uri ? { uri: argument } : (argument ?? {});
      const review = uri
        ? reviewAt(projects, uri)
        : (reviewAt(projects, vscode.window.activeTextEditor?.document.uri) ?? desk.current);
      if (!review) throw noReview();
      try {
        await run(review, ac);
      } catch (error) {
        showFailure(error, review.project.view);
      }
    });
  const whileBusy = (target: Target, work: () => Promise<unknown>) =>
    busy.run({ target, doing: MOVES.review.label }, work);
  const reconcileTicket = (target: Target) =>
    whileBusy(target, async () => reconcile(target.project, await savedTicket(target), memory));

  async function open(target: Target): Promise<void> {
    const { project } = target;
    const ledger = project.writable();
    const ticket = await savedTicket(target);
    const side = sideToDraft(ledger, ticket);
    if (!side) return reconcileTicket(target);
    await startDraft(ledger, ticket, side, { isOpening: true });
    desk.select(reviewOf(project, ticket, side));
    await setContext('reviewing', true);
    await vscode.commands.executeCommand('ct2.reviewDesk.focus');
    await desk.showDiff(project, ticket, { sinceLast: true });
  }

  async function close({ project, ticket, uri }: Review): Promise<void> {
    await vscode.window.tabGroups.close(tabsOf(uri));
    await desk.closeDiff(project, ticket);
    // The Review view is about to go, and VS Code would fall back to the Explorer.
    await vscode.commands.executeCommand('workbench.view.extension.ct2');
  }

  const finish = (verdict: Verdict) => (review: Review) =>
    whileBusy({ project: review.project, file: review.ticket }, () =>
      publish(review, verdict, memory, () => close(review)),
    );

  async function discard(review: Review): Promise<void> {
    const { project, ticket, side } = review;
    if (!(await confirm(`Discard your review of ${ticket.id}?`, 'Its findings and grades are deleted.', 'Discard')))
      return;
    await savedDraft(review);
    await close(review);
    removeFile(project.writable(), paths.reviewDraft(ticket.id, side, ticket.round));
  }

  return [
    ticketCommand(projects, 'ct2.review', ['in-review'], open),
    ticketCommand(projects, 'ct2.reconcile', ['in-review'], reconcileTicket),
    ticketCommand(projects, 'ct2.showSubmitted', ['in-review', 'rejected', 'escalated', 'done'], async (target) =>
      desk.showDiff(target.project, await savedTicket(target)),
    ),
    reviewCommand('ct2.review.approve', finish('approved')),
    reviewCommand('ct2.review.reject', finish('rejected')),
    reviewCommand('ct2.review.discard', discard),
    reviewCommand('ct2.review.showDiff', ({ project, ticket }) => desk.showDiff(project, ticket)),
    reviewCommand('ct2.review.openDraft', ({ uri }) => vscode.window.showTextDocument(uri, { preview: false })),
    reviewCommand('ct2.review.pass', grade(true)),
    reviewCommand('ct2.review.fail', grade(false)),
  ];
}
