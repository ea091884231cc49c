/** While one commit waits for the disk, the next is already being written. */
const COMMITS_PER_TENANT = 2;
/** One more than a tenant, or large publications, may take, so that a small one never waits for those. */
const COMMITS_AT_ONCE = COMMITS_PER_TENANT + 1;
/** The weight up to which publications share a commit. A heavier one has its own. */
const WEIGHT_PER_COMMIT = 2 * 1024 * 1024;

export interface Weighed {
  tenantId: string;
  /** About the bytes that it writes. */
  weight: number;
}

/**
 * Groups what waits into commits, taking one from each tenant in rotation, and bounds how many run at once.
 * Unlike `FairQueue`, it passes over a tenant whose next item does not fit, and that tenant keeps its place.
 */
export class CommitQueue<Item extends Weighed> {
  /** The tenant that is served next comes first. */
  private readonly waiting = new Map<string, Item[]>();
  private readonly running = new Set<{ tenantIds: Set<string>; isLarge: boolean }>();
  private isScheduled = false;

  /** `commit` must not reject. */
  constructor(private readonly commit: (items: Item[]) => Promise<void>) {}

  /** Waits for the end of this iteration of the event loop, so that what arrives together shares a commit. */
  add(item: Item): void {
    const queue = this.waiting.get(item.tenantId);
    if (queue) queue.push(item);
    else this.waiting.set(item.tenantId, [item]);
    if (!this.isScheduled) setImmediate(() => ((this.isScheduled = false), this.start()));
    this.isScheduled = true;
  }

  private start(): void {
    while (this.running.size < COMMITS_AT_ONCE) {
      const items = this.take();
      if (items.length === 0) return;
      const tenantIds = new Set(items.map(({ tenantId }) => tenantId));
      const commit = { tenantIds, isLarge: items[0]!.weight > WEIGHT_PER_COMMIT };
      this.running.add(commit);
      void this.commit(items).then(() => (this.running.delete(commit), this.start()));
    }
  }

  private take(): Item[] {
    const running = [...this.running];
    const mayBeLarge = running.filter(({ isLarge }) => isLarge).length < COMMITS_PER_TENANT;
    const items: Item[] = [];
    let weight = 0;
    // A Map is walked in the order of insertion, so a tenant that is deleted and set again comes round once more.
    for (const [tenantId, queue] of this.waiting) {
      const next = queue[0]!;
      const fits = weight + next.weight <= WEIGHT_PER_COMMIT || (weight === 0 && mayBeLarge);
      if (!fits || running.filter(({ tenantIds }) => tenantIds.has(tenantId)).length >= COMMITS_PER_TENANT) continue;
      items.push(queue.shift()!);
      weight += next.weight;
      this.waiting.delete(tenantId);
      if (queue.length > 0) this.waiting.set(tenantId, queue);
    }
    return items;
  }
}
