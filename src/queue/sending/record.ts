import { byId, distinct } from '../../base/collections.ts';
import type { Session } from '../../db/database.ts';
import { raiseNotices, reportModuleFaults } from '../raise-notices.ts';
import { saveTemplates } from '../sql/body-templates.ts';
import {
  disableByPolicy,
  endLockTimeout,
  lockHealth,
  markBacklog,
  saveHealth,
  waitForWebhook,
  type HealthLocks,
} from '../sql/health.ts';
import { settleOrder } from '../sql/order.ts';
import type { QueuedDelivery } from '../sql/read-ready.ts';
import { areLogged, noteFinalFailures, recordAttempts } from '../sql/record-attempts.ts';
import type { SenderDeps } from './deps.ts';
import { isFailedTransform, recordFailedTransforms } from './failed-transforms.ts';
import type { Lane } from './lane.ts';
import { PendingWrites } from './pending-writes.ts';
import type { CompletedRequest } from './request-sender.ts';

/** Rows that were read and found to be behind an earlier event. */
interface BlockedRows {
  lane: Lane;
  rows: QueuedDelivery[];
}

export type Entry = CompletedRequest | BlockedRows;

/**
 * `needed` locks the webhooks whose health or order the entries can change, and `all` the others too. Both leave out a
 * webhook that another transaction has locked. `wait` is for the entries of one webhook, and waits briefly for its
 * locks.
 */
export type Locking = 'needed' | 'all' | 'wait';

interface Options {
  workerId: string;
  locking: Locking;
  /** An earlier try may have committed without our hearing of it. */
  isInDoubt: boolean;
}

export const isResult = (entry: Entry): entry is CompletedRequest => 'outcome' in entry;
const idsOf = (entries: Entry[]): string[] => distinct(entries.map(({ lane }) => lane.id));

async function withoutLogged(session: Session, results: CompletedRequest[]): Promise<CompletedRequest[]> {
  const keys = results.map(({ rows }) => ({ ...rows[0]!, number: rows[0]!.attemptCount + 1 }));
  const logged = await areLogged(session, keys);
  return results.filter((_, i) => !logged[i]);
}

/**
 * Writes results, and everything that their policies make of them, in the caller's transaction. It writes nothing if
 * the worker has lost its lease, since another process may have newer results. Returns the webhooks' new health,
 * and the ids of those that it left out because they were locked.
 */
export async function record(
  deps: Pick<SenderDeps, 'clock' | 'ids' | 'log' | 'random'>,
  session: Session,
  all: Entry[],
  options: Options,
): Promise<HealthLocks> {
  const { workerId, locking, isInDoubt } = options;
  const ids = idsOf(all);
  if (locking === 'wait') await waitForWebhook(session, ids[0]!);
  const locked = await lockHealth(session, workerId, {
    ids,
    requiredIds: locking === 'needed' ? idsOf(all.filter((entry) => isResult(entry) && entry.outcome.errorCode)) : ids,
    orderedIds: idsOf(all.filter(({ rows }) => rows.some(({ key }) => key !== null))),
  });
  if (!locked) return { webhooks: [], busy: new Set() };
  const { webhooks, busy } = locked;
  const entries = all.filter(({ lane }) => !busy.has(lane.id));
  const results = entries.filter(isResult);

  const writes = new PendingWrites(deps, byId(webhooks));
  const sent = results.filter((result) => !isFailedTransform(result));
  for (const result of isInDoubt ? await withoutLogged(session, sent) : sent) writes.add(result);

  await saveTemplates(
    session,
    distinct(results.map(({ template }) => template)).filter((one) => one !== null),
  );
  await recordAttempts(session, writes.attempts);
  await recordFailedTransforms(deps, session, results.filter(isFailedTransform));
  await settleOrder(
    session,
    entries.flatMap(({ lane, rows }) => rows.flatMap(({ key }) => (key === null ? [] : { webhookId: lane.id, key }))),
    entries.flatMap((entry) => (isResult(entry) ? [] : entry.rows)),
  );
  for (const [webhookId, reason] of writes.disabled) {
    await disableByPolicy(session, webhookId, reason, new Date(deps.clock.now()));
  }
  await markBacklog(session, writes.recovered);
  await noteFinalFailures(session, writes.finalFailures);
  await raiseNotices(deps, session, writes.notices);
  await reportModuleFaults(deps, session, writes.faults);
  const saved = await saveHealth(session, [...writes.changed]);
  await endLockTimeout(session);
  return { webhooks: [...webhooks, ...saved], busy };
}
