import { Listing } from '../model/listing';
import { baseName, folderOf, paths } from '../model/paths';
import { type State, STATES } from '../model/vocabulary';
import { Ledger } from '../reader/ledger';

const STATE_FOLDERS = new Set(STATES.map(paths.state));

/**
 * A ledger that reads each file once, until it is told of a change. The rules run on it as on any other,
 * so a view costs no second implementation. It may lag the disk by a moment: nothing is ever written from it.
 */
export class CachedLedger extends Ledger {
  private readonly texts = new Map<string, string | undefined>();
  private readonly listings = new Map<string, Set<string>>();
  private readonly ordered = new Map<string, Listing>();

  override read(path: string, maxBytes?: number): string | undefined {
    if (!this.texts.has(path)) this.texts.set(path, super.read(path, maxBytes));
    return this.texts.get(path);
  }

  override list(folder: string): string[] {
    if (!STATE_FOLDERS.has(folder)) return super.list(folder);
    if (!this.listings.has(folder)) this.listings.set(folder, new Set(super.list(folder)));
    return [...this.listings.get(folder)!];
  }

  override listing(state: State): Listing {
    const folder = paths.state(state);
    if (!this.ordered.has(folder)) this.ordered.set(folder, Listing.of(this.list(folder)));
    return this.ordered.get(folder)!;
  }

  /** Frees the memory of a file that has not changed. */
  release(path: string): void {
    this.texts.delete(path);
  }

  /** Returns whether a ticket file came or went. */
  invalidate(path: string): boolean {
    this.texts.delete(path);
    if (path === paths.config) this.forgetConfig();
    const listing = this.listings.get(folderOf(path));
    const name = baseName(path);
    if (!listing || listing.has(name) === this.exists(path)) return false;
    if (!listing.delete(name)) listing.add(name);
    this.ordered.delete(folderOf(path));
    return true;
  }
}
