import { setTimeout as sleep } from 'node:timers/promises';
import { distinct } from '../../base/collections.ts';
import { Refusal } from '../../base/errors.ts';
import type { Listener } from '../../db/listener.ts';
import type { Webhook } from '../../entities/webhook.ts';
import type { FeedDeps, FeedPosition } from '../feed/index.ts';
import { lastPositions } from './sql/positions.ts';

const LOOK_EVERY_MS = 100;
/** A waiting poll counts among its tenant's requests, and one token must not be able to use them all. */
const MOST_PER_WEBHOOK = 10;

interface Waiter extends FeedPosition {
  webhook: Pick<Webhook, 'id' | 'tenantId'>;
  wake(): void;
}

/**
 * The polls that wait in this process. Publishing announces nothing, so that it pays nothing for them. While any wait,
 * one loop watches the end of the feed for them all.
 */
export class WaitingPolls {
  private readonly waiters = new Set<Waiter>();
  private isWatching = false;

  constructor(private readonly deps: Pick<FeedDeps, 'db' | 'feedHorizon'> & { listener: Listener }) {
    deps.listener.on('webhook', (id) => this.wake(({ webhook }) => webhook.id === id));
  }

  get size(): number {
    return this.waiters.size;
  }

  /** Resolves once the tenant may have events after `place`, the webhook has changed, or `signal` has aborted. */
  async wait(webhook: Waiter['webhook'], { epoch, position }: FeedPosition, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    if ([...this.waiters].filter((other) => other.webhook.id === webhook.id).length >= MOST_PER_WEBHOOK) {
      throw new Refusal('LIMIT_EXCEEDED', `A webhook may have ${MOST_PER_WEBHOOK} polls waiting. One is enough.`);
    }
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        this.waiters.delete(waiter);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      const waiter = { webhook, epoch, position, wake };
      this.waiters.add(waiter);
      signal.addEventListener('abort', wake);
      if (!this.isWatching) void this.watch();
    });
  }

  private wake(isDue: (waiter: Waiter) => boolean): void {
    for (const waiter of this.waiters) if (isDue(waiter)) waiter.wake();
  }

  private async watch(): Promise<void> {
    this.isWatching = true;
    while (this.waiters.size > 0) {
      await sleep(LOOK_EVERY_MS);
      // Each poll then meets the fault itself, and tells its caller.
      await this.look([...this.waiters]).catch(() => this.wake(() => true));
    }
    this.isWatching = false;
  }

  private async look(waiters: Waiter[]): Promise<void> {
    if (waiters.length === 0) return;
    const horizon = await this.deps.feedHorizon.load(true);
    this.wake(({ epoch }) => epoch !== horizon.epoch);
    const behind = waiters.filter((waiter) => this.waiters.has(waiter) && waiter.position < horizon.position);
    if (behind.length === 0) return;

    const after = behind.reduce((least, { position }) => Math.min(least, position), Infinity);
    const tenantIds = distinct(behind.map(({ webhook }) => webhook.tenantId));
    const last = await lastPositions(this.deps.db, tenantIds, { after, upTo: horizon.position });
    for (const waiter of behind) {
      if ((last.get(waiter.webhook.tenantId) ?? 0) > waiter.position) waiter.wake();
      else waiter.position = horizon.position;
    }
  }
}
