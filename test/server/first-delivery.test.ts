import { expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { startProcess } from '../support/process.ts';
import { useService } from '../support/service.ts';
import { eventually } from '../support/until.ts';

const service = useService();

test('an event reaches its receiver, signed so that the standard library verifies it', async () => {
  const hook = await service.hook();
  const eventId = await service.api.publish(hook.tenantId, { payload: '{"total":12}' });
  const [request] = await hook.received(1);
  expect(new Webhook(hook.secret).verify(request.body, request.headers)).toMatchObject({
    event_id: eventId,
    data: { total: 12 },
  });
});

test('a subscriber to another process sees a delivery fail, and Agenda retry it on real time', async () => {
  const other = await startProcess(service.databaseUrl, { args: ['--role', 'api'] });
  try {
    const hook = await service.hook(() => (hook.requests.length === 1 ? 500 : 200));
    const watch = await other.api.subscribe(
      `subscription { deliveryUpdated(filter: { webhookId: "${hook.id}" }) { status } }`,
    );
    await service.api.publish(hook.tenantId);
    await eventually(() =>
      expect(watch.updates.map(({ status }) => status)).toEqual(['PENDING', 'ATTEMPTING', 'DELIVERED']),
    );
    await watch.close();

    const [{ attempts }] = await other.api.deliveries({ webhookId: hook.id });
    expect(attempts).toMatchObject([{ responseStatus: 500 }, { responseStatus: 200 }]);
    expect(attempts[1].createdAt >= attempts[0].decision.retryAt).toBe(true);
  } finally {
    expect(await other.stop()).toBe(0);
  }
});
