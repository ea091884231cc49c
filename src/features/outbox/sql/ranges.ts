/** More than this are joined, which costs a look at some deleted rows and loses nothing. */
const MAX_RANGES = 500;

/**
 * Values of `seq` at which a row of the outbox may yet be found: all after the last one taken, and the gaps before it,
 * which belong to transactions that have rolled back or are still open. Looking only there spares the relay the rows
 * that it has deleted, which pile up for as long as any transaction holds vacuum back.
 */
export interface Range {
  low: number;
  high: number;
  /** For a gap: any transaction that could still fill it has an id below this one. */
  xid?: number;
}

export const EVERYTHING: Range[] = [{ low: 0, high: Number.MAX_SAFE_INTEGER }];

export interface RowsTaken {
  /** Ascending, and not empty: every row that was visible in the ranges, up to the last of these. */
  seqs: number[];
  /** Every transaction with a lower id had ended before the rows were read. */
  oldestXid: number;
  /** A transaction id that was drawn after they were read. */
  xid: number;
}

export function rangesAfter(ranges: Range[], { seqs, oldestXid, xid }: RowsTaken): Range[] {
  const left: Range[] = [];
  let next = 0;
  for (const range of ranges) {
    const keepGap = (low: number, high: number): void => {
      if (low <= high && (range.xid ?? xid) > oldestXid) left.push({ low, high, xid: range.xid ?? xid });
    };
    let { low } = range;
    for (; next < seqs.length && seqs[next]! <= range.high; next++) {
      keepGap(low, seqs[next]! - 1);
      low = seqs[next]! + 1;
    }
    // Past the last row that was taken, nothing has been looked at.
    if (next < seqs.length) keepGap(low, range.high);
    else if (low <= range.high) left.push({ ...range, low });
  }
  if (left.length <= MAX_RANGES) return left;
  const oldest = left.splice(0, left.length - MAX_RANGES + 1);
  return [{ low: oldest[0]!.low, high: oldest.at(-1)!.high, xid: Math.max(...oldest.map((gap) => gap.xid!)) }, ...left];
}
