import type { Session } from '../../db/database.ts';
import * as sources from '../../db/notices.ts';
import { takeNewRefusals } from '../../db/outbox/refused.ts';
import { OPERATOR_TENANT } from '../../entities/tenant.ts';
import type { Core } from '../core.ts';
import { raiseNotices } from '../notices.ts';
import type { NewEvent } from '../publishing/check-event.ts';
import { queueMails } from './mailing.ts';
import {
  audienceOf,
  DELIVERY_FAILED,
  eventOfRefusal,
  eventsOfReports,
  OUTBOX_REFUSED,
  reportOfFailure,
  reportOfNotice,
} from './operational-events.ts';

const ROWS_AT_ONCE = 1000;
/** A round in which some tenant filled its share takes more than this, however many tenants there are. */
const BUSY_ROUND_ROWS = 50;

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

async function publish({ publisher }: Core, session: Session, events: NewEvent[]): Promise<void> {
  if (events.length > 0) await publisher.storeOrDefer(session, events);
}

async function announceNotices(core: Core, session: Session, hasMail: boolean): Promise<number> {
  const ids = await sources.lockWaitingNotices(session, ROWS_AT_ONCE);
  if (ids.length === 0) return 0;
  const notices = await sources.readNotices(session, ids);
  const reports = notices.flatMap((notice) => reportOfNotice(notice) ?? []);
  const types = reports.map(({ type }) => type);
  await publish(core, session, eventsOfReports(reports, await audienceOf(session, reports, types)));
  if (hasMail) await queueMails(core, session, notices);
  else await sources.markNotMailed(session, notices, 'NO_MAIL_SERVER');
  await sources.markDispatched(session, ids);
  return ids.length;
}

async function announceFailures(core: Core, session: Session): Promise<number> {
  const failures = await sources.lockFinalFailures(session, ROWS_AT_ONCE);
  if (failures.length === 0) return 0;
  const audience = await audienceOf(session, failures, [DELIVERY_FAILED]);
  const wanted = failures.filter(({ tenantId }) => audience(tenantId, DELIVERY_FAILED).length > 0);
  const attempts = wanted.length > 0 ? await sources.readLastAttempts(session, wanted) : [];
  await publish(core, session, eventsOfReports(attempts.map(reportOfFailure), audience));
  await sources.deleteFinalFailures(session, failures);
  return failures.length;
}

async function announceRefusals(core: Core, session: Session): Promise<number> {
  const refusals = await takeNewRefusals(session, ROWS_AT_ONCE);
  if (refusals.length === 0) return 0;
  const audience = await audienceOf(session, [], [OUTBOX_REFUSED]);
  if (audience(OPERATOR_TENANT, OUTBOX_REFUSED).length > 0) await publish(core, session, refusals.map(eventOfRefusal));
  return refusals.length;
}

/** Turns halts, notices, final failures and refused rows into emails and operational events, for about `budgetMs`. */
export async function dispatchWaiting(core: Core, hasMail: boolean, budgetMs: number): Promise<number> {
  const endsAt = performance.now() + budgetMs;
  let total = 0;
  let count: number;
  do {
    count = await core.hot.transaction((session) => summariseHalts(core, session));
    count += await core.hot.transaction((session) => announceNotices(core, session, hasMail));
    count += await core.hot.transaction((session) => announceFailures(core, session));
    count += await core.hot.transaction((session) => announceRefusals(core, session));
    total += count;
  } while (count >= BUSY_ROUND_ROWS && performance.now() < endsAt);
  return total;
}
