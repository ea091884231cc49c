import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { afterAll, expect, test } from '@jest/globals';
import { createLink } from '../features/portal/support.ts';
import { createAuthority } from '../support/certificates.ts';
import { useService } from '../support/service.ts';
import { signIn } from './chromium.ts';
import { expectAccessible, recordMutations, useBrowser } from './support.ts';
import { formOn } from './webhook-form.ts';

const service = useService();
const tab = useBrowser(service);

const authority = await createAuthority();
const authorizations: (string | undefined)[] = [];
/** Demands a client certificate, and is the token server too. */
const receiver = createServer(
  { ...(await authority.issue()), ca: authority.ca, requestCert: true },
  (request, response) => {
    authorizations.push(request.headers.authorization);
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end('{"access_token":"t0ken","token_type":"Bearer"}');
  },
);
afterAll(() => receiver.close().closeAllConnections());

test('OAuth2 and a client certificate are set up on a phone, and their secrets outlast an edit', async () => {
  const { page } = tab;
  const { api } = service;
  const { dialog, field, unfold, press, submit, finish, see, shownId } = formOn(page);
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const origin = `https://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  const [own, other] = [await authority.issue(), await authority.issue()];
  async function chooseFile(label: string, text: string) {
    const chooser = page.waitForEvent('filechooser');
    await press(`Choose a file: ${label}`);
    await (await chooser).setFiles({ name: 'chosen.pem', mimeType: 'text/plain', buffer: Buffer.from(text) });
  }
  await signIn(page, '/webhooks', api.token);
  await page.setViewportSize({ width: 375, height: 700 });
  await press('Add webhook');
  await field('URL').fill(`${origin}/hook`);
  await unfold('Authentication');
  await field('Send an OAuth2 token').check();
  await field('Token URL').fill(`${origin}/token`);
  await field('Client id').fill('me');
  await field('Client secret').fill('hush');
  await field('Client certificate').fill(own.cert);
  await field('Client key').fill(other.key);
  await chooseFile('Trusted authority', authority.ca.replaceAll('\n', '\r\n'));
  await submit('Add webhook');
  await field('Client key').and(page.locator('[aria-invalid=true]')).waitFor();
  await expectAccessible(page);
  expect(await dialog.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  await field('Client key').fill(own.key);
  await submit('Add webhook');
  await finish('Done');
  await see('CN=Test receiver');
  const { tls } = await api.webhook(shownId(), 'tls { expiresAt }');
  await page.getByText('Expires').locator(`time[datetime="${tls.expiresAt}"]`).waitFor();

  await press('Edit');
  await unfold('Authentication');
  expect([await field('Client secret').inputValue(), await field('Client key').inputValue()]).toEqual(['', '']);
  await field('Audience').fill('billing');
  await field('Trusted authority').fill(`${authority.ca}\n${(await createAuthority()).ca}`);
  await finish('Save');
  expect(await api.mutate('sendTest', { webhookId: shownId() }, 'error')).toEqual({ error: null });
  expect(authorizations).toEqual([`Basic ${btoa('me:hush')}`, 'Bearer t0ken']);

  await press('Edit');
  await unfold('Authentication');
  await chooseFile('Client key', 'binary');
  await see('chosen.pem is not in PEM');
  await field('Send an OAuth2 token').uncheck();
  await field('Client certificate').clear();
  await finish('Save');
  expect(await api.webhook(shownId(), 'oauth2 { tokenUrl } tls { clientKey trustedCaSubject }')).toEqual({
    oauth2: null,
    tls: { clientKey: null, trustedCaSubject: 'CN=Test authority' },
  });
});

test('a poll webhook made in the portal shows its token once, a curl line, and how far it has read', async () => {
  const { page } = tab;
  const { dialog, field, unfold, go, press, submit, finish, see, block, chooseDestination } = formOn(page);
  const sent = recordMutations(page);
  await page.goto((await createLink(service.api, 'poller')).url);
  await go('Webhooks');
  await press('Add webhook');
  await unfold();
  await field('Requests a second').fill('5');
  await chooseDestination('poll');
  expect(await dialog.textContent()).not.toMatch(/Requests|Headers|Signing|Authentication|Format/);
  await submit('Add webhook');
  const token = (await block('Poll token'))!;
  await finish('Done');
  expect(sent[0].variables.input).toEqual({ destination: { use: 'poll', options: '{}' } });
  await see('No event yet');
  expect(await page.content()).not.toContain(token);
  expect(await page.getByRole('button', { name: /Send test|Recover/ }).count()).toBe(0);
  await expectAccessible(page);

  const [, url] = /^curl -H "Authorization: Bearer \$TOKEN" "(.+)"$/.exec((await block('Poll with curl'))!)!;
  const poll = (from: string, key = token) => fetch(from, { headers: { authorization: `Bearer ${key}` } });
  await service.api.publish('poller');
  const { events, cursor } = (await (await poll(url)).json()) as { events: { id: string }[]; cursor: string };
  const next = `${url.replace('wait=25', 'wait=0')}&after=${cursor}`;
  await poll(next);
  await page.reload();
  await see(events[0].id);

  await press('New token');
  await submit('Make token');
  const second = (await block('Poll token'))!;
  expect([(await poll(next)).status, (await poll(next, second)).status]).toEqual([401, 200]);
});
