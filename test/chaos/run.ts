// Publishes steadily through three processes while a seeded schedule of faults strikes, then checks the guarantees.
import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { until } from '../support/until.ts';
import { startCluster } from './cluster.ts';
import { FAULTS, type Scene } from './faults.ts';
import { createWebhooks, publishTo, startPublishing } from './publishing.ts';
import { startReceiver } from './receiver.ts';
import { stage } from './stage.ts';
import { makeStreams } from './streams.ts';
import { missingAtReceiver, waitUntilIdle, wrongInLog } from './verdict.ts';

const { values: options } = parseArgs({
  options: {
    /** At least this many; publishing goes on until the last fault is over. */
    events: { type: 'string', default: '20000' },
    /** Default: one of each kind. */
    faults: { type: 'string' },
    rate: { type: 'string', default: '1000' },
    seed: { type: 'string', default: '1' },
    mongo: { type: 'boolean', default: false },
    /** Adds the full disk, for which it mounts a tmpfs. That takes Linux and root. */
    tmpfs: { type: 'boolean', default: false },
    /** Prints the times to resume without judging them. */
    untimed: { type: 'boolean', default: false },
    only: { type: 'string' },
    /** A file for the processes' logs. */
    log: { type: 'string' },
  },
});

const TARGETS_MS = { takeover: 15_000, database: 5000, refusal: 6000 };
/** Requests already on their way may arrive this long after their sender has gone. */
const IN_FLIGHT_MS = 300;
const CALM_MS = 2000;
const MOST_SECONDS_PER_FAULT = 40;

const kinds = Object.keys(FAULTS).filter(
  (name) => (!FAULTS[name].needs || options[FAULTS[name].needs]) && name.match(options.only ?? ''),
);
const [events, rate, faults] = [options.events, options.rate, options.faults ?? kinds.length].map(Number);
const numbers = fc.sample(fc.noBias(fc.nat(999_999)), {
  seed: Number(options.seed),
  numRuns: 10 * (faults + kinds.length),
});
const random = () => numbers.pop()! / 1_000_000;
const shuffled = () =>
  kinds
    .map((name) => ({ name, rank: random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ name }) => name);
const schedule = Array.from({ length: Math.ceil(faults / kinds.length) }, shuffled)
  .flat()
  .slice(0, faults);
const mostSeconds = faults * MOST_SECONDS_PER_FAULT + (2 * events) / rate;

await stage((mostSeconds + 300) * 1000, async (defer) => {
  const streams = makeStreams(mostSeconds * rate);
  const receiver = await startReceiver(streams);
  defer(() => receiver.close());
  const cluster = await startCluster(options.mongo, defer);
  defer(() => options.log && writeFile(options.log, cluster.logs.map(({ stderr }) => stderr).join('')));
  await createWebhooks(cluster, streams, receiver.origin);
  const publishing = startPublishing(cluster, streams, rate);
  const acknowledged = () => streams.reduce((sum, stream) => sum + stream.acknowledged, 0);

  const problems: string[] = [];
  const played = [];
  for (const [index, name] of schedule.entries()) {
    await sleep(CALM_MS);
    const entry = { name, startMs: performance.now(), endMs: 0, worstMs: {}, repeats: 0 };
    const scene: Scene = {
      cluster,
      publishing,
      random,
      node: cluster.nodes[Math.floor(random() * cluster.nodes.length)],
      complain: (problem) => void problems.push(`Fault ${index + 1} (${name}): ${problem}`),
      measure(measure, ms) {
        entry.worstMs[measure] = Math.round(ms);
        if (ms > TARGETS_MS[measure] && !options.untimed) scene.complain(`${measure} took ${Math.round(ms)} ms`);
      },
      async expectResumed(measure) {
        const fromMs = performance.now();
        await until(
          () => streams.every(({ kind, lastRequestMs }) => kind !== 'plain' || lastRequestMs > fromMs + IN_FLIGHT_MS),
          60_000,
        );
        scene.measure(measure, performance.now() - fromMs);
      },
    };
    await FAULTS[name].run(scene);
    if (!cluster.nodes.every((node) => node.isRunning)) throw new Error(`A process died of "${name}"`);
    for (const node of cluster.nodes)
      await until(async () => (await publishTo(node, [{ type: 'probe', payload: '{}' }], 5000)) === null);
    played.push({ ...entry, endMs: performance.now() });
    console.log(`${index + 1}/${faults} ${name} ${JSON.stringify(entry.worstMs)}; ${acknowledged()} events`);
  }

  await sleep(CALM_MS);
  await until(() => acknowledged() >= events, mostSeconds * 1000);
  await publishing.stop();
  problems.push(
    ...(await waitUntilIdle(cluster, streams)),
    ...missingAtReceiver(streams),
    ...(await wrongInLog(cluster, streams)),
  );
  problems.push(...receiver.outOfOrder.slice(0, 10).map((event) => `${event} arrived out of order`));
  await until(() => cluster.mail.received > 0, 90_000).catch(() => problems.push('No notice was mailed'));

  // A repeat belongs to the fault that struck while its first request was waiting to be recorded.
  let unexplained = 0;
  for (const { firstMs, againMs } of receiver.duplicates) {
    const cause = played.find(
      ({ name, startMs, endMs }) =>
        FAULTS[name].mayRepeat && againMs > startMs && firstMs > startMs - 1000 && firstMs < endMs,
    );
    if (cause) cause.repeats++;
    else unexplained++;
  }
  if (unexplained > 0) problems.push(`${unexplained} requests were repeated that no fault explains`);

  console.log(
    `\n${acknowledged()} events acknowledged, ${receiver.requests} requests, ${receiver.duplicates.length} repeats, ${cluster.mail.received} mails`,
  );
  console.log(`Calls sent again: ${JSON.stringify(Object.fromEntries(publishing.refusals))}`);
  console.table(
    Object.fromEntries(
      kinds.map((kind) => {
        const entries = played.filter(({ name }) => name === kind);
        const most = (of) => Math.max(0, ...entries.map((entry) => of(entry) ?? 0));
        return [
          kind,
          {
            times: entries.length,
            'slowest resume, ms': most(({ worstMs }) => worstMs.takeover ?? worstMs.database),
            'slowest refusal, ms': most(({ worstMs }) => worstMs.refusal),
            'most repeats': most(({ repeats }) => repeats),
          },
        ];
      }),
    ),
  );
  return problems;
});
