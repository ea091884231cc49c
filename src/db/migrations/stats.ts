import { migration } from './migration.ts';

/** Counts of attempts by time, so that `stats` never reads the log. A commit only appends; a job adds up. */
export const stats = migration(
  'Stats1798761600011',
  `
  create table attempt_tally (
    at timestamptz not null,
    delivered integer not null,
    failed_attempts integer not null,
    failed integer not null,
    latency_class integer,
    webhook_id text collate "C" not null
  ) with (vacuum_truncate = off);

  create function tally_attempts() returns trigger language plpgsql as $$
  begin
    insert into hookwright.attempt_tally
    select date_bin('1 minute', created_at, 'epoch'),
      count(*) filter (where error_code is null),
      count(*) filter (where error_code is not null and not is_halt),
      count(*) filter (where error_code is not null and retry_at is null),
      case when not is_halt then width_bucket(latency_ms,
        '{2,5,10,20,35,60,100,175,300,500,1000,2000,5000,10000,30000}'::integer[]) end,
      webhook_id
    from added group by 1, 5, 6;
    return null;
  end $$;

  create trigger tally after insert on attempt referencing new table as added
    for each statement execute function tally_attempts();

  -- Each attempt is counted in three scopes: '' for everything, 't' and its tenant's id, and its webhook's id.
  create table stat (
    at timestamptz not null,
    is_hourly boolean not null,
    scope text collate "C" not null,
    tenant_id text collate "C" references tenant on delete cascade,
    counts integer[] not null,
    primary key (scope, at, is_hourly)
  ) with (fillfactor = 70);
  create index on stat (is_hourly, at);
  create index on stat (tenant_id);
  `,
);
