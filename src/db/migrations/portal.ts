import { migration } from './migration.ts';

export const portal = migration(
  'Portal1798761600010',
  `
  alter table api_key
    add maker_id text collate "C" references api_key on delete cascade,
    add check (maker_id is null or (tenant_id is not null and expires_at is not null));
  -- Links far outnumber keys. These keep revoking, pruning and the list of keys from reading all of them.
  create index on api_key (maker_id, id);
  create index on api_key (expires_at) where maker_id is not null;
  `,
);
