import * as vscode from 'vscode';
import { GitHub } from '../../features/github/client';
import { openIssues, refuseAs } from '../../features/github/issues';
import { pullRequestAddress } from '../../features/github/pull-request';
import { type Mode, MODES } from '../../flows/supervisor/profile';
import { Refusal } from '../../ledger/model/problem';
import { STATES } from '../../ledger/model/vocabulary';
import type { DecisionPanels } from '../canvas/panels';
import { askConsent } from '../moves/consent';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { projectCommand, savedTicket, ticketCommand } from '../projects/target';
import type { RunPanels } from '../run-panel/panels';
import { runTask } from '../tasks/run';
import { pathWithin } from '../ui/files';
import { inert } from '../ui/text';
import { ensureAgent } from './choose-agent';
import { runRole } from './run-role';

const ASKS: Record<Mode, { detail: string; prompt: string }> = {
  full: { detail: 'Build and deliver a request or a PRD', prompt: 'A request, or the path of a PRD' },
  sweep: { detail: 'Find and make safe improvements', prompt: 'The folder to improve, or "." for all' },
  clean: { detail: 'Prove, review and deliver the uncommitted changes', prompt: 'What do the changes do?' },
  prd: { detail: 'Write a product requirements document', prompt: 'What is it about?' },
  milestone: { detail: 'Write a milestone', prompt: 'What is it about?' },
  design: { detail: 'Write a design', prompt: 'What is it about?' },
};

const OPTIONS = [
  { label: 'Open a pull request', description: 'in place of landing here. This pushes', flags: ['--deliver', 'pr'] },
  { label: 'Review until clean', description: 'in place of until no P1 is left', flags: ['--review-until', 'clean'] },
  { label: 'Stop after 45 minutes', description: 'with the last 9 kept for closing', flags: ['--timed', '45m'] },
];

const AUTOPLAN_OPTIONS = [
  { label: 'Show the plan on the Helm Canvas first', flags: ['--interactive'] },
  { label: 'Build several packages at once', flags: ['--parallel'] },
];

async function pickFlags(
  title: string,
  items: (vscode.QuickPickItem & { flags: string[] })[],
): Promise<string[] | undefined> {
  const placeHolder = 'Tick any that you want, then press Enter';
  return (
    await vscode.window.showQuickPick(items, { title, canPickMany: true, placeHolder, ignoreFocusOut: true })
  )?.flatMap(({ flags }) => flags);
}

const askFlags = async (mode: Mode, title: string): Promise<string[] | undefined> =>
  mode === 'prd' || mode === 'milestone'
    ? []
    : pickFlags(title, mode === 'design' ? [{ label: 'Build it too', flags: ['--build'] }] : OPTIONS);

export function autonomyCommands(projects: Projects, decisions: DecisionPanels, runs: RunPanels): vscode.Disposable[] {
  async function supervise(project: Project, words: [string, ...string[]], target?: string): Promise<void> {
    await project.saveCode();
    await askConsent(project);
    runs.show({ project: project.key });
    await runRole(project, decisions, [...words, '--wait'], {
      text: target === undefined ? undefined : { flag: '--target-file', value: target },
      reveal: false,
    });
  }

  async function start(project: Project): Promise<void> {
    if (!(await ensureAgent(project, ['helm', 'forge']))) return;
    const picked = await vscode.window.showQuickPick(
      MODES.map((label) => ({ label, detail: ASKS[label].detail })),
      { title: 'Auto', placeHolder: 'What should it do?', ignoreFocusOut: true },
    );
    if (!picked) return;
    const [mode, title] = [picked.label, `Auto ${picked.label}`];
    const open = vscode.window.activeTextEditor?.document;
    const file =
      mode === 'full' && open?.languageId === 'markdown' ? pathWithin(project.view.workdir, open.uri) : undefined;
    const value = file?.startsWith('.ct2/') ? undefined : file;
    const target = await vscode.window.showInputBox({ title, prompt: ASKS[mode].prompt, value, ignoreFocusOut: true });
    const flags = target?.trim() ? await askFlags(mode, title) : undefined;
    if (flags) await supervise(project, ['auto', mode, ...flags], target);
  }

  async function autoplan(project: Project): Promise<void> {
    if (!(await ensureAgent(project, ['helm', 'forge']))) return;
    const title = 'Autoplan Issue';
    const issues = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Reading the issues' },
      () => openIssues(new GitHub(project.writable().project)).catch(refuseAs('The issues could not be read')),
    );
    if (issues.length === 0) throw new Refusal('not-found', 'The repository has no open issue.');
    const items = issues.map(({ number, title, labels }) => ({
      label: inert(`#${number} ${title}`),
      description: inert(labels.join(', ')),
      number,
    }));
    const picked = await vscode.window.showQuickPick(items, {
      title,
      placeHolder: 'Choose an open issue',
      matchOnDescription: true,
      ignoreFocusOut: true,
    });
    const flags = picked && (await pickFlags(title, AUTOPLAN_OPTIONS));
    if (picked && flags) await supervise(project, ['autoplan', String(picked.number), ...flags]);
  }

  async function findWork(project: Project): Promise<void> {
    if (!(await ensureAgent(project, ['helm-auto-cx']))) return;
    const value = await vscode.window.showInputBox({
      title: 'Find Work with Agent',
      prompt: 'Towards what objective? Its terms are asked next.',
      ignoreFocusOut: true,
    });
    if (value?.trim())
      await runRole(project, decisions, ['helm-auto', '--wait'], { text: { flag: '--objective-file', value } });
  }

  return [
    projectCommand(projects, 'ct2.auto', start),
    projectCommand(projects, 'ct2.auto.resume', (project) => supervise(project, ['auto', 'resume'])),
    projectCommand(projects, 'ct2.auto.show', (project) => runs.show({ project: project.key })),
    projectCommand(projects, 'ct2.autoplan', autoplan),
    ticketCommand(projects, 'ct2.openPullRequest', STATES, async (target) => {
      const ticket = await savedTicket(target);
      const pr = pullRequestAddress(ticket);
      if (!pr) throw new Refusal('not-found', `${ticket.id} has no pull request.`);
      await vscode.env.openExternal(vscode.Uri.parse(pr.url));
    }),
    projectCommand(projects, 'ct2.findWork', findWork),
    projectCommand(
      projects,
      'ct2.completeDrafts',
      async (project) => (await ensureAgent(project, ['helm'])) && runRole(project, decisions, ['helm', '--complete']),
    ),
    projectCommand(projects, 'ct2.runGates', (project) =>
      project.saveCode().then(() => runTask(project, ['gate'], { reveal: true })),
    ),
  ];
}
