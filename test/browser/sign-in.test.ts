import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from '@jest/globals';
import type { Page } from 'playwright-core';
import { createLink } from '../features/portal/support.ts';
import { ask } from '../features/sign-in/support.ts';
import { freePort } from '../support/ports.ts';
import { useProvider } from '../support/provider.ts';
import { useService } from '../support/service.ts';
import { eventually } from '../support/until.ts';
import { signIn } from './chromium.ts';
import { handsOn, useBrowser } from './support.ts';

const BUTTON = 'Continue with Example ID';
/** Cookies ignore ports, so the browser sends the session's with this page's requests, SameSite or not. */
const NEIGHBOUR = `http://127.0.0.1:${await freePort()}`;

const provider = useProvider();
const service = useService(() => ({ ...provider.config, corsOrigins: [NEIGHBOUR] }));
const tab = useBrowser(service, () => [provider.url, NEIGHBOUR]);

const signedIn = (page: Page) => page.getByRole('button', { name: 'Sign out' }).waitFor();
const signedOut = (page: Page) => page.getByRole('button', { name: BUTTON }).waitFor();

async function logIn(page: Page, account: string, path = '/') {
  await page.goto(path);
  await handsOn(page).press(BUTTON);
  await page.getByLabel('Account').fill(account);
  await handsOn(page).press('Log in');
}

/** Both halves of the session, as the dashboard sends them. */
async function credentials() {
  await signedIn(tab.page);
  const { name, value } = (await tab.context.cookies()).find(({ name }) => name === 'hookwright_session')!;
  const token = await tab.page.evaluate<string>(`localStorage.getItem('hookwright.key')`);
  return { authorization: `Bearer ${token}`, cookie: `${name}=${value}` };
}

/** A script that gives the type of the server's first message, or else the code with which it closes. */
function overSocket(authorization: string) {
  return `new Promise((resolve) => {
    const socket = new WebSocket('${service.url.replace('http', 'ws')}/graphql', 'graphql-transport-ws');
    socket.onopen = () => socket.send('${JSON.stringify({ type: 'connection_init', payload: { authorization } })}');
    socket.onmessage = ({ data }) => resolve(JSON.parse(data).type);
    socket.onclose = ({ code }) => resolve(code);
  })`;
}

test('a person signs in, lands on the page that they asked for, and is named in the audit log', async () => {
  const { page } = tab;
  await logIn(page, 'ada', '/audit?action=signIn');
  await page.getByRole('table').getByText('Ada Lovelace (ada@example.com)').first().waitFor();
  expect(page.url()).toBe(`${service.url}/audit?action=signIn`);
  expect(await page.evaluate('document.cookie')).toBe('');
});

test('an admin filters the audit log by person, and makes a key for Prometheus', async () => {
  const { page } = tab;
  const { go, press, submit, dialog, block, see } = handsOn(page);
  await logIn(page, 'ada', '/keys');
  await press('Create key');
  await dialog.getByLabel('Name').fill('prometheus');
  await dialog.getByRole('checkbox', { name: 'Metrics' }).check();
  await submit('Create key');
  const key = { authorization: `Bearer ${await block('API key')}` };
  const { id, scopes } = (await ask(service.url, key)).data.me;
  expect(scopes).toEqual(['METRICS']);
  await service.api.mutate('revokeApiKey', { id });

  await page.goto('/');
  await go('Audit log');
  const revocation = page.getByRole('table').getByText('revokeApiKey');
  await revocation.waitFor();
  await page.getByLabel('Person').fill('ada@example.com');
  await page.keyboard.press('Enter');
  await revocation.waitFor({ state: 'detached' });
  await see('"name":"prometheus"');
});

test('a WebSocket works, and signing out ends the session in every tab and on the server', async () => {
  await logIn(tab.page, 'ada');
  const headers = await credentials();
  const other = await tab.context.newPage();
  await other.goto('/keys');
  await signedIn(other);
  const answer = await other.evaluate(overSocket(headers.authorization));
  expect(answer).toBe('connection_ack');

  await handsOn(tab.page).press('Sign out');
  await Promise.all([tab.page, other].map(signedOut));
  await eventually(async () => expect((await ask(service.url, headers)).status).toBe(401));
});

test('someone whom no grant names is told so, and a key still works', async () => {
  await logIn(tab.page, 'stranger');
  await handsOn(tab.page).see('Your account has no access here.');
  expect(tab.page.url()).toBe(`${service.url}/`);
  await signIn(tab.page, '/', service.api.token);
});

test('an expired session leads back to sign-in, and one new sign-in serves every tab', async () => {
  await logIn(tab.page, 'bob');
  await signedIn(tab.page);
  await service.advance('8h');
  const other = await tab.context.newPage();
  await Promise.all([tab.page.reload(), other.goto('/')]);
  await handsOn(tab.page).see('your session has ended');
  await signedOut(other);
  for (const page of [tab.page, other]) {
    await handsOn(page).press(BUTTON);
    await signedIn(page);
  }
  await tab.page.reload();
  await signedIn(tab.page);
  const { nodes } = await service.api.call('{ apiKeys { nodes { person } } }');
  expect(nodes.flatMap(({ person }: { person: string | null }) => person ?? [])).toEqual(['bob@example.com']);
});

test('a page of another origin cannot use the session, even with its token and with CORS allowed', async () => {
  await logIn(tab.page, 'ada');
  const { authorization } = await credentials();
  const server = createServer((_request, response) => response.setHeader('content-type', 'text/html').end('Next door'));
  await once(server.listen(Number(new URL(NEIGHBOUR).port), '127.0.0.1'), 'listening');
  try {
    const page = await tab.context.newPage();
    await page.goto(NEIGHBOUR);
    for (const path of ['/graphql?query={me{id}}', '/export/events', '/v1/webhooks']) {
      const url = JSON.stringify(service.url + path);
      const withToken = `fetch(${url}, { headers: { authorization: '${authorization}' } }).then((r) => r.status)`;
      expect(await page.evaluate(withToken)).toBe(401);
    }
    expect(await page.evaluate(overSocket(authorization))).toBe(4403);
    for (const path of ['/graphql?query={me{id}}', '/export/events', '/v1/webhooks']) {
      expect((await page.goto(service.url + path))!.status()).toBe(401);
    }
  } finally {
    server.close().closeAllConnections();
  }
});

test('the portal never uses the session', async () => {
  await logIn(tab.page, 'ada');
  const { authorization } = await credentials();
  const page = await tab.context.newPage();
  const sent = new Set<string | undefined>();
  page.on('request', (request) => request.url().endsWith('/graphql') && sent.add(request.headers().authorization));
  await page.goto('/portal');
  await page.getByText(/link/).first().waitFor();
  const { url, token } = await createLink(service.api, (await service.hook()).tenantId);
  await page.goto(url);
  await page.getByRole('navigation').first().waitFor();
  expect(sent).toContain(`Bearer ${token}`);
  expect(sent).not.toContain(authorization);

  const handed = await tab.context.newPage();
  await handed.goto(`/portal#token=${authorization.replace('Bearer ', '')}`);
  await handed.getByText(/link/).first().waitFor();
  expect(await handed.getByRole('navigation').count()).toBe(0);
});
