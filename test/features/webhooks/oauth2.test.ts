import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import Provider from 'oidc-provider';
import { MASK } from '../../../src/transport/index.ts';
import type { Answer } from '../../support/receiver.ts';
import { useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';

const service = useService();
const SECRET = 'a+secret/with:odd=chars%20-_~';
const SHOWN = 'oauth2 { tokenUrl clientId clientSecret scopes audience }';

const sendTest = (webhookId: string) => service.api.mutate('sendTest', { webhookId }, 'errorCode error');
const tokensOf = (hook: { requests: { headers: Record<string, string> }[] }) =>
  hook.requests.map(({ headers }) => headers.authorization);
const clientOf = ({ url }: { url: string }) => ({ tokenUrl: url, clientId: 'client', clientSecret: SECRET });
const json =
  (status: number, body: object): Answer =>
  (_, response) =>
    void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

function tokenServer() {
  let count = 0;
  return service.receiver.endpoint((request, response) =>
    json(200, { access_token: `token-number-${++count}`, token_type: 'Bearer', expires_in: 3600 })(request, response),
  );
}

describe('with oidc-provider as the token server', () => {
  const client = { client_secret: SECRET, grant_types: ['client_credentials'], redirect_uris: [], response_types: [] };
  const provider = new Provider('http://127.0.0.1', {
    clients: [{ ...client, client_id: 'client', scope: 'read write' }],
    scopes: ['read', 'write'],
    features: { clientCredentials: { enabled: true }, devInteractions: { enabled: false } },
    ttl: { ClientCredentials: 600 },
  });
  const server = createServer(provider.callback());
  const oauth2 = () => clientOf({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/token` });
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => void server.close().closeAllConnections());

  test('the receiver gets a token that was issued for the scopes', async () => {
    const hook = await service.hook(200, { oauth2: { ...oauth2(), scopes: ['read write'] } });
    await service.api.publish(hook.tenantId);
    await hook.received(1);
    const issued = await provider.ClientCredentials.find(tokensOf(hook)[0]!.replace('Bearer ', ''));
    expect(issued).toMatchObject({ clientId: 'client', scope: 'read write' });
  });

  test("a refusal gives the server's reason, and is retried although 4xx is terminal", async () => {
    const definition = JSON.stringify({ responses: { use: 'status-rules', terminal: ['4xx'] } });
    await service.api.mutate('savePolicy', { name: 'terminal', definition }, 'name');
    const hook = await service.hook(200, { policy: 'terminal', oauth2: { ...oauth2(), clientSecret: 'a-wrong-one' } });
    await service.api.publish(hook.tenantId);
    const fields = 'status attempts { nodes { errorCode error } }';
    const delivery = await until(async () =>
      (await service.api.deliveries({ webhookId: hook.id }, fields)).find(({ attempts }) => attempts.length > 0),
    );
    expect(delivery).toMatchObject({
      status: 'ATTEMPTING',
      attempts: [
        { errorCode: 'OAUTH2', error: 'The token server answered 401: invalid_client: client authentication failed' },
      ],
    });
    expect(hook.requests).toEqual([]);
  });
});

test('one token serves all requests, across a change of the webhook, until shortly before it expires', async () => {
  const tokens = tokenServer();
  const hook = await service.hook(200, { oauth2: clientOf(tokens) });
  await service.api.publishMany(hook.tenantId, 40);
  await hook.received(40);
  await service.api.updateWebhook(hook.id, { maxConcurrency: 2 });
  await service.advance('55m');
  await sendTest(hook.id);
  expect(new Set(tokensOf(hook))).toEqual(new Set(['Bearer token-number-1']));
  await service.advance('4m');
  await sendTest(hook.id);
  expect(tokensOf(hook).at(-1)).toBe('Bearer token-number-2');
  expect(tokens.requests).toHaveLength(2);
});

test('the secret moves to the body for a server that wants it there, and stays there', async () => {
  const tokens = service.receiver.endpoint((request, response) =>
    (new URLSearchParams(request.body).get('client_secret') === SECRET
      ? json(200, { access_token: 'from-the-body', expires_in: '60', scope: ['odd'] })
      : json(400, { error: 'invalid_request' }))(request, response),
  );
  const hook = await service.hook(200, { oauth2: { ...clientOf(tokens), audience: 'urn:hooks' } });
  await sendTest(hook.id);
  await service.advance('1m');
  await sendTest(hook.id);
  expect(tokensOf(hook)).toEqual(['Bearer from-the-body', 'Bearer from-the-body']);
  expect(tokensOf(tokens)).toEqual([expect.stringMatching(/^Basic /), undefined, undefined]);
  expect(new URLSearchParams(tokens.requests[2]!.body).get('audience')).toBe('urn:hooks');
});

test('requests that get a 401 share one new token, and are delivered within their attempt', async () => {
  const tokens = tokenServer();
  const answer: Answer = ({ headers }) => (headers.authorization === 'Bearer token-number-1' ? 401 : 200);
  const hook = await service.hook(answer, { oauth2: clientOf(tokens) });
  await service.api.publishMany(hook.tenantId, 10);
  const delivered = await until(async () => {
    const deliveries = await service.api.deliveries({ webhookId: hook.id }, 'status attemptCount');
    return deliveries.filter(({ status }) => status === 'DELIVERED').length === 10 && deliveries;
  });
  expect(delivered).toMatchObject(Array(10).fill({ attemptCount: 1 }));
  expect(tokens.requests).toHaveLength(2);
});

test('a second 401 stands, and the log has neither token', async () => {
  const answer: Answer = (_, response) => void response.writeHead(401).end(tokensOf(hook).join());
  const hook = await service.hook(answer, { oauth2: clientOf(tokenServer()) });
  await service.api.publish(hook.tenantId);
  const fields = 'attempts { nodes { errorCode responseBody requestHeaders { name value } } }';
  const [attempt] = await until(async () => {
    const [delivery] = await service.api.deliveries({ webhookId: hook.id }, fields);
    return delivery?.attempts.length > 0 && delivery.attempts;
  });
  expect(tokensOf(hook)).toEqual(['Bearer token-number-1', 'Bearer token-number-2']);
  expect(attempt).toMatchObject({ errorCode: 'HTTP_STATUS', responseBody: `Bearer ${MASK},Bearer ${MASK}` });
  expect(attempt.requestHeaders).toContainEqual({ name: 'authorization', value: MASK });
  expect(service.logLines.join()).not.toContain('token-number');
});

test.each<[string, number | Answer, string]>([
  ['repeats the secret', json(400, { error: 'no\0', error_description: SECRET }), `answered 400: no\ufffd: ${MASK}`],
  ['is down', 503, 'answered 503'],
  ['redirects', 302, 'redirects are not followed'],
  ['sends no JSON', 200, 'no usable token'],
  ['refuses with 200', json(200, { error: 'bad_client' }), 'no usable token: bad_client'],
  ['sends a line break', json(200, { access_token: 'a\r\nb' }), 'a header cannot carry'],
  ['hangs up', (_, response) => void response.destroy(), 'gave no answer'],
])('a token server that %s fails the attempt', async (_, answer, error) => {
  const hook = await service.hook(200, { oauth2: clientOf(service.receiver.endpoint(answer)) });
  expect(await sendTest(hook.id)).toEqual({ errorCode: 'OAUTH2', error: expect.stringContaining(error) });
  expect(hook.requests).toEqual([]);
});

test('a token server that hangs is asked once, and other webhooks of the tenant go on', async () => {
  const hanging = service.receiver.endpoint(() => {});
  const stuck = await service.hook(200, { oauth2: clientOf(hanging) });
  const other = await service.hook(200, { tenantId: stuck.tenantId, oauth2: clientOf(tokenServer()) });
  await service.api.publishMany(stuck.tenantId, 50);
  await Promise.all([other.received(50), hanging.received(1)]);
  expect(hanging.requests).toHaveLength(1);
  expect(await service.api.deliveries({ webhookId: stuck.id }, 'attemptCount')).toMatchObject(
    Array(50).fill({ attemptCount: 0 }),
  );
});

test('what was read can be saved back, and the secret is asked for again at another origin', async () => {
  const tokens = tokenServer();
  const hook = await service.hook(200, { oauth2: clientOf(tokens) });
  const { oauth2 } = await service.api.webhook(hook.id, SHOWN);
  expect(oauth2).toEqual({ ...clientOf(tokens), clientSecret: MASK, scopes: [], audience: null });
  const update = (input: object) => service.api.updateWebhook(hook.id, input, SHOWN);
  await update({ url: `${hook.url}?again`, oauth2 });
  await sendTest(hook.id);
  expect(tokensOf(tokens)).toEqual([`Basic ${btoa(`client:${encodeURIComponent(SECRET)}`)}`]);

  const elsewhere = 'http://127.0.0.2:1/';
  const again = 'oauth2.clientSecret: was not saved for http://127.0.0.2:1';
  await expect(update({ url: elsewhere })).rejects.toThrow(again);
  await expect(update({ oauth2: { ...oauth2, tokenUrl: elsewhere } })).rejects.toThrow(again);
  await expect(update({ headers: [{ name: 'Authorization', value: 'x' }] })).rejects.toThrow('Keep only one');
  await expect(update({ oauth2: { ...oauth2, tokenUrl: 'ftp://x/' } })).rejects.toThrow('oauth2.tokenUrl: has the');
  expect(await update({ url: elsewhere, oauth2: null })).toEqual({ oauth2: null });
});
