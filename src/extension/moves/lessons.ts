import * as vscode from 'vscode';
import {
  addLesson,
  type Lesson,
  LESSON_CATEGORIES,
  lessonsForWork,
  listLessons,
  retireLesson,
  ruleFault,
} from '../../core/reviews/lessons';
import { baseName } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { type Finding, parseSidecarName } from '../../ledger/records/sidecar';
import { plural } from '../../ledger/text/lines';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { chooseProject, requireLedger } from '../projects/target';
import { command, showFailure } from '../ui/failures';
import { inert } from '../ui/text';

/** A published finding, and the review that holds it. */
export interface FindingSource {
  finding: Finding;
  review: vscode.Uri;
}

/** Lessons of one kind are grouped whatever they say, so each member's rule is shown. */
async function browse(project: Project, lessons: Lesson[]): Promise<void> {
  const items = lessons.flatMap(({ id, category, status, occurrences }) =>
    occurrences.map(({ rule, ticket }) => ({
      id,
      label: inert(rule),
      description: inert(`${category} · ${status} · from ${ticket}`),
    })),
  );
  if (items.length === 0)
    throw new Refusal('not-found', 'There are no lessons yet. "Save as Lesson" on a published finding makes one.');
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Lessons',
    placeHolder: 'Choose one to retire it',
    matchOnDescription: true,
  });
  const reason =
    picked &&
    (await vscode.window.showInputBox({
      title: 'Retire a Lesson',
      prompt: 'Why does it no longer hold? Those grouped with it go too.',
      ignoreFocusOut: true,
    }));
  if (picked && reason) retireLesson(project.writable(), picked.id, reason);
}

/** The digest at pickup. */
export function announceLessons(project: Project, ticket: Ticket): void {
  const lessons = lessonsForWork(project.fresh(), ticket.touchedFiles);
  if (lessons.length === 0) return;
  const message = `${plural(lessons.length, 'lesson')} for ${ticket.id}. ${lessons[0]!.rule}`;
  vscode.window
    .showInformationMessage(inert(message), 'Show Lessons')
    .then((choice) => choice && browse(project, lessons).catch(showFailure), showFailure);
}

async function saveAsLesson(projects: Projects, { finding, review }: FindingSource): Promise<void> {
  const held = projects.holding(review);
  const name = held && parseSidecarName(baseName(held.path));
  if (!held || !name) throw new Refusal('not-found', 'That review is no longer in this workspace.');
  const ledger = held.project.writable();
  const title = 'Save as Lesson';
  const rule = await vscode.window.showInputBox({
    title,
    prompt: 'What should be done next time?',
    value: finding.title,
    ignoreFocusOut: true,
    validateInput: ruleFault,
  });
  const picked =
    rule &&
    (await vscode.window.showQuickPick(
      LESSON_CATEGORIES.map((label) => ({ label })),
      { title, placeHolder: 'What kind is it?', ignoreFocusOut: true },
    ));
  if (!rule || !picked) return;
  const { lesson } = addLesson(ledger, {
    ticket: name.id,
    round: String(name.round),
    source: held.path,
    category: picked.label,
    rule,
    paths: finding.file ? [finding.file] : [],
  });
  vscode.window.setStatusBarMessage(
    `The lesson is saved, and is ${lesson.status === 'candidate' ? 'new' : lesson.status}.`,
    5000,
  );
}

export const lessonCommands = (projects: Projects): vscode.Disposable[] => [
  command('ct2.saveAsLesson', (source: FindingSource) => saveAsLesson(projects, source)),
  command('ct2.showLessons', async () => {
    const project = await chooseProject(requireLedger(projects), 'Choose a project');
    if (project)
      await browse(
        project,
        listLessons(project.fresh()).filter(({ status }) => status !== 'retired'),
      );
  }),
];
