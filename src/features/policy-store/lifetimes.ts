import { setImmediate } from 'node:timers/promises';
import type { Session } from '../../db/database.ts';
import { keepFor, type Policy } from '../../policies/index.ts';
import type { PolicySnapshot } from './snapshot.ts';
import { readAllOwners, saveLifetimes, type Lifetime, type OwnerPolicy } from './sql/lifetimes.ts';

/*
 * The database records how long each webhook's and tenant's rows are kept, and retention deletes nothing sooner. A
 * longer lifetime in a policy is recorded automatically, and a shorter one only once the operator confirms it. So no
 * change to a config file or to a module's code can delete early, in whichever process it runs.
 */

const OWNERS_BETWEEN_YIELDS = 500;

type Owner = Pick<Lifetime, 'tenantId' | 'webhookId'>;

/** A lifetime that goes from `fromMs` to `keepMs`. */
export interface LifetimeChange extends Lifetime {
  fromMs: number;
}

export function recordedMs(owner: OwnerPolicy, status: Lifetime['status']): number {
  return (status === null ? owner.eventMs : status === 'FAILED' ? owner.failedMs : owner.deliveredMs) ?? 0;
}

export function keptMs(policy: Policy, { tenantId, webhookId }: Owner, status: Lifetime['status']): number {
  return keepFor(policy, { tenantId, webhookId, status }).keepMs ?? Infinity;
}

/** The owners' lifetimes for which `compare` gives two different times. It lets other work run meanwhile. */
export async function findChanges<Some extends Owner>(
  owners: Some[],
  compare: (owner: Some, status: Lifetime['status']) => [fromMs: number, toMs: number],
): Promise<LifetimeChange[]> {
  const changes: LifetimeChange[] = [];
  for (const [index, owner] of owners.entries()) {
    if ((index + 1) % OWNERS_BETWEEN_YIELDS === 0) await setImmediate();
    const { tenantId, webhookId } = owner;
    for (const status of webhookId === null ? [null] : (['DELIVERED', 'FAILED'] as const)) {
      const [fromMs, keepMs] = compare(owner, status);
      if (fromMs !== keepMs) changes.push({ tenantId, webhookId, status, fromMs, keepMs });
    }
  }
  return changes;
}

/** From what is recorded to what the policies say. */
export async function findUnrecordedChanges(
  session: Session,
  snapshot: PolicySnapshot,
  which: 'all' | 'unrecorded',
): Promise<LifetimeChange[]> {
  return findChanges(await readAllOwners(session, which), (owner, status) => [
    recordedMs(owner, status),
    keptMs(snapshot.assignedTo(owner), owner, status),
  ]);
}

/** Records the lifetimes of new webhooks and tenants. Needs the lock on policies. */
export async function recordNewOwners(session: Session, snapshot: PolicySnapshot): Promise<void> {
  await saveLifetimes(session, await findUnrecordedChanges(session, snapshot, 'unrecorded'), 'ifUnrecorded');
}
