import { randomUUID } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { compilePatterns } from '../../../src/base/event-types.ts';
import { findWithheld } from '../../../src/db/grants.ts';
import { findWithdrawals } from '../../../src/queue/sql/withdrawals.ts';
import { startTestService, useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';
import { disable, drained, ended, eventIdsAt, preview, recover } from '../recovery/support.ts';
import { saveTenant } from '../tenants/support.ts';

const service = useService({
  policies: {
    slow: { backoff: { use: 'table', delays: ['1d'] }, responses: { use: 'status-rules', terminal: ['400'] } },
  },
  defaultPolicy: 'slow',
});

const saveType = (input: object) =>
  service.api.call(
    'mutation ($input: SaveEventTypeInput!) { saveEventType(input: $input) { restricted deprecated } }',
    { input },
  );
const grant = (tenantId: string, grantedEvents: string[] | null) =>
  saveTenant(service.api, tenantId, { grantedEvents });
const whyNot = (webhookId: string, eventId: string) =>
  service.api.call(`{ whyNot(webhookId: "${webhookId}", eventId: "${eventId}") { reason } }`);

async function newType(restricted = true) {
  const name = `beta.${randomUUID()}`;
  await saveType({ name, restricted });
  return name;
}

test('a flag that is left out is kept, and null clears it', async () => {
  expect(await saveType({ name: 'flags' })).toEqual({ restricted: false, deprecated: false });
  await saveType({ name: 'flags', restricted: true, deprecated: true });
  expect(await saveType({ name: 'flags', description: 'New' })).toEqual({ restricted: true, deprecated: true });
  expect(await saveType({ name: 'flags', restricted: null })).toEqual({ restricted: false, deprecated: true });
});

test('each change holds for the next event in another process, with channels or without', async () => {
  const other = await startTestService({ databaseUrl: service.databaseUrl, policies: { slow: {} } }, { role: 'api' });
  try {
    const type = await newType(false);
    const { tenantId } = await service.hook();
    await service.hook(200, { tenantId, channels: ['eu'] });
    const count = async () =>
      (await other.api.deliveries({ eventId: await other.api.publish(tenantId, { type, channels: ['eu'] }) })).length;
    expect(await count()).toBe(2);
    await saveType({ name: type, restricted: true });
    expect(await count()).toBe(0);
    await grant(tenantId, ['beta.*']);
    expect(await count()).toBe(2);
    await grant(tenantId, null);
    expect(await count()).toBe(0);
    await saveType({ name: type, restricted: false });
    expect(await count()).toBe(2);
  } finally {
    await other.stop();
  }
});

test('the database reads a grant as routing does', async () => {
  const types = ['g.a_b', 'g.axb', 'g.100%', 'g.1000', 'g.a\\b', 'G.a_b'];
  for (const name of types) await saveType({ name, restricted: true });
  for (const pattern of ['*', 'g.a_b', 'g.a_*', '*%', 'g.a\\*', 'g.**b', 'g', '*\\']) {
    await grant('patterns', [pattern]);
    const withheld = await findWithheld(service.deps.db, 'patterns', types);
    expect([pattern, types.filter((type) => !withheld.has(type))]).toEqual([
      pattern,
      types.filter(compilePatterns([pattern])),
    ]);
  }
});

test('an event without a grant is kept from recovery until there is one', async () => {
  const type = await newType();
  const hook = await service.hook();
  const since = service.now();
  await disable(service, hook.id);
  const [withheld, plain] = await service.api.publishMany(hook.tenantId, [{ type }, {}]);
  expect(await whyNot(hook.id, withheld!)).toEqual({ reason: 'NOT_GRANTED' });
  for (const expected of [[plain], [plain, withheld]]) {
    expect((await preview(service.api, hook.id, { since })).total).toBe(1);
    await ended(service, (await recover(service.api, hook.id, { since })).id);
    await drained(service, hook.id);
    expect(eventIdsAt(hook)).toEqual(expected);
    await grant(hook.tenantId, [type]);
  }
});

test.each(['the grant is withdrawn', 'the type becomes restricted'])(
  'when %s, waiting deliveries are halted, and not even an admin can resend them',
  async (change) => {
    const { api } = service;
    const isWithdrawn = change.includes('grant');
    const type = await newType(isWithdrawn);
    const [hook, granted] = [await service.hook(500), await service.hook(500)];
    await grant(granted.tenantId, [type]);
    if (isWithdrawn) await grant(hook.tenantId, [type]);
    await api.publishMany(hook.tenantId, [{ type }, {}]);
    await api.publish(granted.tenantId, { type });
    const statuses = async ({ id } = hook) => (await api.deliveries({ webhookId: id })).map(({ status }) => status);
    await until(async () => ![...(await statuses()), ...(await statuses(granted))].includes('PENDING'));

    await (isWithdrawn ? grant(hook.tenantId, []) : saveType({ name: type, restricted: true }));
    expect(await statuses()).toEqual(['FAILED', 'ATTEMPTING']);
    expect(await statuses(granted)).toEqual(['ATTEMPTING']);
    const [{ id: deliveryId, eventId }] = await api.deliveries({ webhookId: hook.id });
    expect(await whyNot(hook.id, eventId)).toEqual({ reason: 'NOT_GRANTED' });
    for (const name of ['retry', 'replay'])
      await expect(api.mutate(name, { deliveryId })).rejects.toThrow('grantedEvents');
    const retryFailed = () => api.mutate('retryFailed', { webhookId: hook.id }, 'retried');
    expect(await retryFailed()).toEqual({ retried: 0 });
    await grant(hook.tenantId, [type]);
    expect(await retryFailed()).toEqual({ retried: 1 });
  },
);

test.each(['the grant is withdrawn', 'the type becomes restricted'])(
  'when %s and the mutation breaks off after its commit, a job halts the rest',
  async (change) => {
    const { api, deps } = service;
    const isWithdrawn = change.includes('grant');
    const type = await newType(isWithdrawn);
    const hook = await service.hook(500);
    if (isWithdrawn) await grant(hook.tenantId, [type]);
    await api.publishMany(hook.tenantId, [{ type }, {}]);
    const statuses = async () => (await api.deliveries({ webhookId: hook.id })).map(({ status }) => status);
    await until(async () => !(await statuses()).includes('PENDING'));

    await deps.db.query('alter table attempt add constraint no_halts check (not is_halt) not valid');
    const changing = isWithdrawn ? grant(hook.tenantId, []) : saveType({ name: type, restricted: true });
    await expect(changing).rejects.toMatchObject({ code: 'INTERNAL_SERVER_ERROR' });
    expect(await statuses()).toEqual(['ATTEMPTING', 'ATTEMPTING']);
    await deps.db.query('alter table attempt drop constraint no_halts');

    await until(async () => (await findWithdrawals(deps.db)).length === 0);
    expect(await statuses()).toEqual(['FAILED', 'ATTEMPTING']);
  },
);

test('the logged body of a batch is not shown once it holds a withheld event', async () => {
  const type = await newType(false);
  const hook = await service.hook(200, { format: 'BATCH' });
  const key = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: hook.tenantId });
  await service.api.publishMany(hook.tenantId, [{ type }, {}]);
  await drained(service, hook.id);
  const attempts = async () => (await key.call('{ attempts { nodes { requestBody } } }')).nodes;
  expect(await attempts()).toEqual(Array(2).fill({ requestBody: expect.stringContaining(type) }));
  await saveType({ name: type, restricted: true });
  expect(await attempts()).toEqual([{ requestBody: null }]);
});

test("a tenant's key may publish only what is granted, and learns nothing of the schema", async () => {
  await saveType({ name: 'audit.logged', restricted: true, schema: '{"required":["actor"]}' });
  const key = await service.api.withKey({ scopes: ['EVENTS_PUBLISH'], tenantId: 'publisher' });
  await expect(key.publishMany(null, [{}, { type: ' audit.logged' }])).rejects.toMatchObject({
    code: 'FORBIDDEN',
    message: 'inputs[1].type: this key may not publish "audit.logged". Use another type.',
  });
  const headers = { authorization: `Bearer ${key.token}`, 'content-type': 'application/json' };
  const overHttp = await fetch(`${service.url}/v1/events?type=audit.logged`, { method: 'POST', headers, body: '{}' });
  expect(overHttp.status).toBe(403);
  await grant('publisher', ['audit.*']);
  expect(await key.publish(null, { type: 'audit.logged', payload: '{"actor":1}' })).toMatch(/^evt_/);
});

test('a restricted type cannot be deleted, which would open its events', async () => {
  const name = await newType();
  await expect(service.api.mutate('deleteEventType', { name }, 'name')).rejects.toThrow('restricted: false first');
});

test.each([
  [[''], 'grantedEvents[0]: is empty'],
  [['a', 'b,c'], 'grantedEvents[1]: looks like a list'],
  [Array.from({ length: 1001 }, String), 'Give at most 1000'],
])('bad grants are refused (%#)', (patterns, message) => expect(grant('bad', patterns)).rejects.toThrow(message));
