// Everything that reaches past the service's public interfaces to make a large history. It follows src/db/migrations.
import { idBoundary } from '../dist/base/ids.js';
import type { Session } from '../dist/db/database.js';
import { coarsen, foldTally } from '../dist/features/stats/sql/stats.js';
import { BY_MINUTE_FOR_MS } from '../dist/features/stats/upkeep.js';
import { times } from './harness/load.ts';
import { invoices } from './harness/payloads.ts';
import { Database } from './harness/postgres.ts';

export const DAY_MS = 86_400_000;
/** All of it is within the 30 days for which the default policy keeps deliveries. */
export const HISTORY_DAYS = 29;
const ROWS_AT_ONCE = 50_000;

/** What a filter can look for. The rare type and status are each about one delivery in 10,000. */
export const SEEDED = { types: 11, rareType: 'account.closed', commonFailure: 500, rareFailure: 404 };
export const seededType = (index: number): string => `invoice.kind_${index % SEEDED.types}`;

const TIME_DIGITS = times(
  9,
  (i) => `substr('0123456789abcdefghijklmnopqrstuv', (ms >> ${40 - 5 * i} & 31)::int + 1, 1)`,
);

// One delivery for each event. About 3% need a second attempt and 1% fail for good. The divisors are primes, so that
// no trait goes with one webhook.
const SEED = `
  with webhooks as (
    select id, tenant_id, url, row_number() over (order by id) - 1 as place from hookwright.webhook
  ), slots as (
    select n, ($3::float8 + n * $4::float8)::bigint as ms, n % 97 = 0 or n % 10007 = 5 as has_failed
    from generate_series($1::int, $2::int) n
  ), rows as materialized (
    select n, has_failed, w.id as webhook_id, w.tenant_id, w.url, to_timestamp(ms / 1000.0) as at,
      ${TIME_DIGITS.join(' || ')} || lpad(to_hex(n), 10, '0') as key,
      case when n % 9973 = 3 then '${SEEDED.rareType}' else 'invoice.kind_' || n % ${SEEDED.types} end as type,
      case when has_failed or n % 31 = 0 then 2 else 1 end as attempts,
      case when n % 10007 = 5 then ${SEEDED.rareFailure} else ${SEEDED.commonFailure} end as failure
    from slots join webhooks w on w.place = n % (select count(*) from webhooks) order by n
  ), events as (
    insert into hookwright.event (id, tenant_id, type, idempotency_key, payload)
    select 'evt_' || key, tenant_id, type, case when n % 7 = 0 then md5(key) end,
      ($5::text[])[1 + n % cardinality($5::text[])]
    from rows
  ), deliveries as (
    insert into hookwright.delivery
      (id, tenant_id, webhook_id, event_id, event_type, attempt_count, response_status, delivered_at, failed_at)
    select 'dlv_' || key, tenant_id, webhook_id, 'evt_' || key, type, attempts,
      case when has_failed then failure else 200 end,
      case when not has_failed then at + (attempts - 1) * interval '5s' end,
      case when has_failed then at + interval '5s' end
    from rows
  )
  insert into hookwright.attempt (created_at, retry_at, cycle, number, latency_ms, policy_version, response_status,
    delivery_id, tenant_id, webhook_id, url, format, request_headers, response_headers, response_body, error_code,
    error, policy_name, reason)
  select at + (number - 1) * interval '5s', case when number < attempts then at + interval '5s' end, 1, number,
    20 + n % 199, 1, case when is_ok then 200 else failure end, 'dlv_' || key, tenant_id, webhook_id, url, 'ENVELOPE',
    format('{"webhook-signature":"v1,%s","webhook-timestamp":"%s"}',
      encode(sha256(key::bytea), 'base64'), extract(epoch from at)::bigint),
    '{"date":"Thu, 01 Jan 2026 00:00:00 GMT","content-type":"application/json","content-length":"17"}',
    case when is_ok then '{"received":true}' else '{"error":"try again"}' end,
    case when not is_ok then 'HTTP_STATUS' end, case when not is_ok then 'The receiver answered ' || failure end,
    'standard', case when is_ok then 'Delivered' when number < attempts then 'Retry in 5s' else 'Gave up' end
  from rows, generate_series(1, attempts) number, lateral (select number = attempts and not has_failed as is_ok) outcome`;

/** Does what the service's job would have done as the history grew, so that no run begins by catching up. */
async function foldStats({ url }: Database): Promise<void> {
  const database = new Database(`${url}&options=-csearch_path%3Dhookwright`);
  const session = database as unknown as Session;
  try {
    // On these connections a count arrives as text.
    while (Number(await foldTally(session, ROWS_AT_ONCE)) > 0);
    while (Number(await coarsen(session, new Date(Date.now() - BY_MINUTE_FOR_MS), ROWS_AT_ONCE)) > 0);
    await database.query('vacuum attempt_tally, stat');
  } finally {
    await database.close();
  }
}

/** Spreads finished deliveries evenly over the database's webhooks, and over the time between two ages. */
async function seed(database: Database, count: number, oldestDays: number, newestDays: number): Promise<void> {
  const startMs = Date.now() - oldestDays * DAY_MS;
  const stepMs = ((oldestDays - newestDays) * DAY_MS) / count;
  for (let first = 0; first < count; first += ROWS_AT_ONCE) {
    await database.query(SEED, [first, Math.min(first + ROWS_AT_ONCE, count) - 1, startMs, stepMs, invoices()]);
    await foldStats(database);
  }
}

export async function seedHistory(database: Database, count: number): Promise<void> {
  await seed(database, count, HISTORY_DAYS, 0.001);
  await database.query('vacuum (freeze, analyze)');
}

/** Gives retention work to do. The function returned counts how many of those deliveries are left. */
export async function seedExpired(database: Database, count: number): Promise<() => Promise<number>> {
  const newestDays = HISTORY_DAYS + 2;
  await seed(database, count, newestDays + 3, newestDays);
  const boundary = idBoundary('dlv', Date.now() - newestDays * DAY_MS);
  return () => database.number('select count(*) from hookwright.delivery where id < $1', [boundary]);
}
