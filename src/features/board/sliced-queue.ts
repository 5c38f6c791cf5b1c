import { SLICE_MS } from '../../system/timers';

/** Enough for the first screen of a board. */
const EAGER_ITEMS = 150;
/** A window or a board that is opening needs the machine for a while, so what can wait goes slowly at first. */
const GENTLE_MS = 6_000;
const REST_MS = 150;

/** Works through items a slice at a time, urgent ones first. It holds no timer while it is empty. */
export class SlicedQueue<Item> {
  private readonly urgent = new Set<Item>();
  /** In reverse, so that taking the next is cheap. */
  private backlog: Item[] = [];
  private taken = 0;
  private gentleUntil = performance.now() + GENTLE_MS;
  private cancelNext = (): void => undefined;

  constructor(
    private readonly handle: (item: Item) => void,
    private readonly afterSlice: (isDrained: boolean) => void,
  ) {}

  /** The first slice runs before this returns. */
  now(items: Item[]): void {
    for (const item of items) this.urgent.add(item);
    if (items.length > 0) this.runSlice();
  }

  /** Replaces whatever else was waiting its turn. */
  later(items: Item[]): void {
    this.backlog = items.toReversed();
    this.taken = 0;
    this.scheduleNext();
  }

  makeWay(): void {
    this.gentleUntil = performance.now() + GENTLE_MS;
  }

  hurry(): void {
    this.gentleUntil = 0;
  }

  clear(): void {
    this.cancelNext();
    this.urgent.clear();
    this.backlog = [];
  }

  private scheduleNext(): void {
    this.cancelNext();
    if (this.urgent.size === 0 && this.taken > EAGER_ITEMS && performance.now() < this.gentleUntil) {
      const timer = setTimeout(() => this.runSlice(), REST_MS);
      this.cancelNext = () => clearTimeout(timer);
    } else {
      const immediate = setImmediate(() => this.runSlice());
      this.cancelNext = () => clearImmediate(immediate);
    }
  }

  private runSlice(): void {
    this.cancelNext();
    const deadline = performance.now() + SLICE_MS;
    const wasUrgent = this.urgent.size > 0;
    for (const item of this.urgent) {
      this.urgent.delete(item);
      this.handle(item);
      if (performance.now() > deadline) break;
    }
    for (; !wasUrgent && this.backlog.length > 0 && performance.now() < deadline; this.taken++)
      this.handle(this.backlog.pop()!);

    const isDrained = this.urgent.size + this.backlog.length === 0;
    if (!isDrained) this.scheduleNext();
    this.afterSlice(isDrained);
  }
}
