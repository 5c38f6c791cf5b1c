import * as vscode from 'vscode';
import type { Change } from '../../core/reviews/change';
import { readDraft } from '../../core/reviews/draft';
import { blockersOfLastRound } from '../../core/reviews/rework';
import { visibleSidecars } from '../../core/reviews/visibility';
import { SIDE_NAMES } from '../../ledger/model/vocabulary';
import { readSidecars, type Sidecar, type WrittenFinding } from '../../ledger/records/sidecar';
import type { Ticket } from '../../ledger/tickets/ticket';
import { startOfLine } from '../editor/documents';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { fileAt } from '../proof/code-diff';
import { Owner } from '../ui/disposables';
import { isSameFile, openDocumentAt, uriOf } from '../ui/files';
import { log } from '../ui/log';
import type { ReviewDesk } from './desk';
import { fileToFix, lineNow, type Raised } from './finding-place';

/** A comment that stands for a finding. One of an unfinished review has the `uri` of its draft, as commands expect. */
export interface FindingComment extends vscode.Comment {
  finding: WrittenFinding;
  uri?: vscode.Uri;
  /** The file of the review that it is in. */
  review: vscode.Uri;
  thread: vscode.CommentThread;
}

interface Placed {
  at: vscode.Uri;
  finding: WrittenFinding;
  author: string;
  review: vscode.Uri;
  draft?: vscode.Uri;
  resolved?: boolean;
  /** On a working file, whose lines may have moved since the review. */
  raised?: Raised;
}

/** A deleted file can only be commented on as it was. */
const placeInChange = (project: Project, { range, files }: Change, file: string): vscode.Uri =>
  fileAt(
    project,
    file,
    files.some(({ path, status }) => path === file && status === 'deleted') ? range?.base : range?.commit,
  );

export const textOf = ({ title, detail }: WrittenFinding): string => [title, detail].filter(Boolean).join('\n\n');

const authorOf = ({ side, round, front }: Sidecar): string =>
  [front.text('author'), `${SIDE_NAMES[side]} review${round > 0 ? ` ${round + 1}` : ''}`].filter(Boolean).join(' · ');

const placed = (
  { view }: Project,
  sidecar: Sidecar,
  at: (file: string) => vscode.Uri,
  more: Partial<Placed> = {},
): Placed[] =>
  sidecar.findings.flatMap((finding) =>
    finding.file
      ? { at: at(finding.file), finding, author: authorOf(sidecar), review: uriOf(view, sidecar.path), ...more }
      : [],
  );

/** In rework the findings sit on the working files, where they are to be fixed. */
function onWorkingFiles(project: Project, ticket: Ticket): Placed[] {
  const { view } = project;
  const round = ticket.state === 'rejected' ? ticket.round : ticket.round - 1;
  const answered =
    ticket.state === 'rejected' ? [] : blockersOfLastRound(view, ticket).filter(({ resolved }) => resolved);
  return (round < 0 ? [] : readSidecars(view, ticket.id, round))
    .flatMap((sidecar) => placed(project, sidecar, (file) => fileToFix({ project, ticket, round, file })))
    .filter(({ at }) => view.exists(at.fsPath))
    .map((each) => ({
      ...each,
      raised: { project, ticket, round, file: each.finding.file!, line: each.finding.line },
      resolved: answered.some(({ title }) => title === each.finding.title),
    }));
}

/** Findings as comment threads. They are drawn from the review files, and hold nothing of their own. */
export class FindingThreads extends Owner {
  private readonly controller = this.own(vscode.comments.createCommentController('ct2', 'CT2 Reviews'));
  private readonly threads = new Map<string, vscode.CommentThread>();
  private readonly raised = new WeakMap<vscode.CommentThread, Raised>();
  private commentable = '';

  constructor(
    private readonly projects: Projects,
    private readonly desk: ReviewDesk,
  ) {
    super();
    this.controller.options = { prompt: 'Add a finding', placeHolder: 'What is wrong? The first line is its title.' };
    this.own(
      desk.onDidChange(() => this.sync()),
      vscode.workspace.onDidOpenTextDocument((document) => this.follow(document)),
    );
    this.sync();
  }

  /** The file of the current review that a document shows. */
  reviewedFileAt(uri: vscode.Uri): string | undefined {
    const review = this.desk.current;
    const change = review && this.desk.changeOf(review.project, review.ticket);
    return change?.files.find(({ path }) => isSameFile(placeInChange(review!.project, change, path), uri))?.path;
  }

  private findings(): Placed[] {
    const { current } = this.desk;
    const rework = this.projects.withLedger.flatMap((project) =>
      [...project.board.catalog.tickets(['rejected', 'in-progress'])].flatMap((ticket) =>
        onWorkingFiles(project, ticket),
      ),
    );
    const inDiffs = this.desk.opened.flatMap(({ project, ticket, change }) => {
      const at = (file: string) => placeInChange(project, change, file);
      const draft =
        current?.project === project && current.ticket.id === ticket.id
          ? readDraft(project.view, ticket, current.side)
          : undefined;
      // With one review in, whoever is here may yet write the other.
      const published =
        ticket.state === 'in-review' && readSidecars(project.view, ticket.id, ticket.round).length < 2
          ? []
          : visibleSidecars(project.view, ticket);
      return [
        ...published.flatMap((sidecar) => placed(project, sidecar, at)),
        ...(draft ? placed(project, draft, at, { draft: current?.uri }) : []),
      ];
    });
    return [...rework, ...inDiffs];
  }

  /** VS Code moves a thread with the typing, but knows nothing of what happened before the file was opened. */
  private follow(document: vscode.TextDocument): void {
    for (const thread of this.threads.values()) {
      const raised = isSameFile(thread.uri, document.uri) ? this.raised.get(thread) : undefined;
      if (raised)
        lineNow(raised, document).then(
          (line) => (thread.range = startOfLine(line)),
          (error: Error) => log.warn(String(error)),
        );
    }
  }

  private sync(): void {
    const keyOf = ({ at, finding, author, draft, resolved }: Placed) =>
      JSON.stringify([at.toString(), { ...finding, headingLine: 0 }, author, Boolean(draft), Boolean(resolved)]);
    const wanted = new Map(this.findings().map((each) => [keyOf(each), each]));
    for (const [key, thread] of this.threads) if (!wanted.has(key) && this.threads.delete(key)) thread.dispose();
    for (const [key, each] of wanted) {
      if (this.threads.has(key)) continue;
      const [thread, document] = [this.draw(each), openDocumentAt(each.at)];
      this.threads.set(key, thread);
      if (each.raised) this.raised.set(thread, each.raised);
      if (each.raised && document) this.follow(document);
    }

    const review = this.desk.current;
    const commentable = review && this.desk.changeOf(review.project, review.ticket) ? review.uri.toString() : '';
    if (commentable === this.commentable) return;
    this.commentable = commentable;
    // Setting the provider again is how VS Code is told to ask again.
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) =>
        this.reviewedFileAt(uri) ? [new vscode.Range(0, 0, lineCount - 1, 0)] : [],
    };
  }

  private draw({ at, finding, author, review, draft, resolved }: Placed): vscode.CommentThread {
    const thread = this.controller.createCommentThread(at, startOfLine(Math.max(1, finding.line ?? 1)), []);
    const comment: FindingComment = {
      finding,
      thread,
      review,
      uri: draft,
      // A plain string, since a review is untrusted and must not be drawn as Markdown.
      body: textOf(finding),
      author: { name: author },
      label: finding.severity,
      mode: vscode.CommentMode.Preview,
      contextValue: draft ? 'draft' : 'published',
    };
    return Object.assign(thread, {
      comments: [comment],
      canReply: false,
      label: draft ? 'Not yet published' : 'Finding',
      state: resolved ? vscode.CommentThreadState.Resolved : vscode.CommentThreadState.Unresolved,
      collapsibleState: resolved
        ? vscode.CommentThreadCollapsibleState.Collapsed
        : vscode.CommentThreadCollapsibleState.Expanded,
    });
  }
}
