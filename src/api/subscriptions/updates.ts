export interface Update<Row> {
  topic: string;
  row: Row;
  bytes: number;
}

export function totalBytes(updates: Update<unknown>[]): number {
  return updates.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** One subscriber's updates: a queue that is read as an async iterator, and that ends once. */
export class Updates<Row> implements AsyncIterableIterator<Row> {
  private incoming: Update<Row>[] = [];
  /** In reverse, so that taking the oldest moves nothing. */
  private outgoing: Update<Row>[] = [];
  private ending?: { error?: Error };
  private wake?: () => void;

  /** `unread` is a count that it shares with other subscribers. */
  constructor(
    private readonly unread: { bytes: number },
    private readonly onEnd: () => void,
  ) {}

  get size(): number {
    return this.incoming.length + this.outgoing.length;
  }

  push(updates: Update<Row>[]): void {
    if (this.ending || updates.length === 0) return;
    for (const update of updates) this.incoming.push(update);
    this.unread.bytes += totalBytes(updates);
    this.wake?.();
  }

  /** Drops what has not been read. The reader gets the error, if there is one. */
  end(error?: Error): void {
    if (this.ending) return;
    this.ending = { error };
    this.unread.bytes -= totalBytes(this.incoming) + totalBytes(this.outgoing);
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
    const { row, bytes } = this.outgoing.pop()!;
    this.unread.bytes -= bytes;
    return { done: false, value: row };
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
