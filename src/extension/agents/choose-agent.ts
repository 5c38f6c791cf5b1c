/** The first action that needs an agent asks which one, before it asks anything else. */

import * as vscode from 'vscode';
import { agentFor, NoAgent, settingsOf } from '../../agents/choose';
import { installAdvice, installedAgents, PRODUCTS } from '../../agents/vendors';
import { KNOWN_AGENTS, type KnownAgent } from '../../ledger/config/agent-settings';
import type { Role } from '../../ledger/model/vocabulary';
import { saveSetting } from '../../ledger/setup/save-setting';
import { Project } from '../projects/project';
import { confirm } from '../ui/failures';

const TITLE = 'Choose a Coding Agent';

/** Never runs an installer: it only types the command, or opens the page. */
export async function offerInstall(agent: KnownAgent): Promise<void> {
  const { title, install, signIn } = PRODUCTS[agent];
  const isPage = install.startsWith('https:');
  const detail = `${installAdvice(agent)} Then sign in with "${signIn}", and try again.`;
  if (
    !(await confirm(`${title} is not installed.`, detail, isPage ? 'Open Its Page' : 'Type the Command in a Terminal'))
  )
    return;
  if (isPage) return void vscode.env.openExternal(vscode.Uri.parse(install));
  const terminal = vscode.window.createTerminal(`Install ${title}`);
  terminal.show();
  terminal.sendText(install, false);
}

/** Empty for the agent's own choice. */
async function pickModel(agent: KnownAgent): Promise<string | undefined> {
  const { title, models = [] } = PRODUCTS[agent];
  const other = { label: 'Another model…', model: undefined };
  const items = [{ label: 'Its default model', model: '' }, ...models.map((model) => ({ label: model, model })), other];
  const picked = await vscode.window.showQuickPick(items, {
    title: TITLE,
    placeHolder: `Which model should ${title} use?`,
    ignoreFocusOut: true,
  });
  if (picked !== other) return picked?.model;
  return (
    await vscode.window.showInputBox({
      title: TITLE,
      prompt: `The model's name, as ${title} takes it`,
      ignoreFocusOut: true,
    })
  )?.trim();
}

/** Writes `agents.default`. False if no agent was chosen. */
export async function chooseAgent(project: Project): Promise<boolean> {
  const [ledger, installed] = [project.writable(), installedAgents()];
  const group = (label: string, agents: KnownAgent[], describe: (agent: KnownAgent) => string | undefined) => [
    { label, kind: vscode.QuickPickItemKind.Separator, agent: undefined },
    ...agents.map((agent) => ({ label: PRODUCTS[agent].title, description: describe(agent), agent })),
  ];
  const missing = KNOWN_AGENTS.filter((agent) => !installed.includes(agent));
  const placeHolder =
    installed.length > 0
      ? 'Which agent should plan, build and review?'
      : 'No coding agent is installed. Choose one to see how to install it.';
  const items = [
    ...group('installed', installed, () => undefined),
    ...group('not installed', missing, (agent) => PRODUCTS[agent].install),
  ];
  const { agent } =
    (await vscode.window.showQuickPick(items, { title: TITLE, placeHolder, ignoreFocusOut: true })) ?? {};
  if (!agent) return false;
  if (missing.includes(agent)) return offerInstall(agent).then(() => false);

  const model = await pickModel(agent);
  if (model === undefined) return false;
  const entry = ledger.config.agents.default;
  const kept = entry && entry.fault === undefined ? entry.settings : {};
  saveSetting(ledger, 'agents.default', {
    ...kept,
    use: agent,
    model: model || undefined,
    acp: undefined,
    command: undefined,
    args: undefined,
  });
  return true;
}

/** True once these roles have an agent that is installed. */
export async function ensureAgent(project: Project, roles: Role[]): Promise<boolean> {
  const ledger = project.writable();
  const isChosen = (role: Role) => {
    try {
      const { use, acp, command } = settingsOf(ledger, role);
      return Boolean((use ?? acp ?? command) && agentFor(ledger, role));
    } catch (error) {
      if (error instanceof NoAgent) return false;
      throw error;
    }
  };
  return roles.every(isChosen) || chooseAgent(project);
}
