import { migration } from './migration.ts';

/** Recoveries, and the order in which the feed reads events. */
export const recoveries = migration(
  'Recoveries1798761600009',
  `
  create table recovery (
    id text collate "C" primary key,
    tenant_id text collate "C" not null,
    webhook_id text collate "C" not null references webhook on delete cascade,
    since timestamptz not null,
    until timestamptz,
    backfill boolean not null,
    rate_per_second double precision,
    status text not null,
    cancel_reason text,
    total integer not null,
    queued integer not null,
    finished_at timestamptz,
    lifts text,
    stage text,
    after_id text collate "C" not null,
    end_id text collate "C",
    next_at timestamptz not null
  );
  create index on recovery (webhook_id, id);
  create index on recovery (next_at) where stage is not null;

  create trigger announce_insert after insert on recovery
    for each row execute function announce_change('recovery', 'id');
  create trigger announce_update after update on recovery
    for each row when ((old.status, old.total, old.queued) <> (new.status, new.total, new.queued))
    execute function announce_change('recovery', 'id');

  -- Rows queued in bulk take their seq from below all others, so they join a backlog and never stand before new events.
  create sequence bulk_seq maxvalue 999999999999;
  select setval('due_seq', 1000000000000);

  -- Empty unless a recovery is under way.
  create index due_set_aside on due (webhook_id, event_id) where at = '9999-01-01 00:00Z';

  -- It only ever grows at its end, and a tenant's feed skips other tenants' events without reading their rows.
  create index event_feed on event (position, tenant_id) where position > 0;
  `,
);
