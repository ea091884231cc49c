import DataLoader from 'dataloader';

/** For lookups that anyone can ask for, such as that of an unknown token: all of them share one statement at a time. */
export function serialLoader<Value>(find: (keys: readonly string[]) => Promise<Value[]>): DataLoader<string, Value> {
  let lookup: Promise<unknown> = Promise.resolve();
  return new DataLoader<string, Value>((keys) => (lookup = find(keys)), {
    cache: false,
    maxBatchSize: 10_000,
    batchScheduleFn: (start) => void lookup.then(start, start),
  });
}
