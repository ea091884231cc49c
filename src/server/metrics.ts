import type { FastifyInstance } from 'fastify';
import { Gauge, Registry } from 'prom-client';
import { Refusal } from '../base/errors.ts';
import type { KeyDeps } from '../features/keys/index.ts';
import { earliestDue, headsOfQueues, readActivity, readBacklog } from '../features/stats/index.ts';
import type { Meters } from '../queue/index.ts';
import { contextOf, requireKey } from './keys.ts';

interface MetricsDeps extends KeyDeps {
  meters: Pick<Meters, 'registry'>;
}

/** Gauges of the whole service, read from the database at each scrape, and this process's memory. */
async function readGauges({ db, clock }: MetricsDeps): Promise<Registry> {
  const [activity, backlog, heads] = await Promise.all([readActivity(db), readBacklog(db), headsOfQueues(db, {})]);
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name, help, labelNames, registers: [registry] });

  gauge('hookwright_senders', 'Processes that hold a lease to send.').set(activity.workers);
  gauge('hookwright_paused', '1 while an operator has paused sending.').set(Number(activity.isPaused));
  gauge('hookwright_overdue_seconds', 'How late Agenda is with the oldest scheduled attempt.').set(
    activity.overdueMs / 1000,
  );
  gauge('hookwright_unfinished_deliveries', 'Deliveries that are neither delivered nor failed.').set(
    backlog.deliveries,
  );
  gauge('hookwright_waiting_mails', 'Notice emails that have not been sent yet.').set(backlog.mails);
  gauge('hookwright_refused_events', 'Outbox rows that were refused and are kept.').set(backlog.refusedEvents);
  const unwell = gauge('hookwright_unwell_webhooks', 'Webhooks that are failing or disabled.', 'status');
  unwell.set({ status: 'FAILING' }, activity.failing);
  unwell.set({ status: 'DISABLED' }, activity.disabled);
  const oldest = gauge(
    'hookwright_oldest_due_seconds',
    'The age of the oldest delivery that is next in line.',
    'status',
  );
  for (const status of ['ACTIVE', 'FAILING']) {
    const dueAt = earliestDue(heads.filter((head) => head.status === status));
    oldest.set({ status }, dueAt ? Math.max(0, clock.now() - dueAt.getTime()) / 1000 : 0);
  }
  gauge('process_resident_memory_bytes', 'The memory that this process holds.').set(process.memoryUsage.rss());
  return registry;
}

export function serveMetrics(app: FastifyInstance, deps: MetricsDeps): void {
  app.get('/metrics', { onRequest: requireKey(deps, 'METRICS') }, async (request, reply) => {
    if (contextOf(request).caller.tenantId !== null) {
      throw new Refusal('FORBIDDEN', 'Metrics cover every tenant, so they need a key that is not confined to one.');
    }
    const registry = Registry.merge([deps.meters.registry, await readGauges(deps)]);
    return reply.type(registry.contentType).send(await registry.metrics());
  });
}
