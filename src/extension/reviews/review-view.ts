import * as vscode from 'vscode';
import type { Change, FileChange } from '../../core/reviews/change';
import { doubtsOf, QUESTIONS } from '../../core/reviews/doubts';
import { readDraft } from '../../core/reviews/draft';
import { planPath } from '../../core/reviews/plan';
import { blockersOfLastRound } from '../../core/reviews/rework';
import { lensStatuses } from '../../core/reviews/visibility';
import { proofOf } from '../../core/verify/criteria-proof';
import { describeDoubt } from '../../core/verify/trials/doubts';
import { DOUBT_LABELS } from '../../features/board/marks';
import { outcomeOf } from '../../features/board/ticket-view';
import { baseName, folderOf } from '../../ledger/model/paths';
import { SIDE_NAMES } from '../../ledger/model/vocabulary';
import { otherSide, type Sidecar, type WrittenFinding } from '../../ledger/records/sidecar';
import { plural } from '../../ledger/text/lines';
import { startOfLine } from '../editor/documents';
import { fileAt, sidesOf, workingFile } from '../proof/code-diff';
import { PASSED_EARLY, PROOF_LOOKS } from '../proof/criterion-lenses';
import { Owner } from '../ui/disposables';
import { uriOf } from '../ui/files';
import { action, group, icon, looksOf, type Row, row, RowsView, setContext } from '../ui/tree';
import type { ReviewDesk } from './desk';
import type { Review } from './review';

const WARNING = icon('warning', 'list.warningForeground');
export const severityIcon = ({ severity }: WrittenFinding): vscode.ThemeIcon =>
  severity === 'BLOCKING' ? icon('error', 'list.errorForeground') : WARNING;

const openAt = (uri: vscode.Uri, line?: number) =>
  action('vscode.open', uri, line ? { selection: startOfLine(line) } : undefined);

function criteriaRows({ project, ticket, uri }: Review, draft: Sidecar): Row[] {
  const ticketUri = uriOf(project.view, ticket.path);
  return proofOf(project.view, ticket).map((proof) => {
    const { number: ac, label, state, commands, run, line } = proof;
    const grade = draft.grades.findLast((each) => each.ac === ac);
    const looks = PROOF_LOOKS[state];
    const evidence = row(outcomeOf(proof), {
      description: commands.join(', '),
      tooltip: [looks.meaning, ...commands].join('\n'),
      iconPath: icon(looks.icon, looks.color),
      command: run && action('ct2.showOutput', ticketUri, ac),
    });
    const early = proof.passedBeforeWork
      ? [row('passed before the work', { tooltip: PASSED_EARLY, iconPath: WARNING })]
      : [];
    return row(label, {
      id: `ac${ac}`,
      uri,
      ac,
      contextValue: 'criterion',
      iconPath: !grade
        ? icon('question')
        : grade.pass
          ? icon('thumbsup-filled', 'testing.iconPassed')
          : icon('thumbsdown-filled', 'testing.iconFailed'),
      accessibilityInformation: {
        label: `${label}, ${!grade ? 'not graded' : grade.pass ? 'passed' : 'failed'}`,
      },
      collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
      command: openAt(ticketUri, line),
      children: [evidence, ...early],
    });
  });
}

function findingRows({ project, uri }: Review, draft: Sidecar, change: Change | undefined): Row[] {
  return draft.findings.map((finding) => {
    const { title, severity, file, line, headingLine } = finding;
    return row(title, {
      uri,
      finding,
      contextValue: 'finding',
      description: [severity.toLowerCase(), file && `${baseName(file)}:${line ?? 1}`].filter(Boolean).join(' · '),
      iconPath: severityIcon(finding),
      command: file ? openAt(fileAt(project, file, change?.range?.commit), line) : openAt(uri, headingLine),
    });
  });
}

function doubtRows({ project, ticket }: Review): Row[] {
  return doubtsOf(project.view, ticket).map((doubt) =>
    row(DOUBT_LABELS[doubt.code], {
      description: doubt.accepted ? 'accepted' : QUESTIONS[doubt.code],
      tooltip: `${describeDoubt(doubt)}\n${QUESTIONS[doubt.code]}`,
      iconPath: doubt.accepted ? icon('check') : WARNING,
      command: action('ct2.showDoubts', uriOf(project.view, ticket.path), doubt.code),
    }),
  );
}

function planRows({ project: { view }, ticket }: Review): Row[] {
  const path = planPath(view, ticket);
  if (!path)
    return [
      ticket.planExemption ? row(`None: ${ticket.planExemption}`, {}) : row('There is no plan', { iconPath: WARNING }),
    ];
  const command = openAt(uriOf(view, path));
  const answers = blockersOfLastRound(view, ticket).map(({ title, resolved }) =>
    row(title, {
      description: resolved ? 'answered' : 'not answered',
      iconPath: resolved ? icon('reply') : WARNING,
      command,
    }),
  );
  return [row('Open the plan', { iconPath: icon('book'), command }), ...answers];
}

function fileRow({ project }: Review, change: Change, file: FileChange): Row {
  const { before, after } = sidesOf(project, file, change.range ?? {});
  return row(baseName(file.path), {
    resourceUri: workingFile(project, file.path),
    description: [folderOf(file.path), file.status].filter(Boolean).join(' · '),
    tooltip: file.from ? `${file.from} → ${file.path}` : file.path,
    command:
      before && after
        ? action('vscode.diff', before, after, `${baseName(file.path)} (submitted)`)
        : openAt((after ?? before)!),
  });
}

function rowsOf(review: Review, change: Change | undefined): Row[] {
  const { project, ticket, side } = review;
  const draft = readDraft(project.view, ticket, side);
  if (!draft) return [];
  const files = (some: FileChange[] = []) => some.map((file) => fileRow(review, change!, file));
  const graded = ticket.criteria.filter(({ number }) => draft.grades.some(({ ac }) => ac === number)).length;
  const findings = findingRows(review, draft, change);
  const whole = row('Show all changes', {
    iconPath: icon('diff-multiple'),
    command: action('ct2.review.showDiff', review.uri),
  });
  return [
    ...group('criteria', 'Criteria', criteriaRows(review, draft), {
      description: `${graded} of ${ticket.criteria.length} graded`,
    }),
    ...group('doubts', 'Questions for you', doubtRows(review), { iconPath: WARNING }),
    ...group('findings', 'Your findings', findings, { description: plural(draft.blockers.length, 'blocker') }),
    ...group('outside', 'Files that the ticket does not name', files(change?.outsideScope), { iconPath: WARNING }),
    ...group('tests', 'Changed or deleted tests', files(change?.alteredTests), { iconPath: WARNING }),
    ...group('plan', 'Plan', planRows(review)),
    ...group('verdict', 'Your verdict', [
      row('Approve…', {
        iconPath: icon('pass', 'testing.iconPassed'),
        command: action('ct2.review.approve', review.uri),
      }),
      row('Request Changes…', {
        iconPath: icon('error', 'testing.iconFailed'),
        command: action('ct2.review.reject', review.uri),
      }),
    ]),
    ...group('files', 'Files', [...(ticket.round > 0 ? [whole] : []), ...files(change?.files)], {
      description: String(change?.files.length),
    }),
  ];
}

/** What a reviewer needs beside the diff. It shows only while there is an unfinished review. */
export class ReviewView extends Owner {
  constructor(desk: ReviewDesk) {
    super();
    const changeOf = ({ project, ticket }: Review) => desk.changeOf(project, ticket);
    const rows = () => (desk.current ? rowsOf(desk.current, changeOf(desk.current)) : []);
    const tree = this.own(new RowsView('ct2.reviewDesk', rows));
    let shown = '';
    const update = () => {
      const review = desk.current;
      void setContext('reviewing', review !== undefined);
      // A redraw can swallow a click, so rows that look the same are kept.
      const looks = [review?.uri.toString(), review && changeOf(review)?.range?.commit, looksOf(rows())].join();
      if (looks !== shown) tree.refresh();
      shown = looks;
      if (!review) return;
      const { project, ticket, side } = review;
      const isOtherIn = lensStatuses(project.view, ticket)[otherSide(side)] !== 'pending';
      const notes = [
        `${ticket.id} ${ticket.title}.`,
        isOtherIn && `Yours is the ${SIDE_NAMES[side]} review.`,
        isOtherIn && 'The other review stays hidden until yours is in.',
        changeOf(review)?.caveat,
      ];
      tree.view.message = notes.filter(Boolean).join(' ');
    };
    this.own(desk.onDidChange(update));
    update();
  }
}
