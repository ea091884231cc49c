/** One subscriber's updates: a queue that is read as an async iterator, and that ends once. */
export class Updates<Row> implements AsyncIterableIterator<Row> {
  private incoming: Row[] = [];
  /** In reverse, so that taking the oldest moves nothing. */
  private outgoing: Row[] = [];
  private ending?: { error?: Error };
  private wake?: () => void;

  constructor(private readonly onEnd: () => void) {}

  get size(): number {
    return this.incoming.length + this.outgoing.length;
  }

  push(rows: Row[]): void {
    if (this.ending) return;
    for (const row of rows) this.incoming.push(row);
    this.wake?.();
  }

  /** Drops what has not been read. The reader gets the error, if there is one. */
  end(error?: Error): void {
    if (this.ending) return;
    this.ending = { error };
    this.incoming = [];
    this.outgoing = [];
    this.onEnd();
    this.wake?.();
  }

  async next(): Promise<IteratorResult<Row>> {
    while (this.size === 0 && !this.ending) await new Promise<void>((resolve) => (this.wake = resolve));
    if (this.ending?.error) throw this.ending.error;
    if (this.ending) return { done: true, value: undefined };
    if (this.outgoing.length === 0) [this.outgoing, this.incoming] = [this.incoming.reverse(), []];
    return { done: false, value: this.outgoing.pop()! };
  }

  /** A generator would not do here: it cannot be returned from while it waits. */
  async return(): Promise<IteratorResult<Row>> {
    this.end();
    return { done: true, value: undefined };
  }

  [Symbol.asyncIterator](): this {
    return this;
  }
}
