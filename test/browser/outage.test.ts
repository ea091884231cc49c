import { readFile } from 'node:fs/promises';
import { expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import type { Received } from '../support/receiver.ts';
import { useService } from '../support/service.ts';
import { eventually } from '../support/until.ts';
import { signIn } from './chromium.ts';
import { handsOn, savePolicy, useBrowser } from './support.ts';

const service = useService();
const tab = useBrowser(service);

/** The library's own `verify` would refuse the timestamps of a clock that has been moved. */
function expectSigned({ headers, body }: Received, secret: string) {
  const sentAt = new Date(Number(headers['webhook-timestamp']) * 1000);
  expect(headers['webhook-signature']).toBe(new Webhook(secret).sign(headers['webhook-id'], sentAt, body));
}

test('a newcomer adds a webhook, sees it fail and be disabled, and recovers what it missed', async () => {
  const { page } = tab;
  const { api } = service;
  const { dialog, press, see, go, block, submit, finish } = handsOn(page);
  await savePolicy(service, 'brittle', {
    backoff: { use: 'table', delays: ['1h'] },
    disable: { use: 'failing-for', after: '30m' },
    whileDisabled: { waiting: 'fail', newEvents: 'skip' },
  });
  const endpoint = service.receiver.endpoint((_, response) => void response.writeHead(503).end('No upstream'));

  await signIn(page, '/', api.token);
  await press('Add webhook');
  await dialog.getByLabel('URL').fill('example');
  await submit('Add webhook');
  await dialog.getByRole('alert').getByText('URL has no scheme').waitFor();
  await dialog.getByLabel('URL').fill(endpoint.url);
  await dialog.getByText('More settings').click();
  await dialog.getByLabel('Policy').selectOption('brittle');
  await submit('Add webhook');
  const secret = (await block('Signing secret'))!;
  await finish('Done');
  await see('No deliveries yet');

  // The outage shows without a reload.
  await api.publish(null);
  await see('Failing since');
  await page.getByRole('row', { name: /Attempting 503/ }).click();
  await see('Next attempt in');
  expect(await block('Response body')).toBe('No upstream');
  await service.advance('61m');
  await page.getByRole('heading', { name: 'Attempt 2' }).waitFor();
  await api.publishMany(null, 4);

  await go('Overview');
  await page.getByRole('region', { name: 'Needs attention' }).getByRole('row', { name: 'Disabled' }).click();
  await see('Disabled by its policy');
  endpoint.answer = 200;
  await press('Send test');
  await submit('Send');
  await see('HTTP 200 after');
  await page.keyboard.press('Escape');
  await dialog.waitFor({ state: 'detached' });

  endpoint.requests.length = 0;
  await press('Recover');
  await see('5 events would be sent');
  await finish('Recover');
  await see('5 of 5 events queued');
  expect(await page.getByRole('progressbar').getAttribute('aria-valuenow')).toBe('100');
  await eventually(async () => expect(await page.getByRole('row', { name: /Delivered 200/ }).count()).toBe(5));
  await page.getByText('Active', { exact: true }).waitFor();
  expect(endpoint.requests).toHaveLength(5);
  for (const request of endpoint.requests) expectSigned(request, secret);
});

test('failed deliveries are found by filters kept in the URL, exported, retried and replayed', async () => {
  const { page } = tab;
  const { press, see, finish } = handsOn(page);
  const hook = await service.hook(({ body }) => (body.includes('good') ? 200 : 404), { policy: 'strict' });
  await service.api.publishMany(hook.tenantId, [{ type: 'good' }, { type: 'bad' }, { type: 'bad' }, { type: 'bad' }]);
  const rows = (count: number) => eventually(async () => expect(await page.locator('tbody tr').count()).toBe(count));

  await signIn(page, `/webhooks/${hook.id}`, service.api.token);
  await rows(4);
  await page.getByLabel('Status', { exact: true }).selectOption('Failed');
  await page.getByLabel('HTTP status').fill('404');
  await page.keyboard.press('Enter');
  expect(new URL(page.url()).search).toBe('?status=FAILED&responseStatus=404');
  await page.reload();
  await rows(3);

  await press('Export');
  const download = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'JSON Lines' }).click();
  const lines = (await readFile(await (await download).path(), 'utf8')).trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).status)).toEqual(['FAILED', 'FAILED', 'FAILED']);

  hook.answer = 200;
  await page.getByRole('link', { name: 'bad' }).first().click();
  await press('Retry');
  await page.getByRole('heading', { name: 'Attempt 1 of cycle 2' }).waitFor();
  await press('Replay');
  await hook.received(6);
  await page.goto(`/webhooks/${hook.id}`);
  await press('Retry failed');
  await see('2 deliveries would be retried');
  await finish('Retry');
  await see('Retrying 2 deliveries');
  await hook.received(8);
});

test('editing a webhook keeps its hidden credentials, and rotating shows the secret that then signs', async () => {
  const { page } = tab;
  const { dialog, press, see, choose, block, submit, finish } = handsOn(page);
  const headers = ['x-drop', 'x-keep'].map((name) => ({ name, value: 'secret' }));
  const hook = await service.hook(200, { headers });
  await signIn(page, `/webhooks/${hook.id}`, service.api.token);

  await press('Edit');
  await dialog.getByLabel('Description').fill('Billing');
  await dialog.getByText('More settings').click();
  await dialog.getByLabel('Remove header').first().click();
  await finish('Save');
  await choose('Rotate secret');
  await dialog.getByLabel('Keep the old secret for').fill('0s');
  await submit('Rotate secret');
  const secret = (await block('Signing secret'))!;
  await finish('Done');

  await choose('Disable');
  await finish('Disable webhook');
  await service.api.publish(hook.tenantId);
  await see('Disabled by the operator');
  await press('Enable');
  const [request] = await hook.received(1);
  expect(request.headers).toMatchObject({ 'x-keep': 'secret' });
  expect(request.headers).not.toHaveProperty('x-drop');
  expect(secret).not.toBe(hook.secret);
  expectSigned(request, secret);
  expect(await service.api.webhook(hook.id, 'description')).toEqual({ description: 'Billing' });
});
