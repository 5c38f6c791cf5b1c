/** Agents that the user drives: the editor's own, through MCP, and Claude Code or Codex in a terminal. */
import path from 'node:path';
import * as vscode from 'vscode';
import { version } from '../../../package.json';
import { defaultVendor, OPENABLE_ROLES } from '../../agents/interactive/launch';
import { applySetUp, isWrite, NEXT_STEPS, planSetUp } from '../../agents/interactive/setup/install';
import { PRODUCTS, programOf } from '../../agents/vendors';
import { type Vendor, VENDORS } from '../../ledger/config/agent-settings';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { projectFor } from '../projects/target';
import { createTask, TASK_TYPE } from '../tasks/task';
import { command, confirm, showFailure } from '../ui/failures';
import { offerInstall } from './choose-agent';

type OpenableRole = (typeof OPENABLE_ROLES)[number];

const PURPOSES: Record<OpenableRole, string> = {
  helm: 'Plan tickets',
  forge: 'Build a ticket',
  'lens-cc': 'Give the first review',
  'lens-cx': 'Give the second review',
};

function serverFor(project: Project, isAlone: boolean): vscode.McpStdioServerDefinition {
  const { workdir } = project.fresh();
  const label = isAlone ? 'CT2' : `CT2 (${project.folder.name})`;
  // The editor's chat is the user's assistant, whatever role the editor was started under.
  const env = { ELECTRON_RUN_AS_NODE: '1', CT2_ROLE: '' };
  const args = [path.join(__dirname, 'bin', 'ct2'), 'mcp', '--project-dir', workdir];
  const server = new vscode.McpStdioServerDefinition(label, process.execPath, args, env, version);
  server.cwd = vscode.Uri.file(workdir);
  return server;
}

/** One server for each ledger. Its tools run the project's checks, so Restricted Mode gets none. */
export function provideMcpServers(projects: Projects): vscode.Disposable {
  // Some forks of VS Code have no such API.
  if (!(vscode.lm as Partial<typeof vscode.lm> | undefined)?.registerMcpServerDefinitionProvider)
    return vscode.Disposable.from();
  const served = () => (vscode.workspace.isTrusted ? projects.withLedger : []);
  const keys = () => JSON.stringify(served().map(({ key }) => key));
  const changed = new vscode.EventEmitter<void>();
  let announced = keys();
  return vscode.Disposable.from(
    changed,
    projects.onDidChange(() => {
      if (keys() === announced) return;
      announced = keys();
      changed.fire();
    }),
    vscode.lm.registerMcpServerDefinitionProvider('ct2.mcp', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => served().map((project, _, all) => serverFor(project, all.length === 1)),
    }),
  );
}

async function pickRole(): Promise<OpenableRole | undefined> {
  const items = OPENABLE_ROLES.map((label) => ({ label, description: PURPOSES[label] }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Choose a role' }))?.label;
}

async function pickVendor(first: Vendor = VENDORS[0]): Promise<Vendor | undefined> {
  const items = [...new Set([first, ...VENDORS])].map((vendor) => ({ label: PRODUCTS[vendor].title, vendor }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Choose an agent' }))?.vendor;
}

/** As a task, whose terminal stays open to show why the agent would not start. */
async function openRole(project: Project, given: { role?: OpenableRole; use?: Vendor }): Promise<void> {
  project.writable();
  const role = given.role ?? (await pickRole());
  const vendor = role && (given.use ?? (await pickVendor(defaultVendor(project.view, role))));
  if (!role || !vendor) return;
  const task = createTask({ type: TASK_TYPE, command: 'agent', args: [role, '--use', vendor] }, project.folder);
  task.presentationOptions = { ...task.presentationOptions, focus: true, panel: vscode.TaskPanelKind.Dedicated };
  await vscode.tasks.executeTask(task);
}

async function setUpAgent(project: Project): Promise<void> {
  const ledger = project.writable();
  const vendor = await pickVendor();
  if (!vendor) return;
  if (!programOf(vendor)) return offerInstall(vendor);
  const name = PRODUCTS[vendor].title;
  const steps = planSetUp(ledger, vendor);
  const writes = steps
    .filter(isWrite)
    .map(({ action, path }) => `${action === 'create' ? 'Create' : 'Add to'} ${path}`);
  if (writes.length === 0) return void vscode.window.showInformationMessage(`${name} is set up already.`);
  if (!(await confirm(`Set up ${name} in this project?`, writes.join('\n'), 'Set Up'))) return;
  applySetUp(ledger, steps);
  void vscode.window.showInformationMessage(`${name} is set up, for the editor's terminal. ${NEXT_STEPS[vendor]}`);
}

export const interactiveAgentCommands = (projects: Projects): vscode.Disposable[] => [
  // A key binding may give the answers, as in `"args": {"role": "forge", "use": "claude"}`.
  command('ct2.openRole', async (given: Parameters<typeof openRole>[1] = {}) => {
    const project = await projectFor(projects);
    if (project) await openRole(project, given);
  }),
  command('ct2.setUpAgent', async () => {
    const project = await projectFor(projects);
    if (project) await setUpAgent(project).catch((error) => showFailure(error, project.view));
  }),
];
