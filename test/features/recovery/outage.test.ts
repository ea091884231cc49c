import { beforeAll, describe, expect, test } from '@jest/globals';
import { createDatabase } from '../../support/database.ts';
import { startReceiver } from '../../support/receiver.ts';
import { startTestService, useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';
import { disable, drained, ended, eventIdsAt, preview, recover, recoveryOf } from './support.ts';

/** What each preset leaves of the day: 12 events published while the receiver is down, then 12 while it is disabled. */
const PRESETS = {
  standard: { waiting: 24, failed: 0 },
  strict: { waiting: 0, failed: 12 },
  steady: { waiting: 9, failed: 3 },
  persistent: { waiting: 12, failed: 0 },
  doubling: { waiting: 0, failed: 24 },
};

describe('a day-long outage', () => {
  const service = useService();
  const hooks = {};
  let since;

  /** Waits for every attempt that may be made now. A webhook that is being probed leaves the rest waiting. */
  const settled = () =>
    until(async () => {
      const sql = `select from due, webhook w where w.id = webhook_id and at is null and disabled_at is null
        and (policy_name = 'standard' and (health->'incident'->>'failures')::int >= 50) is not true`;
      return (await service.deps.db.query(sql)).length === 0;
    });

  async function publishToAll() {
    await Promise.all(
      Object.values(hooks).map(async (hook) => hook.published.push(await service.api.publish(hook.tenantId))),
    );
    await settled();
  }

  beforeAll(async () => {
    since = service.now();
    for (const policy of Object.keys(PRESETS)) {
      const hook = await service.hook(
        ({ headers }) => (hook.isDown ? 500 : (hook.accepted.push(headers['webhook-id']), 200)),
        { policy },
      );
      hooks[policy] = Object.assign(hook, { isDown: false, accepted: [], published: [] });
    }
    for (let count = 0; count < 3; count++) await publishToAll();

    for (const hook of Object.values(hooks)) hook.isDown = true;
    for (let hour = 0; hour < 24; hour++) {
      if (hour === 12) for (const hook of Object.values(hooks)) await disable(service, hook.id);
      await publishToAll();
      await service.advance('1h');
      await settled();
    }
  }, 60_000);

  test.each(Object.entries(PRESETS))('under %s, every event arrives exactly once', async (policy, left) => {
    const hook = hooks[policy];
    const count = async (...status) => (await service.api.deliveries({ webhookId: hook.id, status }, 'id')).length;
    expect({ waiting: await count('PENDING', 'ATTEMPTING'), failed: await count('FAILED') }).toEqual(left);
    expect(hook.accepted).toEqual(hook.published.slice(0, 3));
    expect((await preview(service.api, hook.id, { since })).total).toBe(24);

    hook.isDown = false;
    const { id } = await recover(service.api, hook.id, { since, ratePerSecond: 50 });
    hook.published.push(await service.api.publish(hook.tenantId));
    expect(await ended(service, id, 500)).toMatchObject({ status: 'DONE', total: 24, queued: 24 });
    await drained(service, hook.id);
    expect(hook.accepted.toSorted()).toEqual(hook.published);
    expect(await service.api.webhook(hook.id, 'status')).toEqual({ status: 'ACTIVE' });
  });
});

test('a recovery goes on after a restart, and does not make up for the time away', async () => {
  const database = await createDatabase();
  const receiver = await startReceiver();
  const endpoint = receiver.endpoint();
  let service = await startTestService({ databaseUrl: database.url });
  try {
    const hook = await service.api.createWebhook({ url: endpoint.url });
    await disable(service, hook.id);
    const held = await service.api.publishMany(hook.tenantId, 4);
    const { id } = await recover(service.api, hook.id, { ratePerSecond: 0.01 });
    await endpoint.received(1);
    await service.stop();

    service = await startTestService({ databaseUrl: database.url });
    await service.advance('1d');
    await endpoint.received(2);
    expect(await recoveryOf(service.api, id)).toMatchObject({ status: 'RUNNING', queued: 2 });
    await ended(service, id, 100_000);
    await drained(service, hook.id);
    expect(eventIdsAt(endpoint)).toEqual(held);
  } finally {
    await service.stop();
    await receiver.close();
    await database.drop();
  }
});
