import { expect, test } from '@jest/globals';
import { useService } from '../../support/service.ts';

const service = useService();

const eventsOf = async (webhookId: string) =>
  (await service.api.deliveries({ webhookId }, 'eventId')).map(({ eventId }) => eventId);

test('a webhook is sent what its filter matches, fails what it cannot decide on, and its neighbour gets everything', async () => {
  const { api } = service;
  const picky = await service.hook(200, { filter: ' payload.total > 100\n' });
  const plain = await service.hook(200, { tenantId: picky.tenantId });
  const payloads = ['{"total":101}', '{"total":100}', '{}', '{"total":"many"}'].map((payload) => ({ payload }));
  const ids = await api.publishMany(picky.tenantId, payloads);
  expect(await eventsOf(picky.id)).toEqual([ids[0], ids[3]]);
  expect((await api.deliveries({ webhookId: picky.id }, 'status'))[1]).toEqual({ status: 'FAILED' });
  expect(await eventsOf(plain.id)).toEqual(ids);
  expect(await api.webhook(picky.id, 'filter')).toEqual({ filter: 'payload.total > 100' });
});

test('a change holds for the next event, a bad one is refused, and a blank one clears it', async () => {
  const { api } = service;
  const hook = await service.hook(200, { filter: 'false' });
  await api.publish(hook.tenantId);
  await expect(api.updateWebhook(hook.id, { filter: 'payload.' })).rejects.toMatchObject({ code: 'BAD_USER_INPUT' });
  await api.publish(hook.tenantId);
  expect(await api.updateWebhook(hook.id, { filter: ' ' }, 'filter')).toEqual({ filter: null });
  const id = await api.publish(hook.tenantId);
  expect(await eventsOf(hook.id)).toEqual([id]);
});

test("one tenant's slow filter does not hold up a call that came after it", async () => {
  const slow = await service.hook(200, { filter: 'payload.exists(a, payload.exists(b, a > b))' });
  const payload = JSON.stringify(Array(80).fill(1));
  const padded = payload + ' '.repeat(30_000);
  const finished: string[] = [];
  const publish = async (tenantId: string, count: number) => {
    const results = await service.deps.intake.publish(Array(count).fill({ tenantId, type: 'a', payload: padded }));
    finished.push(tenantId);
    return results.map(({ deliveryCount }) => deliveryCount);
  };
  // In one turn, and small enough to share a commit.
  const [counts] = await Promise.all([publish(slow.tenantId, 100), publish('quick', 1)]);
  expect(finished).toEqual(['quick', slow.tenantId]);
  expect(counts).toEqual(Array(100).fill(0));
});

test('testFilter says why a filter cannot decide', async () => {
  const verdict = (payload: string) =>
    service.api.call(
      'query ($payload: JSONText!) { testFilter(filter: "payload.n > 1", type: "a", payload: $payload) { matches error } }',
      { payload },
    );
  expect(await verdict('{"n":1}')).toEqual({ matches: false, error: null });
  expect(await verdict('{"n":"x"}')).toEqual({ matches: false, error: expect.stringContaining('string') });
});
