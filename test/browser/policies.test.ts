import { expect, test } from '@jest/globals';
import { fullJitter } from '../../examples/policies/full-jitter.ts';
import { useService } from '../support/service.ts';
import { signIn } from './chromium.ts';
import { handsOn, savePolicy, useBrowser } from './support.ts';

const service = useService({ modules: [fullJitter] });
const tab = useBrowser(service);

const setting = (name: string) => tab.page.getByRole('group', { name, exact: true }).first();
async function written(name: string) {
  return JSON.parse((await service.api.call(`{ policy(name: "${name}") { written } }`)).written);
}

test('a policy is edited in its form, plotted, simulated, saved, assigned and rolled back', async () => {
  const { page } = tab;
  const { dialog, press, see, finish } = handsOn(page);
  const { id, tenantId } = await service.hook();
  await savePolicy(service, 'quick', { timeout: '5s' });
  await signIn(page, '/policies/quick', service.api.token);

  await setting('Backoff').getByLabel('Override').check();
  await page.getByLabel('Delays').fill('10s, soon');
  await see('"soon" is not a duration');
  await page.getByLabel('Delays').fill('10s, 1m, 1m');
  await page.getByRole('figure').getByText('4 attempts over 2m 10s').waitFor();

  await page.getByRole('tab', { name: 'Simulate' }).click();
  await see('0 of 1 event');
  await page.getByLabel('The receiver answers').fill('500 for 1 minute, then 200');
  await press('Simulate');
  await see('1 of 1 event');
  expect(await written('quick')).toEqual({ timeout: '5s' });

  await press('Review and save');
  await finish('Save');
  expect(await written('quick')).toEqual({
    timeout: '5s',
    backoff: { use: 'table', delays: ['10s', '1m', '1m'], jitter: 0.1 },
  });

  await press('Assign');
  await dialog.getByRole('combobox', { name: 'Tenant' }).fill(tenantId);
  await dialog.getByRole('heading').click();
  await finish('Assign');
  expect(await service.api.webhook(id, 'policy { name }')).toEqual({ policy: { name: 'quick' } });

  await page.getByRole('tab', { name: 'Versions' }).click();
  expect(await page.locator('ins').textContent()).toBe('+ backoff.delays: ["10s","1m","1m"]\n');
  await page.getByRole('button', { name: 'Version 1' }).click();
  await press('Roll back to this');
  await finish('Roll back');
  expect(await written('quick')).toEqual({ timeout: '5s' });
});

test('a module from the config file gets a form of its own', async () => {
  const { page } = tab;
  const { dialog, press, finish } = handsOn(page);
  await signIn(page, '/policies/strict', service.api.token);
  await setting('Backoff').getByLabel('Override').check();
  await page.getByLabel('Module').selectOption(fullJitter.name);
  for (const [name, text] of Object.entries({ First: '1s', Max: '1m', Attempts: '3' })) {
    await setting('Backoff').getByRole('textbox', { name }).fill(text);
  }
  await press('Save as new');
  await dialog.getByLabel('Name').fill('jittery');
  await finish('Save');
  await page.getByRole('heading', { name: 'jittery' }).waitFor();
  expect(await written('jittery')).toEqual({
    extends: 'strict',
    backoff: { use: fullJitter.name, first: '1s', max: '1m', attempts: 3 },
  });
});

test("an edit neither deletes history unasked nor overwrites someone else's change", async () => {
  const { page } = tab;
  const { press, see, submit, finish } = handsOn(page);
  await savePolicy(service, 'kept', {});
  const hook = await service.hook(200, { policy: 'kept' });
  await service.api.publish(hook.tenantId);
  await signIn(page, '/policies/kept', service.api.token);

  await setting('Retention').getByLabel('Override').check();
  await page.getByRole('textbox', { name: 'Keep' }).fill('1m');
  await press('Review and save');
  await submit('Save');
  await see('would delete 1 delivery');
  expect(await written('kept')).toEqual({});
  await finish('Go ahead anyway');
  expect(await written('kept')).toEqual({ retention: { use: 'window', keep: '1m' } });

  await page.getByRole('textbox', { name: 'Keep' }).fill('90d');
  await savePolicy(service, 'kept', { timeout: '1s' });
  await press('Review and save');
  await submit('Save');
  await see('Someone else has changed this policy');
});
