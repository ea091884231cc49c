import { describe, expect, test } from '@jest/globals';
import type { ConfigFile } from '../../../src/config/define.ts';
import { freePort } from '../../support/ports.ts';
import { useProvider } from '../../support/provider.ts';
import { startTestService, useService, type TestService } from '../../support/service.ts';
import { ask, begin, comeBack, cookiesOf, logIn, openSocket, signIn, type Headers } from './support.ts';

const OTHER_SITE = 'https://app.example.com';

const provider = useProvider();
const service = useService(() => ({ ...provider.config, corsOrigins: [OTHER_SITE] }));

const headersOf = async (account: string) => (await signIn(service.url, account)).headers;
const signOut = (headers: Headers) => fetch(`${service.url}/auth/sign-out`, { method: 'POST', headers });

/** A second process behind the same address. */
async function withProcess(config: ConfigFile, work: (other: TestService) => Promise<void>) {
  const shared = { ...provider.config, port: 0, databaseUrl: service.databaseUrl, publicUrl: service.url };
  const other = await startTestService({ ...shared, ...config }, { role: 'api' });
  await work(other).finally(() => other.stop());
}

/** Resolves once the subscription is in place. */
async function subscribe(url: string, headers: Headers) {
  const socket = openSocket(url, headers);
  const next = socket.iterate({ query: 'subscription { webhookUpdated { id } }' }).next();
  const ending = next.catch((error: unknown) => error).finally(() => socket.dispose());
  await socket.iterate({ query: '{ me { id } }' }).next();
  return { ending };
}

describe('who gets in', () => {
  test.each([
    ['ada', { person: 'ada@example.com', name: 'Ada Lovelace (ada@example.com)', scopes: ['ADMIN'] }],
    ['bob', { person: 'bob@example.com', name: 'bob@example.com', scopes: ['WEBHOOKS_READ'] }],
    ['lead', { person: 'lead@example.com', scopes: ['WEBHOOKS_WRITE'] }],
    ['unverified-support', { person: 'unverified-support', scopes: ['WEBHOOKS_READ'] }],
  ])('%s gets what the grants give', async (account, me) => {
    expect((await ask(service.url, await headersOf(account))).data.me).toMatchObject(me);
  });

  test.each([
    ['stranger', 'ungranted'],
    ['unverified', 'ungranted'],
    ['', 'declined'],
  ])('"%s" gets no session', async (account, failure) => {
    const { location, headers } = await signIn(service.url, account, '/keys');
    expect([location, headers.cookie]).toEqual([`${service.url}/keys#sign-in=${failure}`, '']);
    expect((await ask(service.url, headers)).status).toBe(401);
  });

  test('a session can do no more than its scopes allow', async () => {
    const { errors } = await ask(service.url, await headersOf('bob'), '{ apiKeys { nodes { id } } }');
    expect(errors[0].extensions.code).toBe('FORBIDDEN');
  });
});

describe('the flow', () => {
  test('sends PKCE, state and nonce, each new every time', async () => {
    const parameters = async () => new URL((await begin(service.url)).url).searchParams;
    const [first, second] = [await parameters(), await parameters()];
    expect(Object.fromEntries(first)).toMatchObject({ response_type: 'code', code_challenge_method: 'S256' });
    for (const name of ['code_challenge', 'state', 'nonce']) expect(first.get(name)).not.toBe(second.get(name));
  });

  test('finishes only in the browser that began it, and only once', async () => {
    const [own, other] = [await begin(service.url), await begin(service.url)];
    const query = await logIn(own.url, 'ada');
    const endOf = async (cookie: string) => (await comeBack(service.url, query, cookie)).headers.get('location');
    for (const cookie of ['', other.cookie, own.cookie.slice(0, -8)]) {
      expect(await endOf(cookie)).toBe(`${service.url}/#sign-in=stale`);
    }
    expect(await endOf(own.cookie)).toBe(`${service.url}/`);
    expect(await endOf(own.cookie)).toBe(`${service.url}/#sign-in=failed`);
  });

  test('refuses an ID token with another nonce', async () => {
    const { url, cookie } = await begin(service.url);
    const query = await logIn(url.replace('nonce=', 'nonce=x'), 'ada');
    expect((await comeBack(service.url, query, cookie)).headers.get('location')).toMatch(/#sign-in=failed$/);
    expect(service.logLines.join()).toMatch(/unexpected ID Token \\"nonce\\"/);
  });

  test('must be finished in time', async () => {
    const { url, cookie } = await begin(service.url);
    const query = await logIn(url, 'ada');
    await service.advance('16m');
    expect((await comeBack(service.url, query, cookie)).headers.get('location')).toMatch(/#sign-in=stale$/);
  });

  test.each([
    ['/deliveries?status=FAILED', '/deliveries?status=FAILED'],
    ['//app.example.com', '//app.example.com'],
    ['/é\r\n#x', '/%C3%A9'],
    [`/${'x'.repeat(3000)}`, '/'],
  ])('returns to a page of the dashboard (%#)', async (returnTo, path) => {
    expect((await signIn(service.url, 'bob', returnTo)).location).toBe(service.url + path);
  });

  test('takes no URL to return to', async () => {
    const response = await fetch(`${service.url}/auth/sign-in?returnTo=${OTHER_SITE}`, { method: 'POST' });
    expect([response.status, await response.text()]).toEqual([400, expect.stringContaining('is not a path')]);
  });

  test('sets a cookie that is secure behind https, for the path of the service', async () => {
    const signInBasic = { ...provider.config.signIn, clientAuthentication: 'client_secret_basic' as const };
    await withProcess({ publicUrl: 'https://hooks.example.com/admin', signIn: signInBasic }, async ({ url }) => {
      const { response, location } = await signIn(url, 'bob', '/events');
      expect(location).toBe('https://hooks.example.com/admin/events');
      expect(response.headers.getSetCookie()[0]).toMatch(
        /^hookwright_session=\w+; Max-Age=28800; Path=\/admin; HttpOnly; Secure; SameSite=Strict$/,
      );
    });
  });

  test('a provider that is down stops neither the service nor its keys', async () => {
    const issuer = `http://127.0.0.1:${await freePort()}`;
    await withProcess({ signIn: { ...provider.config.signIn, issuer } }, async ({ url, api, logLines }) => {
      expect((await fetch(`${url}/auth/sign-in`, { method: 'POST' })).status).toBe(503);
      expect(logLines.join()).toContain('ECONNREFUSED');
      expect(await api.call('{ me { person } }')).toEqual({ person: null });
    });
  });

  test('the log says why a wrong client secret failed, and holds no credential', async () => {
    await withProcess({ signIn: { ...provider.config.signIn, clientSecret: 'mistyped' } }, async (other) => {
      expect((await signIn(other.url, 'ada')).location).toMatch(/#sign-in=failed$/);
      expect(other.logLines.join()).toContain('invalid_client');
      expect([...other.logLines, ...service.logLines].join()).not.toMatch(/mistyped|the-secret|hws_|eyJ/);
    });
  });
});

describe('a session', () => {
  const PATHS = ['/graphql?query={me{id}}', '/export/events', '/v1/webhooks', '/metrics'];

  async function statusesWith(headers: Headers) {
    const statuses = [(await ask(service.url, headers)).status];
    for (const path of PATHS) statuses.push((await fetch(service.url + path, { headers })).status);
    const socket = openSocket(service.url, headers);
    const answer = socket.iterate({ query: '{ me { id } }' }).next();
    const closeCode = await answer.then(
      () => null,
      ({ code }: { code: number }) => code,
    );
    return [...new Set(statuses), closeCode];
  }

  test('works on every route, from its own origin', async () => {
    const own = { origin: service.url, 'sec-fetch-site': 'same-origin' };
    expect(await statusesWith({ ...(await headersOf('ada')), ...own })).toEqual([200, null]);
  });

  test('needs both its cookie and its token', async () => {
    const [{ cookie, authorization }, other] = [await headersOf('ada'), await headersOf('bob')];
    const halves: Headers[] = [{ cookie }, { authorization }, { cookie, authorization: other.authorization }];
    for (const headers of [...halves, { authorization: `Bearer ${cookie.split('=')[1]}` }]) {
      expect(await statusesWith(headers)).toEqual([401, 4403]);
    }
  });

  test.each<Headers>([
    { origin: OTHER_SITE },
    { origin: 'null' },
    { 'sec-fetch-site': 'same-site' },
    { 'sec-fetch-site': 'cross-site' },
  ])('is refused with %j, though keys are not', async (from) => {
    const headers = { ...(await headersOf('ada')), ...from };
    expect(await statusesWith(headers)).toEqual([403, 4403]);
    expect((await signOut(headers)).status).toBe(403);
    expect((await fetch(`${service.url}/auth/sign-in`, { method: 'POST', headers: from })).status).toBe(403);
    expect(await statusesWith({ ...headers, authorization: `Bearer ${service.api.token}` })).toEqual([200, null]);
  });

  test('adds nothing to a key that is sent beside its cookie', async () => {
    const { token } = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: 'acme' });
    const { data } = await ask(service.url, { ...(await headersOf('ada')), authorization: `Bearer ${token}` });
    expect(data.me).toMatchObject({ person: null, scopes: ['WEBHOOKS_READ'] });
    expect((await signOut({ authorization: `Bearer ${token}` })).status).toBe(403);
  });

  test('can begin in one process and finish in another, and sign-out ends it in both', async () => {
    await withProcess({}, async (other) => {
      const { url, token, cookie } = await begin(service.url);
      const response = await comeBack(other.url, await logIn(url, 'ada'), cookie);
      const headers = { authorization: `Bearer ${token}`, cookie: cookiesOf(response)[0]! };
      const { ending } = await subscribe(other.url, headers);
      expect((await signOut(headers)).headers.get('set-cookie')).toMatch(/^hookwright_session=; Max-Age=0/);
      expect(JSON.stringify(await ending)).toContain('your session has ended');
      for (const { url } of [service, other]) expect((await ask(url, headers)).status).toBe(401);
    });
  });

  test('expires, with its subscriptions', async () => {
    const headers = await headersOf('ada');
    await service.advance('479m');
    const { ending } = await subscribe(service.url, headers);
    await service.advance('1m');
    expect(JSON.stringify(await ending)).toContain('your session has ended');
    expect((await ask(service.url, headers)).status).toBe(401);
  });

  test('outlives a restart with the same settings', async () => {
    const headers = await headersOf('ada');
    await withProcess({}, async ({ url }) => expect((await ask(url, headers)).status).toBe(200));
  });

  test.each(['the grants change', 'sign-in is turned off'])('ends, with its links, when %s', async (change) => {
    const before = await headersOf('ada');
    const { data } = await ask(service.url, before, 'mutation { createPortalLink(tenantId: "acme") { token } }');
    const link = { authorization: `Bearer ${data.createPortalLink.token}` };
    const narrowed = { ...provider.config.signIn, grants: provider.config.signIn.grants.slice(1) };
    await withProcess({ signIn: change === 'the grants change' ? narrowed : undefined }, async ({ url, api }) => {
      expect((await api.call('{ apiKeys { nodes { person } } }')).nodes).not.toContainEqual({
        person: expect.any(String),
      });
      const fromOldProcess = await headersOf('ada');
      for (const headers of [before, link, fromOldProcess]) expect((await ask(url, headers)).status).toBe(401);
    });
  });

  test('is listed with the keys until an admin revokes it', async () => {
    const headers = await headersOf('bob');
    const { id } = (await ask(service.url, headers)).data.me;
    const listed = async () => (await service.api.call('{ apiKeys { nodes { id person } } }')).nodes;
    expect(await listed()).toContainEqual({ id, person: 'bob@example.com' });
    await service.api.mutate('revokeApiKey', { id });
    expect((await ask(service.url, headers)).status).toBe(401);
    expect(await listed()).not.toContainEqual(expect.objectContaining({ id }));
  });
});

test('the audit log names the person, and filters by person or key', async () => {
  const headers = await headersOf('lead');
  const { id } = (await ask(service.url, headers)).data.me;
  await ask(service.url, headers, `mutation { revealSecret(webhookId: "${(await service.hook()).id}") { secret } }`);
  expect((await signOut(headers)).status).toBe(204);
  await headersOf('bob');
  const entries = async (filter: string) =>
    (await service.api.call(`{ auditLog(filter: { ${filter} }) { nodes { action person keyId } } }`)).nodes;
  const own = ['signOut', 'revealSecret', 'signIn'].map((action) => ({
    action,
    person: 'lead@example.com',
    keyId: id,
  }));
  expect(await entries(`keyId: "${id}"`)).toEqual(own);
  expect((await entries('person: " Lead@Example.com"')).slice(0, 3)).toEqual(own);
});
