import path from 'node:path';
import { cancelQuick, currentDiff, quick as makeQuickFix, type QuickFix } from '../../app/quick-fix';
import { selfReview as confirm } from '../../app/self-review';
import { submittedChange } from '../../core/reviews/change';
import { assertConfirmable } from '../../core/reviews/self-review';
import { agentMark, assertPerson } from '../../core/tickets/person';
import { summarise } from '../../core/tickets/summary';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { parseTypedJson } from '../../ledger/text/typed-json';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { wayFrom } from '../../system/files';
import { oneLine } from '../../system/terminal-text';
import {
  collect,
  type CommandSpec,
  PROJECT_DIR,
  PROJECT_DIR_OPTION,
  TICKET,
  writableLedgerIn,
} from '../support/command';
import { editorReport } from '../support/editor-report';
import { print, report, warn } from '../support/output';
import { cancellation, checkProgress } from '../support/progress';
import { askLine, askYesOrNo, isInteractive } from '../support/prompt';

async function showChange(ledger: Ledger, ticket: Ticket): Promise<void> {
  const { files } = await submittedChange(ledger, ticket);
  print(
    [`${ticket.id} ${ticket.title}`, ...files.map(({ status, path }) => `  ${status.padEnd(8)} ${path}`)].join('\n'),
  );
}

const APPROVE = 'Approve it as both reviewers? It will be marked self-reviewed.';

/** There is no flag that answers for the person. False if they cancel, by "no" or by Ctrl+C. */
async function confirmOrCancel(ledger: WritableLedger, ticket: Ticket): Promise<boolean> {
  await showChange(ledger, ticket);
  print(APPROVE);
  const ways = 'y approves, n cancels and hands your changes back, Enter leaves it in review: ';
  const answer = (await askLine(ways).catch(() => 'n')).trim();
  if (/^y(es)?$/i.test(answer)) await confirm(ledger, ticket);
  return !/^no?$/i.test(answer);
}

/** Untracked files are often notes or secrets, so a person is asked about them. */
async function askForFiles(ledger: Ledger): Promise<string[] | undefined> {
  const { files: all, untracked: allNew, holder } = await currentDiff(ledger);
  const [files, untracked] = [all, allNew].map((some) => some.filter((file) => !holder?.files.includes(file))) as [
    string[],
    string[],
  ];
  if (untracked.length === 0 || files.length === 1) return undefined;
  print(['These files are new to git:', ...untracked.map((file, at) => `  ${at + 1}  ${oneLine(file)}`)].join('\n'));
  for (;;) {
    const answer = (await askLine('Which belong to the fix? Type "all", their numbers, or Enter for none: ')).trim();
    if (/^(a|all|y|yes)$/i.test(answer)) return undefined;
    const numbers = /^(n|no|none|)$/i.test(answer) ? [] : answer.split(/[\s,]+/);
    const chosen = numbers.map((number) => untracked[Number(number) - 1]);
    if (!chosen.includes(undefined)) return files.filter((file) => chosen.includes(file) || !untracked.includes(file));
  }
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
  const { title, checks, files } = parseTypedJson(ledger.read(path.resolve(file)) ?? '', file);
  return {
    title: typeof title === 'string' ? title : '',
    checks: Array.isArray(checks) ? checks.map(String) : [],
    files: Array.isArray(files) ? files.map(String) : undefined,
  };
}

export const quick: CommandSpec = {
  summary: 'Make a ticket of the uncommitted changes: checked, committed and submitted, for you to confirm',
  examples: ['ct2 quick "Fix the typo in the greeting" --check "npm test"'],
  define: (command) =>
    command
      .argument('[title...]', 'what the changes do')
      .option('--check <command>', 'a command that shows that they work; repeatable', collect)
      .option('--file <path>', 'take only the changes in this file or folder; repeatable', collect)
      .option('--from-file <file>', 'read {"title", "checks", "files"} from a JSON file, and ask nothing')
      .option(...PROJECT_DIR_OPTION)
      .action(async (words, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        const { fromFile, check: checks = [] } = options;
        const isPerson = isInteractive(options) && !agentMark() && !fromFile;
        // With --project-dir, the current folder may be anywhere.
        const named = options.file?.map((file) =>
          wayFrom(ledger.workdir, path.resolve(options.projectDir ?? '.', file)),
        );
        const files =
          named ?? (isPerson && words.length > 0 && checks.length > 0 ? await askForFiles(ledger) : undefined);
        const fix = fromFile
          ? { ...fixIn(ledger, fromFile), ...(files && { files }) }
          : { title: words.join(' '), checks, files };
        const ticket = await makeQuickFix(ledger, fix, checkProgress(options));
        if (!isPerson || (await confirmOrCancel(ledger, ticket))) return reportOutcome(options, ledger, ticket);
        const { notes, warnings } = await cancelQuick(ledger, ticket.name);
        warnings.forEach(warn);
        print(['The quick fix is cancelled.', ...notes].join(' '));
        cancellation().throwIfAborted();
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
        const ledger = writableLedgerIn(folder);
        const ticket = openTicket(ledger, query, ['in-review']);
        assertConfirmable(ledger, ticket);
        assertPerson('confirm a quick fix');
        if (!isInteractive(options))
          throw new Refusal('gate', 'Only a person can confirm a quick fix. Run this in a terminal, or use its card.');
        await showChange(ledger, ticket);
        if (await askYesOrNo(APPROVE)) await confirm(ledger, ticket);
        reportOutcome(options, ledger, ticket);
      }),
};
