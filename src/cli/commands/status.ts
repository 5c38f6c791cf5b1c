import { type KnownLandings, readLandings } from '../../core/git/branches/landings';
import { summariseAll } from '../../core/tickets/summary';
import { type Card, compareCards } from '../../features/board/card';
import { describeCard } from '../../features/board/describe';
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
import { oneLine } from '../../system/terminal-text';
import { cardFacts } from '../support/card-text';
import { type CommandSpec, ledgerIn, PROJECT_DIR } from '../support/command';
import { print, write } from '../support/output';

const SHOWN_PER_STATE = 10;
const SHOWN_DONE = 5;
const SHOWN_MESSAGES = 2;

function cardLine(card: Card): string {
  const [blocker] = card.broken || card.passedOver ? card.blockers : [];
  const stop = blocker ? [card.broken ? `broken at line ${blocker.line}: ${blocker.message}` : blocker.message] : [];
  return oneLine([card.name, ...cardFacts(card), ...stop].join(' · '));
}

function stateBlock(catalog: Catalog, state: State, most: number, landings: KnownLandings): string[] {
  const count = catalog.count(state);
  const cards = firstTickets(catalog, state, most, landings)
    // A draft's line says nothing of its seal gate.
    .map((ticket) => describeCard(catalog, ticket, { landings, shallow: state === 'draft' }))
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
  const dropped = droppedIds(ledger).length;
  const protocol = protocolStatus(ledger);
  const canvases = pagesIn(ledger, 'open').length;
  return [
    ...STATES.flatMap((state) => stateBlock(catalog, state, mostIn(state), landings)),
    ...(dropped > 0 ? [`dropped (${dropped})`] : []),
    '',
    ...inboxBlock(ledger),
    ...(canvases > 0 ? [plural(canvases, 'open canvas', 'open canvases')] : []),
    ...(ledger.exists(paths.scorecard)
      ? [`A scorecard is saved in ${paths.scorecard}. "ct2 baseline" renews it.`]
      : []),
    protocol.status === 'restore'
      ? protocol.advice
      : `Protocol ${protocol.ledger}: ${protocol.status}. ${protocol.advice ?? ''}`.trim(),
  ].join('\n');
}

export const status: CommandSpec = {
  summary: 'List the tickets by state, with the backlog in pickup order',
  examples: ['ct2 status --json'],
  define: (command) =>
    command
      .argument(...PROJECT_DIR)
      .option('--all', 'list every ticket, and not only the first of each state')
      .action(async (folder, options) => {
        const catalog = new Catalog(ledgerIn(folder));
        if (!options.json) return print(await statusText(catalog, options.all));
        const head = {
          counts: Object.fromEntries(STATES.map((state) => [state, catalog.count(state)])),
          protocol: protocolStatus(catalog.ledger),
          schema_version: '1',
        };
        write(formatSortedJson({ ...(JSON.parse(formatJson(head)) as object), tickets: summariseAll(catalog) }));
      }),
};
