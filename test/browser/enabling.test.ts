import { expect, test } from '@jest/globals';
import { createLink } from '../features/portal/support.ts';
import { useService } from '../support/service.ts';
import { until } from '../support/until.ts';
import { signIn } from './chromium.ts';
import { handsOn, useBrowser } from './support.ts';

const service = useService();
const tab = useBrowser(service);

/** A webhook with one failed delivery. `disable` makes it hold some more. */
async function failedOnce() {
  const { api } = service;
  const hook = await service.hook(404, { policy: 'strict' });
  await api.publish(hook.tenantId);
  const { id } = await until(async () => (await api.deliveries({ webhookId: hook.id, status: ['FAILED'] }))[0]);
  await api.updateWebhook(hook.id, { policy: 'standard' });
  hook.answer = 200;
  async function disable(held: number) {
    await api.mutate('disable', { webhookId: hook.id });
    await api.publishMany(hook.tenantId, held);
  }
  return { hook, disable, paths: { delivery: `/deliveries/${id}`, webhook: `/webhooks/${hook.id}` } };
}

test.each([
  ['Replay', 'delivery', 'Enable and replay'],
  ['Retry', 'delivery', 'Enable and retry'],
  ['Retry failed', 'webhook', 'Retry'],
  ['Recover', 'webhook', 'Recover'],
] as const)('%s first says that it enables the webhook, and what that releases', async (action, place, consent) => {
  const { dialog, press, finish } = handsOn(tab.page);
  const { hook, disable, paths } = await failedOnce();
  await signIn(tab.page, paths[place], service.api.token);
  await tab.page.getByRole('button', { name: action, exact: true }).waitFor();
  // The page that is open does not know of this yet.
  await disable(3);

  await press(action);
  await dialog
    .getByRole('alert', { name: 'This enables the disabled webhook' })
    .getByText('holds 3 deliveries')
    .waitFor();
  await finish('Cancel');
  expect(await service.api.webhook(hook.id, 'status')).toEqual({ status: 'DISABLED' });
  expect(hook.requests).toHaveLength(1);

  await press(action);
  await finish(consent);
  await hook.received(5);
});

test('Enable has what it releases beside it', async () => {
  const { disable, paths } = await failedOnce();
  await disable(101);
  await signIn(tab.page, paths.webhook, service.api.token);
  await handsOn(tab.page).see('It holds 101 deliveries, which enabling it releases.');
});

test('a tenant is offered nothing that would send to a webhook that the operator disabled', async () => {
  const { page } = tab;
  const { hook, disable, paths } = await failedOnce();
  await disable(1);
  const { token } = await createLink(service.api, hook.tenantId);
  const isOffered = (name: string) => page.getByRole('button', { name, exact: true }).isEnabled();

  await page.goto(`/portal${paths.webhook}#token=${token}`);
  await handsOn(page).see('Only the operator can');
  expect(await Promise.all(['Send test', 'Retry failed', 'Recover', 'Edit'].map(isOffered))).toEqual([
    false,
    false,
    false,
    true,
  ]);
  await page.goto(`/portal${paths.delivery}`);
  await handsOn(page).see('The operator has disabled its webhook');
  expect(await Promise.all(['Replay', 'Retry'].map(isOffered))).toEqual([false, false]);
});
