import { expect, test } from '@jest/globals';
import type { Locator } from 'playwright-core';
import { useService } from '../support/service.ts';
import { signIn } from './chromium.ts';
import { expectAccessible, handsOn, savePolicy, useBrowser } from './support.ts';

const service = useService();
const tab = useBrowser(service);

const setting = (name: string) => tab.page.getByRole('group', { name, exact: true }).first();
const field = (name: string) => tab.page.getByRole('textbox', { name, exact: true });
const openTab = (name: string) => tab.page.getByRole('tab', { name }).click();
const errorBelow = (input: Locator) =>
  tab.page.locator('.mantine-InputWrapper-root', { has: input }).last().getByRole('alert').textContent();
const table = (...delays: string[]) => ({ backoff: { use: 'table', delays } });

async function open(name: string, ...versions: object[]) {
  for (const definition of versions) await savePolicy(service, name, definition);
  await signIn(tab.page, `/policies/${name}`, service.api.token);
}

test("a draft, the options of another module and Simulate's inputs outlast tabs and a reload", async () => {
  const { page } = tab;
  await open('typed', table('1s'));
  await field('Delays').fill('7s, 8m');
  await page.getByLabel('Module').selectOption('exponential');
  await field('First').fill('3s');
  await openTab('Simulate');
  await field('The receiver answers').fill('timeout for 1h');
  await openTab('Rules');
  await page.reload();
  expect(await field('First').inputValue()).toBe('3s');
  await page.getByLabel('Module').selectOption('table');
  expect(await field('Delays').inputValue()).toBe('7s, 8m');
  await setting('Backoff').getByLabel('Override').uncheck();
  await setting('Backoff').getByLabel('Override').check();
  expect(await field('Delays').inputValue()).toBe('7s, 8m');
  await openTab('Simulate');
  expect(await field('The receiver answers').inputValue()).toBe('timeout for 1h');
  await handsOn(page).see('0 of 1 event');
  await expectAccessible(page);
});

test('a mistake is told beside its field, in the words of its label', async () => {
  const { page } = tab;
  const { dialog, press, see, submit } = handsOn(page);
  await open('wrong', { ...table('1s'), timeout: '5s', byEventType: [{ match: 'a.*', timeout: '1s' }] });
  await field('Delays').fill('10s, soon');
  expect(await errorBelow(field('Delays'))).toMatch(/^Entry 2: "soon" is not a duration/);
  await expectAccessible(page);
  await press('Review and save');
  await submit('Save');
  await dialog.getByText('The rules have a mistake. Backoff, delays, entry 2: "soon"').waitFor();
  await page.keyboard.press('Escape');
  await page.getByText('JSON', { exact: true }).click();
  await see('backoff.delays[1]');
  await page.getByText('Form', { exact: true }).click();
  await field('Delays').fill('10s');
  await field('Timeout').first().fill('9h');
  await setting('Timeout').getByRole('alert').getByText('Timeout must be from').waitFor();
  await field('Timeout').first().fill('5s');
  await field('Timeout').last().fill('9h');
  await setting('By event type').getByRole('alert').getByText('Timeout must be from').waitFor();
  await press('Discard edits');

  await openTab('Simulate');
  await field('The receiver answers').fill('4xx');
  await press('Simulate');
  expect(await errorBelow(field('The receiver answers'))).toMatch(/^The receiver answers: .*"4xx"/);
  await field('The receiver answers').fill('404');
  await field('An event every').fill('often');
  await press('Simulate');
  expect(await errorBelow(field('An event every'))).toMatch(/^An event every: "often" is not a duration/);

  await handsOn(page).choose('Save as new');
  await field('Name').fill('wrong');
  await submit('Save');
  expect(await errorBelow(field('Name'))).toMatch(/^Name is taken/);
});

test('any two versions are compared, and a rollback shows its changes and drops the draft', async () => {
  const { page } = tab;
  const { dialog, press, block, finish, see } = handsOn(page);
  await open('history', { timeout: '1s' }, { timeout: '2s' }, { timeout: '3s' });
  await field('Timeout').fill('4s');
  await openTab('Versions');
  await page.getByLabel('Compare with').selectOption('Version 1');
  await see('- timeout: "1s"');
  expect(await block('Changes')).toBe('- timeout: "1s"\n+ timeout: "3s"\n');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Version 1' }).click();
  await press('Roll back to this');
  expect(await dialog.locator('pre').textContent()).toBe('- timeout: "3s"\n+ timeout: "1s"\n');
  await see('Your unsaved edits are discarded');
  await expectAccessible(page);
  await finish('Roll back');
  await openTab('Rules');
  expect(await field('Timeout').inputValue()).toBe('1s');
});

test('a rollback says when inheritance makes it nothing', async () => {
  const { page } = tab;
  const { dialog, press, see } = handsOn(page);
  await savePolicy(service, 'parent', { timeout: '1s' });
  await savePolicy(service, 'child', { extends: 'parent' });
  await savePolicy(service, 'parent', { timeout: '2s' });
  await open('child');
  await openTab('Versions');
  await page.getByRole('button', { name: 'Version 1' }).click();
  await press('Roll back to this');
  await see('Rolling back changes no rule');
  await see('inherits from parent');
  expect(await dialog.getByRole('button', { name: 'Roll back' }).isDisabled()).toBe(true);
});

test("a draft that someone else's save overtook shows that change, and can then be saved", async () => {
  const { page } = tab;
  const { press, see, block, finish } = handsOn(page);
  await open('shared', { timeout: '1s' });
  await field('Timeout').fill('2s');
  await savePolicy(service, 'shared', { timeout: '3s' });
  await page.reload();
  expect(await block('Changes')).toBe('- timeout: "1s"\n+ timeout: "3s"\n');
  await expectAccessible(page);
  await press('Keep my edits');
  await press('Review and save');
  await finish('Save');
  await see('Saved as version 3');
});

test("a backtest's findings go with their draft", async () => {
  const { page } = tab;
  const { press, see } = handsOn(page);
  await open('tried', { timeout: '1s' });
  await field('Timeout').fill('2s');
  await openTab('Backtest');
  await press('Run');
  await see('would not have made');
  await expectAccessible(page);
  await press('Discard edits');
  await page.getByText('would not have made').waitFor({ state: 'detached' });
});

test('Assign makes no tenant, tells of unsaved edits, and reaches a webhook by keyboard alone', async () => {
  const { page } = tab;
  const { dialog, press, see, submit } = handsOn(page);
  const { id, url } = await service.hook(200, { tenantId: 'acme' });
  await open('assigned', { timeout: '1s' });
  await field('Timeout').fill('2s');
  await press('Assign');
  await see('Your edits to assigned are not saved');
  const tenant = page.getByRole('combobox', { name: 'Tenant' });
  await tenant.fill('acmee');
  await submit('Assign');
  expect(await errorBelow(tenant)).toContain('There is no "acmee"');
  expect(await service.api.call('{ tenant(id: "acmee") { id } }')).toBeNull();

  await tenant.fill('');
  await dialog.getByLabel('To one tenant').focus();
  for (const key of ['ArrowDown', 'Tab', 'Tab']) await page.keyboard.press(key);
  await page.keyboard.insertText(url);
  await page.getByRole('option', { name: url }).waitFor();
  for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await dialog.waitFor({ state: 'detached' });
  expect(await service.api.webhook(id, 'policyName')).toEqual({ policyName: 'assigned' });
});
