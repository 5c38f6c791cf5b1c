import * as vscode from 'vscode';
import type { BusyTickets } from '../moves/busy-tickets';
import type { Projects } from '../projects/projects';
import { Owner } from '../ui/disposables';
import { showFailure } from '../ui/failures';
import { CriteriaRun, type Selection } from './test-run';
import { TestTree } from './test-tree';

/** Tickets and criteria in the Test Explorer. */
export class TestExplorer extends Owner {
  private readonly controller = this.own(vscode.tests.createTestController('ct2', 'CT2 Criteria'));
  private readonly tree: TestTree;

  constructor(
    private readonly projects: Projects,
    private readonly busy: BusyTickets,
  ) {
    super();
    this.tree = this.own(new TestTree(this.controller, projects));
    const handler = (request: vscode.TestRunRequest, token: vscode.CancellationToken) =>
      request.continuous ? this.watch(request, token) : this.run(request, token);
    this.controller.createRunProfile('Run Checks', vscode.TestRunProfileKind.Run, handler, true, undefined, true);
  }

  /** "All" is what should hold on the working files: the ticket in progress or, with none, those that are done. */
  private defaultItems(): vscode.TestItem[] {
    const roots = [...this.controller.items].map(([, item]) => ({ item, node: this.tree.nodes.get(item) }));
    const working = roots.filter(({ node }) => node?.kind === 'ticket' && node.target.file.state === 'in-progress');
    const chosen =
      working.length > 0 ? working : roots.filter(({ node }) => node?.kind === 'group' && node.states.includes('done'));
    return chosen.map(({ item }) => item);
  }

  private select({ include, exclude = [] }: vscode.TestRunRequest): Selection[] {
    const selections = new Map<vscode.TestItem | undefined, Selection>();
    const visit = (item: vscode.TestItem) => {
      const node = this.tree.nodes.get(item);
      if (exclude.includes(item)) return;
      if (node?.kind !== 'criterion') return this.tree.childrenOf(item).forEach(visit);
      if (!selections.has(item.parent)) selections.set(item.parent, { target: node.target, items: new Map() });
      selections.get(item.parent)!.items.set(node.ac, item);
    };
    (include?.length ? include : this.defaultItems()).forEach(visit);
    return [...selections.values()];
  }

  private run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const selections = this.select(request);
    return new CriteriaRun(this.controller.createTestRun(request), this.busy, token)
      .play(selections)
      .catch(showFailure);
  }

  /** Runs again whenever the code changes. Changes during a run start no other, or a check that writes files would loop. */
  private watch(request: vscode.TestRunRequest, token: vscode.CancellationToken): void {
    const fingerprints = () =>
      this.projects.withLedger
        .flatMap(({ board }) => board.cardsIn('in-progress').map(({ path }) => board.workOn(path)?.fingerprint))
        .join();
    let ranOn = fingerprints();
    let running = false;
    let savedMeanwhile = false;

    const rerun = async () => {
      running = true;
      do {
        savedMeanwhile = false;
        await this.run(request, token);
        await Promise.all(this.projects.withLedger.map(({ work }) => work.refresh()));
      } while (savedMeanwhile && !token.isCancellationRequested);
      [running, ranOn] = [false, fingerprints()];
    };
    const listeners = vscode.Disposable.from(
      this.projects.onDidTouch(({ impact }) => !impact && !running && fingerprints() !== ranOn && void rerun()),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => {
        if (this.projects.holding(uri) || !this.projects.around(uri)) return;
        if (running) savedMeanwhile = true;
        else void rerun();
      }),
    );
    token.onCancellationRequested(() => void listeners.dispose());
  }
}
