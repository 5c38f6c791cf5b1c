import * as vscode from 'vscode';
import { assertApprovable, finishedReview, openSides } from '../../app/review-by-hand';
import { moveDraft } from '../../core/reviews/draft';
import { isPublished } from '../../features/github/finalize';
import { capitalize, SIDE_NAMES, STATE_NAMES, type Side, type Verdict } from '../../ledger/model/vocabulary';
import { readSidecars, Sidecar } from '../../ledger/records/sidecar';
import { plural } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { askConsent } from '../moves/consent';
import type { Project } from '../projects/project';
import { runTask } from '../tasks/run';
import { confirm } from '../ui/failures';
import { uriOf } from '../ui/files';
import { inert } from '../ui/text';
import { savedDraft, type Review } from './review';

/** A merge cannot be taken back, so the editor asks once for each project before the first. */
async function mayPublish(project: Project, ticket: Ticket, memory: vscode.Memento, isFinal = true): Promise<boolean> {
  await askConsent(project);
  const ledger = project.fresh();
  const approved =
    isFinal && readSidecars(ledger, ticket.id, ticket.round).every(({ verdict }) => verdict === 'approved');
  const key = `mayPublish:${project.key}`;
  if (!approved || !isPublished(ledger, ticket, 'approved') || memory.get(key)) return true;
  const detail =
    'harness.yaml asks CT2 to merge its pull request now. If you allow it, you will not be asked again for this project.';
  const allowed =
    (await confirm(`Let the verdict on ${ticket.id} reach GitHub?`, detail, 'Allow', 'Not This Time')) === 'Allow';
  if (allowed) await memory.update(key, true);
  return allowed;
}

function sayOutcome(project: Project, { name }: Ticket): void {
  const ledger = project.fresh();
  const ticket = openTicket(ledger, name);
  const { id, state, branch, path } = ticket;
  const missing = openSides(ledger, ticket).map((side) => SIDE_NAMES[side]);
  if (state === 'in-review')
    return void vscode.window.showInformationMessage(`${id} waits for its ${missing.join(' and ')} review.`);
  if (state !== 'done' || !branch) return void vscode.window.setStatusBarMessage(`${id}: ${STATE_NAMES[state]}.`, 6000);
  void vscode.window
    .showInformationMessage(`${id} is done. Landing merges it into the base branch.`, 'Land It')
    .then((land) => land && vscode.commands.executeCommand('ct2.land', uriOf(ledger, path)));
}

export async function reconcile(project: Project, ticket: Ticket, memory: vscode.Memento): Promise<void> {
  if (openSides(project.fresh(), ticket).length === 0)
    await runTask(project, [
      'reconcile',
      ticket.id,
      ...((await mayPublish(project, ticket, memory)) ? [] : ['--no-publish']),
    ]);
  sayOutcome(project, ticket);
}

async function askForSides({ project, ticket }: Review): Promise<Side[] | undefined> {
  const open = openSides(project.fresh(), ticket);
  const only = (side: Side) => `${capitalize(SIDE_NAMES[side])} Only`;
  const choices: Record<string, Side[]> =
    open.length > 1 ? { 'Give Both Reviews': open, [only('cc')]: ['cc'], [only('cx')]: ['cx'] } : { Approve: open };
  const what =
    open.length > 1
      ? 'A ticket needs two reviews, one of its quality and one of its correctness. If you give both, its card says so.'
      : `This is its ${SIDE_NAMES[open[0] ?? 'cc']} review.`;
  return choices[
    (await confirm(
      inert(`Approve ${ticket.id} ${ticket.title}?`),
      `${what} A review cannot be changed afterwards.`,
      ...Object.keys(choices),
    )) ?? ''
  ];
}

/** Empty where the findings say it already. */
async function askForReason({ ticket }: Review, draft: Sidecar): Promise<string | undefined> {
  const [title, consequence] = [
    inert(`Request changes to ${ticket.id} ${ticket.title}`),
    'The ticket goes back at once.',
  ];
  if (draft.blockers.length > 0)
    return (
      (await confirm(
        `${title}?`,
        `Your review has ${plural(draft.blockers.length, 'finding')} to fix. ${consequence}`,
        'Request Changes',
      )) && ''
    );
  const validateInput = (text: string) => (text.trim() === '' ? 'Say what has to change.' : undefined);
  return vscode.window.showInputBox({
    title,
    prompt: `What has to change? ${consequence}`,
    ignoreFocusOut: true,
    validateInput,
  });
}

/** Turns the draft into a review, for good. `onAgreed` runs unless the user backs out. */
export async function publish(
  review: Review,
  verdict: Verdict,
  memory: vscode.Memento,
  onAgreed: () => Promise<void>,
): Promise<void> {
  const { project, ticket, side } = review;
  const [ledger, isApproval] = [project.writable(), verdict === 'approved'];
  const draft = await savedDraft(review);
  if (isApproval) await assertApprovable(ledger, ticket);
  finishedReview(ledger, ticket, draft, verdict);
  const reason = isApproval ? '' : await askForReason(review, draft);
  const sides = isApproval ? await askForSides(review) : [side];
  if (reason === undefined || !sides) return;

  const isFinal = isApproval && sides.length === openSides(ledger, ticket).length;
  const flags = [`--as=${sides.length > 1 ? 'both' : SIDE_NAMES[sides[0]!]}`, isApproval ? '--approve' : '--reject'];
  if (!(await mayPublish(project, ticket, memory, isFinal))) flags.push('--no-publish');
  await onAgreed();
  if (!sides.includes(side)) moveDraft(ledger, ticket, await savedDraft(review), sides[0]!);
  if (await runTask(project, ['review', ticket.id, ...flags], { text: { flag: '--reason-file', value: reason } }))
    sayOutcome(project, ticket);
}
