import { createHmac, createPublicKey, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import net from 'node:net';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import signer from '../../examples/signers/vendor-hmac.ts';
import { until } from '../support/until.ts';
import { ms, settled, useStillService, withHeaders } from './support.ts';

// Every request of this file goes through the proxy, which reaches the test's own receiver and nothing else.
const proxy = { status: 200, asked: [] as string[], sockets: [] as net.Socket[] };
const proxyServer = createServer().on('connect', (request, socket: net.Socket) => {
  proxy.asked.push(request.url!);
  proxy.sockets.push(socket.on('error', () => {}));
  if (proxy.status !== 200) return void socket.end(`HTTP/1.1 ${proxy.status} No\r\n\r\n`);
  const onward = net.connect(Number(new URL(service.receiver.origin).port), '127.0.0.1');
  onward.on('error', () => socket.destroy());
  socket.on('close', () => onward.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
  socket.pipe(onward).pipe(socket);
});
await once(proxyServer.listen(0, '127.0.0.1'), 'listening');

const service = useStillService(
  {
    proxyUrl: `http://127.0.0.1:${(proxyServer.address() as net.AddressInfo).port}`,
    signers: [signer],
    policies: { hasty: { timeout: '100ms' } },
  },
  { transport: { resolve: async (host) => [host === 'blocked.test' ? '192.0.2.1' : '127.0.0.1'] } },
);

afterAll(() => {
  for (const socket of proxy.sockets) socket.destroy();
  proxyServer.close();
});

const LOGGED = `status nextAttemptAt attemptCount
  lastAttempt { responseStatus responseBody errorCode error responseHeaders { name value } }`;

async function deliver(answer, input = {}) {
  const hook = await service.hook(answer, input);
  await service.api.publish(hook.tenantId);
  const [{ lastAttempt, ...delivery }] = await settled(service, hook, LOGGED);
  return { hook, ...delivery, ...lastAttempt };
}

const named = (url, host) => url.replace('127.0.0.1', host);
const raw = (text) => (_, response) => void response.socket.end(text);

describe('signatures', () => {
  test('Ed25519 verifies with the public key that the API shows', async () => {
    const { hook } = await deliver(200, { signatureScheme: 'ED25519' });
    const { publicKey } = await service.api.webhook(hook.id, 'publicKey');
    const x = Buffer.from(publicKey.slice('whpk_'.length), 'base64').toString('base64url');
    const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
    const [{ headers, body }] = hook.requests;
    const [version, signature] = headers['webhook-signature'].split(',');
    const signed = Buffer.from(`${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`);
    expect([version, verify(null, signed, key, Buffer.from(signature, 'base64'))]).toEqual(['v1a', true]);
  });

  test("the example signer adds a vendor's headers beside the standard ones", async () => {
    const oldSecret = 'what the customer has verified for years';
    const { hook } = await deliver(200, { signer: 'vendor-hmac', secret: `whsec_${btoa(oldSecret)}` });
    const [{ headers, body }] = hook.requests;
    const timestamp = headers['webhook-timestamp'];
    expect(headers).toMatchObject({
      'x-acme-signature': createHmac('sha256', oldSecret).update(`${timestamp}.${body}`).digest('hex'),
      'x-acme-timestamp': timestamp,
      'x-acme-delivery': headers['webhook-delivery-id'],
      'webhook-signature': new Webhook(hook.secret).sign(headers['webhook-id'], new Date(+timestamp * 1000), body),
    });
  });
});

describe('the egress proxy', () => {
  test('is asked for the checked address, and never for a blocked one', async () => {
    const { url, requests } = service.receiver.endpoint();
    proxy.asked.length = 0;
    expect(await deliver(200, { url: named(url, 'blocked.test') })).toMatchObject({ errorCode: 'BLOCKED_ADDRESS' });
    expect(await deliver(200, { url: named(url, 'open.test') })).toMatchObject({ status: 'DELIVERED' });
    expect(proxy.asked).toEqual([new URL(url).host]);
    expect(requests.map(({ headers }) => headers.host)).toEqual([named(new URL(url).host, 'open.test')]);
  });

  test('spends no attempt while it refuses us, and sending resumes by itself', async () => {
    Object.assign(proxy, { status: 407, asked: [] });
    const delivered = deliver(200, { url: named(service.receiver.endpoint().url, 'later.test') });
    await until(() => proxy.asked.length > 0);
    proxy.status = 200;
    expect(await delivered).toMatchObject({ status: 'DELIVERED', attemptCount: 1 });
  });
});

describe('what is logged', () => {
  const gzipped = (_, response) => void response.setHeader('content-encoding', 'gzip').end(gzipSync('thanks'));

  test.each([
    ['an empty 204', 204, { responseStatus: 204, responseBody: null }],
    ['bytes 00 FF', (_, response) => void response.end(Buffer.of(0, 255)), { responseBody: '\ufffd\ufffd' }],
    ['gzip', gzipped, { responseBody: 'thanks' }],
    ['10 MB', (_, response) => void response.end(Buffer.alloc(1e7, 'a')), { responseBody: 'a'.repeat(2000) }],
    ['a body that never ends', (_, response) => void response.write('so far'), { responseBody: 'so far' }],
    ['oversized headers', withHeaders(200, { big: 'x'.repeat(100_000) }), { responseStatus: 200 }],
    ['a body cut short', raw('HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\nhalf'), { responseBody: 'half' }],
    [
      '103 and 100 first',
      (_, response) => (response.writeEarlyHints({ link: '</a>; rel=preload' }), response.writeContinue(), 200),
      {},
    ],
  ])('%s is delivered once', async (_, answer, logged) => {
    const { hook, ...result } = await deliver(answer);
    expect(result).toMatchObject({ status: 'DELIVERED', errorCode: null, ...logged });
    expect(hook.requests).toHaveLength(1);
  });

  test.each([
    [
      'a redirect',
      withHeaders(302, { location: '/login' }),
      { errorCode: 'REDIRECT', responseHeaders: expect.arrayContaining([{ name: 'location', value: '/login' }]) },
    ],
    ['the highest status', 999, { errorCode: 'HTTP_STATUS', responseStatus: 999 }],
    ['something other than HTTP', raw('SSH-2.0\0\r\n'), { errorCode: 'PROTOCOL', responseStatus: 0 }],
    ['NUL in a header', raw('HTTP/1.1 302 Found\r\nlocation: a\0b\r\n\r\n'), { errorCode: 'REDIRECT' }],
  ])('%s is a failed attempt', async (_, answer, logged) => {
    expect(await deliver(answer)).toMatchObject({ status: 'ATTEMPTING', attemptCount: 1, ...logged });
  });

  test("silence is a timeout at the policy's deadline", async () => {
    expect(await deliver(() => {}, { policy: 'hasty' })).toMatchObject({
      errorCode: 'TIMEOUT',
      error: expect.stringContaining('100 ms'),
    });
  });

  test.each([
    ['a date', () => new Date(service.deps.clock.now() + ms('10m')).toUTCString(), '10m'],
    ['a past date', () => new Date(0).toUTCString(), '5s'],
    ['junk', () => 'soon', '5s'],
    ['a number too large to store', () => '9'.repeat(400), '1h'],
  ])('Retry-After as %s', async (_, header, wait) => {
    // An HTTP date holds whole seconds.
    await service.advance(1000 - (service.deps.clock.now() % 1000));
    const { nextAttemptAt } = await deliver(withHeaders(429, { 'retry-after': header() }));
    expect(Date.parse(nextAttemptAt) - service.deps.clock.now()).toBe(ms(wait));
  });
});

test('a retry keeps the format of its cycle, and a manual retry takes the new one', async () => {
  const { hook } = await deliver(500);
  await service.api.updateWebhook(hook.id, { format: 'RAW' });
  await service.advance('5s');
  const [{ id: deliveryId }] = await settled(service, hook);
  await service.api.mutate('cancelDelivery', { deliveryId });
  await service.api.mutate('retry', { deliveryId });
  const [first, ...later] = await hook.received(3);
  expect(later.map(({ body }) => body)).toEqual([first.body, '{}']);
});
