import * as vscode from 'vscode';
import type { BoardPatch } from '../../features/board/live-board';
import type { Impact } from '../../ledger/live/ledger-index';
import { LEDGER } from '../../ledger/model/paths';
import { backupsOf } from '../../ledger/reader/backup-place';
import { Ledger } from '../../ledger/reader/ledger';
import { findLedger, hasOrHadLedger } from '../../ledger/reader/locate';
import type { TicketFile } from '../../ledger/tickets/ticket';
import { Owner } from '../ui/disposables';
import { setContext } from '../ui/tree';
import { Project } from './project';

const CURRENT = 'currentProject';
const NO_FILES: Impact = { paths: [], files: [], ids: new Set(), everything: false };

/** Every folder of the workspace, and which of their ledgers the boards show. */
export class Projects extends Owner {
  private projects: Project[] = [];
  /** The tour's, which lies outside the workspace. */
  practice: Project | undefined;
  private panel: { owner: object; target: { project: Project; file: TicketFile } } | undefined;
  private readonly focused = this.own(new vscode.EventEmitter<void>());
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private readonly patched = this.own(new vscode.EventEmitter<{ project: Project; patch: BoardPatch }>());
  private readonly touched = this.own(new vscode.EventEmitter<{ project: Project; impact?: Impact }>());

  /** The set of ledgers, the current one, or whether it is loaded and writable. */
  readonly onDidChange = this.changed.event;
  /** Another ticket's panel is in front, or none. */
  readonly onDidFocusPanel = this.focused.event;
  readonly onDidPatch = this.patched.event;
  /** Anything that a view of one project may depend on: its ledger's files or, with no `impact`, its working files. */
  readonly onDidTouch = this.touched.event;

  constructor(private readonly memory: vscode.Memento) {
    super();
    this.own(
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.openFolders()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.announce()),
      { dispose: () => this.projects.forEach((project) => project.dispose()) },
    );
    this.openFolders();
  }

  get withLedger(): Project[] {
    return this.projects.filter(({ board }) => board.exists);
  }

  get withoutLedger(): Project[] {
    return this.projects.filter(({ board }) => !board.exists);
  }

  /** Their ledger has been deleted, and the git folder holds a copy. */
  get restorable(): Project[] {
    return this.withoutLedger.filter(({ key }) => backupsOf({ project: key }).length > 0);
  }

  get current(): Project | undefined {
    return this.byKey(this.memory.get(CURRENT, '')) ?? this.withLedger[0];
  }

  byKey(key: string): Project | undefined {
    return this.withLedger.find((project) => project.key === key);
  }

  /** The project whose ledger holds a file, and the file's path in it. */
  holding(uri: vscode.Uri): { project: Project; path: string } | undefined {
    for (const project of this.projects) {
      const path = project.pathOf(uri);
      if (path?.startsWith(`${LEDGER}/`)) return { project, path };
    }
    return undefined;
  }

  /** The project that a file belongs to, be it code or a ticket. */
  around(uri: vscode.Uri): Project | undefined {
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    return this.holding(uri)?.project ?? this.withLedger.find((project) => project.folder.index === folder?.index);
  }

  /** The ticket whose panel is the active editor. */
  get panelTicket(): { project: Project; file: TicketFile } | undefined {
    return this.panel?.target;
  }

  setPanelTicket(owner: object, target: Projects['panelTicket']): void {
    if (!target && this.panel?.owner !== owner) return;
    this.panel = target && { owner, target };
    this.focused.fire();
  }

  /** Without a folder, the practice ends. */
  setPractice(folder?: string): void {
    this.practice = folder
      ? this.open({ uri: vscode.Uri.file(folder), name: 'Practice project', index: -1 }, new Ledger(folder))
      : undefined;
    this.openFolders();
  }

  select(project: Project): void {
    if (project === this.current) return;
    void this.memory.update(CURRENT, project.key);
    this.announce();
  }

  private openFolders(): void {
    const before = this.projects;
    this.projects = [];
    for (const folder of vscode.workspace.workspaceFolders ?? []) {
      if (folder.uri.scheme !== 'file') continue;
      const place = findLedger(folder.uri.fsPath, { upward: true }, hasOrHadLedger) ?? new Ledger(folder.uri.fsPath);
      if (this.projects.some(({ key }) => key === place.project)) continue;
      const known = before.find(
        (project) => project.folder.uri.fsPath === folder.uri.fsPath && project.key === place.project,
      );
      this.projects.push(known ?? this.open(folder, place));
    }
    if (this.practice) this.projects.push(this.practice);
    for (const project of before) if (!this.projects.includes(project)) project.dispose();
    this.announce();
  }

  private open(folder: vscode.WorkspaceFolder, place: Ledger): Project {
    const project = new Project(folder, place);
    project.board
      .on('patch', (patch) => this.patched.fire({ project, patch }))
      .on('status', () => this.announce())
      .on('files', (impact) => {
        if (impact.everything) this.announce();
        this.touched.fire({ project, impact });
      });
    project.work.onDidChange(() => this.touched.fire({ project }));
    for (const source of [project.landings, project.backup])
      source.onDidChange(() => this.touched.fire({ project, impact: NO_FILES }));
    return project;
  }

  private announce(): void {
    void setContext('hasLedger', this.withLedger.length > 0);
    void setContext('canInit', this.withoutLedger.length > 0);
    void setContext(
      'writable',
      this.withLedger.some(({ readOnly }) => !readOnly),
    );
    void setContext('canRestore', this.restorable.length > 0);
    void setContext('ready', true);
    this.changed.fire();
  }
}
