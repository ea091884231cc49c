import { expect, test } from '@jest/globals';
import type { Page } from 'playwright-core';
import { createLink } from '../features/portal/support.ts';
import { useService } from '../support/service.ts';
import { signIn } from './chromium.ts';
import { handsOn, useBrowser } from './support.ts';

const service = useService();
const tab = useBrowser(service);

const signedOut = (page: Page) => page.getByRole('button', { name: 'Sign in' }).waitFor();

async function signInForTab(page: Page, path: string) {
  await page.goto(path);
  await page.getByLabel('API key').fill(service.api.token);
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Sign out' }).waitFor();
}

test('signing out closes every tab that shares the remembered key, with its open dialog', async () => {
  const other = await tab.context.newPage();
  await signIn(tab.page, '/', service.api.token);
  await other.goto('/keys');
  await handsOn(other).press('Create key');
  await handsOn(tab.page).press('Sign out');
  await Promise.all([tab.page, other].map(signedOut));
  expect(await other.getByRole('dialog').count()).toBe(0);
});

test('it also signs out tabs with a key of their own, even one that is away or has unsaved edits', async () => {
  const [editing, away, portal] = [
    await tab.context.newPage(),
    await tab.context.newPage(),
    await tab.context.newPage(),
  ];
  await signInForTab(tab.page, '/');
  await signInForTab(editing, '/policies/standard');
  await editing.getByLabel('Override').first().check();
  await signInForTab(away, '/keys');
  await away.goto('about:blank');
  await portal.goto((await createLink(service.api, (await service.hook()).tenantId)).url);

  await handsOn(tab.page).press('Sign out');
  await Promise.all([tab.page, editing].map(signedOut));
  await away.goBack();
  await signedOut(away);
  for (const page of [tab.page, editing, away]) {
    expect(await page.evaluate('JSON.stringify([localStorage, sessionStorage])')).not.toContain(service.api.token);
  }

  await portal.reload();
  await portal.getByRole('heading', { name: 'Get started' }).waitFor();
  await signInForTab(away, '/keys');
});
