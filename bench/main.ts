import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { formatAll } from './harness/figures.ts';
import { Lifetime } from './harness/lifetime.ts';
import { command, type Options } from './options.ts';
import { orderOfRound, plan, senderOf } from './plan.ts';
import { describeHardware, summarise, toJson, toMarkdown, type Conditions } from './report.ts';
import { Results } from './results.ts';
import { Rig } from './rig.ts';
import { SCENARIOS } from './scenarios/index.ts';
import { redisVersion } from './senders/redis.ts';
import { SENDERS } from './senders/sender.ts';
import { Trial, type Entry } from './trial.ts';

/** A run that fails is noted, and the others go on. */
async function runEntry(rig: Rig, results: Results, entry: Entry, round: number, options: Options): Promise<void> {
  const { scale, profile, runs } = options;
  const { scenario, sender } = entry;
  const heading = `${round}/${runs} ${scenario.name}, ${senderOf(entry)}`;
  const profileFile =
    profile && sender === 'hookwright' ? join(profile, `${scenario.name}-${round}.cpuprofile`) : undefined;
  try {
    const run = await Trial.run(rig, entry, { scale, profileFile });
    results.runs.get(entry)!.push(run);
    console.error(`${heading}: ${summarise(run.figures)}\n    CPU seconds: ${formatAll(run.cpuSeconds)}`);
  } catch (error) {
    rig.lifetime.signal.throwIfAborted();
    const { message } = error as Error;
    results.failures.push({ entry, message });
    console.error(`${heading} failed: ${message}`);
    process.exitCode = 1;
  }
}

async function benchmark(entries: Entry[], options: Options): Promise<void> {
  const { runs, scale, json, profile } = options;
  const needsRedis = entries.some(({ sender }) => sender === 'bullmq');
  if (needsRedis && !redisVersion()) {
    command.error(
      'BullMQ needs redis-server on the PATH. Install it (apt-get install redis-server), or leave bullmq out with --only.',
    );
  }
  for (const dir of [json && dirname(json), profile]) if (dir) await mkdir(dir, { recursive: true });

  const interruption = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interruption.abort());
  const results = new Results(entries);
  const conditions: Conditions = {
    hardware: describeHardware(),
    software: `Node ${process.versions.node}`,
    runs,
    scale,
  };
  let underWay: Promise<void> | undefined;
  await Lifetime.of(interruption.signal, async (lifetime) => {
    const rig = await Rig.start(lifetime);
    // A run that is interrupted cleans up before Postgres stops.
    lifetime.defer(() => underWay?.catch(() => {}));
    conditions.software += `, Postgres ${await rig.postgres.version()}${needsRedis ? `, Redis ${redisVersion()}` : ''}`;
    for (let round = 1; round <= runs; round++) {
      for (const entry of orderOfRound(entries, round - 1))
        await (underWay = runEntry(rig, results, entry, round, options));
    }
  }).catch((error: unknown) => {
    if (!interruption.signal.aborted) throw error;
    console.error('Interrupted. The report has only the runs that finished.');
    process.exitCode = 130;
  });

  console.log(`\n${toMarkdown(results, conditions)}`);
  if (json) await writeFile(json, toJson(results, conditions));
}

const options = command.parse().opts<Options>();
const scenarios = SCENARIOS.filter(({ name }) => command.args.length === 0 || command.args.includes(name));
const entries = plan(scenarios, options.only ?? SENDERS, options.rivals);
if (options.list) {
  for (const { name, title, senders } of scenarios) console.log(`${name.padEnd(15)}${title} (${senders.join(', ')})`);
} else if (entries.length === 0) {
  command.error('None of those senders runs in those scenarios. --list shows which do.');
} else {
  await benchmark(entries, options);
}
