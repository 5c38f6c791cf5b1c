import { inFile } from '../../ledger/problem';
import { worktreeRecord } from '../../ledger/records/whereabouts';
import { Catalog } from '../../ledger/tickets/catalog';
import { describeError } from '../../system/errors';
import { describeCard } from '../../workflow/board/describe';
import { surveyLandings } from '../../workflow/delivery/landing';
import { doneDependencies } from '../../workflow/delivery/stack';
import { MOVES, nextMove } from '../../workflow/moves/table';
import { isJudgedOnWorkingFiles, proofOf } from '../../workflow/proof/criteria-proof';
import { runsOf } from '../../workflow/proof/runs';
import { describeProof, staleFiles } from '../../workflow/proof/wording';
import { inspectWork } from '../../workflow/proof/work';
import { historyOf } from '../../workflow/tickets/history';
import { ticketProblems } from '../../workflow/tickets/problems';
import { summarise } from '../../workflow/tickets/summary';
import { cardFacts } from '../card-text';
import { type CommandSpec, ledgerIn, PROJECT_DIR, TICKET } from '../command';
import { formatProblems, problemJson, report, warn } from '../output';

export const show: CommandSpec = {
  summary: 'Show a ticket: the proof of each criterion, its history, and what stops its next move',
  examples: ['ct2 show 014'],
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .action(async (query, folder, options) => {
        const ledger = ledgerIn(folder);
        const catalog = new Catalog(ledger);
        const ticket = catalog.read(query);
        const needsWork =
          ticket.state === 'in-progress' || (isJudgedOnWorkingFiles(ticket) && runsOf(ledger, ticket).length > 0);
        const work = needsWork
          ? await inspectWork(ledger, ticket).catch((error) => void warn(describeError(error)))
          : undefined;
        const landings = await surveyLandings(
          ledger,
          ticket.state === 'done' ? [ticket] : doneDependencies(catalog, ticket),
        );
        const card = describeCard(catalog, ticket, { work, landings });
        const proof = proofOf(ledger, ticket, work?.fingerprint);
        const history = historyOf(ledger, ticket);
        const move = nextMove(ticket.state);

        const data = {
          ...summarise(catalog, ticket),
          round: card.round,
          branch: card.branch,
          worktree: worktreeRecord.read(ledger, ticket.id)?.workdir,
          landing: card.landing,
          lenses: card.lenses,
          marks: card.marks,
          history,
          blockers: card.blockers.map(problemJson),
          proof: proof.map((each) => ({
            ac: each.number,
            text: each.label,
            checked: each.checked,
            state: each.state,
            commands: each.commands,
            evidence: each.run?.path,
            changed_files: each.state === 'stale' ? staleFiles(each, work) : undefined,
            passed_before_work: each.passedBeforeWork,
          })),
        };
        report(options, data, [
          `${ticket.id} ${ticket.title}`,
          [ticket.state, ...cardFacts(card)].join(' · '),
          ticket.path,
          '',
          ...proof.flatMap((each) => [
            `[${each.checked ? 'x' : ' '}] AC${each.number} ${each.label}`,
            `    ${[describeProof(each, work), ...each.commands].join(' · ')}`,
          ]),
          ...(history.length > 0 ? ['', 'History'] : []),
          ...history.map(
            ({ timestamp, summary, detail }) => `  ${timestamp}  ${[summary, detail].filter(Boolean).join(' · ')}`,
          ),
          ...(move && !ticket.fault
            ? ['', `Next move: ${MOVES[move].label}${card.blockers.length > 0 ? ', once these are mended' : ''}`]
            : []),
          ...formatProblems(
            ledger.project,
            inFile(ticket.path, [...card.blockers, ...ticketProblems(catalog, ticket)]),
          ),
        ]);
      }),
};
