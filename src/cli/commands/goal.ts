import { Option } from '@commander-js/extra-typings';
import { auditGoal, describeAudit } from '../../features/goals/audit';
import { addToGoal, listGoals, setGoalStatus, startGoal } from '../../features/goals/goals';
import { Refusal } from '../../ledger/model/problem';
import { STATES } from '../../ledger/model/vocabulary';
import { openForWriting } from '../../ledger/store/lock';
import { oneLine } from '../../system/terminal-text';
import { collect, type CommandSpec, failIf, ledgerIn, PROJECT_DIR_OPTION, TICKET } from '../support/command';
import { note, printJson, report } from '../support/output';
import { checkProgress } from '../support/progress';

const SLUG = ['<slug>', 'the goal'] as const;
const STATUS_CHANGES = {
  pause: ['paused', 'Pause it. A run stops after its current move'],
  resume: ['open', 'Open it again'],
  abandon: ['abandoned', 'Give it up. Its tickets stay as they are'],
} as const;

export const goal: CommandSpec = {
  summary: 'Keep an objective that spans tickets, and audit it',
  examples: ['ct2 goal start Export orders --slug export --outcome-check "npm test"', 'ct2 goal audit export'],
  define(parent) {
    const command = parent.option(...PROJECT_DIR_OPTION);
    const ledger = () => ledgerIn(command.opts().projectDir);
    const writable = () => openForWriting(ledger());
    const audit = (slug: string) => auditGoal(writable(), slug, checkProgress({ json: true }));
    command
      .command('start')
      .description('Start one, by default with the tickets that are open now')
      .argument('<objective...>')
      .option('--slug <slug>', 'its name')
      .addOption(
        new Option('--mode <mode>', 'a production goal starts empty').choices(['snapshot', 'production'] as const),
      )
      .option('--stopping-rule <text>', 'when it is reached')
      .option('--outcome-check <command>', 'a command that every audit runs')
      .addOption(new Option('--ticket-state <state...>', 'the states to take tickets from').choices(STATES))
      .option('--completion-condition <text>', 'what must hold at its end; repeatable', collect)
      .action(async (words, { ticketState: states, completionCondition: conditions, ...options }) => {
        const started = await startGoal(writable(), { ...options, states, conditions, objective: words.join(' ') });
        report(command.opts(), started, started.slug);
      });
    command
      .command('add-ticket')
      .description('Add a ticket to it')
      .argument(...SLUG)
      .argument(...TICKET)
      .action(async (slug, query) => {
        const { name } = await addToGoal(writable(), slug, query);
        report(command.opts(), { slug, ticket: name }, `${name} is in ${slug}.`);
      });
    command
      .command('status')
      .description('List the goals')
      .action(() => {
        const goals = listGoals(ledger());
        const lines = goals.map(({ slug, status, objective }) => oneLine(`${slug} · ${status} · ${objective}`));
        report(command.opts(), { goals }, goals.length > 0 ? lines : 'There is no goal.');
      });
    command
      .command('audit')
      .description('Say where each ticket stands, run the outcome check, and exit 1 unless it is complete')
      .argument(...SLUG)
      .action(async (slug) => {
        const audited = await audit(slug);
        describeAudit(audited).forEach(note);
        printJson(audited);
        failIf(!audited.complete);
      });
    command
      .command('complete')
      .description('Close it, if its audit passes')
      .argument(...SLUG)
      .option('--force', 'without an audit')
      .action(async (slug, { force }) => {
        const audited = force ? undefined : await audit(slug);
        if (audited?.complete === false)
          throw new Refusal('wrong-state', `${describeAudit(audited).join('\n')}\n--force closes it all the same.`);
        report(command.opts(), await setGoalStatus(writable(), slug, 'complete'), `${slug} is complete.`);
      });
    for (const [name, [status, description]] of Object.entries(STATUS_CHANGES))
      command
        .command(name)
        .description(description)
        .argument(...SLUG)
        .action(async (slug) =>
          report(command.opts(), await setGoalStatus(writable(), slug, status), `${slug} is ${status}.`),
        );
  },
};
