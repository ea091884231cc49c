import { migration } from './migration.ts';

/** Envelopes with other field names, and transforms. */
export const bodies = migration(
  'Bodies1798848000013',
  `
  alter table webhook add envelope jsonb, add transform text;

  -- An envelope or transform that a webhook has sent with. Retries and the log need it after the webhook is edited.
  create table body_template (
    id text collate "C" primary key,
    webhook_id text collate "C" not null references webhook on delete cascade,
    envelope jsonb,
    transform text,
    -- When a notice last said that the transform fails.
    noticed_at timestamptz
  );
  create index on body_template (webhook_id);

  alter table due add template_id text collate "C";
  alter table attempt add template_id text collate "C";
  `,
);
