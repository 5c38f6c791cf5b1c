import * as vscode from 'vscode';
import { checkAndTick } from '../../app/check-and-tick';
import { recheck } from '../../core/landing/recheck';
import { isJudgedOnWorkingFiles } from '../../core/verify/criteria-proof';
import type { CheckResult } from '../../core/verify/run-checks';
import { describeRun, failureOf } from '../../core/verify/run-wording';
import { Refusal } from '../../ledger/model/problem';
import { listSome } from '../../ledger/text/lines';
import { describeError } from '../../system/errors';
import { KEPT_OUTPUT_BYTES } from '../../system/shell';
import { plainText } from '../../system/terminal-text';
import type { BusyTickets } from '../moves/busy-tickets';
import type { Project } from '../projects/project';
import { savedTicket, type Target } from '../projects/target';

/** The criteria of one ticket that a run was asked for, by number. */
export interface Selection {
  target: Target;
  items: Map<number, vscode.TestItem>;
}

/** One run in the Test Explorer. Checks go through the core, so they are recorded as from any other door. */
export class CriteriaRun {
  private readonly controller = new AbortController();
  /** How much of the current command's output may still be shown as it comes. */
  private allowance = 0;

  constructor(
    private readonly run: vscode.TestRun,
    private readonly busy: BusyTickets,
    ...tokens: vscode.CancellationToken[]
  ) {
    for (const token of [run.token, ...tokens]) token.onCancellationRequested(() => this.controller.abort());
  }

  async play(selections: Selection[]): Promise<void> {
    for (const { items } of selections) items.forEach((item) => this.run.enqueued(item));
    const done = selections.filter(({ target }) => target.file.state === 'done');
    for (const selection of selections.filter((each) => !done.includes(each)))
      await this.attempt([selection], () => this.check(selection));
    for (const project of new Set(done.map(({ target }) => target.project))) {
      const own = done.filter(({ target }) => target.project === project);
      await this.attempt(own, () => this.recheck(project, own));
    }
    this.run.end();
  }

  /** Whatever gets no result ends as skipped. */
  private async attempt(selections: Selection[], work: () => Promise<void>): Promise<void> {
    const { signal } = this.controller;
    let failure: string | undefined;
    try {
      if (!signal.aborted) await work();
    } catch (error) {
      const reasons = error instanceof Refusal ? error.problems.map(({ message }) => message) : [];
      if (!signal.aborted) failure = [describeError(error), ...reasons].join('\n');
    }
    for (const item of selections.flatMap(({ items }) => [...items.values()])) {
      if (failure) this.run.errored(item, new vscode.TestMessage(failure));
      else this.run.skipped(item);
    }
  }

  private async check({ target, items }: Selection): Promise<void> {
    if (this.busy.on(target))
      throw new Refusal('busy', `CT2 is still busy with ${target.file.id}. Run it again in a moment.`);
    await this.busy.run({ target, checking: [...items.keys()] }, async () => {
      const ledger = target.project.writable();
      const ticket = await savedTicket(target);
      await target.project.saveCode();
      let current: vscode.TestItem | undefined;
      const { results } = await checkAndTick(ledger, ticket, {
        only: [...items.keys()],
        // Once submitted, a ticket is judged on its snapshot, and a run on the working files says nothing about that.
        record: isJudgedOnWorkingFiles(ticket),
        signal: this.controller.signal,
        onStart: ({ ac, command }) => this.begin(command, (current = items.get(ac))),
        onOutput: (chunk) => this.stream(chunk, current),
        onResult: (result) => this.write(`${describeRun(result)}\n`, current),
        onWarning: (message) => this.write(`${message}\n`),
      });
      this.reportResults(items, results);
    });
  }

  private async recheck(project: Project, selections: Selection[]): Promise<void> {
    const byId = new Map(selections.map(({ target, items }) => [target.file.id, items]));
    await project.saveCode();
    const { skipped } = await recheck(project.writable(), [...byId.keys()], {
      signal: this.controller.signal,
      onCommand: (command) => this.begin(command),
      onOutput: (chunk) => this.stream(chunk),
      onTicket: ({ id, results }) => this.reportResults(byId.get(id)!, results),
    });
    for (const { id, reason } of skipped) this.write(`${id} was passed over. ${reason}\n`);
  }

  private reportResults(items: Selection['items'], results: CheckResult[]): void {
    for (const [ac, item] of items) {
      const own = results.filter((result) => result.ac === ac);
      if (own.length === 0) continue;
      items.delete(ac);
      const duration = own.reduce((total, { durationMs }) => total + durationMs, 0);
      const failures = own
        .filter(({ ok }) => !ok)
        .map((result) => `${result.command} ${describeRun(result)}\n\n${failureOf(result) ?? result.output}`);
      const changed = own.flatMap(({ changedFiles = [] }) => changedFiles);
      if (failures.length > 0)
        this.run.failed(
          item,
          failures.map((text) => new vscode.TestMessage(text)),
          duration,
        );
      else if (changed.length === 0) this.run.passed(item, duration);
      else
        this.run.errored(
          item,
          new vscode.TestMessage(`It proves nothing, since files changed while it ran: ${listSome(changed)}`),
          duration,
        );
    }
  }

  private begin(command: string, item?: vscode.TestItem): void {
    if (item) this.run.started(item);
    this.allowance = KEPT_OUTPUT_BYTES;
    this.write(`$ ${command}\n`, item);
  }

  private stream(chunk: Buffer, item?: vscode.TestItem): void {
    if (this.allowance <= 0) return;
    this.write(chunk.toString('utf8', 0, this.allowance), item);
    this.allowance -= chunk.length;
    if (this.allowance <= 0) this.write('\n… The rest is not shown. Its end is kept with the result.\n', item);
  }

  private write(text: string, item?: vscode.TestItem): void {
    this.run.appendOutput(plainText(text).replaceAll('\n', '\r\n'), undefined, item);
  }
}
