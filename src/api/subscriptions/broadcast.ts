import type { Logger } from 'pino';
import type { Clock } from '../../base/clock.ts';
import { groupBy } from '../../base/collections.ts';
import { Refusal } from '../../base/errors.ts';
import type { Listener } from '../../db/listener.ts';
import { isVisibleTo, refusalOfKey, refusalOfRevoked } from '../permissions.ts';
import { bytesOf } from '../quotas/answer.ts';
import type { Quota } from '../quotas/quota.ts';
import { ChangeQueue, type Queued } from './change-queue.ts';
import { missed, Subscribers, type Interest } from './subscribers.ts';
import type { Update } from './updates.ts';

const CHECK_EXPIRY_EVERY_MS = 1000;
const LOAD_AT_ONCE = 1000;
/** Changes of all subscribers that wait to be loaded. Past it the database is not keeping up. */
const MAX_WAITING = 200_000;

export interface BroadcastDeps {
  listener: Listener;
  clock: Clock;
  log: Logger;
}

export interface Source<Change, Row> {
  topicOf(change: Change): string;
  /** The row for each change, or null if it has gone. */
  load(changes: Change[]): Promise<(Row | null)[]>;
}

/** Hands one kind of change to this process's subscribers, each topic's in order. A row is loaded once for all of them. */
export class Broadcast<Change, Row extends { tenantId: string | null }> {
  private readonly groups = new Map<Quota, Subscribers<Row>>();
  private readonly countByTopic = new Map<string | null, number>();
  private readonly waiting = new ChangeQueue<Change>(MAX_WAITING);
  private isLoading = false;
  private expiryTimer?: NodeJS.Timeout;

  constructor(
    private readonly deps: BroadcastDeps,
    private readonly source: Source<Change, Row>,
  ) {
    deps.listener.on('lost', () => this.endAll(missed('the connection to the database was lost')));
    // A key is only ever changed to stop it working.
    deps.listener.on('key', (id: string) => {
      this.end(({ caller }) => (caller.id === id ? refusalOfRevoked(caller) : null));
    });
  }

  get hasSubscribers(): boolean {
    return this.groups.size > 0;
  }

  subscribe(interest: Interest<Row>): AsyncIterableIterator<Row> {
    const { deps, groups } = this;
    if (!deps.listener.isConnected) {
      throw new Refusal('UNAVAILABLE', 'The database cannot be reached. Subscribe again in a moment.');
    }
    if (!this.hasSubscribers) {
      const endExpired = (): void => this.end(({ caller }) => refusalOfKey(deps.clock, caller));
      this.expiryTimer = setInterval(endExpired, CHECK_EXPIRY_EVERY_MS).unref();
    }
    const { quota } = interest;
    const group = groups.get(quota) ?? new Subscribers<Row>(deps.clock, quota, interest.caller.tenantId);
    groups.set(quota, group);
    this.count(interest, 1);
    return group.add(interest, () => {
      this.count(interest, -1);
      if (group.isEmpty) groups.delete(quota);
      if (!this.hasSubscribers) clearInterval(this.expiryTimer);
    });
  }

  announce(changes: Change[]): void {
    const { countByTopic, source } = this;
    for (const change of changes) {
      const topic = source.topicOf(change);
      if (countByTopic.has(null) || countByTopic.has(topic)) this.waiting.push(topic, change);
    }
    if (!this.isLoading) void this.drain();
  }

  private count({ topic = null }: Interest<Row>, step: number): void {
    const count = (this.countByTopic.get(topic) ?? 0) + step;
    if (count > 0) this.countByTopic.set(topic, count);
    else this.countByTopic.delete(topic);
  }

  private async drain(): Promise<void> {
    this.isLoading = true;
    try {
      while (this.waiting.size > 0) await this.hand(this.waiting.take(LOAD_AT_ONCE));
    } catch (error) {
      this.deps.log.warn({ err: error }, 'Updates for subscribers could not be read');
      this.endAll(missed('they could not be read from the database'));
    } finally {
      this.isLoading = false;
    }
  }

  private async hand(queued: Queued<Change>[]): Promise<void> {
    const rows = await this.source.load(queued.map(({ change }) => change));
    const batch: Update<Row>[] = [];
    queued.forEach(({ topic, followsGap }, index) => {
      const row = rows[index];
      if (row && followsGap) this.endAtGap(topic, row);
      if (row) batch.push({ topic, row, bytes: bytesOf(row) });
    });
    const byTenant = groupBy(batch, ({ row }) => row.tenantId);
    for (const group of this.groups.values()) {
      const own = group.tenantId === null ? batch : byTenant.get(group.tenantId);
      if (own) group.offer(own);
    }
  }

  /** Concerns only the subscribers who could have received the changes that were dropped. */
  private endAtGap(gapTopic: string, row: Row): void {
    const refusal = missed('they came faster than they could be read');
    this.end(({ caller, topic }) => ((topic ?? gapTopic) === gapTopic && isVisibleTo(caller, row) ? refusal : null));
  }

  private end(refusalFor: (interest: Interest<Row>) => Refusal | null): void {
    for (const group of this.groups.values()) group.end(refusalFor);
  }

  private endAll(refusal: Refusal): void {
    this.waiting.clear();
    this.end(() => refusal);
  }
}
