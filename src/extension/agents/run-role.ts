import * as vscode from 'vscode';
import { PERMISSION_KIND } from '../../features/decisions/questions';
import { baseName, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { listActivities, transcriptsOf } from '../../ledger/records/activity';
import { findDecision } from '../../ledger/records/decision';
import { type DecisionPanels, showDecision } from '../canvas/panels';
import type { Project } from '../projects/project';
import { runTaskForReport, type TaskOptions } from '../tasks/run';
import { openFile } from '../ui/files';
import { inert, shorten } from '../ui/text';

export async function showTranscript(project: Project, id?: string): Promise<void> {
  const ledger = project.fresh();
  const running = listActivities(ledger, id).flatMap(({ transcript }) => transcript ?? []);
  const items = (running.length > 0 ? running : transcriptsOf(ledger, id)).map((path) => {
    const [, day, hours, minutes, label = baseName(path)] =
      /^(\d{8})T(\d\d)(\d\d)\d+Z-(.*)\.log$/.exec(baseName(path)) ?? [];
    return {
      label: inert(label),
      description: day && `${day.replace(/(....)(..)/, '$1-$2-')} ${hours}:${minutes} UTC`,
      path,
    };
  });
  if (items.length === 0) throw new Refusal('not-found', `No agent has worked ${id ? `on ${id}` : 'here'} yet.`);
  const picked =
    items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { placeHolder: 'Choose a step' });
  if (picked) await openFile(ledger, picked.path);
}

/** Runs a role, opens each decision that it puts to the user, and says how it ended. */
export async function runRole(
  project: Project,
  panels: DecisionPanels,
  words: [string, ...string[]],
  options: TaskOptions & { ticket?: string } = {},
) {
  const opened = new Set<string>();
  const openDecisions = ({ paths: changed }: { paths: string[] }) => {
    const ids = changed
      .filter((path) => path.startsWith(`${paths.decisions}/pending/`))
      .map((path) => baseName(path).replace(/\.json$/, ''));
    for (const decision of ids.flatMap((id) => (opened.has(id) ? [] : (findDecision(project.fresh(), id) ?? [])))) {
      opened.add(decision.id);
      // A request for permission waits in Needs You, and takes nobody's focus.
      if (decision.status === 'pending' && decision.text('kind') !== PERMISSION_KIND)
        showDecision(panels, project, decision);
    }
  };
  project.board.on('files', openDecisions);
  const {
    ok,
    notes = [],
    remedy,
  } = await runTaskForReport(project, words, { reveal: true, ...options }).finally(() =>
    project.board.off('files', openDecisions),
  );
  const text = inert(shorten(notes.join(' '), 600));
  if (ok && text) void vscode.window.showInformationMessage(text);
  else if (text && !remedy)
    void vscode.window
      .showWarningMessage(text, 'Show Transcript')
      .then((show) => show && showTranscript(project, options.ticket).catch(() => undefined));
}
