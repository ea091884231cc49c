import type { ApiDeps } from '../../api/index.ts';
import type { Session } from '../../db/database.ts';
import { OPERATOR_TENANT } from '../../entities/tenant.ts';
import { raiseNotices, type NewEvent } from '../../queue/index.ts';
import { takeNewRefusals } from '../outbox/index.ts';
import type { NoticeDeps } from './deps.ts';
import { queueMails } from './notice-to-email.ts';
import {
  DELIVERY_FAILED,
  eventOfRefusal,
  eventsOfReports,
  loadSubscribers,
  OUTBOX_REFUSED,
  reportOfFailure,
  reportOfNotice,
} from './operational-events.ts';
import {
  deleteFinalFailures,
  lockFinalFailures,
  lockWaitingNotices,
  markDispatched,
  markNotMailed,
  readLastAttempts,
  readNotices,
  takeHaltTallies,
} from './sql/notices.ts';

const ROWS_AT_ONCE = 1000;
/** Each tenant gets only a share of a round. A round with fewer rows than this filled no share, so nothing is left. */
const BUSY_ROUND_ROWS = 50;

// Each step below takes some waiting rows and stores their notices, emails or events in the same transaction, so each
// row is handled exactly once. It returns how many rows it took.

async function summariseHalts(deps: ApiDeps, session: Session): Promise<number> {
  const tallies = await takeHaltTallies(session, deps.clock.now(), ROWS_AT_ONCE);
  const summaries = tallies.map(({ reason, ...tally }) => {
    const subject = tally.haltedCount === 1 ? '1 delivery was' : `${tally.haltedCount} deliveries were`;
    return { ...tally, kind: 'HALTED' as const, message: `${subject} halted. ${reason}.` };
  });
  await raiseNotices(deps, session, summaries);
  return tallies.length;
}

async function publish({ publisher }: NoticeDeps, session: Session, events: NewEvent[]): Promise<void> {
  if (events.length > 0) await publisher.storeOrDefer(session, events);
}

async function announceNotices(deps: NoticeDeps, session: Session, hasMail: boolean): Promise<number> {
  const ids = await lockWaitingNotices(session, ROWS_AT_ONCE);
  if (ids.length === 0) return 0;
  const notices = await readNotices(session, ids);
  const reports = notices.flatMap((notice) => reportOfNotice(notice) ?? []);
  const types = reports.map(({ type }) => type);
  await publish(deps, session, eventsOfReports(reports, await loadSubscribers(session, reports, types)));
  if (hasMail) await queueMails(deps, session, notices);
  else await markNotMailed(session, notices, 'NO_MAIL_SERVER');
  await markDispatched(session, ids);
  return ids.length;
}

async function announceFailures(deps: NoticeDeps, session: Session): Promise<number> {
  const failures = await lockFinalFailures(session, ROWS_AT_ONCE);
  if (failures.length === 0) return 0;
  const subscribers = await loadSubscribers(session, failures, [DELIVERY_FAILED]);
  const wanted = failures.filter(({ tenantId }) => subscribers(tenantId, DELIVERY_FAILED).length > 0);
  const attempts = wanted.length > 0 ? await readLastAttempts(session, wanted) : [];
  await publish(deps, session, eventsOfReports(attempts.map(reportOfFailure), subscribers));
  await deleteFinalFailures(session, failures);
  return failures.length;
}

async function announceRefusals(deps: NoticeDeps, session: Session): Promise<number> {
  const refusals = await takeNewRefusals(session, ROWS_AT_ONCE);
  if (refusals.length === 0) return 0;
  const subscribers = await loadSubscribers(session, [], [OUTBOX_REFUSED]);
  if (subscribers(OPERATOR_TENANT, OUTBOX_REFUSED).length > 0)
    await publish(deps, session, refusals.map(eventOfRefusal));
  return refusals.length;
}

/** Turns halts, notices, final failures and refused rows into emails and operational events, for about `budgetMs`. */
export async function dispatchWaiting(deps: NoticeDeps, hasMail: boolean, budgetMs: number): Promise<number> {
  const endsAt = performance.now() + budgetMs;
  let total = 0;
  let count: number;
  do {
    count = await deps.hot.transaction((session) => summariseHalts(deps, session));
    count += await deps.hot.transaction((session) => announceNotices(deps, session, hasMail));
    count += await deps.hot.transaction((session) => announceFailures(deps, session));
    count += await deps.hot.transaction((session) => announceRefusals(deps, session));
    total += count;
  } while (count >= BUSY_ROUND_ROWS && performance.now() < endsAt);
  return total;
}
