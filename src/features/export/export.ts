import { refusalOfKey, shownAttempts, shownPayload, type ListRequest, type RequestContext } from '../../api/index.ts';
import { byId, distinct, groupBy } from '../../base/collections.ts';
import { Refusal } from '../../base/errors.ts';
import { MAX_PAGE_SIZE, type Page } from '../../base/pages.ts';
import { ApiKey } from '../../entities/api-key.ts';
import { readPayloads } from '../../queue/index.ts';
import { listAttempts, listDeliveries } from '../deliveries/index.ts';
import { eventsOldestFirst } from '../events/index.ts';
import { attemptRecord, deliveryRecord, eventRecord } from './records.ts';
import { measureBytes, readAttemptsOf, readDeliveryEvents } from './sql/export.ts';

const PAGES_AT_ONCE = 5;
const BYTES_AT_ONCE = 2 * 1024 * 1024;

/** Gives a log in portions of bounded size, and holds nothing in the database between them. */
type Export = (context: RequestContext, filter: object) => AsyncGenerator<object[]>;

type List<Row> = (context: RequestContext, request: ListRequest<object>) => Promise<Page<Row>>;

/** An export may last much longer than a request, so its key must go on being valid. */
async function checkKey({ deps, caller }: RequestContext): Promise<void> {
  const key = await deps.db.orm.findOneBy(ApiKey, { id: caller.id });
  const refusal = key ? refusalOfKey(deps.clock, key) : new Refusal('UNAUTHENTICATED', 'This key has been removed.');
  if (refusal) throw refusal;
}

/** The same rows as the GraphQL list gives, a few pages at a time. */
async function* rowsOf<Row>(context: RequestContext, list: List<Row>, filter: object): AsyncGenerator<Row[]> {
  let pageInfo: Page<Row>['pageInfo'] = { hasNextPage: true, endCursor: null };
  while (pageInfo.hasNextPage) {
    const rows: Row[] = [];
    for (let pages = 0; pages < PAGES_AT_ONCE && pageInfo.hasNextPage; pages++) {
      const page = await list(context, { filter, first: MAX_PAGE_SIZE, after: pageInfo.endCursor });
      rows.push(...page.nodes);
      pageInfo = page.pageInfo;
    }
    await checkKey(context);
    yield rows;
  }
}

function portionsOf<Row>(rows: Row[], sizes: number[]): Iterable<Row[]> {
  let bytes = 0;
  return groupBy(rows, (_, index) => Math.floor((bytes += sizes[index]!) / BYTES_AT_ONCE)).values();
}

function idsOf(rows: { id: string }[]): string[] {
  return rows.map(({ id }) => id);
}

// A row that retention removes between two reads is left out.

/** Oldest first, so that publishing the export again keeps their order. */
const events: Export = async function* (context, filter) {
  const { db } = context.deps;
  for await (const rows of eventsOldestFirst(context, filter)) {
    await checkKey(context);
    for (const portion of portionsOf(rows, await measureBytes(db, idsOf(rows)))) {
      const stored = byId(await readPayloads(db, idsOf(portion)));
      yield portion
        .filter(({ id }) => stored.has(id))
        .map((event) => eventRecord(event, shownPayload(context, event.type, stored.get(event.id)!.payload)));
    }
  }
};

const deliveries: Export = async function* (context, filter) {
  const { db } = context.deps;
  const eventIdsOf = (rows: { eventId: string }[]): string[] => rows.map(({ eventId }) => eventId);
  for await (const rows of rowsOf(context, listDeliveries, filter)) {
    for (const portion of portionsOf(rows, await measureBytes(db, eventIdsOf(rows), idsOf(rows)))) {
      const [stored, attempts] = await Promise.all([
        readPayloads(db, distinct(eventIdsOf(portion))).then(byId),
        readAttemptsOf(db, idsOf(portion))
          .then((all) => shownAttempts(context, all))
          .then((all) => groupBy(all, ({ deliveryId }) => deliveryId)),
      ]);
      yield portion
        .filter(({ eventId }) => stored.has(eventId))
        .map((row) =>
          deliveryRecord(
            row,
            shownPayload(context, row.eventType, stored.get(row.eventId)!.payload),
            attempts.get(row.id) ?? [],
            stored.get(row.eventId)!.messageId,
          ),
        );
    }
  }
};

const attempts: Export = async function* (context, filter) {
  for await (const rows of rowsOf(context, listAttempts, filter)) {
    const deliveryEvents = byId(
      await readDeliveryEvents(context.deps.db, distinct(rows.map(({ deliveryId }) => deliveryId))),
    );
    yield rows
      .filter(({ deliveryId }) => deliveryEvents.has(deliveryId))
      .map((attempt) => attemptRecord(attempt, deliveryEvents.get(attempt.deliveryId)!));
  }
};

export const EXPORTS = { events, deliveries, attempts };
