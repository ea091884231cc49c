import { expect } from '@jest/globals';
import { useService } from '../../support/service.ts';
import { eventually } from '../../support/until.ts';
import { disable, drained, ended, eventIdsAt, policies, recover } from './support.ts';

/** A service for one test file, and ways to put its webhooks behind. */
export function useRecoveries() {
  const service = useService({ policies });

  /** Publishes events while the receiver answers `status`, and waits for their first attempts. */
  async function publishInto(hook, status, events) {
    hook.answer = status;
    const ids = await service.api.publishMany(hook.tenantId, events);
    await eventually(async () => {
      expect(await service.api.deliveries({ webhookId: hook.id, status: ['PENDING'] }, 'id')).toEqual([]);
    });
    return ids;
  }

  function mend(hook) {
    hook.answer = 200;
    hook.requests.length = 0;
  }

  /** Recovers to the end, and returns the recovery and the events that it made arrive. */
  async function recoverAll(hook, input = {}, stepMs = 0) {
    mend(hook);
    const recovery = await ended(service, (await recover(service.api, hook.id, input)).id, stepMs);
    await drained(service, hook.id);
    return { recovery, arrived: eventIdsAt(hook) };
  }

  /** A disabled webhook that has skipped `events`. */
  async function skipping(events, input = {}) {
    const hook = await service.hook(200, { policy: 'mixed', ...input });
    await disable(service, hook.id);
    return Object.assign(hook, { missed: await service.api.publishMany(hook.tenantId, events) });
  }

  /** A disabled webhook that holds `events`. */
  const holding = (events, input = {}) => skipping(events, { policy: 'standard', ...input });

  return { service, publishInto, mend, recoverAll, skipping, holding };
}
