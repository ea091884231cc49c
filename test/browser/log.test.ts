import { readFile } from 'node:fs/promises';
import { expect, test } from '@jest/globals';
import { createLink } from '../features/portal/support.ts';
import { useService } from '../support/service.ts';
import { until } from '../support/until.ts';
import { signIn } from './chromium.ts';
import { handsOn, savePolicy, useBrowser } from './support.ts';

const service = useService();
const tab = useBrowser(service);

const attempted = (webhookId: string, count = 1) =>
  until(async () => (await service.api.deliveries({ webhookId })).find((each) => each.attemptCount === count));

test('the log follows the subscription, and does not look live while the server hangs', async () => {
  const { page } = tab;
  const { see } = handsOn(page);
  const hook = await service.hook();
  const socket = page.waitForEvent('websocket');
  await signIn(page, `/deliveries?tenantId=${hook.tenantId}`, service.api.token);
  const update = (await socket).waitForEvent('framereceived', ({ payload }) => payload.includes('deliveryUpdated'));
  await page.waitForResponse((response) => /query Deliveries/.test(response.request().postData() ?? ''));
  await service.api.publish(hook.tenantId);
  await update;
  // Sooner than the list would read again by itself.
  await page.getByRole('row', { name: /Delivered 200 \d+ ms/ }).waitFor({ timeout: 20_000 });

  await page.route('**/graphql', () => {});
  await see('The server is not answering');
  expect(await page.getByLabel('Not live').isChecked()).toBe(false);
});

test('the portal says that a delivery waits for a probe, or for the end of a pause', async () => {
  const { page } = tab;
  const { api } = service;
  await savePolicy(service, 'probing', { probe: { afterFailures: 1, every: '1h' } });
  const hook = await service.hook(500, { policy: 'probing' });
  await api.publish(hook.tenantId);
  await attempted(hook.id);
  const [{ id }] = await api.deliveries({ eventId: await api.publish(hook.tenantId) });
  await page.goto(`/portal/deliveries/${id}#token=${(await createLink(api, hook.tenantId)).token}`);
  await handsOn(page).see(/one is made at a time.* The next request may leave in (59m|1h).*, on \w+ \d/);

  await api.call('mutation { pauseSending { isPaused } }');
  await page.reload();
  await page.getByRole('status').getByText('The operator has paused all sending').waitFor();
  await page.getByRole('alert').getByText('Sending is paused').waitFor();
  await api.call('mutation { resumeSending { isPaused } }');
});

test("Back returns to the log's page, a date needs no time, and the log exports as CSV", async () => {
  const { page } = tab;
  const { press, see } = handsOn(page);
  const hook = await service.hook();
  await service.api.publish(hook.tenantId, { type: 'oldest' });
  await service.api.publishMany(hook.tenantId, 50);
  await signIn(page, `/webhooks/${hook.id}`, service.api.token);
  await press('Next');
  await page.getByRole('link', { name: 'oldest' }).click();
  await page.getByRole('heading', { name: 'oldest' }).waitFor();
  await page.goBack();
  await page.getByRole('link', { name: 'oldest' }).waitFor();

  await press('Export');
  const download = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'CSV' }).click();
  expect((await readFile(await (await download).path(), 'utf8')).trim().split('\n')).toHaveLength(52);

  await press('Any time');
  await page.getByLabel('Before').fill('2020-02-03');
  await see('Nothing matches');
  const { searchParams } = new URL(page.url());
  expect(Object.fromEntries(searchParams)).toEqual({ until: new Date(2020, 1, 3).toISOString() });
});

test("an attempt's id opens that attempt, even on an older page", async () => {
  const { page } = tab;
  await savePolicy(service, 'many', { backoff: { use: 'table', delays: Array(13).fill('1h') } });
  const hook = await service.hook(500, { policy: 'many' });
  await service.api.publish(hook.tenantId);
  const { id, attempts } = await attempted(hook.id);
  for (let count = 2; count <= 13; count++) {
    await service.api.mutate('attemptNow', { deliveryId: id });
    await attempted(hook.id, count);
  }
  await signIn(page, '/', service.api.token);
  await page.getByLabel('Search').fill(attempts[0].id);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Attempt 1', exact: true }).waitFor();
});

test('Discard all names its count and its filter', async () => {
  const { page } = tab;
  const { press, see, finish } = handsOn(page);
  await service.api.call('mutation { saveEventType(input: { name: "never", schema: "false" }) { name } }');
  await service.deps.db.query(`select hookwright.publish('never', '{}', id) from unnest('{a,a,b}'::text[]) id`);
  await until(async () => (await service.api.call('{ refusedEventCount(filter: {}) }')) === 3);
  await signIn(page, '/outbox?tenantId=a', service.api.token);
  await press('Discard all');
  await see('This deletes 2 refused events for good: any type, tenant a.');
  await finish('Discard all');
  await see('Discarded 2 events');
});

test('Retry failed says what it leaves out, and offers Recover', async () => {
  const { page } = tab;
  const { dialog, press, see } = handsOn(page);
  await savePolicy(service, 'brief', { responses: { use: 'status-rules', terminal: [404] }, resendWithin: '1h' });
  const hook = await service.hook(404, { policy: 'brief' });
  await service.api.publish(hook.tenantId);
  await attempted(hook.id);
  await service.advance('2h');
  await signIn(page, `/webhooks/${hook.id}`, service.api.token);
  await press('Retry failed');
  await see('0 deliveries would be retried');
  await see('Left out: 1 failed longer ago than the policy allows');
  expect(await dialog.getByRole('button', { name: 'Retry', exact: true }).isDisabled()).toBe(true);
  await press('Recover the older ones');
  await see('1 event would be sent');
});
