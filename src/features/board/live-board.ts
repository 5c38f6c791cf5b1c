import { EventEmitter } from 'node:events';
import type { KnownLandings } from '../../core/git/branches/landings';
import { ticketProblems } from '../../core/tickets/problems';
import { searchTextOf } from '../../core/tickets/search';
import type { Work } from '../../core/verify/work';
import { type Impact, LedgerIndex } from '../../ledger/live/ledger-index';
import { LedgerWatcher } from '../../ledger/live/watcher';
import { idOf, LEDGER } from '../../ledger/model/paths';
import type { Problem } from '../../ledger/model/problem';
import type { State } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { hasLedger } from '../../ledger/reader/locate';
import type { Catalog } from '../../ledger/tickets/catalog';
import { readTicket, type TicketFile, ticketFileAt } from '../../ledger/tickets/ticket';
import type { Scope } from '../authoring/overlap';
import type { Card } from './card';
import { describeCard } from './describe';
import { SlicedQueue } from './sliced-queue';

export interface BoardPatch {
  cards: Card[];
  /** The cards that went, as they last were. */
  removed: Card[];
}

interface BoardEvents {
  patch: [BoardPatch];
  /** Files of the ledger changed. It follows the patch that they caused. */
  files: [Impact];
  /** `exists` or `loading` changed. */
  status: [];
  trouble: [unknown];
}

interface Entry {
  card: Card;
  problems: Problem[];
  /** The numbers of the tickets that it depends on. */
  waitsFor: number[];
  /** Absent once it is done. */
  scope?: Scope;
}

const FIRST_SCREEN = 30;

/** What is on screen when a board opens comes first, and the long tail of done tickets last. */
function loadingOrder(catalog: Catalog): TicketFile[] {
  const newest = (state: State) => catalog.newest(state, Infinity);
  const [drafts, done] = [newest('draft'), newest('done')];
  const active = catalog.files(['in-progress', 'in-review', 'escalated', 'rejected']);
  return [
    active,
    drafts.splice(0, FIRST_SCREEN),
    done.splice(0, FIRST_SCREEN),
    catalog.files(['backlog']),
    drafts,
    done,
  ].flat();
}

/** The cards of one ledger, kept equal to a fresh read by reading only the files that change. */
export class LiveBoard extends EventEmitter<BoardEvents> {
  exists = false;
  loading = false;

  private index: LedgerIndex;
  private readonly watcher: LedgerWatcher;
  private readonly entries = new Map<string, Entry>();
  private readonly deepened = new Set<string>();
  private work = new Map<string, Work>();
  landings: KnownLandings = new Map();
  movedOn: ReadonlySet<string> = new Set();
  private patch: BoardPatch = { cards: [], removed: [] };
  private readonly queue = new SlicedQueue<string>(
    (path) => this.guarded(() => this.refresh(path)),
    (isDrained) => this.publish(isDrained),
  );

  constructor(private readonly place: Ledger) {
    super();
    this.index = new LedgerIndex(place);
    this.watcher = new LedgerWatcher(place.project, {
      changed: (paths) => this.guarded(() => this.apply(paths)),
      ready: () => this.guarded(() => this.apply(this.index.unnoticedChanges())),
      lost: (error) => {
        this.emit('trouble', error);
        this.reload();
      },
    });
    // After the caller has had the chance to listen.
    queueMicrotask(() => this.reload());
    this.exists = this.loading = hasLedger(place.project);
  }

  /** For views. It reads from memory, and is replaced as files come and go. */
  get catalog(): Catalog {
    return this.index.catalog;
  }

  get cards(): Card[] {
    return Array.from(this.entries.values(), ({ card }) => card);
  }

  card(path: string): Card | undefined {
    return this.entries.get(path)?.card;
  }

  cardsIn(...states: State[]): Card[] {
    return this.catalog.files(states).flatMap(({ path }) => this.card(path) ?? []);
  }

  /** What is wrong with a ticket's file, whatever its state. */
  problems(path: string): Problem[] {
    return this.entries.get(path)?.problems ?? [];
  }

  get openScopes(): Scope[] {
    return [...this.entries.values()].flatMap(({ scope }) => scope ?? []);
  }

  workOn(path: string): Work | undefined {
    return this.work.get(path);
  }

  /** The board starts no process, so it has to be told of the working files, by ticket path. */
  setWork(work: Map<string, Work>): void {
    const paths = [...this.work.keys(), ...work.keys()];
    this.work = work;
    this.queue.now(paths);
  }

  /** Nor can it ask git what has landed. */
  setLandings(landings: KnownLandings): void {
    const ids = new Set([...this.landings.keys(), ...landings.keys()]);
    this.landings = landings;
    const files = [...ids].flatMap((id) => this.catalog.withId(id));
    this.queue.now(this.affectedBy({ files, ids, everything: false }));
  }

  /** Nor which tickets in review have new commits. */
  setMovedOn(ids: ReadonlySet<string>): void {
    this.movedOn = ids;
    this.queue.now(this.catalog.files(['in-review']).map(({ path }) => path));
  }

  /** Reads the reviews and evidence of done tickets. */
  deepen(paths: string[]): void {
    const shallow = paths.filter((path) => this.card(path)?.shallow);
    for (const path of shallow) this.deepened.add(path);
    this.queue.now(shallow);
  }

  /** A view is opening, so the tickets that are still unread can wait. */
  makeWay(): void {
    this.queue.makeWay();
  }

  /** A view is open, and shows that it is waiting for them. */
  hurry(): void {
    this.queue.hurry();
  }

  /** Forgets all that was read. Cards stay on show until they are read again. */
  reload(): void {
    this.guarded(() => {
      this.index = new LedgerIndex(this.place);
      this.exists = this.loading = hasLedger(this.place.project);
      this.emit('status');
      const files = loadingOrder(this.catalog).map(({ path }) => path);
      this.queue.later([...new Set([...files, ...this.entries.keys()])]);
      this.emit('files', { paths: [], files: [], ids: new Set<string>(), everything: true });
    });
  }

  async close(): Promise<void> {
    this.queue.clear();
    this.removeAllListeners();
    await this.watcher.close();
  }

  private guarded(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.emit('trouble', error);
    }
  }

  private apply(changed: string[]): void {
    if (changed.length === 0) return;
    if (changed.includes(LEDGER) || this.exists !== hasLedger(this.place.project)) return this.reload();
    const impact = this.index.apply(changed);
    this.queue.now([...impact.files.map(({ path }) => path), ...this.affectedBy(impact)]);
    this.emit('files', impact);
  }

  private affectedBy({ files, ids, everything }: Omit<Impact, 'paths'>): string[] {
    const affected: string[] = [];
    const changed = new Set([...files.map(({ id }) => id), ...ids].map((id) => parseInt(id, 10)));
    const dependants: Entry[] = [];
    for (const entry of this.entries.values()) {
      const { id, path, shallow } = entry.card;
      if (ids.has(id) || (everything && !shallow)) affected.push(path);
      if (entry.waitsFor.length > 0) dependants.push(entry);
    }
    // A cycle can close anywhere down the chain.
    for (const number of changed) {
      for (const { card, waitsFor } of dependants) {
        if (!waitsFor.includes(number)) continue;
        affected.push(card.path);
        if (!Number.isNaN(number)) changed.add(parseInt(card.id, 10));
      }
    }
    return affected;
  }

  private refresh(path: string): void {
    const { catalog, ledger } = this.index;
    const old = this.entries.get(path);
    const ticket = readTicket(ledger, ticketFileAt(path)!);
    if (!ticket) {
      this.entries.delete(path);
      this.deepened.delete(path);
      if (old) this.patch.removed.push(old.card);
      return ledger.release(path);
    }

    const shallow = ticket.state === 'done' && !this.deepened.has(path);
    if (shallow) ledger.release(path);
    const work = this.work.get(path);
    const card = describeCard(catalog, ticket, { work, shallow, landings: this.landings, movedOn: this.movedOn });
    card.text = searchTextOf(ticket);
    // Until the working files have been looked at, every run would read as stale.
    if (ticket.state === 'in-progress' && !work) card.proof = undefined;
    const waitsFor =
      ticket.state === 'done' ? [] : ticket.dependencies.map(({ value }) => parseInt(idOf(value.replace('#', '')), 10));
    const scope =
      ticket.state === 'done' ? undefined : { id: ticket.id, state: ticket.state, touchedFiles: ticket.touchedFiles };
    const entry = { card, problems: ticketProblems(catalog, ticket), waitsFor, scope };
    this.entries.set(path, entry);
    if (!old || JSON.stringify(old) !== JSON.stringify(entry)) this.patch.cards.push(card);
  }

  private publish(isDrained: boolean): void {
    const { patch } = this;
    this.patch = { cards: [], removed: [] };
    if (patch.cards.length + patch.removed.length > 0) this.emit('patch', patch);
    if (!isDrained || !this.loading) return;
    this.loading = false;
    this.emit('status');
  }
}
