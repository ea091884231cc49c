import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { MongoClient } from 'mongodb';
import { until } from '../support/until.ts';
import type { Cluster, Node } from './cluster.ts';
import { publishTo, type startPublishing } from './publishing.ts';

export interface Scene {
  cluster: Cluster;
  publishing: ReturnType<typeof startPublishing>;
  /** The process that the schedule picked. */
  node: Node;
  random(): number;
  /** Notes a breach of a target. */
  complain(problem: string): void;
  /** Starts timing until every healthy webhook is sent to again, and notes if that takes longer than the target. */
  expectResumed(measure: 'takeover' | 'database'): Promise<void>;
  measure(name: 'refusal', ms: number): void;
}

export interface Fault {
  /** Whether it may repeat requests that were sent and not yet recorded. */
  mayRepeat: boolean;
  /** The option without which it is left out. */
  needs?: 'mongo' | 'tmpfs';
  run(scene: Scene): Promise<void>;
}

const PROBE = [{ tenantId: 'probe', type: 'probe', payload: '{}' }];

async function restart({ node, complain }: Pick<Scene, 'node' | 'complain'>, skewMs = 0) {
  const startMs = performance.now();
  const code = await node.process.stop();
  if (performance.now() - startMs > 15_000) complain('SIGTERM took more than 15 s, although no receiver hangs');
  if (code !== 0) complain(`SIGTERM ended a process with code ${code}`);
  await node.start(skewMs);
}

/** While the database is away, callers must be told so; afterwards, all must work again with no restart. */
async function outage(
  scene: Scene,
  begin: () => unknown,
  end: () => unknown,
  { isSilent = false, isReadOnly = false } = {},
) {
  const { node, complain } = scene;
  const watch = await node.process.api.subscribe('subscription { webhookUpdated(id: "none") { id } }');
  await begin();
  if (isReadOnly) await sleep(500);
  const startMs = performance.now();
  const code = await publishTo(node, PROBE, 60_000);
  scene.measure('refusal', performance.now() - startMs);
  if (code !== 'UNAVAILABLE') complain(`publish answered ${code}, not UNAVAILABLE`);
  await until(async () => (await readiness(node)) === 503, 8000).catch(() => complain('/readyz did not fail'));
  if (!isReadOnly)
    await until(() => watch.error?.code === 'UPDATES_MISSED', 5000).catch(() => complain('a subscriber was not told'));
  await watch.close();
  // Some outages are shorter than a lease, and some longer.
  await sleep(scene.random() * (isSilent ? 8000 : 13_000));
  await end();
  await scene.expectResumed('database');
}

async function setReadOnly({ sql }: Cluster, value: string) {
  await sql(`alter system set default_transaction_read_only = ${value}`);
  await sql('select pg_reload_conf()');
}

const readiness = async ({ process }: Node) => (await fetch(`${process.url}/readyz`)).status;

/** The replica lacks a hundred events that a reader of the feed has seen. The reader must get the next hundred. */
async function failOver({ cluster, node, publishing, complain, expectResumed }: Scene) {
  const { api } = node.process;
  const tenantId = `feed-${randomUUID()}`;
  async function readFeed(after?: string) {
    const ids = [];
    for (;;) {
      const { nodes, pageInfo } = await api.call(
        `query ($tenantId: ID, $after: String) {
          eventFeed(filter: { tenantId: $tenantId }, first: 100, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } }
        }`,
        { tenantId, after },
      );
      ids.push(...nodes.map(({ id }) => id));
      after = pageInfo.endCursor;
      if (!pageInfo.hasNextPage) return { ids, after };
    }
  }

  const replica = await cluster.addReplica();
  // The verdict wants every event of the streams, so the replica gets all of those. It may lack their results.
  await publishing.stop();
  await replica.catchUp();
  replica.cutOff();
  await api.publishMany(tenantId, 100);
  const before = await readFeed();
  await replica.failOver();
  await until(async () => (await publishTo(node, PROBE, 5000)) === null);
  if ((await readFeed()).ids.length > 0) complain('the replica lacked nothing');
  const published = await api.publishMany(tenantId, 100);
  const { ids } = await readFeed(before.after);
  if (ids.join() !== published.join()) complain(`the feed gave ${ids.length} events for the 100 new ones`);
  publishing.resume();
  await expectResumed('database');
}

async function fillDisk({ cluster, node, complain, expectResumed }: Scene) {
  // Random, so that it cannot be compressed into the room that is left in the tables' pages.
  const large = () => [{ ...PROBE[0], payload: JSON.stringify(randomBytes(300_000).toString('base64')) }];
  await cluster.onSmallDisk(async (disk) => {
    await expectResumed('database');
    await disk.fill();
    await until(async () => (await publishTo(node, large(), 60_000)) === 'UNAVAILABLE').catch(() =>
      complain('publish did not answer UNAVAILABLE'),
    );
    for (const each of cluster.nodes) {
      await until(async () => (await readiness(each)) === 503, 8000).catch(() => complain('/readyz did not fail'));
    }
    await sleep(3000);
    await disk.free();
    await expectResumed('database');
    await until(async () => (await readiness(node)) === 200, 8000).catch(() => complain('/readyz did not recover'));
  });
}

export const FAULTS: Record<string, Fault> = {
  'kill one': {
    mayRepeat: true,
    async run({ node, expectResumed }) {
      await node.process.stop('SIGKILL');
      await expectResumed('takeover');
      await node.start();
    },
  },
  'kill all': {
    mayRepeat: true,
    async run({ cluster: { nodes }, expectResumed }) {
      await Promise.all(nodes.map((node) => node.process.stop('SIGKILL')));
      await Promise.all([expectResumed('takeover'), ...nodes.map((node) => node.start())]);
    },
  },
  freeze: {
    mayRepeat: true,
    async run({ node, expectResumed }) {
      node.process.child.kill('SIGSTOP');
      await Promise.all([expectResumed('takeover'), sleep(13_000)]);
      node.process.child.kill('SIGCONT');
    },
  },
  'crash Postgres': {
    mayRepeat: true,
    run: (scene) => outage(scene, scene.cluster.crashPostgres, scene.cluster.startPostgres),
  },
  'cut connections': {
    mayRepeat: true,
    async run({ cluster, expectResumed }) {
      for (const { proxy } of cluster.nodes) proxy.cut();
      await expectResumed('database');
    },
  },
  'stall all connections': {
    mayRepeat: true,
    run(scene) {
      const proxies = scene.cluster.nodes.map(({ proxy }) => proxy);
      return outage(
        scene,
        () => proxies.forEach((proxy) => proxy.stall()),
        () => proxies.forEach((proxy) => proxy.unstall()),
        { isSilent: true },
      );
    },
  },
  "stall one process's connections": {
    mayRepeat: true,
    async run({ node, expectResumed }) {
      node.proxy.stall();
      await expectResumed('takeover');
      node.proxy.unstall();
    },
  },
  'refuse writes': {
    mayRepeat: true,
    run: (scene) =>
      outage(
        scene,
        () => setReadOnly(scene.cluster, 'on'),
        () => setReadOnly(scene.cluster, 'off'),
        { isReadOnly: true },
      ),
  },
  'fail over': { mayRepeat: true, run: failOver },
  'fill the disk': { mayRepeat: true, needs: 'tmpfs', run: fillDisk },
  'kill MongoDB': {
    mayRepeat: false,
    needs: 'mongo',
    async run({ cluster: { mongo } }) {
      await mongo!.kill();
      await sleep(2000);
      await mongo!.revive();
    },
  },
  'wipe MongoDB': {
    mayRepeat: false,
    needs: 'mongo',
    async run({ cluster: { mongo } }) {
      const client = new MongoClient(mongo!.url);
      await client.db('hookwright').dropDatabase();
      await client.close();
    },
  },
  'stop the mail server': {
    mayRepeat: false,
    async run({ cluster: { mail } }) {
      await mail.stop();
      await sleep(4000);
      await mail.start();
    },
  },
  'rolling restart': {
    mayRepeat: false,
    async run({ cluster, complain }) {
      for (const node of cluster.nodes) await restart({ node, complain });
    },
  },
  'skew a clock': {
    mayRepeat: false,
    run: (scene) => restart(scene, (scene.random() < 0.5 ? -7 : 7) * 60_000),
  },
};
