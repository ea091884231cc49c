import type { Session } from '../../db/database.ts';
import type { Recovery } from '../../entities/recovery.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { hasReadyBacklog } from './sql/set-aside.ts';

/** A recovery makes up for a job that runs this late, and no later, so that no burst follows a restart. */
const CATCH_UP_MS = 500;

/** What a recovery's `ratePerSecond` allows at one moment. */
export interface Pace {
  /** How many events may be queued now. Infinity if the recovery has no rate. */
  dueCount: number;
  /** When the next event is due, once `count` have been queued. */
  nextAtAfter(count: number): Date;
}

/** Spaces the events evenly: one is due at the recovery's `nextAt`, and another every 1 / `ratePerSecond` seconds. */
export function paceAt({ ratePerSecond, nextAt }: Recovery, now: Date): Pace {
  if (!ratePerSecond) return { dueCount: Infinity, nextAtAfter: () => now };

  const gapMs = 1000 / ratePerSecond;
  const fromMs = Math.max(nextAt.getTime(), now.getTime() - CATCH_UP_MS);
  return {
    dueCount: Math.max(0, Math.floor((now.getTime() - fromMs) / gapMs) + 1),
    nextAtAfter: (count) => new Date(Math.ceil(fromMs + count * gapMs)),
  };
}

/**
 * Whether a second's worth of queued events is still unsent, as behind a pause or a slow receiver. A recovery with a
 * rate then waits, since whatever piled up would later arrive all at once.
 */
export async function isAheadOfSending(
  session: Session,
  { ratePerSecond }: Recovery,
  webhook: Webhook,
): Promise<boolean> {
  return ratePerSecond ? hasReadyBacklog(session, webhook, Math.ceil(ratePerSecond)) : false;
}
