import { once } from 'node:events';
import { PostgresClient } from './client.ts';
import { connectionOptions } from './connection.ts';
import type { Session } from './database.ts';

/* What `hookwright doctor` and `/metrics` ask of the database. None of it changes anything. */

const NOTIFY_WITHIN_MS = 5000;

interface Server {
  version: string;
  encoding: string;
  isReadOnly: boolean;
  hasFsync: boolean;
}

export async function readServer(session: Session): Promise<Server> {
  const [server] = await session.query<Server>(
    `select current_setting('server_version') as version, current_setting('server_encoding') as encoding,
       current_setting('transaction_read_only')::boolean as "isReadOnly", current_setting('fsync')::boolean as "hasFsync"`,
  );
  return server!;
}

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

/** A pooler in transaction mode accepts LISTEN, and then hands nothing on. */
export async function hearsNotifications(session: Session, url: string): Promise<boolean> {
  const client = new PostgresClient(connectionOptions(url));
  await client.connect();
  try {
    await client.query('listen hookwright_doctor');
    const heard = once(client, 'notification', { signal: AbortSignal.timeout(NOTIFY_WITHIN_MS) }).then(
      Boolean,
      () => false,
    );
    await session.query('notify hookwright_doctor');
    return await heard;
  } finally {
    await client.end();
  }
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
