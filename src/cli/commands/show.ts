import { MOVES, nextMove } from '../../core/tickets/move-table';
import { ticketProblems } from '../../core/tickets/problems';
import { describeDoubt } from '../../core/verify/trials/doubts';
import { describeProof } from '../../core/verify/wording';
import { detailsOf } from '../../features/board/details';
import { inFile } from '../../ledger/model/problem';
import { landFailureRecord } from '../../ledger/records/checkout-records';
import { Catalog } from '../../ledger/tickets/catalog';
import { cardFacts } from '../support/card-text';
import { type CommandSpec, ledgerIn, PROJECT_DIR, TICKET } from '../support/command';
import { formatProblems, report, warn } from '../support/output';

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
        const { work, card, proof, history, data } = await detailsOf(catalog, ticket, warn);
        const doubts = data.assurance?.doubts ?? [];
        const failure = card.landing === 'not-landed' ? landFailureRecord.read(ledger, ticket.id) : undefined;
        const move = nextMove(ticket.state);
        report(options, data, [
          `${ticket.id} ${ticket.title}`,
          [ticket.state, ...cardFacts(card)].join(' · '),
          ticket.path,
          '',
          ...proof.flatMap((each) => [
            `[${each.checked ? 'x' : ' '}] AC${each.number} ${each.label}`,
            `    ${[describeProof(each, work), ...each.commands].join(' · ')}`,
            ...(each.state === 'failing' && each.run?.assertion ? [`    ${each.run.assertion}`] : []),
            ...data.proof.flatMap(({ ac, retired }) =>
              ac === each.number && retired ? `    Retired: ${retired}` : [],
            ),
          ]),
          ...(doubts.length > 0 ? ['', 'Doubts'] : []),
          ...doubts.flatMap((doubt) => [
            `  ${describeDoubt(doubt)}${doubt.accepted ? ' This was accepted.' : ''}`,
            ...(doubt.evidence ? [`    The run is in ${doubt.evidence}`] : []),
          ]),
          ...(failure ? ['', 'Its last landing failed', `  ${failure.reason} ${failure.advice ?? ''}`.trimEnd()] : []),
          ...(history.length > 0 ? ['', 'History'] : []),
          ...history.map(
            ({ timestamp, text, detail }) => `  ${timestamp}  ${[text, detail].filter(Boolean).join(' · ')}`,
          ),
          ...(move && !ticket.fault
            ? ['', `Next move: ${MOVES[move].label}${card.blockers.length > 0 ? ', once these are fixed' : ''}`]
            : []),
          ...formatProblems(
            ledger.project,
            inFile(ticket.path, [...card.blockers, ...ticketProblems(catalog, ticket)]),
          ),
        ]);
      }),
};
