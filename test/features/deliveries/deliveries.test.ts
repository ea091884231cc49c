import { describe, expect, jest, test } from '@jest/globals';
import pg from 'pg';
import { useService } from '../../support/service.ts';
import { eventually, until } from '../../support/until.ts';

const service = useService();

const settled = (webhookId: string, status: string, count = 1) =>
  until(async () => {
    const deliveries = await service.api.deliveries({ webhookId, status: [status] });
    return deliveries.length === count && deliveries;
  });

describe('acting on a delivery', () => {
  test('retry starts a new cycle of a failed delivery, and enables its webhook', async () => {
    const hook = await service.hook(400, { policy: 'strict' });
    await service.api.publish(hook.tenantId);
    const [{ id: deliveryId }] = await settled(hook.id, 'FAILED');
    await service.api.mutate('disable', { webhookId: hook.id });
    hook.answer = 200;

    const retried = await service.api.mutate('retry', { deliveryId }, 'status cycle attemptCount finishedAt');
    expect(retried).toEqual({ status: 'PENDING', cycle: 2, attemptCount: 0, finishedAt: null });
    const [{ attempts }] = await settled(hook.id, 'DELIVERED');
    expect(attempts).toMatchObject([
      { cycle: 1, number: 1, isSuccessful: false },
      { cycle: 2, number: 1, isSuccessful: true },
    ]);
    await expect(service.api.mutate('retry', { deliveryId })).rejects.toMatchObject({ code: 'CONFLICT' });
  });

  test('retryFailed takes every failure, or those since a time', async () => {
    const hook = await service.hook(400, { policy: 'strict' });
    await service.api.publishMany(hook.tenantId, 3);
    await settled(hook.id, 'FAILED', 3);
    await service.advance('1h');
    const since = service.now().toISOString();
    await service.api.publishMany(hook.tenantId, 2);
    await settled(hook.id, 'FAILED', 5);
    hook.answer = 200;

    expect(await service.api.mutate('retryFailed', { webhookId: hook.id, since }, 'retried')).toEqual({ retried: 2 });
    expect(await service.api.mutate('retryFailed', { webhookId: hook.id }, 'retried')).toEqual({ retried: 3 });
    await settled(hook.id, 'DELIVERED', 5);
    expect(hook.requests).toHaveLength(10);
  });

  test('attemptNow skips the wait, cancelDelivery ends it, and replay sends the same event anew', async () => {
    const hook = await service.hook(500, { policy: 'persistent' });
    await service.api.publish(hook.tenantId);
    const [{ id: deliveryId, waitingFor }] = await settled(hook.id, 'ATTEMPTING');
    expect(waitingFor).toBe('BACKOFF');
    await service.api.mutate('attemptNow', { deliveryId });
    await eventually(async () => expect(await settled(hook.id, 'ATTEMPTING')).toMatchObject([{ attemptCount: 2 }]));

    const cancelled = await service.api.mutate(
      'cancelDelivery',
      { deliveryId },
      'status nextAttemptAt lastAttempt { errorCode }',
    );
    expect(cancelled).toEqual({ status: 'FAILED', nextAttemptAt: null, lastAttempt: { errorCode: 'HALTED' } });
    for (const name of ['cancelDelivery', 'attemptNow']) {
      await expect(service.api.mutate(name, { deliveryId })).rejects.toMatchObject({ code: 'CONFLICT' });
    }

    hook.answer = 200;
    const replayed = await service.api.mutate('replay', { deliveryId });
    const [first, , third] = await hook.received(3);
    expect(third.body).toBe(first.body);
    expect(third.headers).toMatchObject({
      'webhook-id': first.headers['webhook-id'],
      'webhook-delivery-id': replayed.id,
    });
    expect(replayed.id).not.toBe(deliveryId);
  });
});

describe('lists', () => {
  async function pages(list: string, filter: object, first: number) {
    const ids = [];
    const type = { deliveries: 'Delivery', events: 'Event', attempts: 'Attempt' }[list];
    for (let pageInfo = { hasNextPage: true, endCursor: null }; pageInfo.hasNextPage;) {
      const page = await service.api.call(
        `query ($filter: ${type}Filter, $after: String) {
          ${list}(filter: $filter, first: ${first}, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } }
        }`,
        { filter, after: pageInfo.endCursor },
      );
      ids.push(...page.nodes.map(({ id }) => id));
      ({ pageInfo } = page);
    }
    return ids;
  }

  test('rows made in one millisecond are neither repeated nor missed', async () => {
    const { id, tenantId } = await service.hook(200, { format: 'BATCH' });
    const eventIds = await service.api.publishMany(tenantId, 60);
    await settled(id, 'DELIVERED', 60);
    expect(await pages('events', { tenantId }, 7)).toEqual(eventIds.toReversed());
    for (const list of ['deliveries', 'attempts']) {
      const whole = await pages(list, { tenantId }, 100);
      expect(new Set(whole).size).toBe(60);
      expect(await pages(list, { tenantId }, 7)).toEqual(whole);
    }
  });

  test('each filter narrows as it says', async () => {
    const statuses = { ok: 200, made: 201, gone: 404, busy: 503 };
    const hook = await service.hook(({ headers }) => statuses[headers['webhook-event-type']], { policy: 'strict' });
    const { tenantId } = hook;
    const ids = {};
    for (const type of Object.keys(statuses))
      ids[await service.api.publish(tenantId, { type, idempotencyKey: `key-${type}` })] = type;
    await eventually(async () => expect(await pages('attempts', { tenantId }, 100)).toHaveLength(4));
    await service.advance('1s');
    const middle = service.now();
    await service.api.call('mutation { pauseSending { isPaused } }');
    ids[await service.api.publish(tenantId, { type: 'new' })] = 'new';

    const cases: [object, string[]][] = [
      [{}, ['ok', 'made', 'gone', 'busy', 'new']],
      [{ status: ['DELIVERED'] }, ['ok', 'made']],
      [{ status: ['FAILED', 'PENDING'] }, ['gone', 'new']],
      [{ status: ['ATTEMPTING', 'DELIVERED'] }, ['ok', 'made', 'busy']],
      [{ responseStatus: 200 }, ['ok']],
      [{ responseStatus: 201 }, ['made']],
      [{ responseStatus: 503, status: ['ATTEMPTING'] }, ['busy']],
      [{ eventType: ' gone ' }, ['gone']],
      [{ eventId: Object.keys(ids)[1] }, ['made']],
      [{ idempotencyKey: 'key-busy' }, ['busy']],
      [{ since: middle }, ['new']],
      [{ until: middle, status: ['FAILED'] }, ['gone']],
    ];
    for (const owner of [{ tenantId }, { webhookId: hook.id }]) {
      for (const [filter, types] of cases) {
        const found = await service.api.deliveries({ ...owner, ...filter }, 'eventId');
        expect([filter, found.map(({ eventId }) => ids[eventId])]).toEqual([filter, types]);
      }
    }
    for (const [filter, count] of [
      [{ isSuccessful: false }, 2],
      [{ isSuccessful: true }, 2],
      [{ responseStatus: 404 }, 1],
      [{ since: middle }, 0],
    ] as const) {
      expect(await pages('attempts', { webhookId: hook.id, ...filter }, 100)).toHaveLength(count);
    }
    expect(await pages('events', { tenantId, type: 'ok', idempotencyKey: 'key-ok', until: middle }, 100)).toEqual([
      Object.keys(ids)[0],
    ]);
    await service.api.call('mutation { resumeSending { isPaused } }');
  });

  test.each([
    ['first: 0', 'first: is 0'],
    ['first: 101', 'first: is 101'],
    ['after: "junk"', 'after: is not a cursor'],
    [`after: "${Buffer.from('["attempt","soon","a",1,1,true]').toString('base64url')}"`, 'after: is not a cursor'],
    ['filter: { since: "2027-01-01" }', 'offset'],
    ['filter: { responseStatus: 70000 }', 'filter.responseStatus'],
  ])('%s is refused', async (argument, message) => {
    await expect(service.api.call(`{ attempts(${argument}) { nodes { id } } }`)).rejects.toThrow(message);
  });

  test('nested fields cost as many statements for 40 rows as for 2', async () => {
    const { id, tenantId } = await service.hook();
    await service.api.publishMany(tenantId, 40);
    await settled(id, 'DELIVERED', 40);
    const statements = jest.spyOn(pg.Client.prototype, 'query');
    async function count(first: number) {
      statements.mockClear();
      await service.api.call(`{ deliveries(filter: { webhookId: "${id}" }, first: ${first}) { nodes {
        event { payload deliveries { nodes { id } } } webhook { policy { name } } lastAttempt { requestBody requestHeaders { name } delivery { id } }
      } } }`);
      return statements.mock.calls.length;
    }
    // The service's own jobs make a few statements meanwhile.
    await eventually(async () => expect(await count(40)).toBe(await count(2)));
    statements.mockRestore();
  });
});
