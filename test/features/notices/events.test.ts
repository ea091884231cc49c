import { describe, expect, test } from '@jest/globals';
import { inSlices } from '../../../src/base/time-slices.ts';
import { OPERATOR_TENANT } from '../../../src/entities/tenant.ts';
import { dispatchNotices } from '../../../src/jobs/notices.ts';
import { raiseNotices } from '../../../src/queue/raise-notices.ts';
import type { Endpoint } from '../../support/receiver.ts';
import { useService } from '../../support/service.ts';
import { eventually, until } from '../../support/until.ts';
import { BRITTLE, noticeAbout, noticesOf, settle } from './support.ts';

const service = useService({
  policies: {
    brittle: BRITTLE,
    patient: {
      ...BRITTLE,
      notify: { use: 'thresholds', afterAttempts: 3 },
      backoff: { use: 'table', delays: Array(6).fill('1m') },
    },
  },
  defaultPolicy: 'brittle',
});

const watch = (tenantId: string, subscribedEvents = ['hookwright.*'], status = 200) =>
  service.hook(status, { tenantId, subscribedEvents });
const bodiesOf = ({ requests }: Endpoint) => requests.map(({ body }) => JSON.parse(body));
const kindsOf = async (filter: object) => (await noticesOf(service.api, filter)).map(({ kind }) => kind);

async function operationalTypes(tenantId: string) {
  const sql = `select type from event where tenant_id = $1 and type like 'hookwright.%' order by type`;
  return (await service.deps.db.query<{ type: string }>(sql, [tenantId])).map(({ type }) => type);
}

async function send(tenantId: string, count = 1) {
  const ids = await service.api.publishMany(tenantId, count);
  await settle(service, tenantId);
  return ids;
}

describe('notices', () => {
  test('1,000 failures in one incident make one notice, and one event for each delivery', async () => {
    const hook = await service.hook(500, { maxConcurrency: 64 });
    const watcher = await service.hook(200, {
      tenantId: hook.tenantId,
      subscribedEvents: ['hookwright.delivery.failed'],
      format: 'BATCH',
    });
    const eventIds = await service.api.publishMany(hook.tenantId, 1000);
    // Three more runners than Agenda's own take from the same rows.
    await Promise.all([1, 2, 3].map(() => settle(service, hook.tenantId)));
    expect(await kindsOf({ tenantId: hook.tenantId })).toEqual(['FAILING']);
    expect(
      bodiesOf(watcher)
        .flat()
        .map(({ data }) => data.event_id)
        .sort(),
    ).toEqual(eventIds);
  });

  test('one event that always fails among successes makes one notice', async () => {
    const hook = await service.hook(({ body }) => (body.includes('poison') ? 500 : 200), { policy: 'patient' });
    const eventId = await service.api.publish(hook.tenantId, { payload: '"poison"' });
    for (let round = 1; round <= 7; round++) {
      await until(async () => (await service.api.deliveries({ eventId }))[0].attemptCount === round);
      await service.api.publish(hook.tenantId);
      await until(async () => (await service.api.webhook(hook.id)).status === 'ACTIVE');
      await service.advance('61s');
    }
    expect(await kindsOf({ tenantId: hook.tenantId })).toEqual(['FAILING']);
  });

  test('the list filters, and shows each key only what is its own', async () => {
    const [one, other] = [await service.hook(500), await service.hook(410)];
    await Promise.all([send(one.tenantId), send(other.tenantId)]);
    await service.advance('1s');
    const since = service.now();
    await raiseNotices(service.deps, service.deps.db, [
      { tenantId: null, webhookId: null, kind: 'MODULE_FAULT', message: 'For the operator', isQuiet: true },
    ]);

    expect(await noticesOf(service.api, { webhookId: one.id }, 'kind webhook { id }')).toEqual([
      { kind: 'FAILING', webhook: { id: one.id } },
    ]);
    expect(await kindsOf({ tenantId: other.tenantId, kind: ['DISABLED', 'RECOVERED'] })).toEqual(['DISABLED']);
    expect(await kindsOf({ tenantId: one.tenantId, since })).toEqual([]);
    expect(await kindsOf({ kind: ['MODULE_FAULT'], since })).toEqual(['MODULE_FAULT']);
    expect(await kindsOf({ kind: ['MODULE_FAULT'], until: since })).toEqual([]);

    const confined = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: one.tenantId });
    expect(await noticesOf(confined)).toMatchObject([{ webhookId: one.id }]);
    expect(await noticesOf(confined, { webhookId: other.id })).toEqual([]);
    const unconfined = await service.api.withKey({ scopes: ['WEBHOOKS_READ'] });
    expect(await noticesOf(unconfined, { webhookId: one.id })).toHaveLength(1);
    expect(await noticesOf(unconfined, { kind: ['MODULE_FAULT'] })).toEqual([]);
  });

  test('with no mail server and no subscriber, nothing is stored or left waiting', async () => {
    const hook = await service.hook(500, { notifyEmails: ['ops@example.com'] });
    const everything = await watch(hook.tenantId, ['*']);
    await send(hook.tenantId);
    expect(await noticesOf(service.api, { webhookId: hook.id })).toMatchObject([
      { isDispatched: true, emails: [], whyNotMailed: 'NO_MAIL_SERVER' },
    ]);
    expect(bodiesOf(everything)).toMatchObject([{ type: 'order.created' }]);
    expect([...(await operationalTypes(hook.tenantId)), ...(await operationalTypes(OPERATOR_TENANT))]).toEqual([]);
  });
});

describe('operational events', () => {
  test('reach those who name them, in the tenant and in that of the operator', async () => {
    const hook = await service.hook(500);
    const { id, tenantId, url } = hook;
    const own = await watch(tenantId);
    const operator = await watch(OPERATOR_TENANT, ['hookwright.webhook.failing', 'hookwright.webhook.recovered']);
    const stranger = await service.hook(200, { subscribedEvents: ['hookwright.*'] });
    const [eventId] = await send(tenantId);
    hook.answer = 200;
    await send(tenantId);
    hook.answer = 410;
    await service.api.publish(tenantId);
    await until(() => bodiesOf(own).some(({ type }) => type === 'hookwright.webhook.disabled'));

    const [failing] = await noticesOf(service.api, { tenantId });
    const about = { tenant_id: tenantId, webhook_id: id, url };
    const dataOf = (type: string) => bodiesOf(own).find((body) => body.type === `hookwright.${type}`).data;
    expect(dataOf('webhook.failing')).toEqual({
      ...about,
      occurred_at: failing.createdAt,
      message: failing.message,
      notice_id: failing.id,
    });
    expect(dataOf('webhook.recovered')).toMatchObject(about);
    expect(dataOf('webhook.disabled').message).toContain('410');
    expect(dataOf('delivery.failed')).toMatchObject({
      ...about,
      count: 1,
      event_id: eventId,
      event_type: 'order.created',
      response_status: 500,
      error_code: 'HTTP_STATUS',
      attempt_count: 1,
    });

    await operator.received(2);
    expect(bodiesOf(operator)).toMatchObject([{ data: about }, { data: about }]);
    expect(await operationalTypes(OPERATOR_TENANT)).toEqual([
      'hookwright.webhook.failing',
      'hookwright.webhook.recovered',
    ]);
    expect(await operationalTypes(stranger.tenantId)).toEqual([]);
    await service.api.mutate('deleteWebhook', { id: operator.id });
  });

  test('cannot be published', async () => {
    await expect(service.api.publish('acme', { type: ' hookwright.webhook.disabled' })).rejects.toMatchObject({
      code: 'BAD_USER_INPUT',
    });
  });

  test('cause no more when their own receiver fails', async () => {
    const { tenantId } = await service.hook(500);
    const watcher = await watch(tenantId, ['hookwright.*'], 500);
    await send(tenantId);
    expect(await kindsOf({ webhookId: watcher.id })).toEqual(['FAILING']);
    expect(await operationalTypes(tenantId)).toEqual(['hookwright.delivery.failed', 'hookwright.webhook.failing']);
  });

  test('cause no more when they are halted', async () => {
    const { tenantId } = await service.hook(500);
    const watcher = await watch(tenantId);
    await service.api.mutate('disable', { webhookId: watcher.id });
    await send(tenantId);
    await service.advance('10s');
    await eventually(async () =>
      expect(await noticesOf(service.api, { webhookId: watcher.id })).toMatchObject([
        { haltedCount: 2, isDispatched: true },
      ]),
    );
    expect(await operationalTypes(tenantId)).toEqual(['hookwright.delivery.failed', 'hookwright.webhook.failing']);
  });

  test("of a tenant whose filters never end hold up no other tenant's, and follow later", async () => {
    const [slow, quiet] = [await service.hook(200), await service.hook(500)];
    const [slowWatcher, quietWatcher] = [await watch(slow.tenantId), await watch(quiet.tenantId)];
    let isOver = false;
    const occupied = inSlices(
      slow.tenantId,
      (function* () {
        while (!isOver) yield;
      })(),
    );
    try {
      await raiseNotices(service.deps, service.deps.db, Array(3).fill(noticeAbout(slow)));
      await service.api.publish(quiet.tenantId);
      await quietWatcher.received(2);
      expect(slowWatcher.requests).toEqual([]);
    } finally {
      isOver = true;
      await occupied;
    }
    await slowWatcher.received(3);
  });

  test('tell of a filter that cannot decide, and mask the URL wherever it stands', async () => {
    const hook = await service.hook();
    await service.api.updateWebhook(hook.id, { url: `${hook.url}?token=sesame` });
    const watcher = await watch(hook.tenantId, ['hookwright.*.filter_undecided']);
    const others = ['hookwright.webhook.filter_undecide_', 'hookwright.%'];
    const stranger = await service.hook(200, { subscribedEvents: others });
    const notice = { kind: 'FILTER_UNDECIDED', message: 'See https://example.com/?key=sesame' };
    await raiseNotices(
      service.deps,
      service.deps.db,
      [hook, stranger].map((one) => ({ ...noticeAbout(one), ...notice })),
    );
    await watcher.received(1);
    expect(bodiesOf(watcher)).toMatchObject([
      {
        type: 'hookwright.webhook.filter_undecided',
        data: { url: `${hook.url}?token=****`, message: 'See https://example.com/?key=****' },
      },
    ]);
    expect(await operationalTypes(stranger.tenantId)).toEqual([]);
  });

  test('tell the operator alone of each refused outbox row, without its payload', async () => {
    const operator = await watch(OPERATOR_TENANT, ['hookwright.outbox.refused']);
    const { tenantId } = await watch('refusing');
    const ids = [];
    for (const payload of ['1', '"private"', '"secret"']) {
      const sql = `select hookwright.publish('a', $1, $2, 'same key') as id`;
      ids.push((await service.deps.db.query(sql, [payload, tenantId]))[0].id);
    }
    await operator.received(2);
    await settle(service, OPERATOR_TENANT);
    const events = bodiesOf(operator).map(({ data }) => data);
    expect(events.map(({ event_id }) => event_id).sort()).toEqual(ids.slice(1).sort());
    expect(events[0]).toMatchObject({ tenant_id: tenantId, event_type: 'a' });
    expect(JSON.stringify(events)).not.toMatch(/private|secret/);
    expect(await operationalTypes(tenantId)).toEqual([]);
    await service.api.mutate('deleteWebhook', { id: operator.id });
  });

  test('are published once although the transaction fails at first', async () => {
    const { tenantId } = await service.hook(500);
    await watch(tenantId);
    const { db } = service.deps;
    await db.query(`alter table event add constraint broken check (type not like 'hookwright.%') not valid`);
    await service.api.publish(tenantId);
    await eventually(() => expect(dispatchNotices(service.deps, {}).runOnce()).rejects.toThrow('broken'));
    await db.query('alter table event drop constraint broken');
    await settle(service, tenantId);
    expect(await operationalTypes(tenantId)).toEqual(['hookwright.delivery.failed', 'hookwright.webhook.failing']);
  });
});

describe('halts', () => {
  test('of a whole backlog make one notice and one event', async () => {
    const { id, tenantId } = await service.hook(200, { policy: 'standard' });
    const watcher = await watch(tenantId);
    await service.api.mutate('disable', { webhookId: id });
    await service.api.publishMany(tenantId, 2500);
    await service.api.mutate('deleteWebhook', { id });
    await settle(service, tenantId);
    await service.advance('10s');
    await watcher.received(1);
    expect(await noticesOf(service.api, { tenantId })).toMatchObject([
      { kind: 'HALTED', haltedCount: 2500, message: '2500 deliveries were halted. The webhook was deleted.' },
    ]);
    expect(await operationalTypes(tenantId)).toEqual(['hookwright.delivery.failed']);
    expect(bodiesOf(watcher)).toMatchObject([{ data: { webhook_id: id, count: 2500, error_code: 'HALTED' } }]);
  });

  test('that trickle in are summed up once an hour', async () => {
    const { id, tenantId } = await service.hook();
    await service.api.mutate('disable', { webhookId: id });
    const counts = async () => (await noticesOf(service.api, { tenantId })).map(({ haltedCount }) => haltedCount);
    for (let round = 0; round < 4; round++) {
      await service.api.publish(tenantId);
      await service.advance('2m');
      await eventually(async () => (await settle(service, tenantId), expect(await counts()).toEqual([1])));
    }
    await service.advance('1h');
    await eventually(async () => expect(await counts()).toEqual([1, 3]));
  });
});
