import { inSlices, type Work } from '../base/time-slices.ts';
import type { Session } from '../db/database.ts';
import { readEventsUpTo, type StoredEvent } from '../db/payloads.ts';
import type { Webhook } from '../entities/webhook.ts';
import { Subject, type FilterResult } from './filter.ts';

const PAYLOAD_BYTES_AT_ONCE = 4 * 1024 * 1024;

type Filtered = Pick<Webhook, 'tenantId' | 'filter'>;

function* judgeEach(filter: string, events: StoredEvent[], forMs: number): Work<Map<string, FilterResult>> {
  const endsAt = performance.now() + forMs;
  const results = new Map<string, FilterResult>();
  for (const event of events) {
    results.set(event.id, new Subject(event).judge(filter));
    if (performance.now() > endsAt) break;
    yield;
  }
  return results;
}

/** By id, what the webhook's filter makes of the first events: as many as it judges in `forMs`, and at least one. */
export function judgeEvents(
  webhook: Filtered,
  events: StoredEvent[],
  forMs = Infinity,
): Promise<Map<string, FilterResult>> {
  return inSlices(webhook.tenantId, judgeEach(webhook.filter!, events, forMs));
}

/**
 * `judgeEvents`, for a portion of these stored events. `count` says how many of them, from the first on, are dealt with,
 * which includes any that retention has removed. Call it outside any transaction, since a filter can be slow.
 */
export async function judgeFirst(
  db: Session,
  webhook: Filtered,
  eventIds: string[],
  forMs: number,
): Promise<{ results: Map<string, FilterResult>; count: number }> {
  const results = await judgeEvents(webhook, await readEventsUpTo(db, eventIds, PAYLOAD_BYTES_AT_ONCE), forMs);
  return {
    results,
    count: results.size === 0 ? eventIds.length : eventIds.findLastIndex((id) => results.has(id)) + 1,
  };
}
