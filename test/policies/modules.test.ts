import { describe, expect, test } from '@jest/globals';
import { z } from 'zod';
import { byStatus } from '../../examples/policies/by-status.ts';
import { failuresInARow } from '../../examples/policies/failures-in-a-row.ts';
import { fullJitter } from '../../examples/policies/full-jitter.ts';
import { officeHours } from '../../examples/policies/office-hours.ts';
import { optOutHeader } from '../../examples/policies/opt-out-header.ts';
import { SLOTS } from '../../src/policies/index.ts';
import { delays, retainAfter, save, settled } from '../features/policy-store/support.ts';
import { useService } from '../support/service.ts';

const broken = SLOTS.map((slot) => ({
  slot,
  name: 'broken',
  options: z.object({}),
  decide() {
    throw new Error('out of order');
  },
}));
const service = useService({
  modules: [fullJitter, optOutHeader, officeHours, failuresInARow, byStatus, ...broken],
  policies: { house: delays('1m') },
});

const noticesOf = async (where, ...values) =>
  service.deps.db.query(`select kind, message from notice where ${where} order by id`, values);

describe('modules', () => {
  test('are listed with their schemas', async () => {
    const modules = await service.api.call('{ policyModules { slot name isBuiltIn optionsSchema } }');
    const module = modules.find(({ name }) => name === 'full-jitter');
    expect(module).toMatchObject({ slot: 'backoff', isBuiltIn: false });
    expect(JSON.parse(module.optionsSchema).required).toEqual(['first', 'max', 'attempts']);
    expect(JSON.parse(await service.api.call('{ policySchema }')).properties).toHaveProperty('byEventType');
  });

  test('one from the config decides in each slot', async () => {
    const { api } = service;
    await save(api, 'custom', {
      backoff: { use: 'full-jitter', first: '10m', max: '1h', attempts: 5 },
      responses: { use: 'opt-out-header', header: 'x-no-retry' },
      notify: { use: 'office-hours', fromHour: 0, untilHour: 24 },
      disable: { use: 'failures-in-a-row', count: 2 },
      retention: { use: 'by-status', delivered: '1h', failed: '3h' },
    });
    const hook = await service.hook(200, { policy: 'custom' });
    await api.publish(hook.tenantId);
    await settled(api, hook.id, 'DELIVERED');
    hook.answer = 500;
    await api.publish(hook.tenantId);
    const [, { attempts }] = await settled(api, hook.id, 'DELIVERED', 'ATTEMPTING');
    expect(attempts[0].decision.reason).toMatch(/^Retry in 5m/);
    hook.answer = (_, response) => void response.writeHead(500, { 'x-no-retry': '1' }).end();
    await service.advance('5m');
    await settled(api, hook.id, 'DELIVERED', 'FAILED');
    expect(await api.webhook(hook.id)).toMatchObject({ disabledReason: '2 attempts failed in a row' });
    expect(await noticesOf('webhook_id = $1', hook.id)).toMatchObject([{ kind: 'FAILING' }, { kind: 'DISABLED' }]);
    await retainAfter(service, '1h');
    expect(await api.deliveries({ webhookId: hook.id }, 'status')).toMatchObject([{ status: 'FAILED' }]);
    await retainAfter(service, '2h');
    expect(await api.deliveries({ webhookId: hook.id })).toEqual([]);
  });

  test('one that throws falls back, is reported and loses nothing', async () => {
    const { api } = service;
    await save(api, 'faulty', Object.fromEntries(SLOTS.map((slot) => [slot, { use: 'broken' }])));
    const hook = await service.hook(500, { policy: 'faulty' });
    await api.publish(hook.tenantId);
    const [{ attempts }] = await settled(api, hook.id, 'ATTEMPTING');
    expect(attempts[0].decision.reason).toMatch(/^Retry in 5s.*the backoff module "broken" failed/);
    hook.answer = 200;
    await service.advance('5s');
    await settled(api, hook.id, 'DELIVERED');
    await retainAfter(service, '40d');
    expect(await api.deliveries({ webhookId: hook.id })).toHaveLength(1);
    const reported = (await noticesOf(`message like '%out of order'`)).map(({ message }) => message.split(' ')[1]);
    expect(new Set(reported)).toEqual(new Set(SLOTS));
  });

  test('byEventType gives up on one type sooner, and the attempt names the rule', async () => {
    const { api } = service;
    await save(api, 'codes', { byEventType: [{ match: 'otp.*', ...delays() }] });
    const hook = await service.hook(500, { policy: 'codes' });
    await api.publishMany(hook.tenantId, [{ type: 'otp.sent' }, { type: 'order.created' }]);
    const deliveries = await settled(api, hook.id, 'FAILED', 'ATTEMPTING');
    expect(deliveries.map(({ attempts }) => attempts[0].decision.rule)).toEqual(['otp.*', null]);
  });
});
