import { byId } from '../../base/collections.ts';
import { isOperational } from '../../base/event-types.ts';
import type { Session } from '../../db/database.ts';
import { announceOverdue, noticeDueMs, type ModuleFault } from '../../policies/index.ts';
import { raiseNotices, reportModuleFaults, saveHealth } from '../../queue/index.ts';
import type { NoticeDeps } from './deps.ts';
import { lockFailing, readFailing, readLastRequests, type FailingWebhook } from './sql/incidents.ts';

const WEBHOOKS_AT_ONCE = 500;

function overdueOf(
  { policies, clock }: NoticeDeps,
  webhooks: FailingWebhook[],
  faults: ModuleFault[],
): FailingWebhook[] {
  return webhooks.filter((one) => noticeDueMs(policies.snapshot.assignedTo(one), one.health, faults) <= clock.now());
}

async function announce(deps: NoticeDeps, session: Session, ids: string[]): Promise<number> {
  const requests = byId(await readLastRequests(session, ids));
  // A result may have been recorded since these were read, so the policy is asked again under the lock.
  const announced = overdueOf(deps, await lockFailing(session, ids), []).map(({ webhookId, tenantId, health }) => {
    const last = requests.get(webhookId) ?? null;
    const { notice, ...after } = announceOverdue(health, last, deps.clock.now());
    const isQuiet = last !== null && isOperational(last.eventType);
    return { id: webhookId, health: after.health, notice: { ...notice, tenantId, webhookId, isQuiet } };
  });
  await saveHealth(session, announced);
  await raiseNotices(
    deps,
    session,
    announced.map(({ notice }) => notice),
  );
  return announced.length;
}

/** Raises the "failing" notices that fall due by time alone, between two attempts. Returns how many. */
export async function raiseOverdueNotices(deps: NoticeDeps): Promise<number> {
  let total = 0;
  for (let afterId: string | undefined = ''; afterId !== undefined;) {
    const page = await readFailing(deps.hot, afterId, WEBHOOKS_AT_ONCE);
    const faults: ModuleFault[] = [];
    const ids = overdueOf(deps, page, faults).map(({ webhookId }) => webhookId);
    if (ids.length > 0) total += await deps.hot.transaction((session) => announce(deps, session, ids));
    await reportModuleFaults(deps, deps.hot, faults);
    afterId = page[WEBHOOKS_AT_ONCE - 1]?.webhookId;
  }
  return total;
}
