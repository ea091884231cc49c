import { migration } from './migration.ts';

/** The catalogue of event types. */
export const eventTypes = migration(
  'EventTypes1798761600008',
  `
  create table event_type (
    name text collate "C" primary key,
    description text,
    example text,
    schema text,
    updated_at timestamptz not null
  );

  create trigger announce after insert or update or delete on event_type
    for each row execute function announce_change('eventType', 'name');
  `,
);
