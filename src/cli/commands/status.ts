import { Option } from '@commander-js/extra-typings';
import { readLandings } from '../../core/git/branches/landings';
import { movedOnTickets } from '../../core/lifecycle/withdraw';
import { searchFor, searchTextOf } from '../../core/tickets/search';
import { summarise, summariseAll } from '../../core/tickets/summary';
import { type Card, compareCards } from '../../features/board/card';
import { describeCard, type Surroundings } from '../../features/board/describe';
import { firstTickets } from '../../features/board/first-tickets';
import { paths } from '../../ledger/model/paths';
import { type State, STATES } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { protocolStatus } from '../../ledger/reader/protocol';
import { pagesIn } from '../../ledger/records/canvas-files';
import { listMailboxes, messageNames, readMessages } from '../../ledger/records/message';
import { formatJson, formatSortedJson } from '../../ledger/text/json';
import { plural } from '../../ledger/text/lines';
import { Catalog } from '../../ledger/tickets/catalog';
import { droppedIds } from '../../ledger/tickets/dropped';
import { Ticket } from '../../ledger/tickets/ticket';
import { oneLine } from '../../system/terminal-text';
import { cardFacts } from '../support/card-text';
import { collect, type CommandSpec, ledgerIn, PROJECT_DIR } from '../support/command';
import { print, write } from '../support/output';

const SHOWN_PER_STATE = 10;
const SHOWN_DONE = 5;
const SHOWN_MESSAGES = 2;

function cardLine(card: Card): string {
  const [blocker] = card.broken || card.passedOver ? card.blockers : [];
  const stop = blocker ? [card.broken ? `broken at line ${blocker.line}: ${blocker.message}` : blocker.message] : [];
  return oneLine([card.name, ...cardFacts(card), ...stop].join(' · '));
}

function stateBlock(catalog: Catalog, state: State, most: number, surroundings: Surroundings): string[] {
  const count = catalog.count(state);
  const cards = firstTickets(catalog, state, most, surroundings.landings)
    // A draft's line says nothing of its seal gate.
    .map((ticket) => describeCard(catalog, ticket, { ...surroundings, shallow: state === 'draft' }))
    .sort(compareCards);
  const rest = count > cards.length ? [`… and ${count - cards.length} more (--all lists them)`] : [];
  return [`${state} (${count})`, ...[...cards.map(cardLine), ...rest].map((line) => `  ${line}`)];
}

function inboxBlock(ledger: Ledger): string[] {
  return listMailboxes(ledger).flatMap((mailbox) => {
    const unread = readMessages(ledger, [mailbox], ['unread']);
    const claimed = messageNames(ledger, mailbox, 'claimed').length;
    if (unread.length + claimed === 0) return [];
    const first = unread
      .slice(0, SHOWN_MESSAGES)
      .map(({ type, from, ticket }) => `  ${type} from ${from}${ticket ? ` about ${ticket}` : ''}`);
    return [`${mailbox}: ${unread.length} unread, ${claimed} claimed`, ...first];
  });
}

async function statusText(catalog: Catalog, all = false): Promise<string> {
  const mostIn = (state: State) => (all ? Infinity : state === 'done' ? SHOWN_DONE : SHOWN_PER_STATE);
  const { ledger } = catalog;
  const landings = await readLandings(ledger, firstTickets(catalog, 'done', mostIn('done')));
  const movedOn = await movedOnTickets(catalog);
  const dropped = droppedIds(ledger).length;
  const protocol = protocolStatus(ledger);
  const canvases = pagesIn(ledger, 'open').length;
  return [
    ...STATES.flatMap((state) => stateBlock(catalog, state, mostIn(state), { landings, movedOn })),
    ...(dropped > 0 ? [`dropped (${dropped})`] : []),
    '',
    ...inboxBlock(ledger),
    ...(canvases > 0 ? [plural(canvases, 'open canvas', 'open canvases')] : []),
    ...(ledger.exists(paths.scorecard)
      ? [`A scorecard is saved in ${paths.scorecard}. "ct2 baseline" renews it.`]
      : []),
    ...(protocol.advice ? [protocol.advice] : []),
  ].join('\n');
}

/** A ticket has to hold every word, be in one of the states, and have one of the labels. */
function matching(
  catalog: Catalog,
  { search = '', state, label }: { search?: string; state?: State[]; label?: string[] },
): Ticket[] {
  const [matches, wanted] = [searchFor(search), label?.map((each) => each.toLowerCase())];
  return [...catalog.tickets(STATES.filter((each) => state?.includes(each) ?? true))].filter(
    (ticket) =>
      (!wanted || ticket.labels.some((each) => wanted.includes(each.toLowerCase()))) &&
      matches(ticket.id, searchTextOf(ticket)),
  );
}

function matchesText(catalog: Catalog, tickets: Ticket[]): string {
  const blocks = STATES.flatMap((state) => {
    const cards = tickets
      .filter((ticket) => ticket.state === state)
      .map((ticket) => describeCard(catalog, ticket))
      .sort(compareCards);
    return cards.length > 0 ? [`${state} (${cards.length})`, ...cards.map((card) => `  ${cardLine(card)}`)] : [];
  });
  return blocks.join('\n') || 'No ticket matches.';
}

export const status: CommandSpec = {
  summary: 'List the tickets by state, with the backlog in pickup order',
  examples: ['ct2 status', 'ct2 status --search upload --state backlog'],
  define: (command) =>
    command
      .argument(...PROJECT_DIR)
      .option('--all', 'list every ticket, and not only the first of each state')
      .option('--search <text>', 'only tickets that hold these words, in any part')
      .addOption(new Option('--state <states...>', 'only tickets in these states').choices(STATES))
      .option('--label <label>', 'only tickets with this label; repeatable', collect)
      .action(async (folder, options) => {
        const catalog = new Catalog(ledgerIn(folder));
        const found =
          (options.search ?? options.state ?? options.label) === undefined ? undefined : matching(catalog, options);
        if (!options.json) return print(found ? matchesText(catalog, found) : await statusText(catalog, options.all));
        const head = {
          counts: Object.fromEntries(
            STATES.map((state) => [
              state,
              found?.filter((each) => each.state === state).length ?? catalog.count(state),
            ]),
          ),
          protocol: protocolStatus(catalog.ledger),
          schema_version: '1',
        };
        write(
          formatSortedJson({
            ...(JSON.parse(formatJson(head)) as object),
            tickets: found?.map((ticket) => summarise(catalog, ticket)) ?? summariseAll(catalog),
          }),
        );
      }),
};
