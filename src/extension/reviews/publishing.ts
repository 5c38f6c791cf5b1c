import * as vscode from 'vscode';
import { saveDraft, summaryOf, withVerdict } from '../../core/reviews/draft';
import { publicationProblems } from '../../core/reviews/publish';
import { isPublished } from '../../features/github/finalize';
import { baseName } from '../../ledger/model/paths';
import { errorsIn, Refusal } from '../../ledger/model/problem';
import { SIDES, type Verdict } from '../../ledger/model/vocabulary';
import { readSidecars } from '../../ledger/records/sidecar';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { askConsent } from '../moves/consent';
import type { Project } from '../projects/project';
import { runTask } from '../tasks/run';
import { confirm } from '../ui/failures';
import { type Review, savedDraft } from './review';

/** A merge cannot be taken back, so the editor asks once for each project before the first. */
async function mayPublish(project: Project, ticket: Ticket, memory: vscode.Memento): Promise<boolean> {
  await askConsent(project);
  const ledger = project.fresh();
  const approved = readSidecars(ledger, ticket.id, ticket.round).every(({ verdict }) => verdict === 'approved');
  const key = `mayPublish:${project.key}`;
  if (!approved || !isPublished(ledger, ticket, 'approved') || memory.get(key)) return true;
  const detail =
    'harness.yaml asks CT2 to merge its pull request now. If you allow it, you will not be asked again for this project.';
  const allowed =
    (await confirm(`Let the verdict on ${ticket.id} reach GitHub?`, detail, 'Allow', 'Not This Time')) === 'Allow';
  if (allowed) await memory.update(key, true);
  return allowed;
}

export async function reconcile(project: Project, ticket: Ticket, memory: vscode.Memento): Promise<void> {
  const { id, round } = ticket;
  const missing = SIDES.filter(
    (side) => !readSidecars(project.fresh(), id, round).some((sidecar) => sidecar.side === side),
  );
  if (missing.length > 0)
    return void vscode.window.showInformationMessage(`Ticket ${id} waits for a review from ${missing.join(' and ')}.`);
  await runTask(project, [
    'reconcile',
    id,
    String(round),
    ...((await mayPublish(project, ticket, memory)) ? [] : ['--no-publish']),
  ]);
  const { state } = new Catalog(project.fresh()).find(id);
  vscode.window.setStatusBarMessage(`Ticket ${id} is now in ${state}.`, 6000);
}

/** Turns the draft into this side's review, for good. False when the user backs out. */
export async function publish(review: Review, verdict: Verdict): Promise<boolean> {
  const { project, ticket } = review;
  const ledger = project.writable();
  const check = async (summary = '') => {
    const draft = await savedDraft(review);
    const finished = withVerdict(draft, ticket, verdict, summary);
    const faults = errorsIn(publicationProblems(ledger, ticket, finished));
    if (faults.length > 0) throw new Refusal('gate', 'The review cannot be published yet.', faults);
    return { draft, finished };
  };

  const { draft: sofar } = await check();
  const unsummarised = summaryOf(sofar) === '' || (verdict === 'rejected' && sofar.blockers.length === 0);
  const [verb, question] =
    verdict === 'approved' ? ['Approve', 'What did you check?'] : ['Reject', 'What has to change?'];
  const title = `${verb} ${ticket.id} as ${review.side}`;
  const warning = 'A published review cannot be changed.';
  const summary = unsummarised
    ? await vscode.window.showInputBox({
        title,
        prompt: `${question} ${warning}`,
        ignoreFocusOut: true,
        validateInput: (text) => (text.trim() === '' ? 'Write a line of summary.' : undefined),
      })
    : await confirm(`${title}?`, warning, verb);
  if (!summary) return false;

  const { draft, finished } = await check(summary);
  saveDraft(ledger, draft, finished);
  return runTask(project, ['sidecar-publish', draft.path, baseName(draft.path)]);
}
