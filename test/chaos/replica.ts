import { appendFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { prepareFolder, run } from '../../src/db/embedded/folder.ts';
import { startEmbeddedPostgres } from '../../src/db/embedded/index.ts';
import { query } from '../support/database.ts';
import { until } from '../support/until.ts';
import { startProxy } from './proxy.ts';

export const REPLICATION = { wal_level: 'replica', max_wal_senders: 2, wal_keep_size: '512MB' };

interface Primary {
  url: string;
  directory: string;
  socketPath: string;
}

/** What pg_basebackup does, which the embedded programs lack. */
async function copyRunning({ url, directory }: Primary, to: string) {
  const client = await new pg.Client(url).connect();
  await client.query(`select pg_backup_start('replica', fast => true)`);
  // Files change and vanish under the copy, which replaying the log mends.
  const pack = 'tar -C "$1" --ignore-failed-read --exclude=postmaster.pid --exclude="pg_wal/0*" -c .';
  await run('sh', ['-c', `mkdir "$2" && ${pack} | tar -C "$2" -xp`, 'sh', directory, to]);
  const { rows } = await client.query('select labelfile from pg_backup_stop(wait_for_archive => false)');
  await client.end();
  await writeFile(join(to, 'backup_label'), rows[0].labelfile);
}

/** An asynchronous streaming replica in `dataDir`. */
export async function startReplica(primary: Primary, dataDir: string, defer: (cleanUp: () => unknown) => void) {
  const link = await startProxy(() => primary.socketPath);
  defer(() => link.close());
  const { folder, account } = await prepareFolder(dataDir);
  const { cluster } = folder;
  await copyRunning(primary, cluster);
  await writeFile(join(cluster, 'standby.signal'), '');
  const source = `host=127.0.0.1 port=${link.port} user=${new URL(primary.url).username}`;
  await appendFile(join(cluster, 'postgresql.auto.conf'), `primary_conninfo = '${source}'\n`);
  if (account) await run('chown', ['-R', `${account.uid}:${account.gid}`, cluster]);
  const replica = await startEmbeddedPostgres({ dataDir, settings: REPLICATION });
  defer(() => replica.stop());
  return {
    async catchUp() {
      const [{ lsn }] = await query(primary.url, 'select pg_current_wal_flush_lsn() as lsn');
      await until(async () => (await query(replica.url, 'select where pg_last_wal_replay_lsn() >= $1', [lsn])).length);
    },
    cutOff: () => link.close(),
    async promote() {
      await query(replica.url, 'select pg_promote()');
      return replica;
    },
  };
}
