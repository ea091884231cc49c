import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startEmbeddedPostgres } from '../../src/db/embedded/index.ts';
import { query } from '../support/database.ts';
import { startMongo } from '../support/mongo.ts';
import { startProcess } from '../support/process.ts';
import { startMailServer } from './mail.ts';
import { startProxy } from './proxy.ts';
import { REPLICATION, startReplica } from './replica.ts';
import { moveToSmallDisk } from './small-disk.ts';

const PROCESSES = 3;

export type Cluster = Awaited<ReturnType<typeof startCluster>>;
export type Node = Cluster['nodes'][number];

/** Three service processes, each behind a proxy of its own, on one Postgres with fsync on. They all start at once. */
export async function startCluster(withMongo: boolean, defer: (cleanUp: () => unknown) => void) {
  const dataDir = await mkdtemp(join(tmpdir(), 'hookwright-chaos-'));
  defer(() => rm(dataDir, { recursive: true, force: true }));
  /** The data folder of the primary, which a failover changes. */
  let primaryDir = join(dataDir, 'first');
  const start = () => startEmbeddedPostgres({ dataDir: primaryDir, settings: REPLICATION });
  let postgres = await start();
  defer(() => postgres.stop());
  const mongo = withMongo ? await startMongo() : null;
  defer(() => mongo?.stop());
  const mail = await startMailServer();
  defer(() => mail.stop());

  function socketPath() {
    const { port, searchParams } = new URL(postgres.url);
    return `${searchParams.get('host')}/.s.PGSQL.${port}`;
  }
  const env = {
    HOOKWRIGHT_MONGO_URL: mongo?.url,
    HOOKWRIGHT_SMTP_URL: `smtp://127.0.0.1:${mail.port}`,
    HOOKWRIGHT_MAIL_FROM: 'hookwright@example.com',
  };
  const skewed = (skewMs: number) => ({
    SKEW_MS: String(skewMs),
    NODE_OPTIONS: `--import ${new URL('skew.js', import.meta.url)}`,
  });
  const logs: { stderr: string }[] = [];

  async function startNode() {
    const proxy = await startProxy(socketPath);
    defer(() => proxy.close());
    const url = `postgresql://${new URL(postgres.url).username}@127.0.0.1:${proxy.port}/postgres`;
    const node = {
      proxy,
      process: null! as Awaited<ReturnType<typeof startProcess>>,
      async start(skewMs = 0) {
        node.process = await startProcess(url, { cwd: dataDir, env: { ...env, ...(skewMs !== 0 && skewed(skewMs)) } });
        logs.push(node.process);
      },
      get isRunning() {
        return node.process.child.exitCode === null && node.process.child.signalCode === null;
      },
    };
    defer(() => node.process?.stop('SIGKILL'));
    await node.start();
    return node;
  }
  const starts = Array.from({ length: PROCESSES }, startNode);
  await Promise.allSettled(starts);

  /** An immediate stop: no checkpoint, so the next start is a recovery from the log. */
  async function crashPostgres() {
    process.kill(parseInt(await readFile(join(postgres.directory, 'postmaster.pid'), 'utf8')), 'SIGQUIT');
    await postgres.stop();
  }
  const startPostgres = async () => void (postgres = await start());

  return {
    nodes: await Promise.all(starts),
    mongo,
    mail,
    logs,
    databaseUrl: () => postgres.url,
    sql: (text: string, values?: unknown[]) => query(postgres.url, text, values),
    crashPostgres,
    startPostgres,

    /** A replica of the primary. `failOver` crashes the primary, and leads its address to the promoted replica. */
    async addReplica() {
      const replicaDir = await mkdtemp(join(dataDir, 'replica-'));
      const replica = await startReplica({ ...postgres, socketPath: socketPath() }, replicaDir, defer);
      async function failOver() {
        await crashPostgres();
        await rm(primaryDir, { recursive: true });
        [postgres, primaryDir] = [await replica.promote(), replicaDir];
      }
      return { catchUp: replica.catchUp, cutOff: replica.cutOff, failOver };
    },

    /** Keeps the tables on a small disk while `work` runs. Postgres is restarted for each move. */
    async onSmallDisk(work: (disk: Awaited<ReturnType<typeof moveToSmallDisk>>) => Promise<void>) {
      await postgres.stop();
      const disk = await moveToSmallDisk(join(postgres.directory, 'base'), defer);
      await startPostgres();
      await work(disk);
      await postgres.stop();
      await disk.moveBack();
      await startPostgres();
    },
  };
}
