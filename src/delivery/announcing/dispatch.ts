import { byId } from '../../base/collections.ts';
import type { Session } from '../../db/database.ts';
import * as sources from '../../db/notices.ts';
import type { Core } from '../core.ts';
import { raiseNotices } from '../notices.ts';
import { queueMails } from './mailing.ts';
import { audienceOf, DELIVERY_FAILED, publishReports, reportOfFailure, reportOfNotice } from './operational-events.ts';

const ROWS_AT_ONCE = 1000;

// Each step makes what follows from some rows in the transaction that takes them, so exactly once. It returns how many.

async function summariseHalts(core: Core, session: Session): Promise<number> {
  const tallies = await sources.takeHaltTallies(session, core.clock.now(), ROWS_AT_ONCE);
  const summaries = tallies.map(({ reason, ...tally }) => {
    const subject = tally.haltedCount === 1 ? '1 delivery was' : `${tally.haltedCount} deliveries were`;
    return { ...tally, kind: 'HALTED' as const, message: `${subject} halted. ${reason}.` };
  });
  await raiseNotices(core, session, summaries);
  return tallies.length;
}

async function announceNotices(core: Core, session: Session, hasMail: boolean): Promise<number> {
  const ids = await sources.lockWaitingNotices(session, ROWS_AT_ONCE);
  if (ids.length === 0) return 0;
  const found = byId(await sources.readNotices(session, ids));
  const reports = ids.map((id) => found.get(id)).map((notice) => notice && reportOfNotice(notice));
  const audience = await audienceOf(
    session,
    reports.filter((report) => report !== undefined),
  );
  const doneIds = ids.slice(0, await publishReports(core, session, audience, reports));
  if (hasMail)
    await queueMails(
      core,
      session,
      doneIds.flatMap((id) => found.get(id) ?? []),
    );
  await sources.markDispatched(session, doneIds);
  return doneIds.length;
}

async function announceFailures(core: Core, session: Session): Promise<number> {
  const failures = await sources.lockFinalFailures(session, ROWS_AT_ONCE);
  if (failures.length === 0) return 0;
  const audience = await audienceOf(session, failures);
  const wanted = failures.filter(({ tenantId }) => audience(tenantId, DELIVERY_FAILED).length > 0);
  const attempts = wanted.length > 0 ? await sources.readLastAttempts(session, wanted) : [];
  const bySeq = new Map(attempts.map((attempt) => [attempt.seq, reportOfFailure(attempt)]));
  const count = await publishReports(
    core,
    session,
    audience,
    failures.map(({ seq }) => bySeq.get(seq)),
  );
  await sources.deleteFinalFailures(session, failures.slice(0, count));
  return count;
}

/** Turns halts, notices and final failures into emails and operational events, for about `budgetMs`. */
export async function dispatchWaiting(core: Core, hasMail: boolean, budgetMs: number): Promise<number> {
  const endsAt = performance.now() + budgetMs;
  let total = 0;
  let count: number;
  do {
    count = await core.hot.transaction((session) => summariseHalts(core, session));
    count += await core.hot.transaction((session) => announceNotices(core, session, hasMail));
    count += await core.hot.transaction((session) => announceFailures(core, session));
    total += count;
  } while (count >= ROWS_AT_ONCE && performance.now() < endsAt);
  return total;
}
