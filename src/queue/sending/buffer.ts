import type { QueuedDelivery, ReadyDelivery } from '../sql/read-ready.ts';
import type { BufferBudget } from './buffer-budget.ts';

const LEAST_READ = 4;
const MOST_READ = 512;

/** How far one range of a webhook's ready rows has been read. */
class Cursor {
  after: number;
  hasMore = true;

  constructor(
    private readonly from: number,
    readonly upTo: number,
  ) {
    this.after = from;
  }

  rewind(seq: number): void {
    if (seq > this.upTo) return;
    this.after = Math.max(this.from, Math.min(this.after, seq - 1));
    this.hasMore = true;
  }
}

export interface Read {
  cursor: Cursor;
  after: number;
  upTo: number;
  size: number;
  withPayloads: boolean;
}

/**
 * The rows of one lane that are in memory, and the cursors that fetch more.
 *
 * A cursor keeps a read from walking over dead index entries, but a transaction that commits late puts rows behind it.
 * So every commit sends a hint with its lowest `seq`, which rewinds the cursor, and a read leaves out the rows that are
 * still held. A backlog has a cursor of its own and is read alternately with newer rows.
 */
export class LaneBuffer {
  /** Read, and not yet taken to be sent. */
  readonly rows: QueuedDelivery[] = [];
  /** The `seq` of each row from when it is read until its result is committed. */
  private readonly held = new Set<number>();
  private cursors: Cursor[] = [];
  private size = LEAST_READ;
  private leastSize = LEAST_READ;
  /** How many rows wait behind an earlier event, and are not yet marked so in the database. */
  private parking = 0;

  constructor(
    private readonly budget: BufferBudget,
    private readonly tenantId: string,
  ) {}

  /** Whether a read is due or under way. */
  get isAwaitingRows(): boolean {
    return this.cursors.some((cursor) => cursor.hasMore || cursor.after === Infinity);
  }

  get needsRows(): boolean {
    return this.rows.length + this.parking < this.allowedSize && this.cursors.some((cursor) => cursor.hasMore);
  }

  get holdsNothing(): boolean {
    return this.held.size === 0;
  }

  private get allowedSize(): number {
    return this.budget.hasRoomForRows(this.tenantId) ? this.size : LEAST_READ;
  }

  /** Takes out the first row, or all that `picks` accepts. They stay held until they are released. */
  take(picks?: (row: QueuedDelivery) => boolean): QueuedDelivery[] {
    const taken = picks ? [] : this.rows.splice(0, 1);
    if (picks) for (const row of this.rows.splice(0)) (picks(row) ? taken : this.rows).push(row);
    this.budget.count(this.tenantId, taken, -1);
    return taken;
  }

  /** Forgets what has not been taken, and reads no more. A read that is under way will be ignored. */
  clear(): void {
    this.release(this.take(() => true));
    this.cursors = [];
  }

  restart(backlogSeq: number, leastSize: number): void {
    this.clear();
    this.cursors = [new Cursor(backlogSeq, Number.MAX_SAFE_INTEGER)];
    if (backlogSeq > 0) this.cursors.unshift(new Cursor(0, backlogSeq));
    this.leastSize = Math.max(LEAST_READ, leastSize);
    this.size = Math.max(this.size, this.leastSize);
  }

  hint(seq: number): void {
    for (const cursor of this.cursors) cursor.rewind(seq);
  }

  release(rows: QueuedDelivery[]): void {
    for (const { seq } of rows) this.held.delete(seq);
  }

  releaseParked(rows: QueuedDelivery[]): void {
    this.parking -= rows.length;
    this.release(rows);
  }

  /**
   * Adds to `leftOut` what the reads must skip. Cursors are set to the end, so a hint during the read still rewinds
   * them.
   */
  startReads(leftOut: number[], share: number): Read[] {
    this.size = Math.max(this.leastSize, Math.min(this.size, share));
    const withPayloads = this.budget.hasRoomForPayloads(this.tenantId);
    const reads = this.cursors
      .filter((cursor) => cursor.hasMore)
      .map((cursor) => ({ cursor, after: cursor.after, upTo: cursor.upTo, size: this.allowedSize, withPayloads }));
    for (const seq of this.held) if (reads.some(({ after, upTo }) => seq > after && seq <= upTo)) leftOut.push(seq);
    for (const { cursor } of reads) Object.assign(cursor, { after: Infinity, hasMore: false });
    return reads;
  }

  /** Keeps the rows that may be sent, and returns those that must be parked behind an earlier event. */
  finishRead({ cursor, after, size }: Read, rows: ReadyDelivery[]): QueuedDelivery[] {
    if (!this.cursors.includes(cursor)) return [];
    const isFull = rows.length === size;
    cursor.after = Math.min(cursor.after, rows.at(-1)?.seq ?? after);
    cursor.hasMore ||= isFull;
    // Reads grow only while the lane empties between them, so a slow receiver keeps few rows in memory.
    const growth = isFull && this.rows.length === 0 ? 2 : 0.9;
    this.size = Math.max(this.leastSize, Math.min(MOST_READ, Math.floor(this.size * growth)));

    const ready: QueuedDelivery[] = [];
    const behind: QueuedDelivery[] = [];
    for (const row of rows) {
      this.held.add(row.seq);
      if (row.isBehind) row.payload = null;
      (row.isBehind ? behind : ready).push(row);
    }
    this.rows.push(...ready);
    this.budget.count(this.tenantId, ready, 1);
    this.parking += behind.length;
    return behind;
  }

  failRead({ cursor, after }: Read): void {
    cursor.rewind(after + 1);
  }
}
