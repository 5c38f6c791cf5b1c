import { baseName, idOf, paths } from '../model/paths';
import { STATES } from '../model/vocabulary';
import { scanClaims } from '../reader/claims';
import { Ledger } from '../reader/ledger';
import { type LogMark, markLog } from '../reader/log-mark';
import { stampedWith } from '../records/checkout-records';
import { Catalog } from '../tickets/catalog';
import { ticketFile, type TicketFile, ticketFileAt } from '../tickets/ticket';
import { CachedLedger } from './cached-ledger';

/** What a batch of file changes means for tickets. */
export interface Impact {
  /** Every path that changed. */
  paths: string[];
  /** Ticket files that were written, added or removed. */
  files: TicketFile[];
  /** Tickets whose file or records changed. */
  ids: Set<string>;
  /** A setting changed, which may bear on any ticket. */
  everything: boolean;
}

/** A ledger held in memory, and kept true by being told which paths changed. */
export class LedgerIndex {
  readonly ledger: CachedLedger;
  catalog: Catalog;
  private claimsSeen: LogMark;
  private claimsReadTo: number;

  constructor({ project, workdir }: Ledger) {
    this.ledger = new CachedLedger(project, workdir);
    this.catalog = new Catalog(this.ledger);
    this.claimsSeen = markLog(this.ledger.absolute(paths.claims)).mark;
    this.claimsReadTo = this.claimsSeen.size;
  }

  apply(changed: string[]): Impact {
    const impact: Impact = { paths: changed, files: [], ids: new Set(), everything: false };
    let listingsChanged = false;
    for (const path of changed) {
      const file = ticketFileAt(path);
      listingsChanged = this.ledger.invalidate(path) || listingsChanged;
      if (file) impact.files.push(file);
      if (path === paths.claims) this.readNewClaims(impact);
      else if (path === paths.config || path === paths.protocolVersion) impact.everything = true;
      else if (file || /^\d/.test(baseName(path))) impact.ids.add(idOf(baseName(path)));
    }
    // A message does not name its ticket in its path, and may hold up any that is being worked on.
    if (changed.some((path) => path.startsWith(paths.inbox) || path.startsWith(paths.dismissal(''))))
      for (const id of [
        ...this.catalog.files(['in-progress', 'rejected', 'escalated']).map(({ id }) => id),
        ...stampedWith(this.ledger, 'run'),
      ])
        impact.ids.add(id);
    if (!listingsChanged) return impact;

    // The two ends of a move can be reported apart. Looking for the other keeps a card from showing twice, or not at all.
    const twins = impact.files.flatMap(({ name }) => STATES.map((state) => ticketFile(state, name)));
    impact.files.push(...twins.filter(({ path }) => this.ledger.invalidate(path)));
    this.catalog = new Catalog(this.ledger);
    return impact;
  }

  /** The ticket files that have come or gone without our hearing of it. */
  unnoticedChanges(): string[] {
    const disk = new Ledger(this.ledger.project);
    return STATES.map(paths.state).flatMap((folder) => {
      const [known, actual] = [new Set(this.ledger.list(folder)), new Set(disk.list(folder))];
      return [...known, ...actual]
        .filter((name) => known.has(name) !== actual.has(name))
        .map((name) => `${folder}/${name}`);
    });
  }

  private readNewClaims(impact: Impact): void {
    const file = this.ledger.absolute(paths.claims);
    const { mark, onlyGrew } = markLog(file, this.claimsSeen);
    const added = onlyGrew ? scanClaims(file, { from: this.claimsReadTo }) : undefined;
    for (const { ticketId } of added?.claims ?? []) impact.ids.add(ticketId);
    impact.everything ||= !onlyGrew;
    this.claimsSeen = mark;
    this.claimsReadTo = added?.end ?? mark.size;
  }
}
