import type { Session } from '../../db/database.ts';
import { readLastAttempts, readNotices, takeFinalFailures, takeHaltTallies, takeNotices } from '../../db/notices.ts';
import type { Core } from '../core.ts';
import { raiseNotices } from '../notices.ts';
import { queueMails } from './mailing.ts';
import { audienceOf, DELIVERY_FAILED, publishReports, reportOfFailure, reportsOfNotice } from './operational-events.ts';

const ROWS_AT_ONCE = 1000;

// Each step makes what follows from some rows in the transaction that takes them, so exactly once. It returns how many.

async function summariseHalts(core: Core, session: Session): Promise<number> {
  const tallies = await takeHaltTallies(session, core.clock.now(), ROWS_AT_ONCE);
  const summaries = tallies.map(({ reason, ...tally }) => {
    const subject = tally.haltedCount === 1 ? '1 delivery was' : `${tally.haltedCount} deliveries were`;
    return { ...tally, kind: 'HALTED' as const, message: `${subject} halted. ${reason}.` };
  });
  await raiseNotices(core, session, summaries);
  return tallies.length;
}

async function announceNotices(core: Core, session: Session, hasMail: boolean): Promise<number> {
  const ids = await takeNotices(session, ROWS_AT_ONCE);
  if (ids.length === 0) return 0;
  const notices = await readNotices(session, ids);
  if (hasMail) await queueMails(core, session, notices);
  const reports = notices.flatMap(reportsOfNotice);
  await publishReports(core, session, await audienceOf(session, reports), reports);
  return ids.length;
}

async function announceFailures(core: Core, session: Session): Promise<number> {
  const failures = await takeFinalFailures(session, ROWS_AT_ONCE);
  if (failures.length === 0) return 0;
  const audience = await audienceOf(session, failures);
  const wanted = failures.filter(({ tenantId }) => audience(tenantId, DELIVERY_FAILED).length > 0);
  const attempts = wanted.length > 0 ? await readLastAttempts(session, wanted) : [];
  await publishReports(core, session, audience, attempts.map(reportOfFailure));
  return failures.length;
}

/** Turns halts, notices and final failures into emails and operational events, for about `budgetMs`. */
export async function dispatchWaiting(core: Core, hasMail: boolean, budgetMs: number): Promise<number> {
  const endsAt = performance.now() + budgetMs;
  let total = 0;
  let counts: number[];
  do {
    counts = [
      await core.hot.transaction((session) => summariseHalts(core, session)),
      await core.hot.transaction((session) => announceNotices(core, session, hasMail)),
      await core.hot.transaction((session) => announceFailures(core, session)),
    ];
    total += counts.reduce((sum, count) => sum + count);
  } while (counts.includes(ROWS_AT_ONCE) && performance.now() < endsAt);
  return total;
}
