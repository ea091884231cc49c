import { migration } from './migration.ts';

export const webhookIds = migration(
  'WebhookIds1798848000011',
  `
  alter table webhook
    add uid text collate "C",
    -- Text, because jsonb would reorder keys and rewrite numbers.
    add metadata text,
    add channels text[] not null default '{}';
  create unique index webhook_uid on webhook (uid, tenant_id) where uid is not null and deleted_at is null;
  `,
);
