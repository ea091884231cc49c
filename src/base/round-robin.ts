/**
 * Calls `work` for each item in order, and again after the others whenever it returns true, so that one item with much
 * to do delays none. Nothing is put back in line after `endsAt`, by `performance.now()`, but every item runs once.
 */
export async function roundRobin<Item>(
  items: Iterable<Item>,
  endsAt: number,
  work: (item: Item) => Promise<boolean>,
): Promise<void> {
  // Iterating over a Set also visits what is added meanwhile.
  const pending = new Set(items);
  for (const item of pending) {
    pending.delete(item);
    if ((await work(item)) && performance.now() < endsAt) pending.add(item);
  }
}
