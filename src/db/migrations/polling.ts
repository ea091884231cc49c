import { migration } from './migration.ts';

// Apart from `webhook`, since every poll writes to it.
export const polling = migration(
  'Polling1798848000015',
  `create table poller (
    id text collate "C" primary key references webhook on delete cascade,
    token_hash bytea not null unique,
    epoch uuid,
    position bigint not null default 0,
    last_event_id text,
    last_polled_at timestamptz,
    caught_up_at timestamptz,
    undecided_event_id text,
    undecided_error text
  )`,
);
