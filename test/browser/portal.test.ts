import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { createLink } from '../features/portal/support.ts';
import { useService } from '../support/service.ts';
import { eventually } from '../support/until.ts';
import { signIn } from './chromium.ts';
import { handsOn, useBrowser } from './support.ts';

/** Two products that frame whatever their query names. Only the first is allowed to. */
const hosts: Server[] = [0, 1].map(() =>
  createServer((request, response) => {
    const sources = new URLSearchParams(request.url!.slice(2)).getAll('src');
    const frames = sources.map((src) => `<iframe src="${src}" width="1000" height="300"></iframe>`);
    response.writeHead(200, { 'content-type': 'text/html' }).end(frames.join(''));
  }),
);
const origins = () => hosts.map((host) => `http://localhost:${(host.address() as AddressInfo).port}`);
beforeAll(() => Promise.all(hosts.map((host) => once(host.listen(0, '127.0.0.1'), 'listening'))));
afterAll(() => hosts.forEach((host) => host.close()));

const service = useService(() => ({ embedOrigins: [origins()[0]] }));
const tab = useBrowser(service, origins);

const ENDED = 'This link no longer works';

async function customer(description: string, options = {}) {
  const hook = await service.hook(200, { description });
  await service.api.publish(hook.tenantId);
  return { hook, link: await createLink(service.api, hook.tenantId, options) };
}

test("a link shows one tenant, and neither uses nor disturbs an admin's sign-in", async () => {
  const { page } = tab;
  const { see, go, press, dialog, submit, block } = handsOn(page);
  const [own, other] = [await customer('Ours'), await customer('Theirs')];
  await signIn(page, '/', service.api.token);
  await page.goto('/portal/webhooks');
  await see('This page needs a portal link');

  const keys = new Set<string>();
  page.on('request', (request) => request.method() === 'POST' && keys.add(request.headers().authorization));
  await page.goto(own.link.url);
  await go('Webhooks');
  await see('Ours');
  expect(await page.locator('tbody tr').count()).toBe(1);
  const menu = await page.getByRole('navigation').getByRole('link').allTextContents();
  expect(menu).toEqual(['Overview', 'Webhooks', 'Deliveries', 'Events', 'Event types', 'Notices']);
  await press('Add webhook');
  await dialog.getByLabel('URL').fill(service.receiver.endpoint().url);
  await submit('Add webhook');
  expect(await block('Signing secret')).toMatch(/^whsec_/);

  await page.goto(`/portal/webhooks/${other.hook.id}`);
  await see('There is no such webhook');
  await page.goto(`/portal/deliveries?tenantId=${other.hook.tenantId}`);
  await see('Nothing matches');
  await page.goto('/portal/keys');
  await see('There is no such page');
  expect([...keys]).toEqual([`Bearer ${own.link.token}`]);

  await page.goto('/keys');
  await page.getByRole('heading', { name: 'API keys' }).waitFor();
});

test('the token leaves the address bar, a second link replaces the first, and an admin key opens nothing', async () => {
  const { page } = tab;
  const { see, go } = handsOn(page);
  const [first, second] = [await customer('First'), await customer('Second', { readOnly: true })];
  await page.goto(first.link.url);
  await see('Needs attention');
  expect(page.url()).toBe(`${service.url}/portal`);

  await page.goto(second.link.url);
  await see('Read-only');
  await go('Webhooks');
  await page.getByText('Second').click();
  await page.getByRole('tab', { name: 'Deliveries' }).waitFor();
  expect(await page.getByRole('button', { name: /Edit|Send test|More actions/ }).count()).toBe(0);

  await page.goto(`/portal#token=${service.api.token}`);
  await see('This is not a portal link');
});

test('an open portal closes when its link expires', async () => {
  const { see, go } = handsOn(tab.page);
  await tab.page.goto((await customer('Brief', { expiresIn: '10m' })).link.url);
  await go('Deliveries');
  await see('order.created');
  await service.advance('10m');
  await see(ENDED);
});

test('an allowed origin can frame portals, which stay apart; nobody can frame the dashboard', async () => {
  const { page } = tab;
  const [first, second] = [await customer('First'), await customer('Second')];
  const frame = (origin: string, ...sources: string[]) =>
    page.goto(`${origin}/?${new URLSearchParams(sources.map((src) => ['src', src]))}`);

  await frame(origins()[0], first.link.url, second.link.url);
  for (const [index, { hook }] of [first, second].entries()) {
    const inside = page.locator('iframe').nth(index).contentFrame();
    await inside.getByRole('link', { name: 'Webhooks' }).click();
    await inside.getByRole('heading', { name: 'Webhooks' }).waitFor();
    await Promise.all([
      page.waitForEvent('framenavigated'),
      inside.locator('body').evaluate('setTimeout(() => location.reload())'),
    ]);
    expect(await inside.locator('tbody a').getAttribute('href')).toBe(`/portal/webhooks/${hook.id}`);
  }

  const refusals: string[] = [];
  page.on('console', (message) => message.text().includes('frame-ancestors') && refusals.push(message.text()));
  await frame(origins()[1], first.link.url);
  await eventually(() => expect(refusals).toHaveLength(1));
  await frame(origins()[0], `${service.url}/`);
  await eventually(() => expect(refusals).toHaveLength(2));
});

test('an admin adds a tenant, publishes to it, asks why nothing came, makes its link and erases it', async () => {
  const { page } = tab;
  const { dialog, press, see, choose, block, submit, finish } = handsOn(page);
  await signIn(page, '/tenants', service.api.token);
  await press('Add tenant');
  await dialog.getByRole('textbox', { name: 'Id' }).fill('leaving');
  await finish('Save');
  const hook = await service.hook(200, { tenantId: 'leaving', subscribedEvents: ['invoice.*'] });

  await page.goto('/events?tenantId=leaving');
  await press('Publish event');
  await finish('Publish');
  await page.getByRole('combobox', { name: 'Webhook' }).click();
  await page.getByRole('option', { name: hook.url }).click();
  await see('Not subscribed');

  await page.getByRole('link', { name: 'leaving' }).click();
  await press('Portal link');
  await submit('Make link');
  const url = (await block('Portal link'))!;
  await finish('Done');
  const portal = await tab.context.newPage();
  await portal.goto(url);
  await handsOn(portal).see('Needs attention');

  await choose('Erase');
  await dialog.getByLabel('Type leaving to confirm').fill('leaving');
  await finish('Erase tenant');
  await handsOn(portal).see(ENDED);
});
