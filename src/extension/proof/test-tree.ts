import * as vscode from 'vscode';
import { proofOf } from '../../core/verify/criteria-proof';
import type { Card } from '../../features/board/card';
import type { State } from '../../ledger/model/vocabulary';
import { readTicket, ticketFileAt } from '../../ledger/tickets/ticket';
import { startOfLine } from '../editor/documents';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import type { Target } from '../projects/target';
import { Owner } from '../ui/disposables';
import { uriOf } from '../ui/files';
import { inert } from '../ui/text';

/** Tickets being built or reviewed stand at the top. The rest may be thousands, so they load when their group opens. */
const GROUPS: Record<string, State[]> = { Backlog: ['rejected', 'backlog', 'escalated'], Done: ['done'] };
const ACTIVE: State[] = ['in-progress', 'in-review'];

export type TestNode =
  | { kind: 'group'; project: Project; states: State[]; loaded?: boolean }
  | { kind: 'ticket'; target: Target }
  | { kind: 'criterion'; target: Target; ac: number };

/** Sealed tickets and their criteria as test items. A draft has no sealed checks, so it is not among them. */
export class TestTree extends Owner {
  readonly nodes = new WeakMap<vscode.TestItem, TestNode>();
  private shown: Project[] = [];

  constructor(
    private readonly controller: vscode.TestController,
    private readonly projects: Projects,
  ) {
    super();
    controller.resolveHandler = (item) => item && this.load(item);
    this.own(
      projects.onDidChange(() => this.showProjects()),
      projects.onDidPatch(({ project, patch }) => {
        for (const card of patch.removed) this.homeOf(project, card.state)?.delete(`${project.key}/${card.path}`);
        for (const card of patch.cards) this.place(project, card);
      }),
    );
    this.showProjects();
  }

  /** Fills in a group's tickets or a ticket's criteria, and returns them. */
  childrenOf(item: vscode.TestItem): vscode.TestItem[] {
    if (item.children.size === 0) this.load(item);
    return [...item.children].map(([, child]) => child);
  }

  private load(item: vscode.TestItem): void {
    const node = this.nodes.get(item);
    if (node?.kind === 'ticket') this.loadCriteria(item, node.target);
    if (node?.kind !== 'group') return;
    node.loaded = true;
    for (const card of node.project.board.cardsIn(...node.states)) this.place(node.project, card);
  }

  private showProjects(): void {
    const { withLedger } = this.projects;
    if (withLedger.length === this.shown.length && withLedger.every((project) => this.shown.includes(project))) return;
    this.shown = withLedger;
    this.controller.items.replace([]);
    for (const project of withLedger) {
      for (const [label, states] of Object.entries(GROUPS)) {
        const item = this.controller.createTestItem(`${project.key}/${label}`, label);
        Object.assign(item, { canResolveChildren: true, description: this.nameOf(project), sortText: `~${label}` });
        this.nodes.set(item, { kind: 'group', project, states });
        this.controller.items.add(item);
      }
      for (const card of project.board.cardsIn(...ACTIVE)) this.place(project, card);
    }
  }

  private nameOf(project: Project): string | undefined {
    return this.shown.length > 1 ? project.folder.name : undefined;
  }

  private homeOf(project: Project, state: State): vscode.TestItemCollection | undefined {
    if (ACTIVE.includes(state)) return this.controller.items;
    const label = Object.keys(GROUPS).find((group) => GROUPS[group]!.includes(state));
    const group = this.controller.items.get(`${project.key}/${label}`);
    const node = group && this.nodes.get(group);
    return node?.kind === 'group' && node.loaded ? group?.children : undefined;
  }

  private place(project: Project, card: Card): void {
    const home = this.homeOf(project, card.state);
    const id = `${project.key}/${card.path}`;
    if (!home || card.broken) return home?.delete(id);
    const target = { project, file: ticketFileAt(card.path)! };
    const item = home.get(id) ?? this.controller.createTestItem(id, '', uriOf(project.view, card.path));
    item.label = inert(`${card.id} ${card.title}`);
    item.description = [this.nameOf(project), card.state].filter(Boolean).join(' · ');
    item.sortText = `${ACTIVE.indexOf(card.state)} ${card.id.padStart(12, '0')}`;
    item.canResolveChildren = true;
    this.nodes.set(item, { kind: 'ticket', target });
    if (!home.get(id)) home.add(item);
    if (ACTIVE.includes(card.state) || item.children.size > 0) this.loadCriteria(item, target);
  }

  private loadCriteria(parent: vscode.TestItem, target: Target): void {
    const { view, board } = target.project;
    const ticket = readTicket(view, target.file);
    const work = board.workOn(target.file.path);
    const stale: vscode.TestItem[] = [];
    const items = (ticket ? proofOf(view, ticket, work?.fingerprint) : []).map(({ number, label, commands, state }) => {
      const item =
        parent.children.get(`${parent.id}#${number}`) ??
        this.controller.createTestItem(`${parent.id}#${number}`, '', parent.uri);
      // On the command, since the criterion's own line has the proof mark in its gutter.
      const binding = ticket?.bindings.find(({ ac }) => ac === number);
      item.range = binding && startOfLine(binding.line);
      item.label = inert(`AC${number} ${label}`);
      item.description = commands.length > 0 ? undefined : 'no check';
      item.sortText = String(number).padStart(6, '0');
      this.nodes.set(item, { kind: 'criterion', target, ac: number });
      if (state === 'stale') stale.push(item);
      return item;
    });
    parent.children.replace(items);
    if (stale.length > 0) this.controller.invalidateTestResults(stale);
  }
}
