import { completeDraft, incompleteDrafts } from '../../flows/plan/complete';
import { helm as plan, type HelmAudit } from '../../flows/plan/helm';
import { listSome, plural } from '../../ledger/text/lines';
import { openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { RunContext } from '../../runtime/run-context';
import { PROJECT_DIR_OPTION, textOf, writableLedgerIn, type CommandSpec } from '../support/command';
import { editorReport } from '../support/editor-report';
import { note, print, report } from '../support/output';
import { askYesOrNo, isInteractive } from '../support/prompt';
import { minutesCap, personAt, runContextFor, STOPPED, usdCap } from '../support/run-options';

function auditLines({ tickets, requirements, open }: HelmAudit): string[] {
  const drafts = tickets.filter(({ state }) => state === 'draft').map(({ id }) => `ct2 seal ${id}`);
  return [
    ...tickets.map(({ path, title }) => `${path}: ${title}`),
    ...requirements.flatMap(({ requirement, criteria }, at) => [
      `${at + 1}. ${requirement}`,
      ...criteria.map(
        ({ ticket, ac, text, checked_by }) => `   ${ticket} AC${ac} ${text} (${checked_by.join(', ') || 'no check'})`,
      ),
    ]),
    ...open.map((item) => `Open: ${item}`),
    ...(drafts.length > 0 ? [`Left in draft. Once you have read them: ${drafts.join(' && ')}`] : []),
  ];
}

async function complete(context: RunContext, options: { json?: boolean; ticket?: string }): Promise<void> {
  const { ledger } = context;
  const drafts =
    options.ticket === undefined ? incompleteDrafts(ledger) : [openTicket(ledger, options.ticket, ['draft'])];
  for (const draft of drafts) await completeDraft(context, draft);
  const left = incompleteDrafts(ledger).map(({ id }) => id);
  editorReport.notes = [
    `Helm filled in ${plural(drafts.length, 'draft')}. Read them before you seal them, since their checks are run as commands.`,
    ...(left.length > 0 ? [`These still need you: ${listSome(left)}.`] : []),
  ];
  report(options, { completed: drafts.map(({ id }) => id), incomplete: left }, editorReport.notes);
}

export const helm: CommandSpec = {
  summary: 'Have an agent turn an intent into tickets. It asks what it must, and shows the drafts before sealing',
  examples: ['ct2 helm "Let shops export their orders as CSV"'],
  exits: { agent: STOPPED },
  define: (command) =>
    command
      .argument('[intent...]', 'what should change')
      .option('--intent-file <file>', 'the same, from a file')
      .option('--ticket <ticket>', 'plan this draft, on a canvas')
      .option('--complete', 'fill in what each unfinished draft lacks, or only that of --ticket')
      .option('--canvas', 'put the plan on a Helm Canvas')
      .option('--seal', 'seal the drafts without asking')
      .option('--wait', 'wait for answers from Needs You, rather than ask here')
      .option('--goal <slug>', 'add the tickets to this goal')
      .addOption(minutesCap())
      .addOption(usdCap())
      .option(...PROJECT_DIR_OPTION)
      .action(async (words, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        if (options.complete) return complete(runContextFor(ledger, options), options);
        const review = async (drafts: Ticket[]) => {
          for (const draft of drafts) (options.json ? note : print)(`\n${draft.path}\n${draft.text}`);
          return (
            options.seal ??
            (isInteractive(options) && askYesOrNo('Seal these? Their checks will then be run as commands.'))
          );
        };
        const audit = await plan(runContextFor(ledger, options), {
          intent: textOf(ledger, words.join(' '), options.intentFile),
          draft: options.ticket === undefined ? undefined : openTicket(ledger, options.ticket, ['draft']),
          canvas: options.canvas,
          person: personAt(options),
          review,
        });
        editorReport.notes = [
          `Helm planned ${audit.tickets.map(({ id }) => id).join(', ') || 'no ticket'}.`,
          ...audit.open,
        ];
        report(options, audit, auditLines(audit));
      }),
};
