import { migration } from './migration.ts';

/** Unfinished deliveries, kept narrow and apart from the history, and the leases under which they are sent. */
export const queue = migration(
  'Queue1798761600003',
  `
  create sequence due_seq;

  create table due (
    seq bigint not null default nextval('due_seq'),
    position bigint not null default currval('due_seq'),
    at timestamptz,
    last_failed_at timestamptz,
    cycle integer not null default 1,
    attempt_count integer not null default 0,
    delivery_id text collate "C" primary key,
    webhook_id text collate "C" not null,
    event_id text collate "C" not null,
    key text collate "C",
    format text,
    batch_id text collate "C"
  ) with (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 20000, vacuum_truncate = off);
  create index due_ready on due (webhook_id, seq) where at is null;
  create index due_scheduled on due (at) where at < 'infinity';
  create index due_order on due (key, webhook_id, position) where key is not null;
  create index due_by_webhook on due (webhook_id, delivery_id) where webhook_id is not null;

  create table worker (
    id text collate "C" primary key,
    expires_at timestamptz not null,
    is_leaving boolean not null default false
  );

  -- Lanes of one share belong to one worker: a share is a webhook, or a whole tenant that has its own cap.
  create table lane (
    webhook_id text collate "C" primary key,
    worker_id text collate "C" not null references worker on delete cascade,
    share text collate "C" not null
  );
  create index on lane (worker_id);
  create index on lane (share, worker_id);

  create function announce_ready() returns trigger language plpgsql as $$
  begin
    perform pg_notify('hookwright_ready', string_agg(line, e'\\n'))
    from (
      select (row_number() over () - 1) / 150 as piece, concat(webhook_id, ',', min(seq)) as line
      from changed where at is null group by webhook_id
    ) lines
    group by piece;
    return null;
  end $$;

  create trigger announce_insert after insert on due referencing new table as changed
    for each statement execute function announce_ready();
  create trigger announce_update after update on due referencing new table as changed
    for each statement execute function announce_ready();
  create trigger announce after insert or update of is_leaving or delete on worker
    for each row execute function announce_change('workers');
  `,
);
