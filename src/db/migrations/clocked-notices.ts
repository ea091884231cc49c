import { migration } from './migration.ts';

/** Why a notice has no email, and the indexes by which tenants take turns to have theirs sent out. */
export const clockedNotices = migration(
  'ClockedNotices1798848000003',
  `
  alter table notice add why_not_mailed text;

  drop index notice_waiting;
  create index notice_waiting on notice (coalesce(tenant_id, ''), id) where not is_dispatched;
  create index on final_failure (tenant_id, seq);
  `,
);
