import { sayToBuilder } from '../../app/say';
import { totalsOf } from '../../features/insights/cost';
import { stopTicket } from '../../flows/backlog/live-run';
import { runGoal, startOrJoin } from '../../flows/backlog/run';
import { type LiveRun, STOPPED_BY_YOU } from '../../ledger/records/running';
import { listSome } from '../../ledger/text/lines';
import { Catalog } from '../../ledger/tickets/catalog';
import type { TicketFile } from '../../ledger/tickets/ticket';
import { stopAgents } from '../../runtime/guard/stop-agents';
import { type CommandSpec, PROJECT_DIR_OPTION, TICKET, writableLedgerIn } from '../support/command';
import { editorReport } from '../support/editor-report';
import { CANCELLED } from '../support/failure';
import { report } from '../support/output';
import { cancellation } from '../support/progress';
import { minutesCap, parallelOption, PUSH, runContextFor, STOPPED, tokensCap, usdCap } from '../support/run-options';

function reportJoined(flags: { json?: boolean; wait?: boolean }, run: LiveRun, tickets: TicketFile[]): void {
  const ids = tickets.map(({ id }) => id);
  const line =
    ids.length > 0
      ? `A run is under way as process ${run.runner.pid}, and now has ${listSome(ids)} in its queue.`
      : `A run is under way as process ${run.runner.pid}, and there was nothing to add to it. To go on with a ticket that you stopped, name it.`;
  report(flags, { goal: run.goal, complete: false, joined: true, queued: ids }, line);
  // Exit 0 means that the work is done, except to a caller who asked only for a run that waits.
  if (!flags.wait) process.exitCode = STOPPED;
}

export const run: CommandSpec = {
  summary: 'Have agents build and review tickets, several at once if you like, and land them',
  examples: ['ct2 run 014', 'ct2 run --parallel 4 --land --max-usd 10', 'ct2 run --wait'],
  define: (command) =>
    command
      .argument('[tickets...]', 'by default, all that are sealed and open')
      .option('--goal <slug>', "this goal's tickets")
      .addOption(parallelOption('how many tickets to build at once (default: max_concurrent_worktrees, or 1)'))
      .option('--land', 'land each ticket on the local base branch once it is done, and resolve any conflict')
      .option('--wait', 'stay alive for your replies, and for more tickets')
      .option(...PUSH)
      .addOption(minutesCap())
      .addOption(tokensCap())
      .addOption(usdCap())
      .option(...PROJECT_DIR_OPTION)
      .action(async (queries, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        const hasCaps = (options.maxMinutes ?? options.maxTokens ?? options.maxUsd) !== undefined;
        const request = { ...options, queries, hasCaps };
        // Before the run is announced, so that a stop finds it ready.
        cancellation();
        const started = await startOrJoin(ledger, request);
        if (!started) return report(options, { goal: null, complete: true }, 'No sealed ticket is open.');
        if (started.joined) return reportJoined(options, started.run, started.joined);
        const { goal } = started.run;
        const context = runContextFor(ledger, { ...options, goal }, { patient: true });
        const { audit, lines, halt } = await runGoal(context, started.run, request);
        editorReport.notes = [
          lines[0]!,
          ...(halt ? [halt.message] : audit.tickets.flatMap(({ blocked }) => blocked ?? [])),
        ];
        report(
          options,
          {
            ...audit,
            goal,
            wait_state: halt?.state ?? null,
            usage: totalsOf(context.usages),
            denied: [...context.denials],
          },
          lines,
        );
        const isAllStopped =
          audit.tickets.length > 0 && audit.tickets.every(({ blocked }) => blocked === STOPPED_BY_YOU);
        if (!audit.complete) process.exitCode = isAllStopped ? CANCELLED : STOPPED;
      }),
};

export const say: CommandSpec = {
  summary: "Send a message to a ticket's builder, or answer its question. It is read before the ticket is submitted",
  examples: ['ct2 say 014 "Retry three times, and no more"'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument('<text...>', 'the message')
      .option(...PROJECT_DIR_OPTION)
      .action(async (query, words, options) => {
        const { ticket, outcome } = await sayToBuilder(writableLedgerIn(options.projectDir), query, words.join(' '));
        report(options, { ticket: ticket.name, state: ticket.state, outcome }, outcome);
      }),
};

export const stop: CommandSpec = {
  summary: 'Stop the work on one ticket, or all agents. Their work is kept',
  examples: ['ct2 stop 014'],
  define: (command) =>
    command
      .argument('[ticket]', `${TICKET[1]}; by default, all`)
      .option(...PROJECT_DIR_OPTION)
      .action(async (query, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        const stopped = await (query ? stopTicket(ledger, new Catalog(ledger).find(query).id) : stopAgents(ledger));
        report(options, { stopped }, stopped.length > 0 ? stopped : 'No agent is at work.');
      }),
};
