import type { Session } from '../../../db/database.ts';

/* Counts over all tenants, for `/metrics` and `hookwright doctor`. */

interface Activity {
  workers: number;
  isPaused: boolean;
  /** For how long the oldest scheduled attempt has been waiting to be released. */
  overdueMs: number;
  failing: number;
  disabled: number;
}

export async function readActivity(session: Session): Promise<Activity> {
  const [activity] = await session.query<Activity>(
    `select (select count(*) from worker where expires_at > now()) as workers,
       exists (select from setting where is_paused) as "isPaused",
       (select coalesce(round(date_part('epoch', now() - min(at))) * 1000, 0) from due where at < now()) as "overdueMs",
       (select count(*) from webhook where status = 'FAILING') as failing,
       (select count(*) from webhook where status = 'DISABLED') as disabled`,
  );
  return activity!;
}

interface Backlog {
  deliveries: number;
  mails: number;
  refusedEvents: number;
}

export async function readBacklog(session: Session): Promise<Backlog> {
  const [backlog] = await session.query<Backlog>(
    `select (select count(*) from due) as deliveries, (select count(*) from mail where status = 'WAITING') as mails,
       (select count(*) from refused_event) as "refusedEvents"`,
  );
  return backlog!;
}
