import { byId } from '../../base/collections.ts';
import { isOperational } from '../../base/event-types.ts';
import type { Session } from '../../db/database.ts';
import { lockFailing, readFailing, readLastRequests, type FailingWebhook } from '../../db/incidents.ts';
import { saveHealth } from '../../db/queue/health.ts';
import { announceOverdue, noticeDueMs, type Fault } from '../../policies/index.ts';
import type { Core } from '../core.ts';
import { raiseNotices, reportFaults } from '../notices.ts';

const WEBHOOKS_AT_ONCE = 500;

function overdueOf({ policies, clock }: Core, webhooks: FailingWebhook[], faults: Fault[]): FailingWebhook[] {
  return webhooks.filter((one) => noticeDueMs(policies.edition.assignedTo(one), one.health, faults) <= clock.now());
}

async function announce(core: Core, session: Session, ids: string[]): Promise<number> {
  const requests = byId(await readLastRequests(session, ids));
  // A result may have been recorded since these were read, so the policy is asked again under the lock.
  const announced = overdueOf(core, await lockFailing(session, ids), []).map(({ webhookId, tenantId, health }) => {
    const last = requests.get(webhookId) ?? null;
    const { notice, ...after } = announceOverdue(health, last, core.clock.now());
    const isQuiet = last !== null && isOperational(last.eventType);
    return { id: webhookId, health: after.health, notice: { ...notice, tenantId, webhookId, isQuiet } };
  });
  await saveHealth(session, announced);
  await raiseNotices(
    core,
    session,
    announced.map(({ notice }) => notice),
  );
  return announced.length;
}

/** Raises the "failing" notices whose time has come with no attempt to bring them. Returns how many. */
export async function raiseOverdueNotices(core: Core): Promise<number> {
  let total = 0;
  for (let afterId: string | undefined = ''; afterId !== undefined;) {
    const page = await readFailing(core.hot, afterId, WEBHOOKS_AT_ONCE);
    const faults: Fault[] = [];
    const ids = overdueOf(core, page, faults).map(({ webhookId }) => webhookId);
    if (ids.length > 0) total += await core.hot.transaction((session) => announce(core, session, ids));
    await reportFaults(core, core.hot, faults);
    afterId = page[WEBHOOKS_AT_ONCE - 1]?.webhookId;
  }
  return total;
}
