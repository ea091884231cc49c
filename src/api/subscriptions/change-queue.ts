export interface Queued<Change> {
  topic: string;
  change: Change;
  /** Changes of its topic that came before it were dropped. */
  followsGap: boolean;
}

/**
 * Changes that wait to be loaded, round robin by topic, so a flood in one neither delays nor displaces the others.
 * Unlike the queue's `FairQueue` and `CommitQueue`, it is bounded: when full, it drops a long topic's backlog.
 */
export class ChangeQueue<Change> {
  private readonly byTopic = new Map<string, Queued<Change>[]>();
  private count = 0;

  constructor(private readonly capacity: number) {}

  get size(): number {
    return this.count;
  }

  push(topic: string, change: Change): void {
    const queue = this.byTopic.get(topic) ?? [];
    this.byTopic.set(topic, queue);
    if (this.count >= this.capacity && queue.length >= this.count / this.byTopic.size) {
      this.count -= queue.splice(0).length;
      queue.push({ topic, change, followsGap: true });
    } else {
      queue.push({ topic, change, followsGap: false });
    }
    this.count++;
  }

  /** Up to `most`, in equal parts from the topics that have waited longest. */
  take(most: number): Queued<Change>[] {
    const part = this.count <= most ? most : Math.ceil(most / this.byTopic.size);
    const taken: Queued<Change>[] = [];
    for (const [topic, queue] of this.byTopic) {
      taken.push(...queue.splice(0, Math.min(part, most - taken.length)));
      this.byTopic.delete(topic);
      if (queue.length > 0) this.byTopic.set(topic, queue);
      if (taken.length === most) break;
    }
    this.count -= taken.length;
    return taken;
  }

  clear(): void {
    this.byTopic.clear();
    this.count = 0;
  }
}
