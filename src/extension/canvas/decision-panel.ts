import * as vscode from 'vscode';
import * as z from 'zod/mini';
import { createDrafts, type Drafted, previewGates } from '../../features/canvas/drafts';
import { recover, reopenCanvas } from '../../features/canvas/lifecycle';
import { Plan, planOf } from '../../features/canvas/plan';
import { resolveItem } from '../../features/canvas/sealing';
import { canvasViewOf, proposalOf } from '../../features/canvas/view';
import { answerTogether, askedWith } from '../../features/decisions/questions';
import { openDecision } from '../../ledger/records/decision';
import { Catalog } from '../../ledger/tickets/catalog';
import { ticketFile } from '../../ledger/tickets/ticket';
import { describeError } from '../../system/errors';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { runTask } from '../tasks/run';
import { Debounced } from '../ui/debounced';
import { Owner } from '../ui/disposables';
import { openFile, saveDocuments, uriOf } from '../ui/files';
import { log } from '../ui/log';
import { inert } from '../ui/text';
import { KeptEdits } from '../webviews/kept-edits';
import type { Page, PageView } from '../webviews/page';
import { discard } from './discard';
import type { FromCanvas, ToCanvas } from './protocol';
import { questionView } from './question-view';

const PAUSE_MS = 200;
const Typed = z.record(z.string(), z.string());

/** The host side of one canvas or question. The panel shows the record, and the record is all that counts. */
export class DecisionPanel extends Owner implements Page<FromCanvas> {
  private lastShown = '';
  private readonly gates = this.own(new Debounced(PAUSE_MS, () => this.showGates(this.edits)));

  constructor(
    private readonly page: PageView<ToCanvas>,
    private readonly projects: Projects,
    private readonly project: Project,
    private readonly id: string,
    private readonly kept: KeptEdits,
  ) {
    super();
    this.own(
      projects.onDidChange(() => this.show()),
      projects.onDidTouch((touch) => touch.project === project && touch.impact && this.show()),
    );
  }

  /** Unconfirmed edits outlive the panel, and stay out of the ledger. */
  private get editsKey(): string {
    return `canvas:${this.project.key}:${this.id}`;
  }

  private get edits(): Plan | undefined {
    return Plan.safeParse(this.kept.get(this.editsKey)).data;
  }

  private show(): void {
    if (!this.page.visible) return;
    try {
      // From the disk, since the board hears of a seal a moment after it is made.
      const [{ readOnly }, catalog] = [this.project, new Catalog(this.project.fresh())];
      const decision = openDecision(catalog.ledger, this.id);
      const message: ToCanvas = decision.isCanvas
        ? { kind: 'canvas', readOnly, view: canvasViewOf(catalog, decision) }
        : { kind: 'question', readOnly, view: questionView(catalog, decision) };
      const shown = JSON.stringify(message);
      if (shown !== this.lastShown)
        this.page.post(message.kind === 'canvas' ? { ...message, edits: this.edits } : message);
      this.lastShown = shown;
    } catch (error) {
      this.page.post({ kind: 'finished', failure: describeError(error) });
    }
  }

  private showGates(plan: Plan | undefined): void {
    const decision = openDecision(this.project.fresh(), this.id);
    if (!decision.isCanvas || decision.status !== 'pending') return;
    const { canvas } = proposalOf(decision);
    this.page.post({ kind: 'gates', gates: previewGates(this.project.board.catalog, canvas, plan ?? planOf(canvas)) });
  }

  async receive(message: FromCanvas): Promise<void> {
    try {
      if (message.kind === 'ready') {
        this.lastShown = '';
        this.page.post({ kind: 'typed', typed: Typed.safeParse(this.kept.get(`${this.editsKey}:typed`)).data ?? {} });
        this.show();
        this.showGates(this.edits);
      } else if (message.kind === 'edited') {
        this.kept.set(this.editsKey, message.plan);
        this.gates.request();
      } else if (message.kind === 'typed') {
        this.kept.set(`${this.editsKey}:typed`, message.typed);
      } else if (message.kind === 'open') {
        const { view } = this.project;
        if (this.projects.holding(uriOf(view, message.path)))
          await openFile(view, message.path, { line: message.line });
      } else {
        await this.act(message);
        this.show();
        this.page.post({ kind: 'finished' });
      }
    } catch (error) {
      log.info(describeError(error));
      this.page.post({ kind: 'finished', failure: describeError(error) });
    }
  }

  private async act(request: Exclude<FromCanvas, { kind: 'ready' | 'edited' | 'typed' | 'open' }>): Promise<unknown> {
    const { id, project } = this;
    const ledger = project.writable();
    switch (request.kind) {
      case 'confirm':
        await recover(ledger, request.token);
        return this.kept.set(this.editsKey, undefined);
      case 'reopen':
        this.kept.set(this.editsKey, await reopenCanvas(ledger, id));
        return this.gates.request();
      case 'answer':
        return answerTogether(ledger, id, request.choices);
      case 'resolveItem':
        return resolveItem(ledger, id, request.item, request.note);
      case 'createDrafts':
        await this.saveDrafts();
        return this.tellOfRewrites(await createDrafts(ledger, id));
      case 'seal':
        await this.saveDrafts();
        return runTask(project, ['helm-canvas', 'finish', id]);
      case 'discard':
        return discard(
          project,
          askedWith(ledger, openDecision(ledger, id)).flatMap((each) =>
            each.status === 'pending' || each.isCanvas ? each.id : [],
          ),
        );
    }
  }

  private tellOfRewrites({ archived }: Drafted): void {
    const { view } = this.project;
    for (const [name, old] of Object.entries(archived)) {
      const compare = () =>
        vscode.commands.executeCommand('vscode.diff', uriOf(view, old), uriOf(view, ticketFile('draft', name).path));
      void vscode.window
        .showInformationMessage(inert(`${name} was there already, and now follows the plan.`), 'Show Changes')
        .then((choice) => choice && compare());
    }
  }

  private saveDrafts(): Promise<void> {
    const { view } = this.project;
    return saveDocuments(
      (uri) => this.project.pathOf(uri)?.startsWith('.ct2/draft/') === true && view.exists(uri.fsPath),
    );
  }
}
