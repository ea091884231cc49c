import { compilePatterns } from '../../base/event-types.ts';
import { isInChannels } from '../../base/in-channels.ts';
import { inSlices, type Work } from '../../base/time-slices.ts';
import { readEventsUpTo } from '../../db/payloads.ts';
import type { Event } from '../../entities/event.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { judgeFirst } from '../../filters/index.ts';
import { readFeed, type FeedEvent, type FeedPosition } from '../feed/index.ts';
import type { PollContext } from './deps.ts';

const EVENTS_READ = 1000;
/** A page ends with the event that reaches this. */
const PAGE_BYTES = 1024 * 1024;
const FILTER_MS = 100;

export interface Undecided extends Pick<Event, 'id' | 'type'> {
  error: string;
}

export interface PollPage {
  events: Required<Event>[];
  undecided: Undecided[];
  /** Every event up to here has been looked at. */
  end: FeedPosition;
  hasMore: boolean;
}

function* keepSubscribed({ subscribedEvents, channels }: Webhook, events: FeedEvent[]): Work<FeedEvent[]> {
  const isSubscribed = compilePatterns(subscribedEvents);
  const kept: FeedEvent[] = [];
  for (const event of events) {
    if (isInChannels(channels, event) && isSubscribed(event.type)) kept.push(event);
    yield;
  }
  return kept;
}

function idsOf(events: FeedEvent[]): string[] {
  return events.map(({ id }) => id);
}

/** One bounded step through the feed. It may find nothing for the webhook, and still have more to look at. */
export async function readPage(
  context: PollContext,
  webhook: Webhook,
  { place, since, first }: { place: FeedPosition; since: Date; first: number },
): Promise<PollPage> {
  const { db } = context.deps;
  const read = await readFeed(context, place, { since }, EVENTS_READ);
  let { end, hasMore } = read;
  function keepFirst(events: FeedEvent[], count: number): FeedEvent[] {
    if (count >= events.length) return events;
    [end, hasMore] = [{ ...end, position: events[count - 1]!.position }, true];
    return events.slice(0, count);
  }

  let accepted = await inSlices(webhook.tenantId, keepSubscribed(webhook, read.events));
  let undecided: (Undecided & { position: number })[] = [];
  if (webhook.filter && accepted.length > 0) {
    const { results, count } = await judgeFirst(db, webhook, idsOf(accepted), FILTER_MS);
    const judged = keepFirst(accepted, count);
    accepted = judged.filter(({ id }) => results.get(id)?.matches);
    undecided = judged.flatMap(({ id, type, position }) => {
      const error = results.get(id)?.error;
      return error ? { id, type, position, error } : [];
    });
  }
  accepted = keepFirst(accepted, first);

  // Retention may have deleted some meanwhile.
  const stored = accepted.length > 0 ? await readEventsUpTo(db, idsOf(accepted), PAGE_BYTES) : [];
  context.answer?.addRows(stored);
  const payloads = new Map(stored.map(({ id, payload }) => [id, payload]));
  if (stored.length > 0) accepted = keepFirst(accepted, accepted.findLastIndex(({ id }) => payloads.has(id)) + 1);
  return {
    events: accepted.flatMap((event) => {
      const payload = payloads.get(event.id);
      return payload === undefined ? [] : Object.assign(event, { payload });
    }),
    undecided: undecided.filter(({ position }) => position <= end.position),
    end,
    hasMore,
  };
}
