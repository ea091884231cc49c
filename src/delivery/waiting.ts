import { distinct } from '../base/collections.ts';
import { describeServiceFault } from '../base/service-faults.ts';
import { findFaults } from '../db/queue/lanes.ts';
import { findParked } from '../db/queue/schedule.ts';
import { findSetAside } from '../db/recovery/set-aside.ts';
import type { Delivery } from '../entities/delivery.ts';
import type { Core } from './core.ts';
import { loadTargets } from './target.ts';

export type WaitingFor = 'BACKOFF' | 'ENABLE' | 'CAPACITY' | 'EARLIER_EVENT' | 'SERVICE_FAULT';

/** For each webhook, the fault of ours that keeps it from being sent to, in words that its tenant may read. */
export async function serviceFaultsOf({ db }: Core, webhookIds: readonly string[]): Promise<(string | null)[]> {
  const faults = await findFaults(db, webhookIds);
  return webhookIds.map((id) => (faults.has(id) ? describeServiceFault(faults.get(id)!) : null));
}

/** Why each delivery is not being sent, or null if it is finished. One that is due is in flight or waits for its turn. */
export async function waitingFor(core: Core, deliveries: readonly Delivery[]): Promise<(WaitingFor | null)[]> {
  const unfinished = deliveries.filter(({ finishedAt }) => !finishedAt);
  if (unfinished.length === 0) return deliveries.map(() => null);
  const ids = unfinished.map(({ id }) => id);
  const webhookIds = distinct(unfinished.map(({ webhookId }) => webhookId));
  const [targets, faults, parked, setAside] = await Promise.all([
    loadTargets(core.db, webhookIds),
    findFaults(core.db, webhookIds),
    findParked(core.hot, ids),
    findSetAside(core.hot, ids),
  ]);
  const disabled = new Set(
    targets.filter(({ webhook }) => webhook.status === 'DISABLED').map(({ webhook }) => webhook.id),
  );
  return deliveries.map(({ id, webhookId, finishedAt, nextAttemptAt }) => {
    if (finishedAt) return null;
    if (disabled.has(webhookId)) return 'ENABLE';
    const turn = faults.has(webhookId) ? 'SERVICE_FAULT' : 'CAPACITY';
    if (setAside.has(id)) return turn;
    if (parked.has(id)) return 'EARLIER_EVENT';
    return nextAttemptAt && nextAttemptAt.getTime() > core.clock.now() ? 'BACKOFF' : turn;
  });
}
