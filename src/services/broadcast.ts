import { groupBy } from '../base/collections.ts';
import { Refusal } from '../base/errors.ts';
import type { Core } from '../delivery/index.ts';
import type { ApiKey } from '../entities/api-key.ts';
import { refusalOf } from './authentication.ts';
import { isVisibleTo } from './call.ts';
import { Updates } from './updates.ts';

const CHECK_EXPIRY_EVERY_MS = 1000;
const LOAD_AT_ONCE = 1000;
/** Changes of all subscribers that wait to be loaded. Past it the database is not keeping up. */
const MAX_WAITING = 200_000;

export interface Interest<Row> {
  caller: ApiKey;
  /** Only changes with this topic, such as one webhook's id. Others then cost the subscriber nothing. */
  topic?: string | null;
  /** Picks from rows that the caller may see. */
  select?(rows: Row[]): Row[] | Promise<Row[]>;
}

export interface Source<Change, Row> {
  topicOf(change: Change): string;
  /** The row for each change, or null if it has gone. */
  load(changes: Change[]): Promise<(Row | null)[]>;
}

function missed(cause: string): Refusal {
  return new Refusal('UPDATES_MISSED', `Updates may have been missed: ${cause}. Read again and resubscribe.`);
}

/** Hands one kind of change to this process's subscribers, in order. Each row is loaded once for all of them. */
export class Broadcast<Change, Row extends { tenantId: string | null }> {
  private readonly subscribers = new Map<Updates<Row>, Interest<Row>>();
  private readonly countByTopic = new Map<string | null, number>();
  private waiting: Change[] = [];
  private isLoading = false;
  private expiryTimer?: NodeJS.Timeout;

  constructor(
    private readonly core: Core,
    private readonly source: Source<Change, Row>,
  ) {
    core.listener.on('lost', () => this.endAll(missed('the connection to the database was lost')));
    // A key is only ever changed to stop it working.
    core.listener.on('key', (id: string) => {
      const refusal = new Refusal('UNAUTHENTICATED', 'This key has been revoked. Ask for a new one.');
      for (const [updates, { caller }] of this.subscribers) if (caller.id === id) updates.end(refusal);
    });
  }

  get hasSubscribers(): boolean {
    return this.subscribers.size > 0;
  }

  subscribe(interest: Interest<Row>): AsyncIterableIterator<Row> {
    if (!this.core.listener.isConnected) {
      throw new Refusal('UNAVAILABLE', 'The database cannot be reached. Subscribe again in a moment.');
    }
    const updates: Updates<Row> = new Updates(() => {
      this.subscribers.delete(updates);
      this.count(interest, -1);
      if (!this.hasSubscribers) clearInterval(this.expiryTimer);
    });
    if (!this.hasSubscribers) this.expiryTimer = setInterval(() => this.endExpired(), CHECK_EXPIRY_EVERY_MS).unref();
    this.subscribers.set(updates, interest);
    this.count(interest, 1);
    return updates;
  }

  announce(changes: Change[]): void {
    const { countByTopic, source } = this;
    for (const change of changes) {
      if (countByTopic.has(null) || countByTopic.has(source.topicOf(change))) this.waiting.push(change);
    }
    if (this.waiting.length > MAX_WAITING) this.endAll(missed('they came faster than they could be read'));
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
      while (this.waiting.length > 0) await this.hand(this.waiting.splice(0, LOAD_AT_ONCE));
    } catch (error) {
      this.core.log.warn({ err: error }, 'Updates for subscribers could not be read');
      this.endAll(missed('they could not be read from the database'));
    } finally {
      this.isLoading = false;
    }
  }

  private async hand(changes: Change[]): Promise<void> {
    const rows = await this.source.load(changes);
    const byTopic = groupBy(rows, (_, index) => this.source.topicOf(changes[index]!));
    this.endExpired();
    for (const [updates, { caller, topic, select }] of this.subscribers) {
      const wanted = topic == null ? rows : (byTopic.get(topic) ?? []);
      const visible = wanted.filter((row): row is Row => row !== null && isVisibleTo(caller, row));
      if (visible.length === 0) continue;
      updates.push(select ? await select(visible) : visible);
      if (updates.size > this.core.limits.bufferedUpdates) updates.end(missed('this subscriber read too slowly'));
    }
  }

  private endExpired(): void {
    for (const [updates, { caller }] of this.subscribers) {
      const refusal = refusalOf(this.core, caller);
      if (refusal) updates.end(refusal);
    }
  }

  private endAll(refusal: Refusal): void {
    this.waiting = [];
    for (const updates of this.subscribers.keys()) updates.end(refusal);
  }
}
