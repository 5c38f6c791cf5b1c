import * as vscode from 'vscode';
import * as z from 'zod/mini';
import { formatJson } from '../../ledger/text/json';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { Owner } from '../ui/disposables';
import { hostPage, type Page, type PageKind, type PageView } from './page';

export interface PanelKind<Address, Incoming, Outgoing> extends PageKind<Incoming> {
  /** Its view type, which package.json names as an activation event. */
  type: string;
  /** What tells one panel of this kind from another. */
  address: z.ZodMiniType<Address>;
  /** Undefined if what the address names has gone. */
  resolve(address: Address): { tabTitle?: string; open: (view: PageView<Outgoing>) => Page<Incoming> } | undefined;
}

/** The editor panels of one kind: at most one for each address, and back again after a reload. */
export class Panels<Address extends object, Incoming, Outgoing> extends Owner {
  private readonly open = new Map<string, vscode.WebviewPanel>();

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly kind: PanelKind<Address, Incoming, Outgoing>,
  ) {
    super();
    const deserializeWebviewPanel = (panel: vscode.WebviewPanel, state: { address?: unknown } | undefined) => {
      const { data: address } = kind.address.safeParse(state?.address ?? {});
      if (!address || !this.host(address, panel)) panel.dispose();
      return Promise.resolve();
    };
    this.own(vscode.window.registerWebviewPanelSerializer(kind.type, { deserializeWebviewPanel }));
  }

  show(address: Address, column?: vscode.ViewColumn): void {
    const known = this.open.get(this.keyOf(address));
    if (known) return known.reveal();
    const title = this.kind.resolve(address)?.tabTitle ?? this.kind.title;
    const dormant = this.dormantTabs().filter(({ label }) => label === title);
    this.host(address, undefined, column);
    void vscode.window.tabGroups.close(dormant);
  }

  close(address: Address): void {
    this.open.get(this.keyOf(address))?.dispose();
  }

  /** After a reload, a tab comes to life only when it is shown. Until then it can be closed, and not revealed. */
  private dormantTabs(): vscode.Tab[] {
    const awake = [...this.open.values()].map(({ title }) => title);
    return vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(
        ({ input, label }) =>
          input instanceof vscode.TabInputWebview && input.viewType.endsWith(this.kind.type) && !awake.includes(label),
      );
  }

  private keyOf(address: Address): string {
    return formatJson(address);
  }

  private host(address: Address, restored?: vscode.WebviewPanel, column = vscode.ViewColumn.Active): boolean {
    const { extensionUri, kind } = this;
    const found = kind.resolve(address);
    if (!found) return false;
    const key = this.keyOf(address);
    const panel = restored ?? vscode.window.createWebviewPanel(kind.type, found.tabTitle ?? kind.title, column);
    // A restored tab comes to life only when it is shown, perhaps after the same thing was opened again.
    this.open.get(key)?.dispose();
    this.open.set(key, panel);
    panel.onDidDispose(() => this.open.delete(key));
    const icon = (theme: string) => vscode.Uri.joinPath(extensionUri, 'media', `board-${theme}.svg`);
    panel.iconPath = { light: icon('light'), dark: icon('dark') };
    hostPage(extensionUri, panel, kind, found.open, address);
    return true;
  }
}

/** For a kind of panel that a project has one of. */
export const perProject = <Incoming, Outgoing>(
  projects: Projects,
  open: (view: PageView<Outgoing>, project: Project) => Page<Incoming>,
): Pick<PanelKind<{ project: string }, Incoming, Outgoing>, 'address' | 'resolve'> => ({
  address: z.object({ project: z.string() }),
  resolve({ project: key }) {
    const project = projects.byKey(key);
    return project && { open: (view) => open(view, project) };
  },
});
