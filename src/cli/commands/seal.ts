import fs from 'node:fs';
import { seal as sealTicket } from '../../core/lifecycle/seal';
import { type CommandSpec, writableLedgerIn } from '../support/command';
import { reportFailure } from '../support/failure';
import { moveJson, reportMove } from '../support/move-report';
import { printJson } from '../support/output';

const EXITS = { 'missing-argument': 1, gate: 1, conflict: 1, 'wrong-state': 2 };

/** The project may follow the tickets, and is told from them by being a folder or a path. */
const isProject = (word: string): boolean =>
  !word.endsWith('.md') && (/[/\\]/.test(word) || Boolean(fs.statSync(word, { throwIfNoEntry: false })?.isDirectory()));

export const seal: CommandSpec = {
  summary: 'Freeze the criteria and checks of drafts, and move them to the backlog',
  examples: ['ct2 seal 014', 'ct2 seal 014 015 016'],
  exits: EXITS,
  define: (command) =>
    command
      .argument('<tickets...>', 'each an id, a file name, or the start of one. The project folder may follow')
      .action(async (queries, options) => {
        const ledger = writableLedgerIn(queries.length > 1 && isProject(queries.at(-1)!) ? queries.pop() : undefined);
        if (queries.length === 1) {
          const { ticket, advice } = await sealTicket(ledger, queries[0]!);
          return reportMove(options, ledger, ticket, advice);
        }
        const [results, exits] = [[] as object[], [0]];
        for (const query of new Set(queries)) {
          try {
            const { ticket, advice } = await sealTicket(ledger, query);
            results.push(moveJson(ticket, advice));
            if (!options.json) reportMove(options, ledger, ticket, advice);
          } catch (error) {
            exits.push(reportFailure(error, EXITS));
          }
        }
        if (options.json) printJson({ results, failed: exits.length - 1 });
        process.exitCode = Math.max(...exits);
      }),
};
