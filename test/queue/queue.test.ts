import { describe, expect, jest, test } from '@jest/globals';
import pg from 'pg';
import { formBatch } from '../../src/queue/sql/batches.ts';
import { gate } from '../support/gate.ts';
import { eventually, until } from '../support/until.ts';
import { letSenderRun, noticesOf, range, reaches, settled, useStillService } from './support.ts';

const service = useStillService({
  policies: {
    // Enough attempts for one event to pass afterAttempts again and again.
    dogged: { extends: 'persistent', backoff: { use: 'table', delays: range(7).map(() => '1m') } },
    once: { extends: 'persistent', backoff: { use: 'table', delays: [] } },
  },
});

const count = async (from, values) => (await service.deps.db.query(`select count(*) from ${from}`, values))[0].count;
const kindsOf = async (hook) => (await noticesOf(service, hook, 0)).map(([kind]) => kind);
const lockWaits = () => count(`pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`, []);

/** Another client's transaction, which stays open until `work` is done. */
async function inTransaction(work, begin = 'begin') {
  const client = new pg.Client({ connectionString: service.databaseUrl, options: '-c search_path=hookwright' });
  await client.connect();
  try {
    await client.query(begin);
    const query = async (sql, values) => (await client.query(sql.text ?? sql, values)).rows;
    await work({ query });
    await client.query('commit');
  } finally {
    await client.end();
  }
}

test('a receiver that hangs while its events keep coming delays no other, even of its own tenant', async () => {
  const answer = gate();
  const hung = await service.hook(answer, { policy: 'persistent' });
  const well = await service.hook(200, { tenantId: hung.tenantId });
  for (let round = 1; round <= 3; round++) {
    await service.api.publishMany(hung.tenantId, 50);
    await well.received(50 * round);
  }
  expect(hung.requests).toHaveLength(2);
  await service.api.mutate('deleteWebhook', { id: hung.id });
  answer.open();
});

test('deleting a webhook halts a bounded part of its backlog in the call, and a job ends the rest', async () => {
  const hook = await service.hook(200, { ordered: true });
  await service.api.mutate('disable', { webhookId: hook.id });
  await service.api.publishMany(hook.tenantId, 2100);
  const { deliveries } = await service.api.mutate(
    'deleteWebhook',
    { id: hook.id },
    'deliveries(first: 1) { nodes { id } }',
  );
  await eventually(async () => expect(await count('due where webhook_id = $1', [hook.id])).toBe(0));
  expect(await count(`attempt where webhook_id = $1 and error = 'The webhook was deleted'`, [hook.id])).toBe(2100);
  // The rows of one transaction share their xmin.
  expect(await count('(select distinct xmin::text from attempt where webhook_id = $1) t', [hook.id])).toBe(2);
  expect(await service.api.call(`{ delivery(id: "${deliveries.nodes[0].id}") { status } }`)).toEqual({
    status: 'FAILED',
  });
  expect(hook.requests).toEqual([]);
});

test('a long transaction elsewhere does not stop delivery', async () => {
  const hook = await service.hook();
  await inTransaction(async ({ query }) => {
    await query('select txid_current(), count(*) from due');
    for (let round = 1; round <= 3; round++) {
      await service.api.publishMany(hook.tenantId, 50);
      await hook.received(50 * round);
    }
    await reaches(service, hook, 'DELIVERED', 150);
  }, 'begin isolation level repeatable read');
});

describe('one notice', () => {
  test('for many failures in one incident', async () => {
    const hook = await service.hook(500, { policy: 'once' });
    await service.api.publishMany(hook.tenantId, 200);
    await settled(service, hook, 'id');
    expect(await kindsOf(hook)).toEqual(['FAILING']);
  });

  test('for one event that always fails among successes', async () => {
    const hook = await service.hook(({ body }) => (body.includes('"bad"') ? 500 : 200), { policy: 'dogged' });
    await service.api.publish(hook.tenantId, { type: 'bad' });
    for (let round = 0; round < 7; round++) {
      await settled(service, hook, 'id');
      await service.api.publish(hook.tenantId);
      await settled(service, hook, 'id');
      await service.advance('1m');
    }
    await reaches(service, hook, 'FAILED');
    expect(await kindsOf(hook)).toEqual(['FAILING']);
  });
});

describe('while a request is in flight', () => {
  async function inFlight(input = {}) {
    const answer = gate();
    const hook = await service.hook(() => (hook.requests.length === 1 ? answer() : 200), input);
    await service.api.publish(hook.tenantId);
    await hook.received(1);
    const [{ id: deliveryId }] = await service.api.deliveries({ webhookId: hook.id }, 'id');
    return { hook, deliveryId, answer };
  }

  test.each([
    [200, 'DELIVERED'],
    [500, 'FAILED'],
  ])('a cancel is followed by %i, and the delivery is %s', async (responseStatus, status) => {
    const { hook, deliveryId, answer } = await inFlight();
    await service.api.mutate('cancelDelivery', { deliveryId });
    answer.open(responseStatus);
    await eventually(async () =>
      expect(await settled(service, hook)).toMatchObject([{ status, responseStatus, nextAttemptAt: null }]),
    );
    await service.advance('1h');
    await letSenderRun(service);
    expect(hook.requests).toHaveLength(1);
  });

  test('a cancel and a retry start a cycle that the old answer leaves alone', async () => {
    const { hook, deliveryId, answer } = await inFlight();
    await service.api.mutate('cancelDelivery', { deliveryId });
    await service.api.mutate('retry', { deliveryId });
    await reaches(service, hook, 'DELIVERED');
    answer.open(500);
    await eventually(async () => expect((await settled(service, hook))[0].attempts).toHaveLength(3));
    expect(await settled(service, hook)).toMatchObject([{ status: 'DELIVERED', cycle: 2, responseStatus: 200 }]);
  });

  test('a webhook that is disabled and enabled again does not wait for it', async () => {
    const { hook, answer } = await inFlight({ policy: 'persistent' });
    await service.api.mutate('disable', { webhookId: hook.id });
    await letSenderRun(service);
    await service.api.mutate('enable', { webhookId: hook.id });
    await service.api.publish(hook.tenantId);
    await reaches(service, hook, 'DELIVERED');
    answer.open();
    await reaches(service, hook, 'DELIVERED', 2);
  });
});

describe('races', () => {
  test('a cancel that meets a batch being formed leaves no member behind', async () => {
    const hook = await service.hook(200, { format: 'BATCH' });
    await service.api.mutate('disable', { webhookId: hook.id });
    await service.api.publishMany(hook.tenantId, 3);
    let cancelled;
    await inTransaction(async (session) => {
      const members = await session.query(
        `select seq, delivery_id as "deliveryId", event_id as "eventId" from due where webhook_id = $1 order by seq`,
        [hook.id],
      );
      await formBatch(session, service.deps.ids.next('bat'), hook.id, members);
      cancelled = service.api.mutate('cancelDelivery', { deliveryId: members[0].deliveryId });
      await until(lockWaits);
    });
    await cancelled;
    expect(await service.api.deliveries({ webhookId: hook.id, status: ['FAILED'] }, 'id')).toHaveLength(3);
  });

  test('a cancel that meets the recording of the event before it causes no deadlock', async () => {
    const answer = gate();
    const hook = await service.hook(answer, { ordered: true });
    await service.api.publishMany(hook.tenantId, 3);
    await hook.received(1);
    await until(async () => (await count(`due where webhook_id = $1 and at = 'infinity'`, [hook.id])) === 2);
    const { id: deliveryId } = (await service.api.deliveries({ webhookId: hook.id }, 'id'))[1];
    const tries = jest.spyOn(Object.getPrototypeOf(service.deps.db), 'transactOnce');

    // The cancel is stopped half way, until the recorder has run into it.
    let cancelled;
    await inTransaction(async ({ query }) => {
      await query('select from delivery where id = $1 for update', [deliveryId]);
      cancelled = service.api.mutate('cancelDelivery', { deliveryId });
      await until(lockWaits);
      answer.open();
      await until(async () => (await lockWaits()) >= 2);
    });
    await cancelled;
    await settled(service, hook);
    const results = await Promise.allSettled(tries.mock.results.map(({ value }) => value));
    tries.mockRestore();
    expect(results.filter(({ status }) => status === 'rejected')).toEqual([]);
  });
});

describe('a database that fails', () => {
  test('after a commit but before its answer, costs no second request or log entry', async () => {
    const hook = await service.hook(500);
    const { hot } = service.deps;
    const transaction = hot.transaction.bind(hot);
    const spy = jest.spyOn(hot, 'transaction').mockImplementation(async (work) => {
      const result = await transaction(work);
      if (hook.requests.length === 0) return result;
      spy.mockRestore();
      throw new Error('Connection terminated');
    });
    await service.api.publish(hook.tenantId);
    await settled(service, hook);
    hook.answer = 200;
    await service.advance('5s');
    expect(await settled(service, hook)).toMatchObject([{ attempts: [{ responseStatus: 500 }, { number: 2 }] }]);
    expect(hook.requests).toHaveLength(2);
  });

  test('as another process joins, does not keep lanes from being handed over', async () => {
    const { hot, db } = service.deps;
    const hooks = await Promise.all(range(24).map(() => service.hook(200, { ratePerSecond: 0.001 })));
    await Promise.all(hooks.map((hook) => service.api.publishMany(hook.tenantId, 2).then(() => hook.received(1))));
    const query = hot.query.bind(hot);
    let faults = 0;
    const spy = jest.spyOn(hot, 'query').mockImplementation(async (sql, values) => {
      if (String(sql).includes('update lane') && faults++ < 3) throw new Error('Connection terminated');
      return query(sql, values);
    });
    await db.query(`insert into worker values ('wrk_other', 'infinity')`);
    try {
      await until(async () => (await count('lane where webhook_id = any($1)', [hooks.map(({ id }) => id)])) < 24);
      expect(faults).toBeGreaterThan(3);
    } finally {
      spy.mockRestore();
      await db.query(`delete from worker where id = 'wrk_other'`);
    }
  });

  test('by cutting every connection in the middle of a backlog, repeats and loses nothing', async () => {
    const answer = gate();
    const hook = await service.hook(() => (hook.requests.length > 50 ? answer() : 200));
    await service.api.publishMany(hook.tenantId, 150);
    await hook.received(51);
    await inTransaction(({ query }) =>
      query(
        'select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()',
      ),
    );
    answer.open();
    await reaches(service, hook, 'DELIVERED', 150);
    expect(hook.requests).toHaveLength(150);
  });
});
