import { percentile, type Figures } from '../harness/figures.ts';
import { times } from '../harness/load.ts';
import { nowMs } from '../harness/time.ts';
import { DAY_MS, HISTORY_DAYS, seededType } from '../history.ts';
import { tenantsOf, WEBHOOKS } from '../rig.ts';
import type { Hookwright } from '../senders/hookwright.ts';
import type { Trial } from '../trial.ts';
import { nameOf, QUERIES, textOf, type Query, type Sample } from './query-list.ts';
import { againstOwn, ALONE, type Scenario } from './scenario.ts';
import { Traffic } from './traffic.ts';

const WARM_UP_CALLS = 5;
const CALLS = 60;
/** A slow query gets fewer calls. */
const QUERY_LIMIT_MS = 10_000;
const PENDING = 1000;
const HOUR_MS = 3_600_000;

const AROUND = `query ($until: DateTime!) {
  events(filter: { until: $until }, first: 10) { nodes { id idempotencyKey } }
  deliveries(filter: { until: $until }, first: 1) { pageInfo { endCursor } }
  stats(filter: { until: $until }) { delivered }
}`;

interface Around {
  events: { nodes: { id: string; idempotencyKey: string | null }[] };
  deliveries: { pageInfo: { endCursor: string } };
  stats: { delivered: number };
}

async function takeSamples(service: Hookwright): Promise<Sample[]> {
  const count = WARM_UP_CALLS + CALLS;
  const webhooks = await service.webhooks();
  const ago = (ms: number): string => new Date(Date.now() - ms).toISOString();
  return Promise.all(
    times(count, async (index) => {
      const ageMs = ((index + 1) / count) * (HISTORY_DAYS - 1) * DAY_MS;
      const { events, deliveries, stats } = await service.graphql<Around>(AROUND, { until: ago(ageMs) });
      const event = events.nodes.find(({ idempotencyKey }) => idempotencyKey);
      if (!event || stats.delivered === 0) throw new Error('The service does not see the history; mend history.ts.');
      return {
        tenantId: webhooks[index]!.tenantId,
        webhookId: webhooks[index]!.id,
        eventId: event.id,
        idempotencyKey: event.idempotencyKey!,
        type: seededType(index),
        since: ago(ageMs + HOUR_MS),
        until: ago(ageMs),
        dayAgo: ago(DAY_MS),
        monthAgo: ago(30 * DAY_MS),
        cursor: deliveries.pageInfo.endCursor,
      };
    }),
  );
}

async function p95MsOf(service: Hookwright, query: Query, samples: Sample[]): Promise<number> {
  const timesMs: number[] = [];
  const endMs = nowMs() + QUERY_LIMIT_MS;
  for (const sample of samples) {
    const startMs = nowMs();
    if (startMs > endMs && timesMs.length > WARM_UP_CALLS) break;
    await service.graphql(textOf(query, sample));
    timesMs.push(nowMs() - startMs);
  }
  return percentile(timesMs.slice(WARM_UP_CALLS), 0.95);
}

async function timeQueries(trial: Trial): Promise<Figures> {
  const service = await trial.startService();
  await new Traffic(tenantsOf(WEBHOOKS)).buildBacklog(service, PENDING);
  const samples = await takeSamples(service);
  const figures: Figures = {};
  await trial.measure(service, async () => {
    for (const query of QUERIES) {
      // One query that is refused should not hide the times of the others.
      figures[nameOf(query)] = await p95MsOf(service, query, samples).catch((error: Error) => {
        trial.lifetime.signal.throwIfAborted();
        console.error(error.message);
        process.exitCode = 1;
        return NaN;
      });
    }
  });
  return { slowestP95Ms: Math.max(...Object.values(figures)), ...figures };
}

const SHARED = { senders: ALONE, run: timeQueries };

export const queries: Scenario[] = [
  {
    ...SHARED,
    name: 'queries-small',
    title: 'Lists, filters and stats at 500,000 deliveries',
    history: 500_000,
    targets: [],
  },
  {
    ...SHARED,
    name: 'queries',
    title: 'Lists, filters and stats at 5 million deliveries',
    history: 5_000_000,
    targets: [
      { label: 'Slowest query at 5 million deliveries, p95 ms', figure: 'slowestP95Ms' },
      ...QUERIES.map((query) => ({
        section: 'Queries at 5 million deliveries, p95 ms',
        label: `\`${nameOf(query)}\``,
        figure: nameOf(query),
        against: againstOwn('queries-small'),
        atMost: 2,
      })),
    ],
  },
];
