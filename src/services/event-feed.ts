import DataLoader from 'dataloader';
import { badInput } from '../base/errors.ts';
import { checkEventType } from '../base/event-types.ts';
import { MAX_PAGE_SIZE, type Page } from '../base/pages.ts';
import { lastPosition, outwaitEventWriters } from '../db/event-horizon.ts';
import type { Core } from '../delivery/index.ts';
import { Event } from '../entities/event.ts';
import { keepVisible, perCore, type Call } from './call.ts';
import { Conditions } from './conditions.ts';
import type { ListRequest } from './listing.ts';

const WAIT_FOR_WRITERS_MS = 1000;
const CURSOR = 'event feed';

export interface FeedFilter {
  tenantId?: string | null;
  type?: string | null;
  since?: Date | null;
}

/** No event can still appear at or below `position`. `isBehind` when a slow commit hides some above it. */
interface Horizon {
  position: number;
  isBehind: boolean;
}

/** Requests that arrive together share one look. */
const horizons = perCore(({ db }) => {
  let position = 0;
  async function look(): Promise<Horizon> {
    const last = await lastPosition(db);
    if (last > position && (await outwaitEventWriters(db, WAIT_FOR_WRITERS_MS))) position = Math.max(position, last);
    return { position, isBehind: position < last };
  }
  return new DataLoader<true, Horizon>(async (requests) => Array(requests.length).fill(await look()), { cache: false });
});

// A cursor is sealed, since a position would tell one tenant how much all the others publish.

function cursorAt({ vault }: Core, position: number): string {
  return vault.seal(position, CURSOR).toString('base64url');
}

function positionOf({ vault }: Core, cursor: string): number {
  try {
    return vault.open<number>(Buffer.from(cursor, 'base64url'), CURSOR);
  } catch {
    throw badInput('after', "is not a cursor of this feed. Give a page's endCursor unchanged, or leave it out.");
  }
}

export async function eventFeed(call: Call, { first, after, filter }: ListRequest<FeedFilter>): Promise<Page<Event>> {
  const { core } = call;
  if (first < 1 || first > MAX_PAGE_SIZE) throw badInput('first', `is ${first}. Ask for 1 to ${MAX_PAGE_SIZE}.`);
  const from = after ? positionOf(core, after) : 0;
  const where = new Conditions()
    .idIs('tenant_id', filter?.tenantId)
    .given('type = ?', filter?.type && checkEventType('filter.type', filter.type))
    .madeWithin('evt', { since: filter?.since });
  keepVisible(where, call.caller);

  const horizon = await horizons(core).load(true);
  where.given('position > ?', from).given('position <= ?', horizon.position);
  const rows = await core.db.query<{ position: number }>(
    `select position, id, tenant_id as "tenantId", type, idempotency_key as "idempotencyKey",
       ordering_key as "orderingKey"
     from event where ${where.sql} order by position limit ${first + 1}`,
    where.values,
  );
  const isFull = rows.length > first;
  // Moving on to the horizon spares the next call the events that the filter has left out.
  const endCursor = cursorAt(core, isFull ? rows[first - 1]!.position : Math.max(from, horizon.position));
  return {
    nodes: rows.slice(0, first).map((row) => Object.assign(new Event(), row)),
    pageInfo: { hasNextPage: isFull || horizon.isBehind, endCursor },
  };
}
