import { OPERATIONAL_PREFIX } from '../../base/event-types.ts';
import { DEFAULT_LIMITS } from '../../base/limits.ts';
import { DEFAULT_TENANT } from '../../entities/tenant.ts';

/**
 * `OUTBOX_SQL` brings an outbox of any earlier version up to this one, and keeps its rows and grants. To change it,
 * raise the version and add a migration that runs it again; applications run `hookwright outbox install` again.
 */
export const OUTBOX_VERSION = 1;

export const PUBLISH_FUNCTION = 'hookwright.publish(text, text, text, text, text)';

/** What JavaScript's `trim` takes off, so that a type or tenant is the same by either way of publishing. */
const SPACE = String.raw`e' \t\n\x0b\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff'`;

/** Nine digits of the millisecond in base 32, and two of the microsecond, so that one caller's ids sort in order. */
const TIME_DIGITS = [40, 35, 30, 25, 20, 15, 10, 5, 0]
  .map((shift) => `micros / 1000 >> ${shift}`)
  .concat('micros % 1000 >> 5', 'micros % 1000')
  .map((value) => `substr('0123456789abcdefghijklmnopqrstuv', ((${value}) & 31)::integer + 1, 1)`)
  .join('\n    || ');

function refuse(condition: string, message: string, ...values: string[]): string {
  return `if ${condition} then
    raise invalid_parameter_value using message = format(${[`'${message}'`, ...values].join(', ')});
  end if;`;
}

/** The API counts UTF-16 units, in which a character past U+FFFF is two. */
function checkKey(name: string): string {
  const units = String.raw`length(regexp_replace(left(${name}, 256), e'[\U00010000-\U0010ffff]', '..', 'g'))`;
  const condition = `${name} = '' or octet_length(${name}) > 255 and ${units} > 255`;
  return refuse(condition, `${name}: is empty or too long. Give 1 to 255 characters, or null.`);
}

export const OUTBOX_SQL = `
create table if not exists hookwright.outbox_setting (
  id boolean primary key default true check (id),
  payload_bytes bigint not null
);

-- Where rows that have not been relayed may be. It only saves time: without it, the relay starts from the beginning.
create table if not exists hookwright.outbox_cursor (
  id boolean primary key default true check (id),
  ranges jsonb not null
);

-- Not owned by the table, so that TRUNCATE cannot restart it.
create sequence if not exists hookwright.outbox_seq;

create table if not exists hookwright.outbox (
  seq bigint primary key default nextval('hookwright.outbox_seq'),
  id text not null,
  tenant_id text not null,
  type text not null,
  idempotency_key text,
  ordering_key text,
  payload text not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000, vacuum_truncate = off);

do $$ begin
  if to_regprocedure('hookwright.outbox_version()') is not null then
    if hookwright.outbox_version() > ${OUTBOX_VERSION} then
      raise 'A newer Hookwright has installed this outbox. Use that version.';
    end if;
  end if;
end $$;

create or replace function hookwright.outbox_version() returns integer language sql as 'select ${OUTBOX_VERSION}';

create or replace function hookwright.publish(
  type text, payload text, tenant_id text default null, idempotency_key text default null, ordering_key text default null
) returns text language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  space constant text := ${SPACE};
  micros constant bigint := date_part('epoch', clock_timestamp()) * 1000000;
  max_bytes constant bigint :=
    coalesce((select payload_bytes from hookwright.outbox_setting), ${DEFAULT_LIMITS.payloadBytes});
  event_id text;
  detail text;
begin
  type := btrim(type, space);
  tenant_id := btrim(coalesce(tenant_id, '${DEFAULT_TENANT}'), space);
  ${refuse(
    `type is null or length(type) > 255 or type collate "C" !~ '^[!-)+-~]+$'`,
    'type: must be 1 to 255 printable ASCII characters without spaces or "*", such as "invoice.paid".',
  )}
  ${refuse(
    `starts_with(type, '${OPERATIONAL_PREFIX}')`,
    `type: may not start with "${OPERATIONAL_PREFIX}", which is kept for our own events.`,
  )}
  ${['tenant_id', 'idempotency_key', 'ordering_key'].map(checkKey).join('\n  ')}
  ${refuse('payload is null', 'payload: is null. Give JSON as text.')}
  ${refuse(
    'octet_length(payload) > max_bytes',
    'payload: has %s bytes, and the limit is %s. Send less, such as a link to the data.',
    'octet_length(payload)',
    'max_bytes',
  )}
  begin
    -- Unlike jsonb, json checks the syntax alone, so it lets every escape through.
    if payload::json is null then end if;
  exception when invalid_text_representation then
    get stacked diagnostics detail = pg_exception_detail;
    raise invalid_parameter_value using message = 'payload: is not JSON. Give JSON as text.', detail = detail;
  end;

  event_id := 'evt_' || ${TIME_DIGITS}
    || left(md5(gen_random_uuid()::text), 20);
  -- The relay relies on a transaction having its id before it draws a seq.
  if pg_current_xact_id() is null then end if;
  insert into hookwright.outbox (id, tenant_id, type, idempotency_key, ordering_key, payload)
  values (event_id, tenant_id, type, idempotency_key, ordering_key, payload);
  return event_id;
end $$;

revoke all on function ${PUBLISH_FUNCTION} from public;
`;
