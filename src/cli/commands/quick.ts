import path from 'node:path';
import type { Ledger } from '../../ledger/ledger';
import { Refusal } from '../../ledger/problem';
import { parseTypedJson } from '../../ledger/text/typed-json';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { quick as makeQuickFix, type QuickFix } from '../../workflow/moves/quick';
import { agentMark, assertPerson } from '../../workflow/person';
import { submittedChange } from '../../workflow/reviews/change';
import { assertConfirmable, selfReview as confirm } from '../../workflow/reviews/self-review';
import { summarise } from '../../workflow/tickets/summary';
import { collect, type CommandSpec, ledgerIn, PROJECT_DIR, PROJECT_DIR_OPTION, TICKET } from '../command';
import { editorReport } from '../editor-report';
import { print, report } from '../output';
import { checkProgress } from '../progress';
import { askYesOrNo, isInteractive } from '../prompt';

/** There is no flag that answers for the person. */
async function offerConfirmation(ledger: Ledger, ticket: Ticket): Promise<void> {
  const { files } = await submittedChange(ledger, ticket);
  print(
    [`${ticket.id} ${ticket.title}`, ...files.map(({ status, path }) => `  ${status.padEnd(8)} ${path}`)].join('\n'),
  );
  if (await askYesOrNo('Approve it as both reviewers? It will be marked self-reviewed.')) await confirm(ledger, ticket);
}

function reportOutcome(options: { json?: boolean }, ledger: Ledger, { name }: Ticket): void {
  const catalog = new Catalog(ledger);
  const ticket = catalog.open(name);
  const { id, state, branch } = ticket;
  const done = branch ? `${name} is done. "ct2 land ${id}" merges it.` : `${name} is done.`;
  const waiting = `${name} is in review. A person can confirm it with "ct2 self-review ${id}", in a terminal.`;
  editorReport.ticket = name;
  report(options, summarise(catalog, ticket), state === 'done' ? done : waiting);
}

function fixIn(ledger: Ledger, file: string): QuickFix {
  const { title, checks } = parseTypedJson(ledger.read(path.resolve(file)) ?? '', file);
  return { title: typeof title === 'string' ? title : '', checks: Array.isArray(checks) ? checks.map(String) : [] };
}

export const quick: CommandSpec = {
  summary: 'Make a ticket of the uncommitted changes: checked, committed and submitted, for you to confirm',
  examples: ['ct2 quick "Fix the typo in the greeting" --check "npm test"'],
  define: (command) =>
    command
      .argument('[title...]', 'what the changes do')
      .option('--check <command>', 'a command that shows that they work; repeatable', collect)
      .option('--from-file <file>', 'read {"title", "checks"} from a JSON file, and ask nothing')
      .option(...PROJECT_DIR_OPTION)
      .action(async (words, options) => {
        const ledger = ledgerIn(options.projectDir);
        const { fromFile, check: checks = [] } = options;
        const fix = fromFile ? fixIn(ledger, fromFile) : { title: words.join(' '), checks };
        const ticket = await makeQuickFix(ledger, fix, checkProgress(options));
        if (isInteractive(options) && !agentMark() && !fromFile) await offerConfirmation(ledger, ticket);
        reportOutcome(options, ledger, ticket);
      }),
};

export const selfReview: CommandSpec = {
  summary: 'Confirm a quick fix, which writes both its reviews. It asks a person, in a terminal',
  examples: ['ct2 self-review 014'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .action(async (query, folder, options) => {
        const ledger = ledgerIn(folder);
        const ticket = openTicket(ledger, query, ['in-review']);
        assertConfirmable(ledger, ticket);
        assertPerson('confirm a quick fix');
        if (!isInteractive(options))
          throw new Refusal('gate', 'Only a person can confirm a quick fix. Run this in a terminal, or use its card.');
        await offerConfirmation(ledger, ticket);
        reportOutcome(options, ledger, ticket);
      }),
};
