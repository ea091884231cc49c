import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { inParallel, times } from '../harness/load.ts';
import { refused, type Neighbour } from './neighbour.ts';

const MB = 1024 * 1024;
/** How long sockets and responses are left unread. */
const STALL_MS = 3000;
const BACKLOG = 4000;

/** Compares every item with every other, in nearly all the steps that a filter has for this payload. */
const COSTLY_FILTER = 'payload.items.all(a, payload.items.all(b, a != b + 100))';
const COSTLY_PAYLOAD = JSON.stringify({ items: times(36, (n) => n), padding: 'a'.repeat(1000) });

const textOf = (bytes: number): string => JSON.stringify('a'.repeat(bytes - 2));

async function publishAll({ client }: Neighbour, count: number, perCall: number, payload: string): Promise<void> {
  await inParallel(count / perCall, 1, () => client.publishBatch(times(perCall, () => ({ type: 'noisy', payload }))));
}

/** What a bad neighbour does. Each resolves once the service has done all that it was asked. */
export const CASES: Record<string, (neighbour: Neighbour) => Promise<unknown>> = {
  Nothing: () => sleep(STALL_MS),

  async 'A schema pattern that backtracks'(neighbour) {
    const schemaOf = (pattern: string): object => ({ properties: { name: { type: 'string', pattern } } });
    const isSaved = await neighbour.saveSchema('named', schemaOf('^(([A-Za-z]+) ?)+\\2$')).then(Boolean, () => false);
    if (isSaved) throw new Error('A pattern with a backreference was saved.');
    await neighbour.saveSchema('named', schemaOf('^([A-Za-z]+ ?)+$'));
    const event = { type: 'named', payload: { name: `${'a'.repeat(30)}é` } };
    await inParallel(100, 4, () => refused('BAD_USER_INPUT', neighbour.client.publish(event)));
  },

  async '`uniqueItems` on 15,000 objects'(neighbour) {
    await neighbour.saveSchema('unique', { type: 'array', uniqueItems: true });
    const payload = JSON.stringify(times(15_000, (n) => ({ n })));
    await inParallel(20, 4, () => neighbour.client.publish({ type: 'unique', payload }));
  },

  async '100 webhooks of 1,000 patterns, 1,000 types'(neighbour) {
    const patternsOf = (webhook: number): string[] => times(1000, (n) => `*.x${webhook}y${n}.*`);
    await inParallel(100, 4, (n) => neighbour.addWebhook({ subscribedEvents: patternsOf(n) }));
    await neighbour.client.publishBatch(times(1000, (n) => ({ type: `order.kind${n}.created`, payload: {} })));
  },

  async '15 sockets of 100 subscriptions that stop reading'(neighbour) {
    await neighbour.addWebhook();
    const link = await neighbour.readOnlyLink();
    const queries = times(100, () => 'subscription { deliveryUpdated { event { payload } } }');
    await inParallel(15, 1, async () => (await neighbour.openSocket(queries, link)).pause());
    await neighbour.delivering(1, () => publishAll(neighbour, 1, 1, textOf(MB)));
    await sleep(STALL_MS);
  },

  async '20 sockets of 100 filtered subscriptions'(neighbour) {
    await neighbour.addWebhook();
    const queries = times(100, (n) => `subscription { deliveryUpdated(filter: { idempotencyKey: "k${n}" }) { id } }`);
    await inParallel(20, 1, () => neighbour.openSocket(queries));
    await neighbour.delivering(200, () =>
      inParallel(200, 1, (n) => neighbour.client.publish({ type: 'noisy', payload: {}, idempotencyKey: `k${n}` })),
    );
  },

  async '`recover` of 4,000 under a costly filter'(neighbour) {
    const { client } = neighbour;
    const webhookId = await neighbour.addWebhook();
    await client.disable(webhookId);
    await publishAll(neighbour, BACKLOG, 500, COSTLY_PAYLOAD);
    await client.updateWebhook(webhookId, { filter: COSTLY_FILTER });
    const input = { webhookId, since: neighbour.trial.startedAt };
    await neighbour.delivering(BACKLOG, () =>
      client.request('mutation ($input: RecoverInput!) { recover(input: $input) { id } }', { input }),
    );
  },

  async '4,000 outbox rows under a costly filter'(neighbour) {
    await neighbour.addWebhook({ filter: COSTLY_FILTER });
    const sql = `select hookwright.publish('noisy', $1, $2) from generate_series(1, ${BACKLOG})`;
    await neighbour.delivering(BACKLOG, () =>
      neighbour.trial.database.query(sql, [COSTLY_PAYLOAD, neighbour.tenantId]),
    );
  },

  async '8 MB of nested variables'(neighbour) {
    const body = `{"query":"{ me { id } }","variables":{"a":${'['.repeat(4 * MB)}${']'.repeat(4 * MB)}}}`;
    await inParallel(8, 4, async () => {
      await neighbour.expectStatus(413, body);
      const socket = await neighbour.openSocket();
      socket.send(`{"type":"subscribe","id":"1","payload":${body}}`);
      await once(socket, 'close');
    });
  },

  async 'Batches of 4 MB that are retried'(neighbour) {
    const policy = await neighbour.service.addPolicy({ probe: null, backoff: { use: 'table', delays: ['1s', '5m'] } });
    await inParallel(20, 4, () => neighbour.addWebhook({ format: 'BATCH', policy }, 'flaky'));
    await publishAll(neighbour, 200, 100, textOf(40 * 1024));
    await neighbour.settle();
  },

  async '20 requests of 15 MB at once'(neighbour) {
    const query = 'mutation ($inputs: [PublishInput!]!) { publishBatch(inputs: $inputs) { duplicate } }';
    const inputs = times(15, () => ({ type: 'noisy', payload: textOf(MB) }));
    const body = Buffer.from(JSON.stringify({ query, variables: { inputs } }));
    await inParallel(20, 20, () => neighbour.expectStatus(200, body));
  },

  async '20 answers of 60 MB that nobody reads'(neighbour) {
    await publishAll(neighbour, 60, 10, textOf(MB));
    const body = JSON.stringify({ query: '{ events(first: 60) { nodes { payload } } }' });
    // All but the first wait for room, and fail when the case ends.
    await Promise.any(times(20, () => neighbour.post(body)));
    await sleep(STALL_MS);
  },

  async '8 queries of 400,000 fields at once'(neighbour) {
    await inParallel(100, 4, () => neighbour.addWebhook());
    await neighbour.delivering(10_000, () => publishAll(neighbour, 100, 100, '{}'));
    const fields = times(40, (n) => `a${n}: status`).join(' ');
    const query = `{ webhooks(first: 100) { nodes { deliveries(first: 100) { nodes { ${fields} } } } } }`;
    await inParallel(8, 8, () => neighbour.expectStatus(200, JSON.stringify({ query })));
  },

  async 'Documents that are costly to validate'(neighbour) {
    const repeated = (count: number, n: number): string => `query q${n} { ${'me { id } '.repeat(count)} }`;
    await inParallel(100, 8, async (n) => {
      await refused('LIMIT_EXCEEDED', neighbour.client.request(repeated(1000, n)));
      await neighbour.client.request(repeated(140, n));
    });
  },
};
