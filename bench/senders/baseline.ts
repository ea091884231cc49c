import type { BaselineSettings } from '../baselines/queue.ts';
import { TUNING } from '../baselines/tuning.ts';
import { JsonClient } from '../harness/http.ts';
import { Program } from '../harness/program.ts';
import { startRedis } from './redis.ts';
import type { Sender, SenderName, Surroundings } from './sender.ts';

type BaselineName = Exclude<SenderName, 'hookwright'>;

const BUILDS: Record<BaselineName, Pick<BaselineSettings, 'queue' | 'log'>> = {
  graphile: { queue: 'graphile', log: 'each' },
  bullmq: { queue: 'bullmq', log: 'each' },
  'graphile-grouped': { queue: 'graphile', log: 'grouped' },
  'graphile-nolog': { queue: 'graphile', log: 'none' },
  ceiling: { queue: 'memory', log: 'none' },
};

/** Starts one of the senders in `baselines/` as a process of its own. */
export async function startBaseline(
  surroundings: Surroundings,
  name: BaselineName,
  concurrency = TUNING.concurrency,
): Promise<Sender> {
  const { lifetime, database, env } = surroundings;
  const { queue, log } = BUILDS[name];
  const redis = queue === 'bullmq' ? await startRedis(surroundings) : undefined;
  const settings: BaselineSettings = { queue, log, concurrency, databaseUrl: database.url, redisSocket: redis?.socket };
  const program = Program.ofScript(lifetime, 'baselines/main.ts', settings, { ...env, NODE_ENV: 'production' });
  const client = new JsonClient(lifetime, await program.prints(/Listening at (\S+)\n/));
  return {
    pids: { sender: program.pid, ...(redis && { redis: redis.pid }) },
    logTable: log === 'none' ? null : 'attempt',
    addWebhook: (webhook) => client.post('/webhooks', webhook),
    publish: (event) => client.post('/publish', event),
    publishBatch: (events) => client.post('/publish-batch', events),
    // Graphile Worker's plans depend on statistics, which autovacuum might not have gathered yet.
    settle: () => database.query('vacuum analyze'),
    resume: () => client.post('/resume', {}),
  };
}
