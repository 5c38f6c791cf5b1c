import fs from 'node:fs';
import path from 'node:path';
import { backfillBaselines } from '../../core/tickets/backfill';
import { matchesBaseline } from '../../core/tickets/sealing/drift';
import { baseName } from '../../ledger/model/paths';
import { inFile, Refusal } from '../../ledger/model/problem';
import { Ledger } from '../../ledger/reader/ledger';
import { Baseline, renderBaseline } from '../../ledger/records/baseline';
import { plural } from '../../ledger/text/lines';
import { timestamp } from '../../ledger/text/stamps';
import { Ticket, ticketFile } from '../../ledger/tickets/ticket';
import { rename } from '../../system/files';
import { type CommandSpec, failIf, PROJECT_DIR, writableLedgerIn } from '../support/command';
import { formatProblems, report } from '../support/output';

/** `write` and `check` take any two files, and need no ledger. */
const readFile = (file: string): string | undefined => new Ledger(process.cwd()).read(file);

function readLooseTicket(file: string): Ticket {
  const text = readFile(file);
  if (text === undefined) throw new Refusal('not-found', `There is no file ${file}.`);
  return new Ticket({ ...ticketFile('backlog', baseName(file)), path: file }, text);
}

export const sealedBaseline: CommandSpec = {
  summary: 'Write a baseline, compare a ticket with one, or create those that are missing',
  examples: ['ct2 sealed-baseline check .ct2/backlog/014-retry.md .ct2/reviews/014-sealed.md'],
  exits: { 'no-ledger': 2 },
  define(parent) {
    parent
      .command('write')
      .description('write the baseline of a ticket file')
      .argument('<ticket-file>')
      .argument('<out-file>')
      .action((file, out) => {
        const baseline = renderBaseline(readLooseTicket(file), timestamp());
        fs.mkdirSync(path.dirname(out), { recursive: true });
        // Half a baseline would read as one that was tampered with.
        const staged = `${out}.${process.pid}.part`;
        try {
          fs.writeFileSync(staged, baseline, { flush: true });
          rename(staged, out);
        } finally {
          fs.rmSync(staged, { force: true });
        }
        report(parent.opts(), { path: out }, `Wrote ${out}`);
      });

    parent
      .command('check')
      .description('exit 1 if sealed text has changed')
      .argument('<ticket-file>')
      .argument('<baseline-file>')
      .action((file, snapshot) => {
        const text = readFile(snapshot);
        const baseline = text === undefined ? undefined : new Baseline(snapshot, text);
        const { ok, evidence, problems } = matchesBaseline(readLooseTicket(file), baseline, snapshot);
        report(
          parent.opts(),
          { ok, evidence },
          ok ? 'The sealed text is unchanged.' : formatProblems('.', inFile(file, problems)),
        );
        failIf(!ok);
      });

    parent
      .command('backfill')
      .description('seal each ticket that has no baseline, as it reads now')
      .argument(...PROJECT_DIR)
      .action((folder) => {
        const ledger = writableLedgerIn(folder);
        const { created, skipped } = backfillBaselines(ledger);
        const data = { project: ledger.project, created: created.map(baseName), skipped: skipped.map(baseName) };
        report(parent.opts(), data, [...created, `Created ${plural(created.length, 'baseline')}.`]);
      });
  },
};
