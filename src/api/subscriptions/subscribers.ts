import type { Clock } from '../../base/clock.ts';
import { groupBy } from '../../base/collections.ts';
import { Refusal } from '../../base/errors.ts';
import type { ApiKey } from '../../entities/api-key.ts';
import { isVisibleTo, refusalOfKey } from '../permissions.ts';
import type { Quota } from '../quotas/quota.ts';
import { totalBytes, Updates, type Update } from './updates.ts';

export interface Interest<Row> {
  caller: ApiKey;
  quota: Quota;
  /** Only changes with this topic, such as one webhook's id. Others then cost the subscriber nothing. */
  topic?: string | null;
  /** Picks from rows that the caller may see. */
  select?(rows: Row[]): Row[];
}

export function missed(cause: string): Refusal {
  return new Refusal('UPDATES_MISSED', `Updates may have been missed: ${cause}. Read again and resubscribe.`);
}

/** The subscribers of one quota. Filtering is charged to its throttle, and their unread updates are bounded together. */
export class Subscribers<Row extends { tenantId: string | null }> {
  private readonly interests = new Map<Updates<Row>, Interest<Row>>();
  private waiting: Update<Row>[] = [];
  private waitingBytes = 0;
  private readonly unread = { bytes: 0 };
  private isHandingOut = false;

  constructor(
    private readonly clock: Clock,
    private readonly quota: Quota,
    /** The tenant of all its subscribers, or null for a key that has none. */
    readonly tenantId: string | null,
  ) {}

  get isEmpty(): boolean {
    return this.interests.size === 0;
  }

  add(interest: Interest<Row>, onEnd: () => void): Updates<Row> {
    const updates: Updates<Row> = new Updates(this.unread, () => {
      this.interests.delete(updates);
      onEnd();
    });
    this.interests.set(updates, interest);
    return updates;
  }

  /** Ends each subscription for which there is a refusal. */
  end(refusalFor: (interest: Interest<Row>) => Refusal | null): void {
    for (const [updates, interest] of this.interests) {
      const refusal = refusalFor(interest);
      if (refusal) updates.end(refusal);
    }
  }

  offer(batch: Update<Row>[]): void {
    this.waiting.push(...batch);
    this.waitingBytes += totalBytes(batch);
    if (this.waitingBytes > this.quota.limits.tenantUpdateBytes) {
      const refusal = missed('they came faster than your subscriptions could be served');
      this.takeWaiting();
      this.end(() => refusal);
    }
    if (!this.isHandingOut) void this.handOut();
  }

  private takeWaiting(): Update<Row>[] {
    const { waiting } = this;
    this.waiting = [];
    this.waitingBytes = 0;
    return waiting;
  }

  private async handOut(): Promise<void> {
    this.isHandingOut = true;
    while (this.waiting.length > 0) {
      const batch = this.takeWaiting();
      const byTopic = groupBy(batch, ({ topic }) => topic);
      const handed: Promise<void>[] = [];
      for (const [updates, interest] of this.interests) {
        const wanted = interest.topic == null ? batch : byTopic.get(interest.topic);
        if (wanted) handed.push(this.quota.throttle.wait().then(() => this.hand(updates, interest, wanted)));
      }
      await Promise.all(handed);
    }
    this.isHandingOut = false;
  }

  private hand(updates: Updates<Row>, { caller, select }: Interest<Row>, batch: Update<Row>[]): void {
    const { limits } = this.quota;
    const refusal = refusalOfKey(this.clock, caller);
    if (refusal) return updates.end(refusal);
    const visible = batch.filter(({ row }) => isVisibleTo(caller, row));
    const selected = select && new Set(select(visible.map(({ row }) => row)));
    // A subscriber that had read everything is not the cause of what its tenant has left unread.
    const isCrowding = updates.size > 0 && this.unread.bytes > limits.tenantUpdateBytes;
    updates.push(selected ? visible.filter(({ row }) => selected.has(row)) : visible);
    if (isCrowding || updates.size > limits.bufferedUpdates) updates.end(missed('this subscriber read too slowly'));
  }
}
