import { once } from 'node:events';
import { PostgresClient } from './client.ts';
import { connectionOptions } from './connection.ts';
import type { Session } from './database.ts';

/* What `hookwright doctor` asks about the database server. None of it changes anything. */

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
