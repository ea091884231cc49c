import { beforeAll, expect, test } from '@jest/globals';
import type { Locator } from 'playwright-core';
import { createLink } from '../features/portal/support.ts';
import { useService } from '../support/service.ts';
import { until } from '../support/until.ts';
import { signIn } from './chromium.ts';
import { expectAccessible, handsOn, useBrowser } from './support.ts';

const service = useService();
const tab = useBrowser(service);

const tenantId = 'acme';
const ids = { webhook: '', event: '', delivery: '' };

beforeAll(async () => {
  const { api } = service;
  await service.hook(200, { tenantId, description: 'Orders' });
  await service.hook(500, { tenantId });
  ids.webhook = (await service.hook(410, { tenantId })).id;
  ids.event = await api.publish(tenantId, { messageId: 'msg_1', channels: ['europe'] });
  await api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId });
  await api.call('mutation { saveEventType(input: { name: "never", schema: "false" }) { name } }');
  await service.deps.db.query(`select hookwright.publish('never', '{}', $1)`, [tenantId]);
  await until(async () => (await api.call('{ stats { attempts } }')).attempts >= 3);
  ids.delivery = (await api.deliveries({ webhookId: ids.webhook }))[0].id;
});

async function visit(path: string, text: string | RegExp) {
  await tab.page.evaluate(`history.pushState(null, '', ${JSON.stringify(path)})`);
  await tab.page.getByRole('main').getByText(text).filter({ visible: true }).first().waitFor();
}

test('every screen passes axe', async () => {
  const { page } = tab;
  const { dialog, press, see } = handsOn(page);
  await page.goto('/');
  await page.getByLabel('API key').waitFor();
  await expectAccessible(page);
  await signIn(page, '/', service.api.token);
  const screens = [
    ['/', 'Latency in ms'],
    ['/webhooks', 'Orders'],
    [`/webhooks/${ids.webhook}`, 'order.created', 'Retry failed', 'Recover'],
    ['/deliveries', 'Delivered'],
    [`/deliveries/${ids.delivery}`, 'Request headers'],
    ['/events', 'msg_1', 'Publish event'],
    [`/events/${ids.event}`, 'Delivered'],
    ['/event-types', 'never', 'Add event type'],
    ['/notices', 'Not mailed'],
    ['/tenants', tenantId, 'Add tenant'],
    [`/tenant?id=${tenantId}`, 'Orders', 'Portal link'],
    ['/keys', 'Revoke', 'Create key'],
    ['/outbox', 'never', 'Open'],
    ['/audit', 'createWebhook'],
    ['/settings', 'Pause all sending'],
  ];
  for (const [path, text, ...buttons] of screens) {
    await visit(path, text);
    await expectAccessible(page);
    for (const button of buttons) {
      await press(button);
      await dialog.getByRole('button', { name: 'Close' }).first().waitFor();
      await expectAccessible(page);
      await page.keyboard.press('Escape');
      await dialog.waitFor({ state: 'detached' });
    }
  }
  await page.goto(`/portal/deliveries#token=${(await createLink(service.api, tenantId)).token}`);
  await see('order.created');
  await expectAccessible(page);
}, 300_000);

test('on a phone, each row says who and when', async () => {
  const { page } = tab;
  await signIn(page, '/', service.api.token);
  await page.setViewportSize({ width: 360, height: 720 });
  await visit('/deliveries', /Latency: \d+ ms.*Webhook: 127.*Tenant: acme.*Queued: \w/);
  await visit('/webhooks', /Tenant: acme.*Description: Orders/);
  await visit('/audit', /Tenant: acme.*By: \w.*Time: \w/);
  await visit('/keys', /Scopes: Read.*Tenant: acme.*Created: \w/);
  await visit('/outbox', /Reason: \w.*Tenant: acme.*Refused: \w/);
});

test('a webhook is added and a delivery is replayed by keyboard alone', async () => {
  const { page } = tab;
  const { dialog, see } = handsOn(page);
  async function tabTo(target: Locator) {
    await target.waitFor();
    for (let presses = 0; (await target.and(page.locator(':focus')).count()) === 0; presses++) {
      expect(presses).toBeLessThan(60);
      await page.keyboard.press('Tab');
    }
  }
  async function activate(role: 'link' | 'button', name: string) {
    await tabTo(page.getByRole(role, { name, exact: true }).first());
    await page.keyboard.press('Enter');
  }
  const endpoint = service.receiver.endpoint();
  await page.goto(`/portal/webhooks#token=${(await createLink(service.api, tenantId)).token}`);
  await activate('button', 'Add webhook');
  await dialog.locator('input:focus').waitFor();
  await page.keyboard.insertText(endpoint.url);
  await page.keyboard.press('Enter');
  await activate('button', 'Done');
  await dialog.waitFor({ state: 'detached' });
  await service.api.publish(tenantId);
  await activate('link', 'order.created');
  await activate('button', 'Replay');
  await see('Sent again');
  await endpoint.received(2);
});
