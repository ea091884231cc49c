import { byId, distinct } from '../../base/collections.ts';
import type { Session } from '../../db/database.ts';
import {
  endLockTimeout,
  lockStandings,
  markBacklog,
  saveHealth,
  waitForWebhook,
  type Locked,
} from '../../db/queue/health.ts';
import { settleOrder } from '../../db/queue/order.ts';
import type { Due } from '../../db/queue/read-ready.ts';
import { areLogged, noteFinalFailures, recordAttempts } from '../../db/queue/record-attempts.ts';
import type { Core } from '../core.ts';
import { raiseNotices, reportFaults } from '../notices.ts';
import type { Result } from './courier.ts';
import type { Lane } from './lane.ts';
import { Ledger } from './ledger.ts';

/** Rows that were read and found to be behind an earlier event. */
interface Behind {
  lane: Lane;
  rows: Due[];
}

export type Entry = Result | Behind;

/**
 * `needed` locks the webhooks whose health or order the entries can change, and `all` the others too. Both leave out a
 * webhook that another transaction has locked. `wait` is for the entries of one webhook, and waits briefly for its locks.
 */
export type Locking = 'needed' | 'all' | 'wait';

interface Options {
  workerId: string;
  locking: Locking;
  /** An earlier try may have committed without our hearing of it. */
  isInDoubt: boolean;
}

const isResult = (entry: Entry): entry is Result => 'outcome' in entry;
const idsOf = (entries: Entry[]): string[] => distinct(entries.map(({ lane }) => lane.id));

async function withoutLogged(session: Session, results: Result[]): Promise<Result[]> {
  const keys = results.map(({ rows }) => ({ ...rows[0]!, number: rows[0]!.attemptCount + 1 }));
  const logged = await areLogged(session, keys);
  return results.filter((_, i) => !logged[i]);
}

/**
 * Writes results, and everything that their policies make of them, in the caller's transaction. It writes nothing if
 * the worker has lost its lease, since another process may have newer results. Returns the webhooks' new standing,
 * and those that it left out.
 */
export async function record(core: Core, session: Session, all: Entry[], options: Options): Promise<Locked> {
  const { workerId, locking, isInDoubt } = options;
  const ids = idsOf(all);
  if (locking === 'wait') await waitForWebhook(session, ids[0]!);
  const locked = await lockStandings(session, workerId, {
    ids,
    requiredIds: locking === 'needed' ? idsOf(all.filter((entry) => isResult(entry) && entry.outcome.errorCode)) : ids,
    orderedIds: idsOf(all.filter(({ rows }) => rows.some(({ key }) => key !== null))),
  });
  if (!locked) return { standings: [], busy: new Set() };
  const { standings, busy } = locked;
  const entries = all.filter(({ lane }) => !busy.has(lane.id));
  const results = entries.filter(isResult);

  const ledger = new Ledger(core, byId(standings));
  for (const result of isInDoubt ? await withoutLogged(session, results) : results) ledger.add(result);

  await recordAttempts(session, ledger.attempts);
  await settleOrder(
    session,
    entries.flatMap(({ lane, rows }) => rows.flatMap(({ key }) => (key === null ? [] : { webhookId: lane.id, key }))),
    entries.flatMap((entry) => (isResult(entry) ? [] : entry.rows)),
  );
  for (const [webhookId, reason] of ledger.disabled) {
    await session.query(
      `update webhook set disabled_at = $2, disabled_by = 'POLICY', disabled_reason = $3 where id = $1`,
      [webhookId, new Date(core.clock.now()), reason],
    );
  }
  await markBacklog(session, ledger.revived);
  await noteFinalFailures(session, ledger.finalFailures);
  await raiseNotices(core, session, ledger.notices);
  await reportFaults(core, session, ledger.faults);
  const saved = await saveHealth(session, [...ledger.changed]);
  await endLockTimeout(session);
  return { standings: [...standings, ...saved], busy };
}
