import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { beforeAll, expect, test } from '@jest/globals';
import { createLink } from '../features/portal/support.ts';
import { INVOICE, MARKUP, saveType } from '../features/public-catalogue/support.ts';
import { saveTenant } from '../features/tenants/support.ts';
import { ADMIN_KEY } from '../support/keys.ts';
import { useService } from '../support/service.ts';
import { signIn } from './chromium.ts';
import { handsOn, useBrowser } from './support.ts';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core'), 'utf8');
const logo = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="gold"/></svg>')}`;
const service = useService({
  publicCatalogue: true,
  portal: { name: 'Acme <Pay>', accent: '#ffd400', logo, font: 'Georgia', helpUrl: 'mailto:help@example.com' },
});
const tab = useBrowser(service);

beforeAll(async () => {
  await saveType(service.api, INVOICE);
  await saveType(service.api, { name: 'a/b?c#d', description: MARKUP, deprecated: true });
});

async function expectReadable() {
  const { page } = tab;
  await page.evaluate(`(() => { ${AXE} })(); document.querySelectorAll('details').forEach((one) => (one.open = true))`);
  for (const [colorScheme, width] of [
    ['dark', 360],
    ['light', 1100],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    expect(await page.evaluate('axe.run().then(({ violations }) => violations)')).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
  }
}

test('the public pages have the brand, show text as text, and pass axe in light and dark', async () => {
  const { page } = tab;
  await page.goto('/catalogue/');
  expect(await page.title()).toBe('Event types · Acme <Pay> webhooks');
  expect(await page.evaluate('getComputedStyle(document.body).fontFamily')).toMatch(/^Georgia/);
  expect(await page.evaluate('document.querySelector("header img").naturalWidth')).toBeGreaterThan(0);
  await expectReadable();
  for (const name of ['a/b?c#d', INVOICE.name]) {
    await page.getByRole('link', { name, exact: true }).click();
    await page.getByRole('heading', { name }).waitFor();
    await handsOn(page).see(MARKUP);
    await expectReadable();
    await page.getByRole('link', { name: 'Event types' }).click();
  }
  await page.goto('/catalogue?type=unknown');
  await expectReadable();
});

test('an admin restricts, deprecates and grants a type, and only that tenant sees it in the portal', async () => {
  const { page, context } = tab;
  const { go, press, finish, see, dialog } = handsOn(page);
  await saveTenant(service.api, 'acme');
  await signIn(page, service.url, ADMIN_KEY);
  await go('Event types');
  await press('Add event type');
  await dialog.getByLabel('Name').fill('audit.logged');
  await dialog.getByLabel('Restricted').check();
  await dialog.getByLabel('Deprecated').check();
  await finish('Save');
  await go('Tenants');
  await page.getByRole('link', { name: 'acme' }).click();
  await press('Edit');
  await dialog.getByRole('combobox', { name: 'Granted events' }).pressSequentially('audit.*,');
  await dialog.getByLabel('Name').click();
  await finish('Save');
  await see('audit.*');

  for (const [tenantId, count] of [
    ['acme', 1],
    ['other', 0],
  ] as const) {
    const portal = await context.newPage();
    await portal.goto((await createLink(service.api, tenantId)).url);
    await handsOn(portal).go('Event types');
    await handsOn(portal).see(INVOICE.name);
    expect(await portal.getByRole('button', { name: /audit\.logged/ }).count()).toBe(count);
    expect(await portal.getByRole('button', { name: /audit\.logged.*deprecated/i }).count()).toBe(count);
  }
});
