import { migration } from './migration.ts';

export const webhookIds = migration(
  'WebhookIds1798848000011',
  `
  alter table webhook
    add uid text collate "C",
    -- Text, because jsonb would reorder keys and rewrite numbers.
    add metadata text,
    add channels text[] not null default '{}';

  -- The tenant's id is an expression here, so that a lookup by it can use only these. After an import has filled one
  -- tenant, the statistics still favour the index of tenants, which would read all its webhooks for each input.
  create unique index webhook_uid on webhook (uid, (tenant_id || '')) where uid is not null and deleted_at is null;
  -- A URL can be too long for an index. The first condition hides this index from statements that name no URL.
  create index webhook_url on webhook (hashtextextended(url, 0), (tenant_id || ''))
    where url is not null and deleted_at is null;
  `,
);
