/** The first version of the outbox, as its migration was released. Never edit it: see `current-outbox.ts`. */
export const OUTBOX_SQL = String.raw`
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
    if hookwright.outbox_version() > 1 then
      raise 'A newer Hookwright has installed this outbox. Use that version.';
    end if;
  end if;
end $$;

create or replace function hookwright.outbox_version() returns integer language sql as 'select 1';

create or replace function hookwright.publish(
  type text, payload text, tenant_id text default null, idempotency_key text default null, ordering_key text default null
) returns text language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  space constant text := e' \t\n\x0b\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff';
  micros constant bigint := date_part('epoch', clock_timestamp()) * 1000000;
  max_bytes constant bigint :=
    coalesce((select payload_bytes from hookwright.outbox_setting), 1048576);
  event_id text;
  detail text;
begin
  type := btrim(type, space);
  tenant_id := btrim(coalesce(tenant_id, 'default'), space);
  if type is null or length(type) > 255 or type collate "C" !~ '^[!-)+-~]+$' then
    raise invalid_parameter_value using message = format('type: must be 1 to 255 printable ASCII characters without spaces or "*", such as "invoice.paid".');
  end if;
  if starts_with(type, 'hookwright.') then
    raise invalid_parameter_value using message = format('type: may not start with "hookwright.", which is kept for our own events.');
  end if;
  if tenant_id = '' or octet_length(tenant_id) > 255 and length(regexp_replace(left(tenant_id, 256), e'[\U00010000-\U0010ffff]', '..', 'g')) > 255 then
    raise invalid_parameter_value using message = format('tenant_id: is empty or too long. Give 1 to 255 characters, or null.');
  end if;
  if idempotency_key = '' or octet_length(idempotency_key) > 255 and length(regexp_replace(left(idempotency_key, 256), e'[\U00010000-\U0010ffff]', '..', 'g')) > 255 then
    raise invalid_parameter_value using message = format('idempotency_key: is empty or too long. Give 1 to 255 characters, or null.');
  end if;
  if ordering_key = '' or octet_length(ordering_key) > 255 and length(regexp_replace(left(ordering_key, 256), e'[\U00010000-\U0010ffff]', '..', 'g')) > 255 then
    raise invalid_parameter_value using message = format('ordering_key: is empty or too long. Give 1 to 255 characters, or null.');
  end if;
  if payload is null then
    raise invalid_parameter_value using message = format('payload: is null. Give JSON as text.');
  end if;
  if octet_length(payload) > max_bytes then
    raise invalid_parameter_value using message = format('payload: has %s bytes, and the limit is %s. Send less, such as a link to the data.', octet_length(payload), max_bytes);
  end if;
  begin
    -- Unlike jsonb, json checks the syntax alone, so it lets every escape through.
    if payload::json is null then end if;
  exception when invalid_text_representation then
    get stacked diagnostics detail = pg_exception_detail;
    raise invalid_parameter_value using message = 'payload: is not JSON. Give JSON as text.', detail = detail;
  end;

  event_id := 'evt_' || substr('0123456789abcdefghijklmnopqrstuv', ((micros / 1000 >> 40) & 31)::integer + 1, 1)
    || substr('0123456789abcdefghijklmnopqrstuv', ((micros / 1000 >> 35) & 31)::integer + 1, 1)
    || substr('0123456789abcdefghijklmnopqrstuv', ((micros / 1000 >> 30) & 31)::integer + 1, 1)
    || substr('0123456789abcdefghijklmnopqrstuv', ((micros / 1000 >> 25) & 31)::integer + 1, 1)
    || substr('0123456789abcdefghijklmnopqrstuv', ((micros / 1000 >> 20) & 31)::integer + 1, 1)
    || substr('0123456789abcdefghijklmnopqrstuv', ((micros / 1000 >> 15) & 31)::integer + 1, 1)
    || substr('0123456789abcdefghijklmnopqrstuv', ((micros / 1000 >> 10) & 31)::integer + 1, 1)
    || substr('0123456789abcdefghijklmnopqrstuv', ((micros / 1000 >> 5) & 31)::integer + 1, 1)
    || substr('0123456789abcdefghijklmnopqrstuv', ((micros / 1000 >> 0) & 31)::integer + 1, 1)
    || substr('0123456789abcdefghijklmnopqrstuv', ((micros % 1000 >> 5) & 31)::integer + 1, 1)
    || substr('0123456789abcdefghijklmnopqrstuv', ((micros % 1000) & 31)::integer + 1, 1)
    || left(md5(gen_random_uuid()::text), 20);
  -- The relay relies on a transaction having its id before it draws a seq.
  if pg_current_xact_id() is null then end if;
  insert into hookwright.outbox (id, tenant_id, type, idempotency_key, ordering_key, payload)
  values (event_id, tenant_id, type, idempotency_key, ordering_key, payload);
  return event_id;
end $$;

revoke all on function hookwright.publish(text, text, text, text, text) from public;
`;
