import { distinct } from '../../base/collections.ts';
import type { Delivery } from '../../entities/delivery.ts';
import { findServiceFaults, findParked, loadTargets } from '../../queue/index.ts';
import { findSetAside } from '../recovery/index.ts';
import type { DeliveryDeps } from './deps.ts';

export type WaitingFor = 'BACKOFF' | 'ENABLE' | 'CAPACITY' | 'EARLIER_EVENT' | 'SERVICE_FAULT';

/** Why each delivery is not being sent, or null if it is finished. One that is due is in flight or waits for capacity. */
export async function waitingFor(deps: DeliveryDeps, deliveries: readonly Delivery[]): Promise<(WaitingFor | null)[]> {
  const unfinished = deliveries.filter(({ finishedAt }) => !finishedAt);
  if (unfinished.length === 0) return deliveries.map(() => null);
  const ids = unfinished.map(({ id }) => id);
  const webhookIds = distinct(unfinished.map(({ webhookId }) => webhookId));
  const [targets, faults, parked, setAside] = await Promise.all([
    loadTargets(deps.db, webhookIds),
    findServiceFaults(deps.db, webhookIds),
    findParked(deps.hot, ids),
    findSetAside(deps.hot, ids),
  ]);
  const disabled = new Set(
    targets.filter(({ webhook }) => webhook.status === 'DISABLED').map(({ webhook }) => webhook.id),
  );
  return deliveries.map(({ id, webhookId, finishedAt, nextAttemptAt }) => {
    if (finishedAt) return null;
    if (disabled.has(webhookId)) return 'ENABLE';
    const whenDue = faults.has(webhookId) ? 'SERVICE_FAULT' : 'CAPACITY';
    if (setAside.has(id)) return whenDue;
    if (parked.has(id)) return 'EARLIER_EVENT';
    return nextAttemptAt && nextAttemptAt.getTime() > deps.clock.now() ? 'BACKOFF' : whenDue;
  });
}
