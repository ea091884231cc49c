import { keepGranted, keepVisible, type ApiDeps, type ListRequest } from '../../api/index.ts';
import { badInput, Refusal } from '../../base/errors.ts';
import { checkEventType } from '../../base/event-types.ts';
import { MAX_PAGE_SIZE, type Page } from '../../base/pages.ts';
import { Conditions } from '../../db/conditions.ts';
import type { Event } from '../../entities/event.ts';
import { readEventsWithoutPayload } from '../events/index.ts';
import type { FeedContext, FeedDeps } from './deps.ts';
import type { Horizon } from './horizon.ts';
import { positionSeen, type FeedPosition } from './sql/epochs.ts';

const CURSOR = 'event feed';

export interface FeedFilter {
  tenantId?: string | null;
  type?: string | null;
  since?: Date | null;
}

// A cursor is sealed, since a position would tell one tenant how much all the others publish.

function cursorAt({ vault }: FeedDeps, { epoch, position }: FeedPosition): string {
  return vault.seal([epoch, position], CURSOR).toString('base64url');
}

function parseCursor({ vault }: FeedDeps, cursor: string): FeedPosition {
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

async function resumeFrom({ db }: ApiDeps, place: FeedPosition, horizon: Horizon): Promise<number> {
  const position = place.epoch === horizon.epoch ? place.position : await positionSeen(db, place);
  if (position !== null) return position;
  throw new Refusal(
    'CURSOR_LOST',
    'after: the database has been restored to a time that this cursor cannot be traced back to. Start again without ' +
      'it, with filter.since a little before the last event that you handled, and skip the ids that you know.',
  );
}

export type FeedEvent = Event & { position: number };

/** The first events after `place` that the caller may see, without their payloads, and the place to go on from. */
export async function readFeed(
  context: FeedContext,
  place: FeedPosition | null,
  filter: FeedFilter | null | undefined,
  first: number,
): Promise<{ events: FeedEvent[]; end: FeedPosition; hasMore: boolean }> {
  const { deps } = context;
  const where = new Conditions()
    .idIs('tenant_id', filter?.tenantId)
    .given('type = ?', filter?.type && checkEventType('filter.type', filter.type))
    .madeWithin('evt', { since: filter?.since });
  keepVisible(where, context.caller);
  keepGranted(where, context.caller, 'type');

  const horizon = await deps.feedHorizon.load(true);
  const from = place ? await resumeFrom(deps, place, horizon) : 0;
  where.given('position > ?', from).given('position <= ?', horizon.position);
  const rows = await readEventsWithoutPayload(deps.db, where, 'position', first + 1);
  const isFull = rows.length > first;
  // Moving the cursor to the horizon saves the next request from reading the events that the filter has left out.
  const position = isFull ? rows[first - 1]!.position : Math.max(from, horizon.position);
  const end = { epoch: horizon.epoch, position };
  return { events: rows.slice(0, first), end, hasMore: isFull || horizon.isBehind };
}

export async function eventFeed(
  context: FeedContext,
  { first, after, filter }: ListRequest<FeedFilter>,
): Promise<Page<Event>> {
  const { deps } = context;
  if (first < 1 || first > MAX_PAGE_SIZE) throw badInput('first', `is ${first}. Ask for 1 to ${MAX_PAGE_SIZE}.`);
  const { events, end, hasMore } = await readFeed(context, after ? parseCursor(deps, after) : null, filter, first);
  return { nodes: events, pageInfo: { hasNextPage: hasMore, endCursor: cursorAt(deps, end) } };
}
