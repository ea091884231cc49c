import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, percentile, type Figures } from '../harness/figures.ts';
import { Lifetime } from '../harness/lifetime.ts';
import { Program } from '../harness/program.ts';
import { nowMs } from '../harness/time.ts';
import { peakMemoryMb } from '../harness/usage.ts';
import { CASES } from '../neighbour/cases.ts';
import { keyFor, Neighbour } from '../neighbour/neighbour.ts';
import { STEPS, type QuietSettings, type Samples } from '../neighbour/protocol.ts';
import type { Trial } from '../trial.ts';
import { ALONE, type Scenario, type Target } from './scenario.ts';

const MOST_ADDED_MS = 250;
const MOST_MB = 600;
const WARM_UP_MS = 3000;
/** What a case leaves behind, such as sockets to close, is still its doing. */
const AFTERMATH_MS = 500;

async function playAll(trial: Trial): Promise<Figures> {
  const service = await trial.startService();
  await service.resume();
  const settings: QuietSettings = {
    url: service.url,
    key: await keyFor(service, 'quiet'),
    tenantId: 'quiet',
    databaseUrl: trial.database.url,
    pid: service.pids.sender,
  };
  const quiet = Program.ofScript(trial.lifetime, 'neighbour/quiet.ts', settings);
  await quiet.prints(/Publishing/);

  async function samplesDuring(work: () => Promise<unknown>): Promise<Samples> {
    await work();
    quiet.child.send('samples');
    return (await once(quiet.child, 'message', { signal: trial.lifetime.signal }))[0] as Samples;
  }

  await samplesDuring(() => sleep(WARM_UP_MS));
  const usual = await samplesDuring(() => sleep(WARM_UP_MS));
  const figures: Figures = {};
  await trial.measure(service, async () => {
    for (const [index, [name, play]] of Object.entries(CASES).entries()) {
      const startMs = nowMs();
      const tenantId = `neighbour-${index}`;
      const key = await keyFor(service, tenantId);
      const samples = await samplesDuring(async () => {
        await Lifetime.of(trial.lifetime.signal, (lifetime) =>
          play(new Neighbour(lifetime, trial, service, tenantId, key)),
        );
        await sleep(AFTERMATH_MS);
      });
      for (const step of STEPS) figures[`${name}: ${step} ms`] = percentile(samples[step], 1) - median(usual[step]);
      figures[`${name}: peak MB`] = samples.peakMb;
      console.error(`    ${name}: ${((nowMs() - startMs) / 1000).toFixed(1)} s`);
    }
  });
  return { peakMb: peakMemoryMb(service.pids.sender), ...figures };
}

function target(figure: string, atMost: number): Target {
  return { label: figure, figure, atMost, section: "A quiet tenant's worst added delay, and the service's memory" };
}

export const neighbour: Scenario = {
  name: 'neighbour',
  title: 'A quiet tenant beside one that does the costliest things that the limits allow',
  senders: ALONE,
  run: playAll,
  targets: [
    { label: 'Beside a bad neighbour, peak MB', figure: 'peakMb', atMost: MOST_MB },
    ...Object.keys(CASES).flatMap((name) => [
      ...STEPS.map((step) => target(`${name}: ${step} ms`, MOST_ADDED_MS)),
      target(`${name}: peak MB`, MOST_MB),
    ]),
  ],
};
