import type { Entry } from '../state.ts';

/** Under what the service takes in one request by default. */
const MOST = { entries: 1000, values: 45_000, bytes: 4 * 1024 * 1024 };

export function batchesOf<Item extends Entry<object>>(entries: Item[]): Item[][] {
  const batches: Item[][] = [];
  let [values, bytes] = [Infinity, Infinity];
  for (const entry of entries) {
    const json = JSON.stringify(entry.input);
    const size = { values: json.split(/[,[{]/).length, bytes: Buffer.byteLength(json) };
    if (
      values + size.values > MOST.values ||
      bytes + size.bytes > MOST.bytes ||
      batches.at(-1)!.length === MOST.entries
    ) {
      batches.push([]);
      [values, bytes] = [0, 0];
    }
    batches.at(-1)!.push(entry);
    values += size.values;
    bytes += size.bytes;
  }
  return batches;
}
