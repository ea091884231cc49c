import { groupBy } from '../../base/collections.ts';
import type { Session } from '../../db/database.ts';
import { raiseNotices } from '../raise-notices.ts';
import { markNoticed } from '../sql/body-templates.ts';
import type { NewNotice } from '../sql/notices.ts';
import { recordUnsent, type UnsentRow } from '../sql/record-attempts.ts';
import { unsentNotice } from '../unsent.ts';
import type { SenderDeps } from './deps.ts';
import type { CompletedRequest } from './request-sender.ts';

/** One transform has no second notice within this time. */
const NOTICE_EVERY_MS = 24 * 3_600_000;

/** Whether the result stands for no request, since no body could be made. */
export function isFailedTransform({ outcome }: CompletedRequest): boolean {
  return outcome.errorCode === 'TRANSFORM';
}

function rowOf({ lane, rows, outcome, url, endedMs }: CompletedRequest): UnsentRow {
  const { seq, deliveryId } = rows[0]!;
  const { name: policyName, version: policyVersion } = lane.policy;
  const { errorCode, error } = outcome;
  return { seq, deliveryId, url, errorCode, error, policyName, policyVersion, createdAt: endedMs };
}

function noticeOf({ lane, rows }: CompletedRequest): NewNotice {
  const { deliveryId: id, eventType } = rows[0]!;
  return unsentNotice('transform', { id, tenantId: lane.tenantId, webhookId: lane.id, eventType });
}

/** Fails the deliveries without asking their policy: trying again cannot help, and the receiver is not at fault. */
export async function recordFailedTransforms(
  deps: Pick<SenderDeps, 'clock' | 'ids'>,
  session: Session,
  results: CompletedRequest[],
): Promise<void> {
  if (results.length === 0) return;
  await recordUnsent(session, results.map(rowOf));
  const byTemplate = groupBy(results, ({ template }) => template!.id);
  const now = new Date(deps.clock.now());
  const since = new Date(now.getTime() - NOTICE_EVERY_MS);
  const noticed = await markNoticed(session, [...byTemplate.keys()], { since, now });
  await raiseNotices(
    deps,
    session,
    noticed.map((id) => noticeOf(byTemplate.get(id)![0]!)),
  );
}
