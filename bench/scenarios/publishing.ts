import type { Figures } from '../harness/figures.ts';
import { inParallel } from '../harness/load.ts';
import { nowMs } from '../harness/time.ts';
import { tenantsOf, WEBHOOKS } from '../rig.ts';
import type { Hookwright } from '../senders/hookwright.ts';
import { BASELINES, VARIANTS, type NewEvent, type Sender } from '../senders/sender.ts';
import type { Trial } from '../trial.ts';
import { againstOwn, ALONE, type Scenario, type Target } from './scenario.ts';
import { timeFlow, Traffic } from './traffic.ts';

const CALLERS = 64;
const WARM_UP_EVENTS = 5000;
const BULK_EVENTS = 200_000;

const TO_OUTBOX = `
  select count(hookwright.publish(type, payload, tenant_id))
  from unnest($1::text[], $2::text[], $3::text[]) as event(type, payload, tenant_id)`;

type Publish = (sender: Sender, traffic: Traffic, count: number) => Promise<void>;

/** From the first call to the last receipt, with the sender sending all the while. */
async function sustain(trial: Trial, events: number, publish: Publish): Promise<Figures> {
  const [count, warmUp] = [trial.scaled(events), trial.scaled(WARM_UP_EVENTS)];
  const tenants = tenantsOf(WEBHOOKS);
  const traffic = new Traffic(tenants);
  const sender = await trial.startSender();
  await trial.addWebhooks(sender, tenants, 'quick');
  await sender.resume();
  await publish(sender, traffic, warmUp);
  await trial.receiver.receives(warmUp);

  let publishSeconds = NaN;
  const flow = await timeFlow(trial, sender, {
    deliveries: warmUp + count,
    async start() {
      const startMs = nowMs();
      await publish(sender, traffic, count);
      publishSeconds = (nowMs() - startMs) / 1000;
      return startMs;
    },
  });
  return { perSecond: count / flow.seconds, acceptedPerSecond: count / publishSeconds, ...flow };
}

function toOutbox({ database }: Trial, events: NewEvent[]): Promise<unknown> {
  const values = (['type', 'payload', 'tenantId'] as const).map((field) => events.map((event) => event[field]));
  return database.query({ name: 'to-outbox', text: TO_OUTBOX, values });
}

function twiceTheBest(label: string, scenario?: string): Target[] {
  return [{ label, figure: 'perSecond', against: { senders: BASELINES, scenario }, atLeast: 2 }];
}

export const publishing: Scenario[] = [
  {
    name: 'publish',
    title: 'Single publish calls through to receipt, 64 callers',
    senders: [...ALONE, ...BASELINES, ...VARIANTS],
    run: (trial) =>
      sustain(trial, 60_000, (sender, traffic, count) =>
        inParallel(count, CALLERS, (index) => sender.publish(traffic.event(index))),
      ),
    targets: twiceTheBest('`publish` to receipt, a second'),
  },
  {
    name: 'http',
    title: 'Single calls to POST /v1/events through to receipt, 64 callers',
    senders: ALONE,
    run: (trial) =>
      sustain(trial, 60_000, (sender, traffic, count) =>
        inParallel(count, CALLERS, (index) => (sender as Hookwright).publishPlain(traffic.event(index))),
      ),
    targets: [
      {
        label: '`POST /v1/events` to receipt, a second',
        figure: 'perSecond',
        against: againstOwn('publish'),
        atLeast: 1.2,
      },
    ],
  },
  {
    name: 'batch',
    title: 'Batches of 100 through to receipt, 64 callers',
    senders: [...ALONE, ...BASELINES, ...VARIANTS],
    run: (trial) =>
      sustain(trial, BULK_EVENTS, (sender, traffic, count) =>
        traffic.inBatches(count, CALLERS, (events) => sender.publishBatch(events)),
      ),
    targets: twiceTheBest('`publishBatch` to receipt, a second'),
  },
  {
    name: 'outbox',
    title: 'Transactions of 100 into the outbox, through to receipt',
    senders: ALONE,
    run: (trial) =>
      sustain(trial, BULK_EVENTS, (_, traffic, count) =>
        traffic.inBatches(count, CALLERS, (events) => toOutbox(trial, events)),
      ),
    targets: twiceTheBest('Outbox to receipt, a second', 'batch'),
  },
];
