import { formatFor } from '../../features/decisions/providers';
import { answer, ask, questionsOf, waitForAnswer, withdraw } from '../../features/decisions/questions';
import { Refusal } from '../../ledger/model/problem';
import { type Decision, DECISION_STATUSES, listDecisions, openDecision } from '../../ledger/records/decision';
import { oneLine } from '../../system/terminal-text';
import { collect, type CommandSpec, integer, ledgerIn, PROJECT_DIR_OPTION, writableLedgerIn } from '../support/command';
import { note, report, warn } from '../support/output';
import { cancellation } from '../support/progress';

const ID = ['<id>', "the decision's id"] as const;
const TIMED_OUT = 124;

const questionLines = (decision: Decision): string[] =>
  decision.isCanvas
    ? ['A canvas']
    : questionsOf(decision).flatMap(({ question, options }) => [
        oneLine(question),
        ...options.map((option) => `  - ${oneLine(option)}`),
      ]);

const summaryLines = (decision: Decision): string[] => [
  [decision.id, decision.isBroken ? 'unreadable' : decision.status, decision.text('ticket'), decision.text('choice')]
    .filter(Boolean)
    .join(' · '),
  ...(decision.isBroken ? [] : questionLines(decision).map((line) => `  ${line}`)),
];

export const decision: CommandSpec = {
  summary: 'Ask a person a question, and wait for or give the answer',
  examples: [
    'id=$(ct2 decision ask --role ct2-forge --question "Which store?" --option memory --option redis)',
    'ct2 decision wait "$id" --timeout 600',
  ],
  define(parent) {
    const subcommand = (name: string, summary: string) =>
      parent
        .command(name)
        .description(summary)
        .option(...PROJECT_DIR_OPTION);

    subcommand('ask', 'leave a question, and print its id')
      .requiredOption('--role <role>', 'who asks')
      .requiredOption('--question <text>', 'what has to be decided')
      .option('--provider <provider>', 'the agent whose prompt may show it', 'claude')
      .option('--option <text>', 'a possible answer; repeatable. With none, any text will do', collect)
      .option('--ticket <ticket>', 'the ticket that it is about')
      .option('--kind <kind>', 'what sort of question', 'clarification')
      .action(async ({ projectDir, option: options = [], ...asking }) => {
        const { id, fields } = await ask(writableLedgerIn(projectDir), { ...asking, options });
        report(parent.opts(), fields, id);
      });

    subcommand('answer', 'answer a question')
      .argument(...ID)
      .requiredOption('--choice <text>', 'the answer; repeat it for a record with several questions', collect)
      .action(async (id, { choice, projectDir }) => {
        const { fields } = await answer(writableLedgerIn(projectDir), id, choice);
        report(parent.opts(), fields, `${id} is answered.`);
      });

    subcommand(
      'wait',
      `block until it is answered, and print the choice; exit 1 if it expires, ${TIMED_OUT} at the time limit`,
    )
      .argument(...ID)
      .option('--timeout <seconds>', 'by default, none', integer)
      .action(async (id, { timeout = Infinity, projectDir }) => {
        const decision = await waitForAnswer(ledgerIn(projectDir), id, {
          timeoutMs: timeout * 1000,
          signal: cancellation(),
        });
        if (decision.status === 'expired') throw new Refusal('wrong-state', `${id} has expired.`);
        if (decision.status === 'answered')
          return report(parent.opts(), decision.fields, decision.text('choice') ?? decision.path);
        note(`${id} has no answer after ${timeout} s.`);
        report(parent.opts(), decision.fields, []);
        process.exitCode = TIMED_OUT;
      });

    subcommand('format', "print a question in the form that an agent's prompt takes")
      .argument(...ID)
      .option('--provider <provider>', "codex or claude; by default the record's")
      .action((id, { provider, projectDir }) => {
        const record = openDecision(ledgerIn(projectDir), id);
        const { payload, dropped } = formatFor(record, provider);
        if (dropped.length > 0) warn(`That agent has no room for ${dropped.join(', ')}. The editor shows it all.`);
        report(parent.opts(), payload, questionLines(record));
      });

    subcommand('list', 'list the decisions that wait')
      .option('--all', 'also those that are answered or expired')
      .action(({ all, projectDir }) => {
        const decisions = listDecisions(ledgerIn(projectDir), all ? DECISION_STATUSES : ['pending']);
        const data = { decisions: decisions.map(({ id, status, fields }) => ({ ...fields, id, status })) };
        report(parent.opts(), data, decisions.length > 0 ? decisions.flatMap(summaryLines) : 'No decision waits.');
      });

    subcommand('expire', 'withdraw a question or a canvas')
      .argument(...ID)
      .action(async (id, { projectDir }) =>
        report(parent.opts(), (await withdraw(writableLedgerIn(projectDir), id)).fields, `${id} has expired.`),
      );
  },
};
