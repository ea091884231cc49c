import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { request } from 'undici';
import { ADMIN_KEY } from '../support/keys.ts';
import type { Cluster, Node } from './cluster.ts';
import { ORDERING_KEYS, POLICY, type Stream } from './streams.ts';

const TICK_MS = 100;
const PADDING = 'x'.repeat(1000);
const BATCH = 'mutation ($inputs: [PublishInput!]!) { publishBatch(inputs: $inputs) { duplicate } }';

export async function createWebhooks({ nodes }: Cluster, streams: Stream[], origin: string, policy: object = {}) {
  const { api } = nodes[0].process;
  await api.mutate('savePolicy', { name: 'chaos', definition: JSON.stringify({ ...POLICY, ...policy }) }, 'version');
  await api.call('mutation { assignPolicy(name: "chaos", asDefault: true, confirmDeletion: true) { name } }');
  for (const stream of streams) {
    const input = { url: `${origin}/${stream.name}`, tenantId: stream.name, ...stream.settings };
    stream.webhookId = (await api.createWebhook(input)).id;
  }
}

/** The error's code, or null if the events were acknowledged. Rejects if there is no answer in time. */
export async function publishTo(node: Node, inputs: object[], timeoutMs: number): Promise<string | null> {
  const { body } = await request(`${node.process.url}/graphql`, {
    method: 'POST',
    headers: { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'application/json' },
    body: JSON.stringify({ query: BATCH, variables: { inputs } }),
    signal: AbortSignal.timeout(timeoutMs),
  });
  const { data, errors } = await body.json();
  return data ? null : (errors?.[0].extensions.code ?? 'NOT_GRAPHQL');
}

function inputOf(stream: Stream, n: number) {
  return {
    tenantId: stream.name,
    type: 'chaos.event',
    payload: JSON.stringify({ n, padding: PADDING }),
    idempotencyKey: String(n),
    orderingKey: String(n % ORDERING_KEYS),
  };
}

/**
 * Publishes every stream at a steady rate, as a careful application would: a call that fails is sent again, to the next
 * process and with the same idempotency keys, and a stream goes on only once it is acknowledged.
 */
export function startPublishing(cluster: Cluster, streams: Stream[], perSecond: number) {
  const openPool = () =>
    new pg.Pool({ connectionString: cluster.databaseUrl(), query_timeout: 3000 }).on('error', () => {});
  let pool = openPool();
  const perTick = Math.ceil((perSecond * TICK_MS) / 1000 / streams.length);
  const refusals = new Map<string, number>();
  let isStopped = false;

  async function send(stream: Stream, inputs: object[], turn: number) {
    if (stream.kind !== 'outbox') return publishTo(cluster.nodes[turn % cluster.nodes.length], inputs, 3000);
    await pool.query(
      `select hookwright.publish(type, payload, "tenantId", "idempotencyKey")
       from json_to_recordset($1) as e(type text, payload text, "tenantId" text, "idempotencyKey" text)`,
      [JSON.stringify(inputs)],
    );
    return null;
  }

  async function run(stream: Stream, turn: number) {
    while (stream.acknowledged < stream.total && !isStopped) {
      const count = Math.min(perTick, stream.total - stream.acknowledged);
      const inputs = Array.from({ length: count }, (_, i) => inputOf(stream, stream.acknowledged + i));
      const [code] = await Promise.all([send(stream, inputs, turn).catch(() => 'NO_ANSWER'), sleep(TICK_MS)]);
      if (code === null) stream.acknowledged += count;
      else refusals.set(code, (refusals.get(code) ?? 0) + 1);
      if (code !== null || stream.acknowledged % 500 < count) turn++;
    }
  }

  const runAll = () => Promise.all(streams.map(run)).then(() => pool.end());
  let done = runAll();
  return {
    refusals,
    stop: () => ((isStopped = true), done),
    /** Goes on after `stop`, with the database that is the primary by then. */
    resume() {
      [isStopped, pool] = [false, openPool()];
      done = runAll();
    },
  };
}
