import * as vscode from 'vscode';
import { Refusal } from '../../ledger/model/problem';
import type { Project } from '../projects/project';
import type { Target } from '../projects/target';
import { Owner } from '../ui/disposables';

export interface BusyTicket {
  target: Target;
  /** A word or two for its card, such as "Submit". */
  doing?: string;
  /** The criteria whose checks are running; empty for all of them. */
  checking?: number[];
}

/** What the editor is doing to tickets right now, one thing at a time for each, so that a double click starts nothing twice. */
export class BusyTickets extends Owner {
  private readonly busyTickets = new Set<BusyTicket>();
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private readonly refused = this.own(new vscode.EventEmitter<{ target: Target; refusal: Refusal }>());
  readonly onDidChange = this.changed.event;
  /** Refusals of what was asked for on a board. */
  readonly onDidRefuse = this.refused.event;

  in(project: Project): BusyTicket[] {
    return [...this.busyTickets].filter(({ target }) => target.project === project);
  }

  on({ project, file }: Target): BusyTicket | undefined {
    return this.in(project).find(({ target }) => target.file.id === file.id);
  }

  async run(busyTicket: BusyTicket, work: () => Promise<unknown>): Promise<void> {
    const { target } = busyTicket;
    if (this.on(target))
      return void vscode.window.setStatusBarMessage(`CT2 is still busy with ${target.file.id}.`, 4000);
    this.busyTickets.add(busyTicket);
    this.changed.fire();
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Refusal && target.fromBoard)) throw error;
      this.refused.fire({ target, refusal: error });
    } finally {
      this.busyTickets.delete(busyTicket);
      this.changed.fire();
    }
  }
}
