import pg from 'pg';
import type { Api } from '../../support/api.ts';
import type { Received } from '../../support/receiver.ts';

/** Runs `work` with a connection of its own, in a transaction that it must commit itself. */
export async function inTransaction<T>(url: string, work: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    await client.query('begin');
    return await work(client);
  } finally {
    await client.end();
  }
}

export const idsOf = (requests: Received[]) => requests.map(({ headers }) => headers['webhook-id']);

export const eventOf = (api: Api, id: string) =>
  api.call('query ($id: ID!) { event(id: $id) { id tenantId type payload createdAt } }', { id });

export async function refusedOf(api: Api, tenantId: string) {
  const page = await api.call(
    'query ($tenantId: ID) { refusedEvents(filter: { tenantId: $tenantId }) { nodes { id reason payload } } }',
    { tenantId },
  );
  return page.nodes.reverse() as { id: string; reason: string; payload: string }[];
}
