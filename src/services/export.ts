import { byId, distinct, groupBy } from '../base/collections.ts';
import { Refusal } from '../base/errors.ts';
import { MAX_PAGE_SIZE, type Page } from '../base/pages.ts';
import { measure, readAttemptsOf, readCarriers } from '../db/export.ts';
import { readPayloads } from '../db/queue/read-ready.ts';
import { ApiKey } from '../entities/api-key.ts';
import { listAttempts } from './attempts.ts';
import { refusalOf } from './authentication.ts';
import type { Call } from './call.ts';
import { listDeliveries } from './deliveries.ts';
import { eventsOldestFirst } from './events.ts';
import { attemptRecord, deliveryRecord, eventRecord } from './export-records.ts';
import type { ListRequest } from './listing.ts';
import { shownAttempts, shownPayload } from './masking.ts';

const PAGES_AT_ONCE = 5;
const BYTES_AT_ONCE = 2 * 1024 * 1024;

/** Gives a log in portions of bounded size, and holds nothing in the database between them. */
type Export = (call: Call, filter: object) => AsyncGenerator<object[]>;

type List<Row> = (call: Call, request: ListRequest<object>) => Promise<Page<Row>>;

/** An export may last much longer than a request, so its key must go on being valid. */
async function checkKey({ core, caller }: Call): Promise<void> {
  const key = await core.db.orm.findOneBy(ApiKey, { id: caller.id });
  const refusal = key ? refusalOf(core, key) : new Refusal('UNAUTHENTICATED', 'This key has been removed.');
  if (refusal) throw refusal;
}

/** The very rows of the GraphQL list, a few pages at a time. */
async function* rowsOf<Row>(call: Call, list: List<Row>, filter: object): AsyncGenerator<Row[]> {
  let pageInfo: Page<Row>['pageInfo'] = { hasNextPage: true, endCursor: null };
  while (pageInfo.hasNextPage) {
    const rows: Row[] = [];
    for (let pages = 0; pages < PAGES_AT_ONCE && pageInfo.hasNextPage; pages++) {
      const page = await list(call, { filter, first: MAX_PAGE_SIZE, after: pageInfo.endCursor });
      rows.push(...page.nodes);
      pageInfo = page.pageInfo;
    }
    await checkKey(call);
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
const events: Export = async function* (call, filter) {
  const { db } = call.core;
  for await (const rows of eventsOldestFirst(call, filter)) {
    await checkKey(call);
    for (const portion of portionsOf(rows, await measure(db, idsOf(rows)))) {
      const stored = byId(await readPayloads(db, idsOf(portion)));
      yield portion
        .filter(({ id }) => stored.has(id))
        .map((event) => eventRecord(event, shownPayload(call, event.type, stored.get(event.id)!.payload)));
    }
  }
};

const deliveries: Export = async function* (call, filter) {
  const { db } = call.core;
  const eventIdsOf = (rows: { eventId: string }[]): string[] => rows.map(({ eventId }) => eventId);
  for await (const rows of rowsOf(call, listDeliveries, filter)) {
    for (const portion of portionsOf(rows, await measure(db, eventIdsOf(rows), idsOf(rows)))) {
      const [stored, attempts] = await Promise.all([
        readPayloads(db, distinct(eventIdsOf(portion))).then(byId),
        readAttemptsOf(db, idsOf(portion))
          .then((all) => shownAttempts(call, all))
          .then((all) => groupBy(all, ({ deliveryId }) => deliveryId)),
      ]);
      yield portion
        .filter(({ eventId }) => stored.has(eventId))
        .map((row) =>
          deliveryRecord(
            row,
            shownPayload(call, row.eventType, stored.get(row.eventId)!.payload),
            attempts.get(row.id) ?? [],
          ),
        );
    }
  }
};

const attempts: Export = async function* (call, filter) {
  for await (const rows of rowsOf(call, listAttempts, filter)) {
    const carriers = byId(await readCarriers(call.core.db, distinct(rows.map(({ deliveryId }) => deliveryId))));
    yield rows
      .filter(({ deliveryId }) => carriers.has(deliveryId))
      .map((attempt) => attemptRecord(attempt, carriers.get(attempt.deliveryId)!));
  }
};

export const EXPORTS = { events, deliveries, attempts };
