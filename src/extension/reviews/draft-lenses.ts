import * as vscode from 'vscode';
import { paths } from '../../ledger/model/paths';
import { REVIEW_SECTIONS, Sidecar } from '../../ledger/records/sidecar';
import { lens } from '../editor/documents';
import type { Projects } from '../projects/projects';
import type { ReviewDesk } from './desk';
import { reviewAt } from './review';

const DRAFT_FILES = { scheme: 'file', pattern: `**/${paths.reviewDrafts}/*.md` };

export function provideDraftLenses(projects: Projects, desk: ReviewDesk): vscode.Disposable {
  return vscode.languages.registerCodeLensProvider(DRAFT_FILES, {
    onDidChangeCodeLenses: desk.onDidChange,
    provideCodeLenses(document) {
      const review = reviewAt(projects, document.uri);
      if (!review || review.project.readOnly) return [];
      const { uri } = document;
      const draft = new Sidecar('', review.side, review.ticket.round, document.getText());
      const grades = (draft.body.section(REVIEW_SECTIONS.grades)?.lines ?? []).flatMap(({ raw, number }) => {
        const ac = Number(/^-\s+AC(\d+):/.exec(raw)?.[1]);
        return ac
          ? [
              lens(number, 'Pass', 'ct2.review.pass', [{ uri, ac }]),
              lens(number, 'Fail', 'ct2.review.fail', [{ uri, ac }]),
            ]
          : [];
      });
      return [
        lens(1, '$(check) Approve', 'ct2.review.approve', [uri]),
        lens(1, '$(request-changes) Request Changes', 'ct2.review.reject', [uri]),
        lens(1, 'Discard', 'ct2.review.discard', [uri]),
        ...grades,
      ];
    },
  });
}
