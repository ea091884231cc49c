import { expect, test } from '@jest/globals';
import { OPERATOR_TENANT } from '../../../src/entities/tenant.ts';
import { eventOfRefusal } from '../../../src/features/notices/operational-events.ts';
import { eraseMarked } from '../../../src/features/tenants/erasure.ts';
import { DELETE_WEBHOOKS, ERASING_STEPS, keyOfOperatorCopy } from '../../../src/features/tenants/sql/erasure.ts';
import { dump } from '../../resolvers/world.ts';
import { useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';
import { recover } from '../recovery/support.ts';
import { findTenant, saveTenant } from './support.ts';

// No job runs, so the rows that a job would consume are still there when the erasure comes.
const service = useService({}, { role: 'api' });

test('every table that refers to a tenant or its rows has an erasing step or a cascade', async () => {
  const tables = await service.deps.db.query<{ name: string }>(
    `select distinct relname as name from pg_class c join pg_attribute on attrelid = c.oid
     where relnamespace = 'hookwright'::regnamespace and relkind = 'r'
       and attname in ('tenant_id', 'webhook_id', 'event_id', 'delivery_id', 'notice_id', 'recovery_id')
       and not exists (select from pg_constraint where conrelid = c.oid and confdeltype = 'c')
     order by 1`,
  );
  const steps = [...ERASING_STEPS, DELETE_WEBHOOKS];
  const missed = tables.filter(({ name }) => !steps.some((step) => step.includes(`delete from ${name} `)));
  // Jobs empty these two within seconds: tallies of a webhook that has gone are dropped, and outbox rows are published.
  expect(missed.map(({ name }) => name)).toEqual(['attempt_tally', 'outbox']);
});

test("erasing removes a tenant's deferred events, filter incidents and recovering keys, and no one else's", async () => {
  const { api, deps } = service;
  await saveTenant(api, OPERATOR_TENANT);
  for (const tenantId of ['doomed', 'neighbour']) {
    const { id } = await service.hook(200, { tenantId });
    const recovery = await recover(api, id);
    await deps.db.query(`insert into filter_incident values ($1, $2, now())`, [id, tenantId]);
    await deps.db.query(`insert into recovering_key values ($1, $2, $3, '')`, [id, tenantId, recovery.id]);
    const refusal = eventOfRefusal({ id: deps.ids.next('evt'), tenantId, type: 'a', refusedAt: service.now() });
    for (const [ownerId, key] of [
      [tenantId, null],
      [OPERATOR_TENANT, keyOfOperatorCopy(id, 'ntc_1')],
      [OPERATOR_TENANT, refusal.idempotencyKey],
    ]) {
      await deps.db.query(
        `insert into deferred_event (is_checked, id, tenant_id, type, idempotency_key, payload)
       values (true, $1, $2, 'a', $3, $4)`,
        [deps.ids.next('evt'), ownerId, key, JSON.stringify(tenantId)],
      );
    }
  }

  await api.mutate('eraseTenant', { id: 'doomed' });
  await until(async () => (await eraseMarked(deps, 1000), (await findTenant(api, 'doomed')) === null));

  const kept = expect.stringContaining('neighbour');
  expect(await dump(deps, ['deferred_event', 'filter_incident', 'recovering_key'])).toEqual({
    deferred_event: [kept, kept, kept],
    filter_incident: [kept],
    recovering_key: [kept],
  });
});
