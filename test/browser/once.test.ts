import { expect, test } from '@jest/globals';
import type { Locator } from 'playwright-core';
import { useService } from '../support/service.ts';
import { until } from '../support/until.ts';
import { signIn } from './chromium.ts';
import { handsOn, recordMutations, useBrowser } from './support.ts';

const service = useService();
const tab = useBrowser(service);

const button = (name: string) => tab.page.getByRole('button', { name, exact: true }).last();

/** Each is given the button, and what shows that the first press has taken effect. */
const DOUBLE_PRESSES: Record<string, (target: Locator, outcome: () => Promise<unknown>) => Promise<void>> = {
  'a quick double click': (target) => target.dblclick(),
  'two presses before the screen is redrawn': (target) => target.evaluate((each) => (each.click(), each.click())),
  async 'a double click with the answer between its clicks'(target, outcome) {
    await target.click();
    await outcome();
    await tab.page.mouse.down({ clickCount: 2 });
    await tab.page.mouse.up({ clickCount: 2 });
  },
};

test.each(Object.keys(DOUBLE_PRESSES))('%s acts once', async (kind) => {
  const { page } = tab;
  const { dialog, press, see, finish } = handsOn(page);
  const hook = await service.hook();
  const sent = recordMutations(page);
  async function pressTwice(name: string, outcome: string) {
    await DOUBLE_PRESSES[kind](button(name), () => see(outcome));
    await see(outcome);
  }
  await signIn(page, `/events?tenantId=${hook.tenantId}`, service.api.token);

  await press('Publish event');
  await pressTwice('Publish', 'Published to 1 webhook');
  await dialog.waitFor({ state: 'detached' });
  await page.getByRole('row', { name: /Delivered/ }).click();
  await pressTwice('Replay', 'Sent again as a new delivery');

  await page.goto(`/webhooks/${hook.id}`);
  await press('Send test');
  await pressTwice('Send', 'HTTP 200 after');

  await page.goto(`/webhooks?tenantId=${hook.tenantId}`);
  await press('Add webhook');
  await dialog.getByLabel('URL').fill(service.receiver.endpoint().url);
  await pressTwice('Add webhook', 'Give this to the receiver');
  await finish('Done');

  await page.goto('/explorer');
  await page
    .getByRole('textbox', { name: 'Operation', exact: true })
    .fill('mutation Go { resumeSending { isPaused } }');
  await pressTwice('Run', 'Answer');

  expect(sent.map(({ name }) => name)).toEqual(['Publish', 'Replay', 'SendTest', 'CreateWebhook', 'Go']);
  expect(await service.api.deliveries({ tenantId: hook.tenantId })).toHaveLength(2);
});

test('a second Enter neither makes another key nor dismisses the first, and a held one sends one test', async () => {
  const { page } = tab;
  const { dialog, press, see, block } = handsOn(page);
  const hook = await service.hook();
  const sent = recordMutations(page);
  await signIn(page, '/keys', service.api.token);
  await press('Create key');
  await dialog.getByRole('checkbox', { name: 'Publish' }).check();
  await dialog.getByRole('textbox', { name: 'Name' }).fill('Backend');
  await page.keyboard.type('\n\n');
  await see('Copy it now');
  await page.keyboard.press('Enter');
  await until(() => page.getByRole('row', { name: /Backend/, includeHidden: true }).count());
  expect(await block('API key')).toMatch(/^hwk_/);

  await page.goto(`/webhooks/${hook.id}`);
  await press('Send test');
  await dialog.getByRole('combobox', { name: 'Event type' }).focus();
  await page.keyboard.down('Enter');
  await see('HTTP 200 after');
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await see('HTTP 200 after');
  expect(sent.map(({ name }) => name)).toEqual(['CreateKey', 'SendTest']);
});

test('a button that has acted or been refused can be pressed again', async () => {
  const { page } = tab;
  const { dialog, press, see, submit } = handsOn(page);
  const hook = await service.hook();
  await signIn(page, `/webhooks/${hook.id}`, service.api.token);
  await press('Send test');
  await dialog.getByLabel('Payload').fill('{');
  await submit('Send');
  await dialog.getByRole('alert').waitFor();
  await dialog.getByLabel('Payload').fill('{}');
  for (const count of [1, 2]) {
    await submit('Send');
    await hook.received(count);
    await see('HTTP 200 after');
  }
});
