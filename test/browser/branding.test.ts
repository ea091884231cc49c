import { expect, test } from '@jest/globals';
import { createLink } from '../features/portal/support.ts';
import { useService } from '../support/service.ts';
import { signIn } from './chromium.ts';
import { expectAccessible, handsOn, useBrowser } from './support.ts';
import { formOn } from './webhook-form.ts';

const FILES = 'https://files.example.com';
const service = useService({
  portal: {
    name: 'Larder',
    logo: `${FILES}/logo.svg`,
    // Unreadable as text on white, and under white text.
    accent: '#ffdd00',
    font: 'Georgia',
    fontUrl: `${FILES}/font.woff2`,
    helpUrl: 'https://help.example.com/',
    linkUrl: 'https://app.example.com/hooks',
  },
});
const tab = useBrowser(service, () => [FILES]);

/** The brand's files are answered in the browser, so nothing leaves it. */
async function visit(options = {}) {
  const asked: string[] = [];
  await tab.context.route(`${FILES}/*`, (route) => {
    asked.push(new URL(route.request().url()).pathname);
    const body = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>';
    return route.fulfill({ contentType: 'image/svg+xml', body });
  });
  const hook = await service.hook(200, { description: 'Orders' });
  await service.api.publish(hook.tenantId);
  await tab.page.goto((await createLink(service.api, hook.tenantId, options)).url);
  return { hook, asked, page: tab.page, ...handsOn(tab.page) };
}

test('the portal has the brand, and stays readable in light and dark', async () => {
  const { page, asked, see, go, press, dialog } = await visit();
  await see('Needs attention');
  await see('Larder');
  await expectAccessible(page);
  expect(asked).toEqual(expect.arrayContaining(['/logo.svg', '/font.woff2']));
  expect(await page.evaluate('getComputedStyle(document.body).fontFamily')).toMatch(/^Brand, Georgia, /);
  expect(await page.getByRole('link', { name: 'Help' }).getAttribute('href')).toBe('https://help.example.com/');

  await go('Webhooks');
  await see('Orders');
  const colors = await page.evaluate(
    `(({ backgroundColor, color }) => [backgroundColor, color])(getComputedStyle(document.querySelector('main [data-variant=filled]')))`,
  );
  expect(colors).toEqual(['rgb(255, 221, 0)', 'rgb(0, 0, 0)']);
  await press('Add webhook');
  await dialog.waitFor();
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await page.getByText('Orders').click();
  await see('order.created');
  await expectAccessible(page);
});

function watchRefusals() {
  const refusals: string[] = [];
  tab.page.on('response', async (response) => {
    const text = await response.text().catch(() => '');
    if (text.includes('This portal link does not')) refusals.push(response.request().postData()!);
  });
  return refusals;
}

test('a narrowed link offers only what it may do, and asks for nothing else', async () => {
  const refusals = watchRefusals();
  const { page, see, go } = await visit({ hide: ['DELIVERIES', 'EVENTS', 'EVENT_TYPES'], allow: ['SEND_TEST'] });
  await see('Needs attention');
  expect(await page.getByRole('navigation').getByRole('link').allTextContents()).toEqual([
    'Overview',
    'Webhooks',
    'Notices',
  ]);
  await go('Webhooks');
  await see('Orders');
  expect(await page.getByRole('button', { name: 'Add webhook' }).count()).toBe(0);
  await page.getByText('Orders').click();
  await page.getByRole('button', { name: 'Send test' }).waitFor();
  expect(await page.getByRole('tab').allTextContents()).toEqual(['Activity', 'Notices']);
  expect(await page.getByRole('button', { name: /Edit|Recover|Retry|More actions/ }).count()).toBe(0);
  await page.goto('/portal/deliveries');
  await see('This page is not shown here');
  expect(refusals).toEqual([]);
});

test('a link that hides events previews a transform without asking for them', async () => {
  const refusals = watchRefusals();
  const { page, go } = await visit({ hide: ['DELIVERIES', 'EVENTS', 'EVENT_TYPES'], allow: ['EDIT'] });
  const { dialog, field, unfold, press } = formOn(page);
  await go('Webhooks');
  await page.getByText('Orders').click();
  await press('Edit');
  await unfold('Body');
  await field('Transform to').selectOption('Your own expression');
  await field('Expression').fill('{"tried": payload.test}');
  await dialog.getByRole('group', { name: 'Preview' }).getByText('"tried": true').waitFor();
  expect(refusals).toEqual([]);
});

test('a page opens in a new tab by a click, and its bare address says why it does not', async () => {
  const { page } = await visit();
  const link = page.getByRole('navigation').getByRole('link', { name: 'Webhooks' });
  for (const how of [{ button: 'middle' as const }, { modifiers: ['ControlOrMeta' as const] }]) {
    const [opened] = await Promise.all([tab.context.waitForEvent('page'), link.click(how)]);
    await handsOn(opened).see('Orders');
    expect(opened.url()).toBe(`${service.url}/portal/webhooks`);
    await opened.close();
  }

  const bare = await tab.context.newPage();
  await bare.goto((await link.getAttribute('href'))!);
  await handsOn(bare).see('This page needs a portal link');
  const back = await bare.getByRole('link', { name: 'Open in Larder' }).getAttribute('href');
  expect(back).toBe('https://app.example.com/hooks?route=%2Fwebhooks');
  await expectAccessible(bare);
});

test("the operator makes a narrow link on the tenant's page, sees it listed, and ends it", async () => {
  const { page } = tab;
  const { see, press, dialog, submit, finish } = handsOn(page);
  const { tenantId } = await service.hook();
  await createLink(service.api, tenantId, { readOnly: true });
  await signIn(page, `/tenant?id=${tenantId}`, service.api.token);
  await press('Portal link');
  for (const label of ['Deliveries', 'Delete', 'Manage secrets']) await dialog.getByLabel(label).uncheck();
  await submit('Make link');
  await finish('Done');
  await page.getByRole('tab', { name: 'Links' }).click();
  await see('Add, Edit, Send tests');
  await expectAccessible(page);

  await page
    .getByRole('row', { name: /Read-only/ })
    .getByRole('button')
    .click();
  await finish('End link');
  await page.getByText('Read-only').waitFor({ state: 'detached' });
  await press('End all');
  await finish('End all links');
  await see('1 link ended');
  await see('No link works now');
});
