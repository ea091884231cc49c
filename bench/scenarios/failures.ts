import type { Figures } from '../harness/figures.ts';
import { atRate } from '../harness/load.ts';
import { tenantsOf, WEBHOOKS } from '../rig.ts';
import type { Hookwright } from '../senders/hookwright.ts';
import type { Trial } from '../trial.ts';
import { BACKLOG, shareOfDrain } from './drains.ts';
import { PACED_EVENTS, PER_SECOND, spreadOf } from './latency.ts';
import { ALONE, type Scenario } from './scenario.ts';
import { timeFlow, Traffic } from './traffic.ts';

const RETRY_DELAY_MS = 5000;
/** Short, so that a drain does not end with the sender idle, waiting for its last retries. */
const DRAIN_RETRY_DELAY_MS = 100;

/** Webhooks that fail every first attempt, under a policy with no probe and no jitter. */
async function startFlaky(trial: Trial, delayMs: number): Promise<[Hookwright, Traffic]> {
  const service = await trial.startService();
  const policy = await service.addPolicy({ probe: null, backoff: { use: 'table', delays: [`${delayMs}ms`, '5m'] } });
  const tenants = tenantsOf(WEBHOOKS);
  await trial.addWebhooks(service, tenants, 'flaky', policy);
  return [service, new Traffic(tenants)];
}

async function drainFailing(trial: Trial): Promise<Figures> {
  const [service, traffic] = await startFlaky(trial, DRAIN_RETRY_DELAY_MS);
  const deliveries = trial.scaled(BACKLOG / 2);
  const attempts = 2 * deliveries;
  await traffic.buildBacklog(service, deliveries);
  const flow = await timeFlow(trial, service, { deliveries, attempts });
  return { perSecond: attempts / flow.seconds, ...flow };
}

async function timeRetries(trial: Trial): Promise<Figures> {
  const [service, traffic] = await startFlaky(trial, RETRY_DELAY_MS);
  const count = trial.scaled(PACED_EVENTS);
  await service.resume();
  await trial.measure(service, async () => {
    await atRate(count, PER_SECOND, (index) => service.publish(traffic.event(index)));
    await trial.receiver.receives(count);
  });
  return spreadOf((await trial.receiver.ask('timesMs')).map((gapMs) => gapMs - RETRY_DELAY_MS));
}

export const failures: Scenario[] = [
  {
    name: 'failing',
    title: 'Drain 100,000 when every first attempt fails',
    senders: ALONE,
    run: drainFailing,
    targets: [shareOfDrain('Every first attempt fails, attempts a second', 0.5)],
  },
  {
    name: 'retries',
    title: 'How late retries start when every first attempt fails, at 1,000 a second',
    senders: ALONE,
    run: timeRetries,
    targets: [{ label: 'Lateness of retries at 1,000 a second, p99 ms', figure: 'p99Ms', atMost: 1000 }],
  },
];
