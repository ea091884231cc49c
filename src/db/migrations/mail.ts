import { migration } from './migration.ts';

/** One row for each notice and recipient: the queue of emails, their outcome, and what the daily caps count. */
export const mail = migration(
  'Mail1798761600006',
  `
  create table mail (
    notice_id text collate "C" not null references notice on delete cascade,
    address text not null,
    mailbox text collate "C" not null,
    tenant_id text collate "C" not null,
    is_contact boolean not null,
    status text not null,
    attempt_count integer not null default 0,
    error text,
    next_attempt_at timestamptz,
    claimed_until timestamptz,
    finished_at timestamptz,
    primary key (notice_id, address)
  );
  create index mail_waiting on mail (next_attempt_at) where status = 'WAITING';
  create index on mail (mailbox, coalesce(finished_at, 'infinity')) where status <> 'CAPPED';
  create index on mail (tenant_id, coalesce(finished_at, 'infinity')) where status <> 'CAPPED';
  `,
);
