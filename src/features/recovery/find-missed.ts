import { isInChannels } from '../../base/in-channels.ts';
import { compilePatterns } from '../../base/event-types.ts';
import { inSlices, type Work } from '../../base/time-slices.ts';
import type { Session } from '../../db/database.ts';
import type { Recovery } from '../../entities/recovery.ts';
import { Webhook } from '../../entities/webhook.ts';
import { judgeFirst } from '../../filters/index.ts';
import { asEventId, owedFrom } from './range.ts';
import { readEventOutcomes, type EventOutcome } from './sql/missed.ts';

const LEAST_EVENTS_READ = 500;
const MOST_DELIVERIES_READ = 50_000;
/** How long one recovery's patterns, and then its filter, may run before the next recovery's portion comes. */
const PORTION_MS = 100;

/** What the webhook has missed among the next events of a recovery. */
export interface Portion {
  /** Oldest first. */
  missed: EventOutcome[];
  /** Missed events that have no delivery and on which the filter cannot decide, with the reason. */
  undecided: (EventOutcome & { error: string })[];
  /** Every event up to this one has been looked at. */
  lastId: string;
}

/**
 * Tells whether the webhook has missed an event. One that was delivered after the recovery began still counts as
 * missed, so that the progress adds up to the total.
 */
export function isMissed(recovery: Recovery, webhook: Webhook): (outcome: EventOutcome) => boolean {
  const owedFromId = owedFrom(recovery, webhook);
  const beganId = asEventId(recovery);
  const beganAt = recovery.createdAt;
  return ({ id, deliveredAt, waitingId, wasQueued, isWithheld }) => {
    if (isWithheld || (!wasQueued && id < owedFromId)) return false;
    if (id > beganId) return !deliveredAt && !waitingId;
    return !deliveredAt || deliveredAt > beganAt;
  };
}

function* keepSubscribed({ subscribedEvents, channels }: Webhook, portion: Portion): Work<Portion> {
  const endsAt = performance.now() + PORTION_MS;
  const isSubscribed = compilePatterns(subscribedEvents);
  const missed: EventOutcome[] = [];
  for (const outcome of portion.missed) {
    if (isInChannels(channels, outcome) && isSubscribed(outcome.type)) missed.push(outcome);
    if (performance.now() > endsAt) return { ...portion, missed, lastId: outcome.id };
    yield;
  }
  return { ...portion, missed };
}

async function keepAccepted(db: Session, webhook: Webhook, portion: Portion): Promise<Portion> {
  const ids = portion.missed.map(({ id }) => id);
  const { results, count } = await judgeFirst(db, webhook, ids, PORTION_MS);
  return {
    missed: portion.missed.filter(({ id }) => results.get(id)?.matches),
    undecided: portion.missed.flatMap((outcome) => {
      const error = results.get(outcome.id)?.error;
      return error && !outcome.wasQueued ? { ...outcome, error } : [];
    }),
    lastId: count < ids.length ? ids[count - 1]! : portion.lastId,
  };
}

/** Reads on from the recovery's cursor, for about `wanted` events. Patterns and filters can be slow, so it takes no lock. */
export async function findMissed(db: Session, recovery: Recovery, wanted: number): Promise<Portion> {
  const { afterId, webhookId, tenantId } = recovery;
  const endId = recovery.endId!;
  const webhook = await db.orm.findOneBy(Webhook, { id: webhookId });
  if (!webhook) return { missed: [], undecided: [], lastId: afterId };

  // An event's deliveries to all the tenant's webhooks are read to find those to this one.
  const fanOut = await db.orm.countBy(Webhook, { tenantId });
  const size = Math.min(Math.max(wanted + 1, LEAST_EVENTS_READ), Math.ceil(MOST_DELIVERIES_READ / fanOut));
  const outcomes = await readEventOutcomes(db, webhook, { afterId, endId }, size);
  const missed = outcomes.filter(isMissed(recovery, webhook));
  const lastId = outcomes.length < size ? endId : outcomes.at(-1)!.id;
  const portion = await inSlices(tenantId, keepSubscribed(webhook, { missed, undecided: [], lastId }));
  return webhook.filter && portion.missed.length > 0 ? keepAccepted(db, webhook, portion) : portion;
}
