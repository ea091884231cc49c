import { CURRENT_OUTBOX_SQL } from './current-outbox.ts';
import { migration } from './migration.ts';

const NEW_COLUMNS = `add message_id text collate "C", add channels text[] not null default '{}', add traceparent text`;

/** The publisher's own id for an event, its channels and its trace. A constant default rewrites no table. */
export const eventIds = migration(
  'EventIds1798848000012',
  `
  alter table event ${NEW_COLUMNS};
  alter table event alter channels set statistics 0, alter traceparent set statistics 0;
  create unique index event_message_id on event (message_id, tenant_id) where message_id is not null;
  alter table deferred_event ${NEW_COLUMNS};
  alter table refused_event ${NEW_COLUMNS};
  ${CURRENT_OUTBOX_SQL}
  `,
);
