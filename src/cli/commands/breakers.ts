import { type BreakerPass, checkDurations, watchReviews } from '../../core/lifecycle/breakers';
import { type CommandSpec, PROJECT_DIR, writableLedgerIn } from '../support/command';
import { report, warn } from '../support/output';

function reportPass<Result>(
  options: { json?: boolean },
  key: string,
  pass: BreakerPass<Result>,
  describe: (result: Result) => string,
): void {
  for (const { ticket, reason } of pass.skipped) warn(`${ticket} was skipped. ${reason}`);
  const lines = pass.results.length + pass.skipped.length > 0 ? pass.results.map(describe) : 'Nothing is overdue.';
  report(options, { [key]: pass.results, skipped: pass.skipped }, lines);
}

export const durationCheck: CommandSpec = {
  summary: 'Return a ticket that has been in progress too long to the backlog, or escalate it',
  examples: ['ct2 duration-check --json'],
  define: (command) =>
    command.argument(...PROJECT_DIR).action(async (folder, options) => {
      reportPass(
        options,
        'results',
        await checkDurations(writableLedgerIn(folder)),
        ({ ticket, state, elapsed_min: minutes }) => {
          if (state === 'stamped') return `${ticket} had no clock, and now has one.`;
          return `${ticket} has taken ${minutes} min and is ${state === 'within-limit' ? 'within its limit' : `now in ${state}`}.`;
        },
      );
    }),
};

export const reviewWatchdog: CommandSpec = {
  summary: 'Escalate tickets whose review is overdue',
  examples: ['ct2 reconcile --discover; ct2 review-watchdog'],
  define: (command) =>
    command.argument(...PROJECT_DIR).action(async (folder, options) => {
      reportPass(
        options,
        'escalations',
        await watchReviews(writableLedgerIn(folder)),
        ({ ticket, state, age_min: minutes, reason }) =>
          state === 'escalated'
            ? `${ticket} waited ${minutes} min (${reason}) and is now in escalated.`
            : `${ticket} had no clock, and now has one.`,
      );
    }),
};
