import { SetupError } from '../base/errors.ts';
import { PostgresClient } from './client.ts';
import { CONNECT_TIMEOUT_MS, connectionOptions } from './connection.ts';
import { isOutOfConnections } from './errors.ts';

const OLDEST_POSTGRES = 14;

/** On a busy pooler, one look could by chance find each client on a server connection of its own. */
const POOLER_LOOKS = 5;

/**
 * Refuses a server that is too old, a pooler that shares sessions, and either if it cannot give `connections` at once.
 * It only reads, because whatever it set behind such a pooler would pass to the pooler's other clients.
 */
export async function checkServer(url: string, connections = 1): Promise<void> {
  const clients: PostgresClient[] = [];
  let opened = 0;
  async function open(): Promise<Backend> {
    const options = { fallback_application_name: undefined, query_timeout: CONNECT_TIMEOUT_MS };
    const client = new PostgresClient({ ...connectionOptions(url), ...options });
    clients.push(client);
    await client.connect();
    const backend = { client, pid: await backendPid(client) };
    opened++;
    return backend;
  }

  try {
    const first = await open();
    await refuseOldVersion(first.client);
    if (isBehindPooler(first)) await refuseSharedSessions([first, await open()]);
    const rest = await Promise.allSettled(Array.from({ length: connections - opened }, open));
    for (const result of rest) if (result.status === 'rejected') throw result.reason;
  } catch (error) {
    if (!isOutOfConnections(error)) throw error;
    throw new SetupError(
      `The database or its pooler gave only ${opened} of the ${Math.max(connections, opened + 1)} connections that ` +
        'this process needs. Raise its limit (max_connections, or pool_size), or lower HOOKWRIGHT_DATABASE_CONNECTIONS.',
    );
  } finally {
    await Promise.all(clients.map((client) => client.end()));
  }
}

interface Backend {
  client: PostgresClient;
  /** Of the server process that answered the client's first query. */
  pid: number;
}

async function backendPid(client: PostgresClient): Promise<number> {
  return (await client.query<{ pid: number }>('select pg_backend_pid() as pid')).rows[0]!.pid;
}

async function refuseOldVersion(client: PostgresClient): Promise<void> {
  const { rows } = await client.query<{ server_version: string }>('show server_version');
  const version = rows[0]!.server_version;
  if (parseInt(version) >= OLDEST_POSTGRES) return;
  throw new SetupError(
    `The database is Postgres ${version}, and Hookwright needs Postgres ${OLDEST_POSTGRES} or newer. Upgrade it.`,
  );
}

/** Postgres tells a client its process id at login. A pooler makes one up. */
function isBehindPooler({ client, pid }: Backend): boolean {
  return (client as unknown as { processID: number }).processID !== pid;
}

/** In session mode, two clients have two server processes, and each keeps its own. */
async function refuseSharedSessions(backends: [Backend, Backend]): Promise<void> {
  let isShared = backends[0].pid === backends[1].pid;
  for (let look = 0; look < POOLER_LOOKS && !isShared; look++) {
    for (const { client, pid } of backends) isShared ||= (await backendPid(client)) !== pid;
  }
  if (!isShared) return;
  throw new SetupError(
    'DATABASE_URL leads to a pooler in transaction or statement mode, and Hookwright needs sessions of its own for ' +
      'LISTEN and its settings. Connect directly, or through a pooler in session mode. Nothing has been changed.',
  );
}
