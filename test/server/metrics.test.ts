import { readFile } from 'node:fs/promises';
import { expect, test } from '@jest/globals';
import { useService } from '../support/service.ts';
import { eventually } from '../support/until.ts';

const service = useService();

const scrape = (token = service.api.token) =>
  fetch(`${service.url}/metrics`, { headers: { authorization: `Bearer ${token}` } });

test('metrics count requests and refusals, describe the queue, and name no tenant or webhook', async () => {
  const [good, bad] = [await service.hook(), await service.hook(500, { policy: 'persistent' })];
  await service.api.publishMany(good.tenantId, 2);
  await service.api.publish(bad.tenantId);
  await service.api.publish(good.tenantId, { payload: 'no' }).catch(() => {});
  await eventually(async () =>
    expect((await (await scrape()).text()).split('\n')).toEqual(
      expect.arrayContaining([
        'hookwright_requests_total{outcome="SUCCESS"} 2',
        'hookwright_requests_total{outcome="HTTP_STATUS"} 1',
        'hookwright_refusals_total{code="BAD_USER_INPUT"} 1',
        'hookwright_unfinished_deliveries 1',
        'hookwright_unwell_webhooks{status="FAILING"} 1',
        'hookwright_senders 1',
      ]),
    ),
  );

  await service.api.call('mutation { pauseSending { isPaused } }');
  await service.api.publish(good.tenantId);
  await service.advance('100s');
  const text = await (await scrape()).text();
  expect(text).toMatch(/^hookwright_paused 1$[^]*^hookwright_oldest_due_seconds\{status="ACTIVE"\} 1\d\d\b/m);
  expect(text).not.toMatch(new RegExp(`${good.tenantId}|whk_`));
});

test('every metric that the example alerts use exists', async () => {
  const used = (await readFile('examples/operations/alerts.yml', 'utf8')).match(/hookwright_\w+/g)!;
  const text = await (await scrape()).text();
  expect(used.filter((name) => !text.includes(`# TYPE ${name} `))).toEqual([]);
});

test.each([
  ['METRICS', 200],
  ['WEBHOOKS_READ', 200],
  ['WEBHOOKS_WRITE', 200],
  ['EVENTS_PUBLISH', 403],
])('a key with %s gets %d', async (scope, status) => {
  expect((await scrape((await service.api.withKey({ scopes: [scope] })).token)).status).toBe(status);
});

test('a METRICS key reads nothing else, and cannot be confined', async () => {
  const api = await service.api.withKey({ scopes: ['METRICS'] });
  await expect(api.call('{ events { nodes { payload } } }')).rejects.toThrow('the scope WEBHOOKS_READ');
  const headers = { authorization: `Bearer ${api.token}` };
  expect((await fetch(`${service.url}/export/events`, { headers })).status).toBe(403);
  await expect(service.api.withKey({ scopes: ['METRICS'], tenantId: 'one' })).rejects.toThrow('cover every tenant');
});

test("a tenant's key cannot read them", async () => {
  const { token } = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId: 'one' });
  expect((await scrape(token)).status).toBe(403);
});
