import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import pino from 'pino';
import { PINNED_PLANS } from '../../src/db/connection.ts';
import { Database } from '../../src/db/database.ts';
import { migrate } from '../../src/db/migrate.ts';
import { READ_FIXED_PARTS } from '../../src/features/deliveries/sql/changes.ts';
import { FORM_BATCH, READ_BATCH } from '../../src/queue/sql/batches.ts';
import { FIND_ORIGINALS } from '../../src/queue/sql/find-originals.ts';
import { LOCK_HEALTH, SAVE_HEALTH } from '../../src/queue/sql/health.ts';
import { INSERT_EVENTS } from '../../src/queue/sql/insert-events.ts';
import { ACQUIRE_LANES, FIND_READY } from '../../src/queue/sql/lanes.ts';
import { PARK, READY_HEADS } from '../../src/queue/sql/order.ts';
import { READ_PAYLOADS, READ_READY } from '../../src/queue/sql/read-ready.ts';
import { DEQUEUE, LOG_ATTEMPTS, RECORD_UNSENT, RESCHEDULE } from '../../src/queue/sql/record-attempts.ts';
import { RELEASE_DUE } from '../../src/queue/sql/schedule.ts';
import { createDatabase } from '../support/database.ts';

const ORDER_INDEXES = [
  'batch_pkey',
  'due_order',
  'due_pkey',
  'recovering_key_pkey',
  'recovery_scanning',
  'recovery_webhook_id_id_idx',
];

/** Each hot statement, with the only indexes through which it may reach a table. */
const STATEMENTS = [
  [INSERT_EVENTS, ['setting_pkey', 'tenant_pkey']],
  [FIND_ORIGINALS, ['delivery_event_id_idx', 'event_idempotency', 'event_message_id']],
  [READ_READY, [...ORDER_INDEXES, 'due_ready', 'event_pkey'].sort()],
  [READ_PAYLOADS, ['event_pkey']],
  [READ_FIXED_PARTS, ['delivery_pkey', 'event_pkey', 'event_type_restricted']],
  [FORM_BATCH, ['due_pkey']],
  [READ_BATCH, ['batch_pkey', 'due_pkey', 'event_pkey']],
  [LOCK_HEALTH, ['webhook_pkey', 'worker_pkey']],
  [SAVE_HEALTH, ['webhook_pkey']],
  [DEQUEUE, ['due_pkey']],
  [RESCHEDULE, ['due_pkey']],
  [LOG_ATTEMPTS, ['delivery_pkey']],
  [RECORD_UNSENT, ['delivery_pkey', 'due_pkey']],
  [PARK, ['due_pkey']],
  [READY_HEADS, ORDER_INDEXES],
  [RELEASE_DUE, ['due_pkey', 'due_scheduled']],
  [ACQUIRE_LANES, ['lane_share_worker_id_idx', 'tenant_pkey', 'webhook_pkey']],
  [FIND_READY, ['due_ready']],
].map(([statement, indexes]) => ({ ...statement, indexes }));

const FILL = `
  insert into tenant (id) select 't' || i from generate_series(0, 99) i;
  insert into webhook (id, tenant_id, url, credentials, health)
    select 'w' || i, 't' || i % 100, '', '', '{}' from generate_series(0, 999) i;
  insert into event (id, tenant_id, type, idempotency_key, payload)
    select 'e' || i, 't' || i % 100, 'a', i, '{}' from generate_series(1, 20000) i;
  insert into delivery (id, tenant_id, webhook_id, event_id, event_type)
    select 'd' || i, 't' || i % 100, 'w' || i % 1000, 'e' || i, 'a' from generate_series(1, 20000) i;
  insert into due (delivery_id, webhook_id, event_id, key, at)
    select id, webhook_id, event_id, case when id like '%1' then 'k' end, case when id like '%2' then now() end
    from delivery`;

let database, db;

beforeAll(async () => {
  database = await createDatabase();
  db = await Database.open(database.url, pino({ level: 'silent' }), { settings: PINNED_PLANS });
  await migrate(db);
});

afterAll(async () => {
  await db.close();
  await database.drop();
});

function scansOf(plan) {
  const own = /Scan$/.test(plan['Node Type']) && plan['Relation Name'] ? [plan['Index Name'] ?? 'the whole table'] : [];
  return [...own, ...(plan.Plans ?? []).flatMap(scansOf)];
}

/** EXPLAIN's own option for a generic plan is newer than the oldest Postgres that is supported. */
function explain(text: string) {
  const count = Math.max(0, ...[...text.matchAll(/\$(\d+)/g)].map(([, number]) => Number(number)));
  const values = count > 0 ? `(${Array(count).fill('null')})` : '';
  return db.transaction(async (session) => {
    await session.query(`prepare explained as ${text}`);
    const rows = await session.query(`explain (format json) execute explained ${values}`);
    await session.query('deallocate explained');
    return rows;
  });
}

describe.each([
  ['never used', []],
  ['analysed while empty', ['vacuum analyze']],
  ['filled since they were analysed', [FILL]],
  ['large and analysed', ['analyze']],
  ['vacuumed after the queue drained', ['delete from due', 'vacuum analyze']],
])('on tables that are %s', (_, steps) => {
  beforeAll(async () => {
    for (const step of steps) await db.query(step);
  });

  test.each(STATEMENTS)('$name reaches its tables through the intended indexes', async ({ text, indexes }) => {
    const [row] = await explain(text);
    expect([...new Set(scansOf(row['QUERY PLAN'][0].Plan))].sort()).toEqual(indexes);
  });
});
