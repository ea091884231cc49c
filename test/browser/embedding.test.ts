import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import type { AddressInfo } from 'node:net';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { useService } from '../support/service.ts';
import { eventually } from '../support/until.ts';
import { useBrowser } from './support.ts';

/* The app of examples/portal, on an origin of its own, with the built `hookwright/portal`. */

let port: number;
beforeAll(async () => {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  ({ port } = probe.address() as AddressInfo);
  await once(probe.close(), 'close');
});
const origin = () => `http://localhost:${port}`;
const service = useService(() => ({ embedOrigins: [origin()], portal: { name: 'Larder', accent: '#0f766e' } }));
const tab = useBrowser(service, () => [origin()]);

let app: ChildProcess;
afterEach(async () => {
  app.kill();
  await once(app, 'exit');
});

async function openApp(query: string) {
  const hook = await service.hook(200, { description: 'Orders' });
  const env = { PORT: `${port}`, HOOKWRIGHT_URL: service.url, HOOKWRIGHT_KEY: service.api.token };
  app = spawn(process.execPath, ['examples/portal/server.js'], {
    env: { ...env, TENANT: hook.tenantId },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  await once(app.stdout!, 'data');
  await tab.page.goto(`${origin()}/?${query}`);
  return { hook, page: tab.page, portal: tab.page.frameLocator('iframe') };
}

const routeOfHost = () => new URL(tab.page.url()).searchParams.get('route');
const hiddenPixels = (selector: string) =>
  tab.page
    .frames()[1]!
    .evaluate(
      `(({ scrollHeight, clientHeight }) => scrollHeight - clientHeight)(document.querySelector('${selector}'))`,
    );
const frameHeight = async () => (await tab.page.locator('iframe').boundingBox())!.height;

async function startForm() {
  const opened = await openApp('route=/webhooks');
  await opened.portal.getByRole('button', { name: 'Add webhook' }).click();
  const dialog = opened.portal.getByRole('dialog');
  await dialog.getByLabel('URL', { exact: false }).first().fill(service.receiver.endpoint().url);
  async function finish() {
    await dialog.getByRole('button', { name: 'Add webhook' }).click();
    await dialog.getByRole('group', { name: 'Signing secret' }).waitFor();
  }
  return { ...opened, finish };
}

test('the host follows the route and the height, and steers', async () => {
  const { page, portal, hook } = await openApp('route=/webhooks');
  await portal.getByText('Orders').waitFor();
  await eventually(async () => expect(await hiddenPixels('html')).toBe(0));
  const listHeight = await frameHeight();

  await portal.getByRole('button', { name: 'Add webhook' }).click();
  await eventually(async () => expect(await frameHeight()).toBeGreaterThan(listHeight));
  await eventually(async () => expect(await hiddenPixels('[role=dialog]')).toBe(0));
  await page.keyboard.press('Escape');
  await eventually(async () => expect(await frameHeight()).toBe(listHeight));

  await portal.getByText('Orders').click();
  await eventually(() => expect(routeOfHost()).toBe(`/webhooks/${hook.id}`));
  await page.reload();
  await portal.getByRole('heading', { name: hook.url }).waitFor();
  await page.getByRole('button', { name: 'Show failed deliveries' }).click();
  await eventually(() => expect(routeOfHost()).toBe('/deliveries?status=FAILED'));

  await page.goto(`${origin()}/?route=/../keys`);
  await eventually(() => expect(routeOfHost()).toBe('/'));
});

test('the token is replaced before it ends, under a half-filled form', async () => {
  await tab.page.clock.install();
  const { page, hook, finish } = await startForm();
  const links = async () =>
    (await service.api.call(`{ portalLinks(tenantId: "${hook.tenantId}") { nodes { id } } }`)).nodes;
  const [first] = await links();
  const renewed = page.waitForResponse((response) => response.request().postData()?.includes('query Link') === true);
  await service.advance('14m');
  await page.clock.fastForward('14:00');
  await renewed;
  expect(await links()).toContainEqual(first);
  await service.advance('2m');
  expect(await links()).not.toContainEqual(first);
  await finish();
});

test('a form outlasts a token that ended while the host was out of reach', async () => {
  const { page, portal, finish } = await startForm();
  await page.route('**/portal-link', (route) => route.fulfill({ status: 503 }));
  await service.advance('20m');
  const warning = portal.getByText('Your access has expired');
  await warning.waitFor();
  await page.unroute('**/portal-link');
  await warning.waitFor({ state: 'detached' });
  await finish();
});

test('only the host is heard, and a link that the operator ends is not replaced', async () => {
  const { page, portal, hook } = await openApp('route=/webhooks');
  await portal.getByText('Orders').waitFor();
  await page.frames()[1]!.evaluate(`postMessage({ type: 'hookwright:navigate', route: '/events' }, '*')`);
  await page.evaluate(`postMessage({ type: 'hookwright:route', route: '/notices' }, '*')`);
  await service.api.call(`mutation { revokePortalLinks(tenantId: "${hook.tenantId}") }`);
  await portal.getByText('Its access was ended').waitFor();
  expect(routeOfHost()).toBe('/webhooks');
  expect((await service.api.call(`{ portalLinks(tenantId: "${hook.tenantId}") { nodes { id } } }`)).nodes).toEqual([]);
});

test('an open portal does not bring back a tenant that is erased', async () => {
  const { portal, hook } = await openApp('route=/webhooks');
  await portal.getByText('Orders').waitFor();
  await service.api.mutate('eraseTenant', { id: hook.tenantId });
  await portal.getByText('Its access was ended').waitFor();
  expect((await service.api.call(`{ portalLinks(tenantId: "${hook.tenantId}") { nodes { id } } }`)).nodes).toEqual([]);
});
