/** The longest that one turn may keep the event loop from anything else. */
const SLICE_MS = 12;

/** Works through items a slice at a time, urgent ones first. It holds no timer while it is empty. */
export class SlicedQueue<Item> {
  private readonly urgent = new Set<Item>();
  /** In reverse, so that taking the next is cheap. */
  private backlog: Item[] = [];
  private next: NodeJS.Immediate | undefined;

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
    this.next ??= setImmediate(() => this.runSlice());
  }

  clear(): void {
    clearImmediate(this.next);
    this.next = undefined;
    this.urgent.clear();
    this.backlog = [];
  }

  private runSlice(): void {
    clearImmediate(this.next);
    const deadline = performance.now() + SLICE_MS;
    const wasUrgent = this.urgent.size > 0;
    for (const item of this.urgent) {
      this.urgent.delete(item);
      this.handle(item);
      if (performance.now() > deadline) break;
    }
    while (!wasUrgent && this.backlog.length > 0 && performance.now() < deadline) this.handle(this.backlog.pop()!);

    const isDrained = this.urgent.size + this.backlog.length === 0;
    this.next = isDrained ? undefined : setImmediate(() => this.runSlice());
    this.afterSlice(isDrained);
  }
}
