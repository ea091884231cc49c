import type { Figures } from '../harness/figures.ts';
import { times } from '../harness/load.ts';
import { githubPayloads, invoices } from '../harness/payloads.ts';
import { peakMemoryMb } from '../harness/usage.ts';
import type { Behaviour } from '../receiver/protocol.ts';
import { tenantsOf, WEBHOOKS } from '../rig.ts';
import { BASELINES, SENDERS, type NewWebhook } from '../senders/sender.ts';
import type { Trial } from '../trial.ts';
import { againstOwn, ALONE, type Scenario, type Target } from './scenario.ts';
import { timeFlow, Traffic } from './traffic.ts';

export const BACKLOG = 200_000;

/** Tables and their indexes. A queue is left out: it is empty by the end, and its space is used again. */
const STORED_BYTES = `
  select coalesce(sum(pg_total_relation_size(relid)), 0) from pg_stat_user_tables
  where relname not in ('due', '_private_jobs')`;

/** Parses the payload, and makes a new object for each of its lines. */
const TRANSFORM = `{
  "kind": event.type,
  "number": payload.invoice,
  "items": payload.lines.map(line, {"id": line.id, "cents": line.amount})
}`;

interface Drain {
  /** Before scaling. */
  events: number;
  tenants?: string[];
  webhooksPerTenant?: number;
  behaviour?: Behaviour;
  payloads?: string[];
  settings?: Pick<NewWebhook, 'signer' | 'transform' | 'oauth2' | 'tls'>;
}

/** Publishes a backlog to a paused sender, and times its way out. */
export async function drain(trial: Trial, shape: Drain): Promise<Figures> {
  const { tenants = tenantsOf(WEBHOOKS), webhooksPerTenant = 1, behaviour = 'quick', payloads } = shape;
  const events = trial.scaled(shape.events);
  const deliveries = events * webhooksPerTenant;
  const sender = await trial.startSender();
  await trial.addWebhooks(sender, times(webhooksPerTenant, () => tenants).flat(), behaviour, undefined, shape.settings);
  const bytesBefore = await trial.database.number(STORED_BYTES);
  const publishSeconds = await new Traffic(tenants, payloads).buildBacklog(sender, events);
  const flow = await timeFlow(trial, sender, { deliveries });
  return {
    perSecond: deliveries / flow.seconds,
    withPublishingPerSecond: deliveries / (publishSeconds + flow.seconds),
    bytesPerDelivery: ((await trial.database.number(STORED_BYTES)) - bytesBefore) / deliveries,
    peakMb: peakMemoryMb(sender.pids.sender),
    ...flow,
  };
}

/** Hookwright's rate here, as a share of its rate in the plain drain. */
export function shareOfDrain(label: string, atLeast: number): Target {
  return { label, figure: 'perSecond', against: againstOwn('drain'), atLeast };
}

function corner(name: string, title: string, run: Scenario['run']): Scenario {
  return { name, title, senders: ALONE, run, targets: [shareOfDrain(`${title}, a second`, 0.5)] };
}

function withPayloads(name: string, title: string, events: number, payloads: () => string[]): Scenario {
  const ahead = { against: { senders: BASELINES }, atLeast: 1 };
  return {
    name,
    title,
    senders: [...ALONE, ...BASELINES],
    run: (trial) => drain(trial, { events, payloads: payloads() }),
    targets: [
      { label: `${title}, drained a second`, figure: 'perSecond', ...ahead },
      { label: `${title}, published and then drained, a second`, figure: 'withPublishingPerSecond', ...ahead },
    ],
  };
}

export const drains: Scenario[] = [
  {
    name: 'drain',
    title: 'Drain a backlog of 200,000',
    senders: SENDERS,
    run: (trial) => drain(trial, { events: BACKLOG }),
    targets: [
      { label: 'Drain, a second', figure: 'perSecond', against: { senders: BASELINES }, atLeast: 2 },
      { label: 'Drain, a second', figure: 'perSecond', against: { senders: ['ceiling'] }, atLeast: 0.5 },
      { label: 'Bytes stored for each delivery, with its 1 KB event', figure: 'bytesPerDelivery' },
    ],
  },
  {
    name: 'slow',
    title: 'Receivers that take 200 ms, 1,000 webhooks',
    senders: [...ALONE, ...BASELINES],
    concurrencies: [512, 1024, 2048, 4096],
    origins: 100,
    run: (trial) => drain(trial, { events: 100_000, tenants: tenantsOf(1000), behaviour: 'slow' }),
    targets: [
      {
        label: 'Receivers that take 200 ms, a second',
        figure: 'perSecond',
        against: { senders: BASELINES },
        atLeast: 2,
      },
    ],
  },
  corner('many', '10,000 webhooks with 5 events each', (trial) =>
    drain(trial, { events: 50_000, tenants: tenantsOf(trial.scaled(10_000)) }),
  ),
  corner('fanout', 'Each event to 1,000 webhooks', (trial) =>
    drain(trial, { events: BACKLOG / 1000, tenants: tenantsOf(1), webhooksPerTenant: 1000 }),
  ),
  corner('single', 'One webhook alone', (trial) => drain(trial, { events: BACKLOG, tenants: tenantsOf(1) })),
  { ...corner('https', 'HTTPS', (trial) => drain(trial, { events: BACKLOG })), isHttps: true },
  {
    name: 'signed',
    title: 'With a built-in signer',
    senders: ALONE,
    // Of the built-in signers, this one does the most: a second HMAC and four headers.
    run: (trial) => drain(trial, { events: BACKLOG, settings: { signer: 'shopify' } }),
    targets: [shareOfDrain('With a built-in signer, a second', 0.9)],
  },
  {
    name: 'transformed',
    title: 'With a transform',
    senders: ALONE,
    run: (trial) => drain(trial, { events: BACKLOG, settings: { transform: TRANSFORM } }),
    targets: [shareOfDrain('With a transform, a second', 0.7)],
  },
  withPayloads('github', "GitHub's payloads", 30_000, githubPayloads),
  withPayloads('large', '256 KB payloads', 2000, () => invoices(256 * 1024)),
];
