import { OUTBOX_SQL } from './outbox-schema.ts';
import { migration } from './migration.ts';

/** The service's own outbox, and what it keeps about the rows that it has relayed from any outbox. */
export const outbox = migration(
  'Outbox1798761600007',
  `
  ${OUTBOX_SQL}

  create table refused_event (
    id text collate "C" primary key,
    tenant_id text collate "C" not null references tenant on delete cascade,
    type text collate "C" not null,
    idempotency_key text,
    ordering_key text,
    payload text not null,
    reason text not null,
    refused_at timestamptz not null,
    -- Set when the operator is warned, so that no row goes unannounced however long the service was down.
    discard_at timestamptz
  );
  create index on refused_event (tenant_id, id);
  create index on refused_event (refused_at) where discard_at is null;
  create index on refused_event (discard_at) where discard_at is not null;

  -- The id of a row whose idempotency key had been used leads to the first event with that key.
  -- A foreign key to the event would double the time that deleting any event takes.
  create table event_alias (
    id text collate "C" primary key,
    event_id text collate "C" not null,
    tenant_id text collate "C" not null references tenant on delete cascade
  );
  create index on event_alias (event_id);
  create index on event_alias (tenant_id);

  -- Rows that have been imported from another database and may not have been deleted there.
  create table outbox_receipt (
    id text collate "C" primary key,
    event_ids text[] collate "C" not null
  );
  `,
);
