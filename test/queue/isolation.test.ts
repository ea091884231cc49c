import { describe, expect, test } from '@jest/globals';
import pg from 'pg';
import { gate } from '../support/gate.ts';
import { useService } from '../support/service.ts';
import { eventually, until } from '../support/until.ts';
import { letSenderRun, range, reaches } from './support.ts';

const service = useService();

const noticesOfFaults = () => service.deps.db.query(`select message from notice where kind = 'SERVICE_FAULT'`);

describe('a lock that another transaction holds', () => {
  const ROW = 'select from hookwright.webhook where id = $1 for no key update';
  const ORDER = `select pg_advisory_xact_lock(hashtext('hookwright.order'), hashtext($1))`;
  const QUEUE = 'select from hookwright.due where webhook_id = $1 for update';

  test.each([
    ["on a webhook's row", ROW, { ordered: true }],
    ["on a webhook's order", ORDER, { ordered: true }],
    ["on a webhook's queue", QUEUE, {}],
  ])('%s delays only that webhook, whose result is recorded afterwards', async (_, sql, input) => {
    const answer = gate();
    const hook = await service.hook(answer, input);
    await service.api.publish(hook.tenantId);
    await hook.received(1);

    const holder = new pg.Client(service.databaseUrl);
    await holder.connect();
    try {
      await holder.query('begin');
      await holder.query(sql, [hook.id]);
      answer.open();
      for (let round = 0; round < 3; round++) await letSenderRun(service);
      expect(await service.api.deliveries({ webhookId: hook.id }, 'status')).toEqual([{ status: 'PENDING' }]);
    } finally {
      await holder.end();
    }
    await reaches(service, hook, 'DELIVERED');
    await service.api.publish(hook.tenantId);
    await reaches(service, hook, 'DELIVERED', 2);
    expect(hook.requests).toHaveLength(2);
    expect(await noticesOfFaults()).toEqual([]);
  });
});

describe('a result that the database refuses', () => {
  const refuse = (condition) =>
    service.deps.db.query(`alter table attempt add constraint refusal check (not (${condition})) not valid`);
  const accept = () => service.deps.db.query('alter table attempt drop constraint refusal');

  test('for its response is recorded without it, and the others whole', async () => {
    await refuse(`response_body = 'poison'`);
    const hook = await service.hook((_, response) => void response.end(hook.requests.length === 5 ? 'poison' : 'ok'));
    await Promise.all(range(20).map(() => service.api.publish(hook.tenantId)));
    await reaches(service, hook, 'DELIVERED', 20);
    await accept();
    const deliveries = await service.api.deliveries({ webhookId: hook.id }, 'lastAttempt { responseBody }');
    expect(deliveries.map(({ lastAttempt }) => lastAttempt.responseBody).filter((body) => body !== 'ok')).toEqual([
      null,
    ]);
    expect(hook.requests).toHaveLength(20);
  });

  test('altogether stops only its webhook, is named, and is kept until it can be stored', async () => {
    const hook = await service.hook();
    await refuse(`webhook_id = '${hook.id}'`);
    await service.api.publish(hook.tenantId);
    await eventually(async () =>
      expect(await service.api.deliveries({ webhookId: hook.id }, 'waitingFor')).toEqual([
        { waitingFor: 'SERVICE_FAULT' },
      ]),
    );
    await service.api.publish(hook.tenantId);
    await letSenderRun(service);
    await until(async () => (await noticesOfFaults()).length > 0);
    expect(await noticesOfFaults()).toEqual([{ message: expect.stringMatching(/cannot be stored.*"refusal"/) }]);
    expect(hook.requests).toHaveLength(1);

    await accept();
    await reaches(service, hook, 'DELIVERED', 2);
    expect(hook.requests).toHaveLength(2);
  });
});

describe('with room for 320 KB in flight', () => {
  const small = useService({ limits: { tenantConcurrency: 10 } });

  test('a batch that is sent again counts with all its members', async () => {
    const hook = await small.hook(500, { format: 'BATCH', batchSize: 20, maxConcurrency: 10 });
    await small.api.call('mutation { pauseSending { isPaused } }');
    const payload = JSON.stringify({ text: 'a'.repeat(20_000) });
    for (let i = 0; i < 60; i++) await small.api.publish(hook.tenantId, { payload });
    await small.api.call('mutation { resumeSending { isPaused } }');
    await reaches(small, hook, 'ATTEMPTING', 60);

    const answer = gate();
    const before = hook.requests.length;
    hook.answer = answer;
    await small.advance('1m');
    await hook.received(before + 1);
    await letSenderRun(small);
    expect(hook.requests).toHaveLength(before + 1);
    answer.open();
    await reaches(small, hook, 'DELIVERED', 60);
  });
});
