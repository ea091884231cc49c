// Publishes steadily through three processes with retention on, and checks that nothing grows. Reads /proc, so Linux only.
import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { startCluster, type Cluster } from './cluster.ts';
import { createWebhooks, startPublishing } from './publishing.ts';
import { startReceiver } from './receiver.ts';
import { stage } from './stage.ts';
import { makeStreams } from './streams.ts';
import { missingAtReceiver, waitUntilIdle } from './verdict.ts';

const { values: options } = parseArgs({
  options: { minutes: { type: 'string', default: '20' }, rate: { type: 'string', default: '1000' } },
});
const [minutes, rate] = [options.minutes, options.rate].map(Number);
/** How far the last quarter of the run may lie from the second. */
const TOLERANCE = 0.2;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

async function usageOf({ nodes, sql }: Cluster) {
  const folders = nodes.map(({ process }) => `/proc/${process.child.pid}`);
  const rssKb = await Promise.all(
    folders.map(async (folder) => Number(/VmRSS:\s*(\d+)/.exec(await readFile(`${folder}/status`, 'utf8'))![1])),
  );
  const descriptors = await Promise.all(folders.map(async (folder) => (await readdir(`${folder}/fd`)).length));
  const [{ bytes }] = await sql('select pg_database_size(current_database()) as bytes');
  return {
    memoryMb: Math.round(sum(rssKb) / 1024),
    descriptors: sum(descriptors),
    databaseMb: Math.round(bytes / 2 ** 20),
  };
}

await stage((minutes + 5) * 60_000, async (defer) => {
  const streams = makeStreams((minutes + 1) * 60 * rate);
  const receiver = await startReceiver(streams);
  defer(() => receiver.close());
  const cluster = await startCluster(false, defer);
  await createWebhooks(cluster, streams, receiver.origin, { retention: { use: 'window', keep: '1m' } });
  const publishing = startPublishing(cluster, streams, rate);

  const samples = [];
  while (samples.length < minutes) {
    const before = receiver.requests;
    await sleep(60_000);
    samples.push({ ...(await usageOf(cluster)), requestsPerSecond: Math.round((receiver.requests - before) / 60) });
    console.log(`Minute ${samples.length}: ${JSON.stringify(samples.at(-1))}`);
  }
  await publishing.stop();

  const problems = [...(await waitUntilIdle(cluster, streams)), ...missingAtReceiver(streams)];
  if (receiver.duplicates.length > 0) problems.push(`${receiver.duplicates.length} requests were repeated`);
  const quarter = Math.ceil(minutes / 4);
  for (const name of Object.keys(samples[0])) {
    const [early, late] = [samples.slice(quarter, 2 * quarter), samples.slice(-quarter)].map((some) =>
      Math.round(sum(some.map((sample) => sample[name])) / quarter),
    );
    console.log(`${name}: ${early} in the second quarter, ${late} in the last`);
    const change = (name === 'requestsPerSecond' ? early - late : late - early) / early;
    if (change > TOLERANCE) problems.push(`${name} went from ${early} to ${late}`);
  }
  return problems;
});
