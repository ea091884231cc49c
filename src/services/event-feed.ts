import DataLoader from 'dataloader';
import { badInput, Refusal } from '../base/errors.ts';
import { checkEventType } from '../base/event-types.ts';
import { MAX_PAGE_SIZE, type Page } from '../base/pages.ts';
import { outwaitEventWriters } from '../db/event-horizon.ts';
import { lastPlace, positionSeen, type FeedPlace } from '../db/feed-epochs.ts';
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
interface Horizon extends FeedPlace {
  isBehind: boolean;
}

/** Requests that arrive together share one look. */
const horizons = perCore(({ db }) => {
  let settled: FeedPlace = { epoch: null, position: 0 };
  async function look(): Promise<Horizon> {
    const last = await lastPlace(db);
    const known = (): number => (settled.epoch === last.epoch ? settled.position : 0);
    if (last.position > known() && (await outwaitEventWriters(db, WAIT_FOR_WRITERS_MS))) {
      settled = { epoch: last.epoch, position: Math.max(known(), last.position) };
    }
    return { epoch: last.epoch, position: known(), isBehind: known() < last.position };
  }
  return new DataLoader<true, Horizon>(async (requests) => Array(requests.length).fill(await look()), { cache: false });
});

// A cursor is sealed, since a position would tell one tenant how much all the others publish.

function cursorAt({ vault }: Core, { epoch, position }: FeedPlace): string {
  return vault.seal([epoch, position], CURSOR).toString('base64url');
}

function placeOf({ vault }: Core, cursor: string): FeedPlace {
  try {
    // The cursors of 0.1.0 hold only a position.
    const content = vault.open<[string | null, number] | number>(Buffer.from(cursor, 'base64url'), CURSOR);
    return typeof content === 'number'
      ? { epoch: null, position: content }
      : { epoch: content[0], position: content[1] };
  } catch {
    throw badInput('after', "is not a cursor of this feed. Give a page's endCursor unchanged, or leave it out.");
  }
}

async function resumeFrom({ db }: Core, place: FeedPlace, horizon: Horizon): Promise<number> {
  const position = place.epoch === horizon.epoch ? place.position : await positionSeen(db, place);
  if (position !== null) return position;
  throw new Refusal(
    'CURSOR_LOST',
    'after: the database has been restored to a time that this cursor cannot be traced back to. Start again without ' +
      'it, with filter.since a little before the last event that you handled, and skip the ids that you know.',
  );
}

export async function eventFeed(call: Call, { first, after, filter }: ListRequest<FeedFilter>): Promise<Page<Event>> {
  const { core } = call;
  if (first < 1 || first > MAX_PAGE_SIZE) throw badInput('first', `is ${first}. Ask for 1 to ${MAX_PAGE_SIZE}.`);
  const place = after ? placeOf(core, after) : null;
  const where = new Conditions()
    .idIs('tenant_id', filter?.tenantId)
    .given('type = ?', filter?.type && checkEventType('filter.type', filter.type))
    .madeWithin('evt', { since: filter?.since });
  keepVisible(where, call.caller);

  const horizon = await horizons(core).load(true);
  const from = place ? await resumeFrom(core, place, horizon) : 0;
  where.given('position > ?', from).given('position <= ?', horizon.position);
  const rows = await core.db.query<{ position: number }>(
    `select position, id, tenant_id as "tenantId", type, idempotency_key as "idempotencyKey",
       ordering_key as "orderingKey"
     from event where ${where.sql} order by position limit ${first + 1}`,
    where.values,
  );
  const isFull = rows.length > first;
  // Moving on to the horizon spares the next call the events that the filter has left out.
  const position = isFull ? rows[first - 1]!.position : Math.max(from, horizon.position);
  const endCursor = cursorAt(core, { epoch: horizon.epoch, position });
  return {
    nodes: rows.slice(0, first).map((row) => Object.assign(new Event(), row)),
    pageInfo: { hasNextPage: isFull || horizon.isBehind, endCursor },
  };
}
