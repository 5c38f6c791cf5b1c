import * as vscode from 'vscode';
import { withFinding, withFindingReplaced } from '../../core/reviews/draft';
import { Refusal } from '../../ledger/model/problem';
import { type Finding, SEVERITIES, type Severity, type WrittenFinding } from '../../ledger/records/sidecar';
import type { Projects } from '../projects/projects';
import { command } from '../ui/failures';
import type { ReviewDesk } from './desk';
import { editDraft, noReview, reviewAt } from './review';
import { type FindingComment, type FindingThreads, textOf } from './threads';

/** A comment, or a row of the Review view. */
type FindingArgument = Pick<FindingComment, 'uri' | 'finding'>;

function titleAndDetail(text: string): Pick<Finding, 'title' | 'detail'> {
  const [title = '', ...rest] = text.trim().split(/\r?\n/);
  if (title === '') throw new Refusal('usage', 'Say what is wrong. The first line becomes the title of the finding.');
  return { title, detail: rest.join('\n').trim() };
}

function setMode(comment: FindingComment, mode: vscode.CommentMode): void {
  const isEditing = mode === vscode.CommentMode.Editing;
  Object.assign(comment, { mode, body: textOf(comment.finding), contextValue: isEditing ? 'editing' : 'draft' });
  comment.thread.comments = [comment];
}

export function findingCommands(projects: Projects, desk: ReviewDesk, threads: FindingThreads): vscode.Disposable[] {
  async function add(finding: Finding): Promise<void> {
    if (!desk.current) throw noReview();
    await editDraft(desk.current, (draft) => withFinding(draft, finding));
  }

  const addAtLine =
    (severity: Severity) =>
    async ({ thread, text }: vscode.CommentReply) => {
      await add({
        severity,
        ...titleAndDetail(text),
        file: threads.reviewedFileAt(thread.uri),
        line: thread.range && thread.range.start.line + 1,
      });
      // The draft file draws its own thread.
      thread.dispose();
    };

  async function addGeneral(): Promise<void> {
    const title = await vscode.window.showInputBox({
      title: 'Add a Finding',
      prompt: 'What is wrong?',
      ignoreFocusOut: true,
    });
    const items = SEVERITIES.map((label) => ({
      label,
      description: label === 'BLOCKING' ? 'Must be fixed before approval' : 'Worth knowing',
    }));
    const severity =
      title && (await vscode.window.showQuickPick(items, { title: 'Add a Finding', ignoreFocusOut: true }))?.label;
    if (title && severity) await add({ severity, ...titleAndDetail(title) });
  }

  /** The finding is looked for again, since the draft may have been edited by hand. */
  async function change(
    { uri, finding }: FindingArgument,
    edit: (found: WrittenFinding) => Finding | undefined,
  ): Promise<void> {
    const review = reviewAt(projects, uri);
    if (!review) throw noReview();
    await editDraft(review, (draft) => {
      const found = draft.findings.find(
        ({ title, file, line }) => title === finding.title && file === finding.file && line === finding.line,
      );
      if (!found) throw new Refusal('not-found', 'That finding is no longer in your review.');
      return withFindingReplaced(draft, found, edit(found));
    });
  }

  return [
    command('ct2.finding.addBlocking', addAtLine('BLOCKING')),
    command('ct2.finding.addWarning', addAtLine('WARNING')),
    command('ct2.finding.cancel', ({ thread }: vscode.CommentReply) => thread.dispose()),
    command('ct2.finding.add', addGeneral),
    command('ct2.finding.delete', (argument: FindingArgument) => change(argument, () => undefined)),
    command('ct2.finding.toggleSeverity', (argument: FindingArgument) =>
      change(argument, (found) => ({ ...found, severity: found.severity === 'BLOCKING' ? 'WARNING' : 'BLOCKING' })),
    ),
    command('ct2.finding.edit', (comment: FindingComment) => setMode(comment, vscode.CommentMode.Editing)),
    command('ct2.finding.cancelEdit', (comment: FindingComment) => setMode(comment, vscode.CommentMode.Preview)),
    command('ct2.finding.save', async (comment: FindingComment) => {
      const text = typeof comment.body === 'string' ? comment.body : comment.body.value;
      await change(comment, (found) => ({ ...found, ...titleAndDetail(text) }));
      setMode(comment, vscode.CommentMode.Preview);
    }),
  ];
}
