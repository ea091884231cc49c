import { byId, distinct } from '../../base/collections.ts';
import type { Session } from '../../db/database.ts';
import { lockStandings, markBacklog, saveHealth, type Standing } from '../../db/queue/health.ts';
import { settleOrder } from '../../db/queue/order.ts';
import type { Due } from '../../db/queue/read-ready.ts';
import { areLogged, noteFinalFailures, recordAttempts } from '../../db/queue/record-attempts.ts';
import type { Core } from '../core.ts';
import { raiseNotices, reportFaults } from '../notices.ts';
import type { Result } from './courier.ts';
import type { Lane } from './lane.ts';
import { Ledger } from './ledger.ts';

/** Rows that were read and found to be behind an earlier event. */
export interface Behind {
  lane: Lane;
  rows: Due[];
}

export interface Entries {
  workerId: string;
  results: Result[];
  behind: Behind[];
  /** An earlier try may have committed without our hearing of it. */
  isInDoubt: boolean;
}

async function withoutLogged(session: Session, results: Result[]): Promise<Result[]> {
  const keys = results.map(({ rows }) => ({ ...rows[0]!, number: rows[0]!.attemptCount + 1 }));
  const logged = await areLogged(session, keys);
  return results.filter((_, i) => !logged[i]);
}

/**
 * Writes results, and everything that their policies make of them, in the caller's transaction. It writes nothing if
 * the worker has lost its lease, since another process may have newer results. Returns the webhooks' new standing.
 */
export async function record(core: Core, session: Session, entries: Entries): Promise<Standing[]> {
  const { workerId, results, behind } = entries;
  const idsOf = (some: Result[]): string[] => distinct(some.map(({ lane }) => lane.id));
  const failed = results.filter(({ outcome }) => outcome.errorCode);
  const standings = await lockStandings(session, workerId, idsOf(results), idsOf(failed));
  if (!standings) return [];

  const ledger = new Ledger(core, byId(standings));
  for (const result of entries.isInDoubt ? await withoutLogged(session, results) : results) ledger.add(result);

  await recordAttempts(session, ledger.attempts);
  await settleOrder(
    session,
    [...results, ...behind].flatMap(({ lane, rows }) =>
      rows.flatMap(({ key }) => (key === null ? [] : { webhookId: lane.id, key })),
    ),
    behind.flatMap(({ rows }) => rows),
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
  return [...standings, ...(await saveHealth(session, [...ledger.changed]))];
}
