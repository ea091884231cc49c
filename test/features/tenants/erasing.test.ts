import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { OPERATOR_TENANT } from '../../../src/entities/tenant.ts';
import { eraseMarked } from '../../../src/features/tenants/erasure.ts';
import { eraseTenants } from '../../../src/jobs/tenants.ts';
import { gate } from '../../support/gate.ts';
import { useService } from '../../support/service.ts';
import { eventually, until } from '../../support/until.ts';
import { BRITTLE, startMailServer } from '../notices/support.ts';
import { refusedOf } from '../outbox/support.ts';
import { auditLog, findTenant, saveTenant } from './support.ts';

let smtp: Awaited<ReturnType<typeof startMailServer>>;
beforeAll(async () => void (smtp = await startMailServer()));
afterAll(() => smtp.close());
const service = useService(() => ({
  smtpUrl: smtp.url,
  mailFrom: 'webhooks@example.com',
  policies: { brittle: BRITTLE },
}));

const erase = (id: string) => service.api.mutate('eraseTenant', { id }, 'id erasingSince');
const runJob = () => eraseTenants(service.deps).runOnce();
const gone = (id: string) => until(async () => (await runJob(), (await findTenant(service.api, id)) === null));

/** For each table of the schema, how many rows hold any of the texts, in any column. */
async function traces(texts: string[]) {
  const { db } = service.deps;
  const tables = await db.query<{ name: string }>(
    `select tablename as name from pg_tables where schemaname = 'hookwright'`,
  );
  const counts = tables.map(
    ({ name }) => `select '${name}' as name, count(*) from "${name}" r where r::text like any($1)`,
  );
  const rows = await db.query<{ name: string; count: number }>(counts.join(' union all '), [
    texts.map((text) => `%${text}%`),
  ]);
  return Object.fromEntries(rows.filter(({ count }) => count > 0).map(({ name, count }) => [name, count]));
}

/** A tenant with rows in every table of the engine. Its id is also in its payloads, names and addresses. */
async function populate(tenantId: string, backlog: number) {
  const { api, deps } = service;
  await saveTenant(api, tenantId, { name: tenantId, contacts: [`${tenantId}@example.com`] });
  const key = await api.withKey({ scopes: ['EVENTS_PUBLISH', 'WEBHOOKS_WRITE'], tenantId });
  const batched = await service.hook(200, { tenantId, format: 'BATCH', subscribedEvents: ['order.*'] });
  const failing = await service.hook(500, { tenantId, policy: 'brittle', subscribedEvents: ['order.*'] });
  const held = await service.hook(200, { tenantId });
  await api.mutate('disable', { webhookId: held.id });
  const payload = JSON.stringify({ of: tenantId });
  const eventId = await key.publish(null, { payload, idempotencyKey: 'first' });
  for (const text of [payload, payload, '"refused"']) {
    await deps.db.query(`select hookwright.publish('bulk', $1, $2, $2)`, [text, tenantId]);
  }
  await api.publishMany(tenantId, Array(backlog).fill({ type: 'bulk', payload }));
  await deps.db.query('insert into removed_delivery (event_id, webhook_id, was_delivered) values ($1, $2, true)', [
    eventId,
    held.id,
  ]);
  await until(async () => (await refusedOf(api, tenantId)).length);
  await Promise.all([batched.received(1), until(() => smtp.mailsTo(`${tenantId}@example.com`).length)]);
  return { key, held, marks: [tenantId, eventId, batched.id, failing.id, held.id] };
}

test('erasing leaves nothing of a tenant but the record of it, and leaves its neighbour whole', async () => {
  const operator = await service.hook(200, { tenantId: OPERATOR_TENANT, subscribedEvents: ['hookwright.*'] });
  const [doomed, neighbour] = await Promise.all([populate('doomed', 2500), populate('neighbour', 3)]);
  await operator.received(4);
  await until(async () => (await traces(doomed.marks.slice(0, 1))).stat);
  const lasting = async (marks: string[]) => ({ ...(await traces(marks)), lane: 0, stat: 0, attempt_tally: 0 });
  const before = await lasting(neighbour.marks);
  expect(Object.keys(await traces(doomed.marks))).toEqual(
    expect.arrayContaining([
      'tenant',
      'api_key',
      'webhook',
      'event',
      'delivery',
      'due',
      'attempt',
      'batch',
      'removed_delivery',
      'event_alias',
      'refused_event',
      'notice',
      'mail',
      'audit_entry',
    ]),
  );

  const watch = await doomed.key.subscribe('subscription { webhookUpdated { id } }');
  expect(await erase(' doomed ')).toEqual({ id: 'doomed', erasingSince: expect.any(String) });
  await expect(doomed.key.publish(null)).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
  await until(() => watch.error);
  await watch.close();
  await gone('doomed');

  await eventually(async () => expect(await traces(doomed.marks)).toEqual({ audit_entry: 1 }));
  expect(await auditLog(service.api, { subjectId: 'doomed' })).toMatchObject([
    { action: 'eraseTenant', details: '{}' },
  ]);
  expect(await lasting(neighbour.marks)).toEqual(before);
  await service.api.mutate('enable', { webhookId: neighbour.held.id });
  await neighbour.key.publish(null);
  await neighbour.held.received(5);
  expect(doomed.held.requests).toEqual([]);
  await service.api.mutate('deleteWebhook', { id: operator.id });
});

test('erasing waits for a request in flight, takes nothing new meanwhile, and then frees the id', async () => {
  const { open, opened } = gate();
  const old = await service.hook(() => opened.then(() => 500), { tenantId: 'reused', maxConcurrency: 1 });
  await service.api.publishMany('reused', [{ idempotencyKey: 'k' }, {}]);
  await old.received(1);
  const { erasingSince } = await erase('reused');
  await runJob();
  expect(await erase('reused')).toMatchObject({ erasingSince });
  const uses = [
    () => service.hook(200, { tenantId: 'reused' }),
    () => saveTenant(service.api, 'reused'),
    () => service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: 'reused' }),
    () => service.api.mutate('enable', { webhookId: old.id }),
  ];
  for (const use of uses) await expect(use()).rejects.toMatchObject({ code: 'CONFLICT' });
  await service.api.publish('reused');
  open();
  await gone('reused');
  await eventually(async () => expect(await traces(['reused', old.id])).toEqual({ audit_entry: 1 }));
  await expect(erase('reused')).rejects.toMatchObject({ code: 'NOT_FOUND' });

  await service.api.publish('reused', { idempotencyKey: 'k', payload: '"another"' });
  const fresh = await service.hook(200, { tenantId: 'reused' });
  await service.api.publish('reused');
  await fresh.received(1);
  expect(old.requests).toHaveLength(1);
});

test('a publish that began before the erasure and commits after it is erased too', async () => {
  const { deps } = service;
  const hook = await service.hook(200, { tenantId: 'raced' });
  await service.api.mutate('disable', { webhookId: hook.id });
  // This caches the route, so the publish below takes no lock on the tenant.
  await service.api.publish('raced');
  await deps.hot.transaction(async (session) => {
    await deps.publisher.storeOrDefer(session, [
      {
        tenantId: 'raced',
        type: 'late',
        payload: '{}',
        idempotencyKey: null,
        orderingKey: null,
        messageId: null,
        channels: [],
        traceparent: null,
      },
    ]);
    await erase('raced');
    await eraseMarked(deps, 100);
    expect(await findTenant(service.api, 'raced')).not.toBeNull();
  });
  await gone('raced');
  await eventually(async () => expect(await traces(['raced', hook.id])).toEqual({ audit_entry: 1 }));
});

test('publishing that never stops does not keep an erasure from ending, and leaves no event without a tenant', async () => {
  const hook = await service.hook(200, { tenantId: 'busy' });
  await service.api.publish('busy', { payload: '"from before"' });
  let isPublishing = true;
  const publishers = [1, 2].map(async () => {
    while (isPublishing) await service.api.publish('busy');
  });
  await erase('busy');
  await until(async () => !(await findTenant(service.api, 'busy'))?.erasingSince).finally(() => (isPublishing = false));
  await Promise.all(publishers);
  await eventually(async () => {
    expect(await traces([hook.id, 'from before'])).toEqual({});
    expect(await service.deps.db.query('select from event where tenant_id not in (select id from tenant)')).toEqual([]);
  });
});

test('a test request that outlasts the erasure is audited without a trace of the tenant', async () => {
  const { open, opened } = gate();
  const hook = await service.hook(() => opened.then(() => 200), { tenantId: 'tested' });
  const sent = service.api.mutate('sendTest', { webhookId: hook.id }, 'error');
  await hook.received(1);
  await erase('tested');
  await gone('tested');
  open();
  await sent;
  expect(await auditLog(service.api, { action: 'sendTest' })).toMatchObject([
    { tenantId: null, subjectId: null, details: '{}' },
  ]);
});
