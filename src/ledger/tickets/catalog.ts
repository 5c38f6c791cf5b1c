import type { Listing } from '../model/listing';
import { baseName } from '../model/paths';
import { Refusal } from '../model/problem';
import { compareText, type State, STATES } from '../model/vocabulary';
import type { Ledger } from '../reader/ledger';
import { findDropped } from './dropped';
import { assertWhole, readTicket, type Ticket, ticketFile, type TicketFile } from './ticket';

const MOST_SEARCHES = 200;

const numberOf = (id: string): string => id.replace(/^0+(?=\d)/, '');

/** Which tickets exist and where, from the folder listings alone. Each folder is listed at most once. */
export class Catalog {
  private readonly listings = new Map<State, Listing>();
  private byNumber: Map<string, TicketFile[]> | undefined;
  private readonly searched = new Map<string, TicketFile[]>();

  constructor(readonly ledger: Ledger) {}

  private listing(state: State): Listing {
    let listing = this.listings.get(state);
    if (!listing) this.listings.set(state, (listing = this.ledger.listing(state)));
    return listing;
  }

  /** In the order of their ids. */
  names(state: State): readonly string[] {
    return this.listing(state).names;
  }

  count(state: State): number {
    return this.listing(state).count;
  }

  /** In state order, then by name. */
  files(states: readonly State[] = STATES): TicketFile[] {
    return states.flatMap((state) =>
      this.names(state)
        .toSorted(compareText)
        .map((name) => ticketFile(state, name)),
    );
  }

  *tickets(states: readonly State[] = STATES): Generator<Ticket> {
    for (const file of this.files(states)) {
      const ticket = readTicket(this.ledger, file);
      if (ticket) yield ticket;
    }
  }

  withId(id: string): TicketFile[] {
    return this.withNumber(id).filter((file) => file.id === id);
  }

  /** By id, stem, file name, path or the start of a name; failing those, by number, so that `1` finds `001`. */
  matching(query: string): TicketFile[] {
    const stem = baseName(query).replace(/\.md$/, '');
    if (/^\d+$/.test(stem)) {
      const exact = this.withId(stem);
      return exact.length > 0 ? exact : this.withNumber(stem);
    }
    const similar = this.filesWith(stem);
    const whole = similar.filter(({ name }) => name === `${stem}.md`);
    return whole.length > 0 ? whole : similar.filter(({ name }) => name.startsWith(`${stem}-`));
  }

  /** The tickets with the highest ids, highest first. */
  newest(state: State, most: number): TicketFile[] {
    return this.listing(state)
      .last(most)
      .map((name) => ticketFile(state, name));
  }

  /** The one ticket that a query names, which must be in one of these states. */
  find(query: string, states: readonly State[] = STATES): TicketFile {
    const matches = this.matching(query);
    const [first] = matches;
    const dropped = first ? undefined : findDropped(this.ledger, query);
    if (dropped)
      throw new Refusal('not-found', `${dropped.name} was dropped. "ct2 drop ${dropped.id} --undo" brings it back.`);
    if (!first) throw new Refusal('not-found', `No ticket matches "${query}". "ct2 status" lists them.`);
    const [found, ...others] = matches.filter(({ state }) => states.includes(state));
    if (others.length > 0 || matches.some(({ name }) => name !== first.name)) {
      const choices = matches.map(({ state, name }) => `${state}/${name}`).join(', ');
      throw new Refusal(
        'ambiguous',
        `"${query}" matches ${choices}. Give each ticket an id of its own, or name one in full.`,
      );
    }
    if (!found) throw new Refusal('wrong-state', `${first.name} is in ${first.state}, not in ${states.join(' or ')}.`);
    return found;
  }

  /** Like `find`, but read, broken or not. */
  read(query: string, states?: readonly State[]): Ticket {
    const file = this.find(query, states);
    const ticket = readTicket(this.ledger, file);
    if (!ticket) throw new Refusal('not-found', `${file.name} was moved just now. Try again.`);
    return ticket;
  }

  /** Like `find`, but read and whole. */
  open(query: string, states?: readonly State[]): Ticket {
    return assertWhole(this.read(query, states));
  }

  private filesWith(part: string): TicketFile[] {
    return STATES.flatMap((state) =>
      this.listing(state)
        .containing(part)
        .sort(compareText)
        .map((name) => ticketFile(state, name)),
    );
  }

  /** One command asks about a few tickets, and searching the listing as one text is cheapest. A board asks about all. */
  private withNumber(id: string): TicketFile[] {
    const number = numberOf(id);
    if (!this.searched.has(number) && this.searched.size < MOST_SEARCHES) {
      const found = this.filesWith(number).filter((file) => numberOf(file.id) === number);
      this.searched.set(number, found);
    }
    if (this.searched.has(number)) return this.searched.get(number)!;
    if (!this.byNumber) {
      this.byNumber = new Map();
      for (const file of STATES.flatMap((state) => this.names(state).map((name) => ticketFile(state, name)))) {
        const key = numberOf(file.id);
        this.byNumber.set(key, [...(this.byNumber.get(key) ?? []), file]);
      }
    }
    return this.byNumber.get(number) ?? [];
  }
}

export const openTicket = (ledger: Ledger, query: string, states?: readonly State[]): Ticket =>
  new Catalog(ledger).open(query, states);

export const ticketWith = (ledger: Ledger, id: string): Ticket | undefined =>
  new Catalog(ledger).withId(id).map((file) => readTicket(ledger, file))[0];
