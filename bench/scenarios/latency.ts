import { percentile, type Figures } from '../harness/figures.ts';
import { atRate } from '../harness/load.ts';
import { nowMs } from '../harness/time.ts';
import { STAMP } from '../receiver/protocol.ts';
import { tenantsOf, WEBHOOKS } from '../rig.ts';
import { BASELINES, type Sender } from '../senders/sender.ts';
import type { Trial } from '../trial.ts';
import { againstOwn, ALONE, type Scenario } from './scenario.ts';
import { Traffic } from './traffic.ts';

export const PER_SECOND = 1000;
/** Long enough for hanging requests to time out, after 15 s, and be sent anew. */
export const PACED_EVENTS = 30_000;
const WARM_UP_EVENTS = 3000;

export function spreadOf(timesMs: number[]): Figures {
  return { p99Ms: percentile(timesMs, 0.99), p50Ms: percentile(timesMs, 0.5), maxMs: percentile(timesMs, 1) };
}

/** From just before each publish call to the receipt of its event. */
async function timeReceipts(trial: Trial, sender: Sender): Promise<Figures> {
  const count = trial.scaled(PACED_EVENTS);
  const tenants = tenantsOf(WEBHOOKS);
  const traffic = new Traffic(tenants);
  await trial.addWebhooks(sender, tenants, 'timed');
  await sender.resume();
  await atRate(WARM_UP_EVENTS, PER_SECOND, (index) => sender.publish(traffic.event(index)));
  await trial.receiver.receives(WARM_UP_EVENTS);

  await trial.measure(sender, async () => {
    await atRate(count, PER_SECOND, (index) => {
      const event = traffic.event(index);
      return sender.publish({ ...event, payload: `{${STAMP}${nowMs()},${event.payload.slice(1)}` });
    });
    await trial.receiver.receives(WARM_UP_EVENTS + count);
  });
  return spreadOf(await trial.receiver.ask('timesMs'));
}

async function besideHanging(trial: Trial): Promise<Figures> {
  const service = await trial.startService();
  const tenants = tenantsOf(200, 'hanging');
  await trial.addWebhooks(service, tenants, 'hanging', await service.addPolicy({ probe: null }));
  await new Traffic(tenants).buildBacklog(service, trial.scaled(500_000));
  // First, so that the service need not wait for its requests to time out before it can stop.
  trial.lifetime.defer(() => trial.receiver.program.stop());

  const spread = await timeReceipts(trial, service);
  const { hung } = await trial.receiver.ask('tally');
  if (hung === 0) throw new Error('No request was left hanging.');
  return { ...spread, hung };
}

export const latency: Scenario[] = [
  {
    name: 'latency',
    title: 'Publish to receipt at 1,000 a second',
    senders: [...ALONE, ...BASELINES],
    run: async (trial) => timeReceipts(trial, await trial.startSender()),
    targets: [
      { label: 'Latency at 1,000 a second, p99 ms', figure: 'p99Ms', against: { senders: BASELINES }, atMost: 1 },
    ],
  },
  {
    name: 'hanging',
    title: 'The same while 200 other webhooks hang, with 500,000 waiting',
    senders: ALONE,
    run: besideHanging,
    targets: [
      {
        label: 'The same beside hanging webhooks, p99 ms',
        figure: 'p99Ms',
        against: againstOwn('latency'),
        atMost: 2,
        orUnder: 25,
      },
    ],
  },
];
