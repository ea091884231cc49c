import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import { afterEach, describe, expect, jest, test } from '@jest/globals';
import {
  AddressRules,
  endpointOf,
  ServiceFaultError,
  LOOPBACK_NETWORKS,
  MASK,
  Transport,
} from '../../src/transport/index.ts';
import { createAuthority } from '../support/certificates.ts';

const loopback = new AddressRules(LOOPBACK_NETWORKS);
const authority = await createAuthority();
const OK = 'HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n';
const cleanUps = [];

afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

async function listen(server, scheme = 'http') {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address();
  return { server, sockets, port, url: `${scheme}://127.0.0.1:${port}/` };
}

const receiver = (handle = (_, response) => response.end()) => listen(http.createServer(handle));
const rawReceiver = (onData) => listen(net.createServer((socket) => socket.on('data', () => onData(socket))));
const tlsReceiver = async (options = {}) =>
  listen(
    https.createServer(await authority.issue(options), (_, response) => response.end()),
    'https',
  );
const closed = (socket) => new Promise((resolve) => (socket.closed ? resolve(null) : socket.on('close', resolve)));

/** A socket that dials nothing, and fails with `code` or else stays silent. */
function stubSocket(code?, address?) {
  const socket = new net.Socket();
  if (code) setImmediate(() => socket.destroy(Object.assign(new Error(code), { code, address })));
  return socket;
}

function sender(options = {}) {
  const transport = new Transport({ ca: authority.ca, resolve: async () => ['127.0.0.1'], ...options });
  cleanUps.push(() => transport.close());
  const send = (url, { rules = loopback, headers = {}, ...request } = {}) =>
    transport.send({
      endpoint: endpointOf({ url, password: null, headers, rules }),
      headers: { 'content-type': 'application/json', 'user-agent': 'ours' },
      body: Buffer.from('{"a": 1.0}'),
      timeoutMs: 60_000,
      responseBodyChars: 10,
      ...request,
    });
  return Object.assign(send, { close: () => transport.close() });
}

async function outcomeFrom(handle) {
  return sender()((await receiver(handle)).url);
}

test('path, body and headers arrive unchanged, and a custom header replaces ours', async () => {
  let seen;
  const { url } = await receiver(async (request, response) => {
    seen = { path: request.url, body: String(await buffer(request)), ...request.headersDistinct };
    response.end();
  });
  await sender()(`${url}a?sp=%2Frun&sig=a%2Bb`, { headers: { 'User-Agent': 'theirs', AUTHORIZATION: 'x' } });
  expect(JSON.parse(JSON.stringify(seen))).toMatchObject({
    path: '/a?sp=%2Frun&sig=a%2Bb',
    body: '{"a": 1.0}',
    'user-agent': ['theirs'],
    'content-type': ['application/json'],
    authorization: ['x'],
  });
});

test('custom headers keep their case, and Accept is sent unless there is a custom one', async () => {
  const seen = [];
  const { url } = await receiver((request, response) => (seen.push(request.rawHeaders.join('|')), response.end()));
  await sender()(url, { headers: { 'X-API-Key': 'k' } });
  await sender()(url, { headers: { ACCEPT: 'text/plain' } });
  expect(seen[0]).toContain('|X-API-Key|k|accept|*/*');
  expect(seen[1].match(/accept\|[^|]*/gi)).toEqual(['ACCEPT|text/plain']);
});

describe('a status line stands', () => {
  test.each([
    ['a control character', 'Set-Cookie: a=\x01b'],
    ['NUL', 'x: a\0b'],
    ['a folded line', 'x: a\r\n b'],
    ['a space before a colon', 'x : a'],
    ['no colon', 'nonsense'],
    ['the same length twice', 'Content-Length: 2'],
    ['a bare line feed', 'x: a\ny: b'],
  ])('before a header with %s, and the connection is closed', async (_, line) => {
    for (const status of [200, 429]) {
      const { url, sockets } = await rawReceiver((socket) =>
        socket.write(
          `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 ${status} X\r\n${line}\r\nRetry-After: 5\r\nContent-Length: 2\r\n\r\nok`,
        ),
      );
      const outcome = await sender()(url);
      expect(outcome).toMatchObject({ status, headers: { 'retry-after': '5' }, body: 'ok' });
      expect(outcome.errorCode).toBe(status === 200 ? null : 'HTTP_STATUS');
      expect(Object.values(outcome.headers).join()).not.toMatch(/\0|a=/);
      await closed(sockets[0]);
    }
  });

  test.each([
    ['oversized headers', `HTTP/1.1 200 OK\r\nx: ${'a'.repeat(100_000)}\r\n\r\n`, null],
    ['the end of the connection', 'HTTP/1.0 200\n', null],
    [
      'a bad header and a chunk',
      'HTTP/1.1 200 OK\r\nx : a\r\ntransfer-encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n',
      'ok',
    ],
  ])('before %s', async (_, text, body) => {
    const { url } = await rawReceiver((socket) => socket.end(text));
    expect(await sender()(url)).toMatchObject({ status: 200, errorCode: null, body });
  });
});

describe('responses', () => {
  test.each([
    ['ISO-8859-1', [0x63, 0x61, 0x66, 0xe9, 0x80], 'café€'],
    ['"Shift_JIS"', [0x93, 0xfa, 0x96, 0x7b], '日本'],
    ['unheard-of', [0xc3, 0xa9], 'é'],
  ])('a body in the charset %s is logged as text', async (charset, bytes, body) => {
    const outcome = await outcomeFrom((_, response) =>
      response.setHeader('content-type', `text/plain; charset=${charset}`).end(Buffer.from(bytes)),
    );
    expect(outcome.body).toBe(body);
  });

  test.each([200, 201, 202, 204])('an empty %i is a success', async (status) => {
    const outcome = await outcomeFrom((_, response) => response.writeHead(status).end());
    expect(outcome).toMatchObject({ status, body: null, errorCode: null, error: null });
  });

  const large = Buffer.alloc(10_000_000, 'a');
  const quickly = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 2 } };
  test.each([
    ['binary', 'identity', Buffer.from([0, 255]), '\ufffd\ufffd'],
    ['split emoji', 'identity', Buffer.from('123456789😀'), '123456789'],
    ['split family', 'identity', Buffer.from('12345👩‍👩‍👧'), '12345'],
    ['split flag', 'identity', Buffer.from('12345678🇯🇵'), '12345678'],
    ['10 MB', 'identity', large, 'aaaaaaaaaa'],
    ['gzip', 'gzip', zlib.gzipSync(large), 'aaaaaaaaaa'],
    ['cut-off gzip', 'gzip', zlib.gzipSync(large).subarray(0, 100), 'aaaaaaaaaa'],
    ['deflate', 'deflate', zlib.deflateSync('hello'), 'hello'],
    ['Brotli', 'br', zlib.brotliCompressSync(large, quickly), 'aaaaaaaaaa'],
    ['mislabelled', 'gzip', Buffer.from('plain'), 'plain'],
  ])('a %s body is logged as a readable prefix', async (_, encoding, bytes, body) => {
    const outcome = await outcomeFrom((_, response) => response.setHeader('content-encoding', encoding).end(bytes));
    expect(outcome).toMatchObject({ status: 200, errorCode: null, body });
  });

  test('a body that never ends is a success, and its connection is freed', async () => {
    const { url, sockets } = await receiver((_, response) => response.write('more'));
    expect(await sender()(url)).toMatchObject({ status: 200, errorCode: null, body: 'more' });
    await closed(sockets[0]);
  });

  test('a status stands when the connection then breaks', async () => {
    const outcome = await outcomeFrom((_, response) => response.write('a', () => response.destroy()));
    expect(outcome).toMatchObject({ status: 200, errorCode: null });
  });

  test('interim responses are passed over, on new and reused connections', async () => {
    const { url, sockets } = await rawReceiver((socket) =>
      socket.write(`HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nlink: </a>\r\n\r\n${OK}`),
    );
    const send = sender();
    expect([(await send(url)).status, (await send(url)).status, sockets.length]).toEqual([200, 200, 1]);
  });

  test('a redirect is not followed, and its Location is shown', async () => {
    const outcome = await outcomeFrom((_, response) => response.writeHead(302, { location: '/login' }).end());
    expect(outcome).toMatchObject({ status: 302, errorCode: 'REDIRECT', error: expect.stringContaining('/login') });
  });

  test('logged headers are bounded, hide cookies and keep Retry-After', async () => {
    const filler = Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`x-${i}`, 'a'.repeat(90)]));
    const headers = { 'Set-Cookie': 'session=1', ...filler, 'Retry-After': '5' };
    const outcome = await outcomeFrom((_, response) => response.writeHead(429, headers).end());
    expect(outcome).toMatchObject({ errorCode: 'HTTP_STATUS', headers: { 'set-cookie': MASK, 'retry-after': '5' } });
    expect(JSON.stringify(outcome.headers).length).toBeLessThan(5000);
  });

  test.each([
    ['another protocol', 'SSH-2.0-OpenSSH\r\n'],
    ['a status of four digits', 'HTTP/1.1 2000 OK\r\n\r\n'],
    ['an upgrade', 'HTTP/1.1 101 Switching\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n'],
    ['a status under 100', 'HTTP/1.1 099 Odd\r\n\r\n'],
  ])('a response with %s is PROTOCOL', async (_, text) => {
    const { url } = await rawReceiver((socket) => socket.write(text));
    expect(await sender()(url)).toMatchObject({ status: 0, errorCode: 'PROTOCOL' });
  });
});

describe('the deadline', () => {
  const timedOut = (stage) => ({ status: 0, errorCode: 'TIMEOUT', error: expect.stringContaining(stage) });

  test('ends headers that drip, whose status line stands', async () => {
    const { url } = await rawReceiver((socket) => {
      socket.write('HTTP/1.1 200 OK\r\nx: ');
      const drip = setInterval(() => socket.write('a'), 10);
      socket.on('close', () => clearInterval(drip));
    });
    expect(await sender()(url, { timeoutMs: 1000 })).toMatchObject({ status: 200, errorCode: null });
  });

  test('ends a status line that is never finished', async () => {
    const { url } = await rawReceiver((socket) => socket.write('HTTP/1.1 200'));
    expect(await sender()(url, { timeoutMs: 150 })).toMatchObject(timedOut('response'));
  });

  test('covers a lookup, which delays no other name', async () => {
    const { port } = await receiver();
    const send = sender({ resolve: async (host) => (host === 'fine.test' ? ['127.0.0.1'] : new Promise(() => {})) });
    const stalled = send(`http://stalled.test:${port}/`, { timeoutMs: 100 });
    expect((await send(`http://fine.test:${port}/`)).status).toBe(200);
    expect(await stalled).toMatchObject(timedOut('looking up'));
  });

  test('covers connecting, and closes the socket', async () => {
    const socket = stubSocket();
    expect(await sender({ connect: () => socket })('http://a.test/', { timeoutMs: 20 })).toMatchObject(
      timedOut('connecting'),
    );
    expect(socket.destroyed).toBe(true);
  });

  test('covers the TLS handshake', async () => {
    const { port } = await rawReceiver(() => {});
    expect(await sender()(`https://a.test:${port}/`, { timeoutMs: 150 })).toMatchObject(timedOut('TLS'));
  });

  test('spares a response that came while our own event loop was stalled', async () => {
    const { url } = await rawReceiver((socket) => {
      socket.write(OK);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400);
    });
    expect((await sender()(url, { timeoutMs: 300 })).status).toBe(200);
  });
});

describe('connections', () => {
  test('are reused, but never under other address rules', async () => {
    const { url, sockets } = await receiver();
    const send = sender();
    for (let round = 0; round < 3; round++) await Promise.all(Array.from({ length: 20 }, () => send(url)));
    expect((await send(url, { rules: new AddressRules([]) })).errorCode).toBe('BLOCKED_ADDRESS');
    expect(sockets).toHaveLength(20);
  });

  test('a receiver that closes after each response is reached each time', async () => {
    const { url } = await receiver((_, response) => response.setHeader('connection', 'close').end('ok'));
    const send = sender();
    for (let i = 0; i < 3; i++) expect((await send(url)).body).toBe('ok');
  });

  test.each(['end', 'resetAndDestroy'])('a request that meets %s on a reused one is sent again', async (close) => {
    let requests = 0;
    const { url } = await rawReceiver((socket) => (++requests === 2 ? socket[close]() : socket.write(OK)));
    const send = sender();
    expect([(await send(url)).status, (await send(url)).status, requests]).toEqual([200, 200, 3]);
  });

  test.each(['content-length: 4\r\n', 'connection: close\r\n', 'x : malformed\r\n'])(
    'a 408 with %j is sent again on a reused one, and stands on a new one',
    async (header) => {
      const timeout = `HTTP/1.1 408 Request Timeout\r\n${header}\r\nidle`;
      const answers = [OK, timeout, OK, timeout, timeout];
      const { url, sockets } = await rawReceiver((socket) => {
        const answer = answers.shift();
        socket[answer === OK ? 'write' : 'end'](answer);
      });
      const send = sender();
      await send(url);
      expect(await send(url)).toMatchObject({ status: 200, body: null });
      expect([(await send(url)).status, answers.length, sockets.length]).toEqual([408, 0, 3]);
    },
  );

  test('a request is sent again only once', async () => {
    let requests = 0;
    const { url } = await rawReceiver((socket) => (++requests === 1 ? socket.write(OK) : socket.end()));
    const send = sender();
    expect([(await send(url)).status, (await send(url)).errorCode, requests]).toEqual([200, 'CONNECTION', 3]);
  });

  test('closing aborts what is in flight as our fault, and refuses more', async () => {
    const { url, server } = await receiver(() => {});
    const send = sender();
    const aborted = expect(send(url)).rejects.toThrow(ServiceFaultError);
    await once(server, 'request');
    await send.close();
    await aborted;
    await expect(send(url)).rejects.toThrow(ServiceFaultError);
  });

  test.each(['EMFILE', 'EADDRNOTAVAIL'])('%s is our fault', async (code) => {
    await expect(sender({ connect: () => stubSocket(code, '127.0.0.1') })('http://a.test/')).rejects.toThrow(
      ServiceFaultError,
    );
  });

  test.each(['ECONNREFUSED', 'EADDRNOTAVAIL'])('%s from an IPv6 address is CONNECTION', async (code) => {
    expect((await sender({ connect: () => stubSocket(code, '::1') })('http://[::1]/')).errorCode).toBe('CONNECTION');
  });
});

describe('the address guard', () => {
  test('blocks a name once it turns private, without dialling or showing the address', async () => {
    const answers = [['10.1.2.3', '8.8.8.8'], ['10.1.2.3']];
    const connect = jest.fn(() => stubSocket('ECONNREFUSED'));
    const send = sender({ resolve: async () => answers.shift(), connect });
    expect((await send('http://a.test/')).errorCode).toBe('CONNECTION');
    expect(await send('http://a.test/')).toMatchObject({
      errorCode: 'BLOCKED_ADDRESS',
      error: expect.not.stringContaining('10.1'),
    });
    expect(connect.mock.calls).toEqual([['8.8.8.8', 80]]);
  });

  test.each(['ENETUNREACH', undefined])('falls back to the other family when one gives %s', async (code) => {
    const { port } = await receiver();
    const unreachable = stubSocket(code).on('error', () => {});
    const send = sender({
      resolve: async () => ['::1', '127.0.0.1'],
      connect: (address) => (address === '::1' ? unreachable : net.connect(port, address)),
    });
    expect((await send('http://a.test/')).status).toBe(200);
    expect(unreachable.destroyed).toBe(true);
  });

  test('an unknown name is DNS', async () => {
    const send = sender({ resolve: () => Promise.reject(Object.assign(new Error(), { code: 'ENOTFOUND' })) });
    expect(await send('http://a.test/')).toMatchObject({ errorCode: 'DNS', error: expect.stringContaining('a.test') });
  });
});

describe('TLS', () => {
  test('a trusted certificate is accepted by name and by address', async () => {
    const { url, port } = await tlsReceiver({ hosts: ['a.test', '127.0.0.1'] });
    const send = sender();
    expect([(await send(url)).status, (await send(`https://a.test:${port}/`)).status]).toEqual([200, 200]);
  });

  test.each([
    ['expired', { isExpired: true }],
    ['self-signed', { isSelfSigned: true }],
    ['for another host', { hosts: ['other.test'] }],
  ])('a certificate that is %s is refused each time, and the error says so', async (fault, options) => {
    const { url } = await tlsReceiver(options);
    const send = sender();
    for (let i = 0; i < 2; i++)
      expect(await send(url)).toMatchObject({ errorCode: 'TLS', error: expect.stringContaining(fault) });
  });

  describe.each(['TLSv1.2', 'TLSv1.3'])('a receiver that asks for a client certificate over %s', (maxVersion) => {
    async function outcomeWith(rejectUnauthorized, handle) {
      const options = { ...(await authority.issue()), maxVersion, requestCert: true, rejectUnauthorized };
      return sender()((await listen(https.createServer(options, handle), 'https')).url);
    }
    const named = { errorCode: 'TLS', error: expect.stringContaining('asked for a client certificate') };

    test('and refuses us is TLS', async () => expect(await outcomeWith(true, () => {})).toMatchObject(named));

    test('and hangs up is TLS', async () =>
      expect(await outcomeWith(false, ({ socket }) => socket.destroy())).toMatchObject(named));

    test('and does without is reached', async () =>
      expect((await outcomeWith(false, (_, response) => response.end())).status).toBe(200));
  });

  test('a plain port is named as the cause', async () => {
    const { port } = await receiver();
    expect((await sender()(`https://a.test:${port}/`)).error).toContain('does not speak TLS');
  });
});

describe('an egress proxy', () => {
  async function startProxy(target, status = 200, headers = '') {
    const asked = [];
    const server = http.createServer().on('connect', (request, socket) => {
      asked.push([request.url, request.headers['proxy-authorization']]);
      socket.write(`HTTP/1.1 ${status} Answer\r\n${headers}\r\n`);
      if (target) socket.pipe(net.connect(target.port, '127.0.0.1').on('error', () => {})).pipe(socket);
    });
    return { asked, proxyUrl: `http://u:p%40@127.0.0.1:${(await listen(server)).port}` };
  }

  test.each(['http', 'https'])('tunnels %s to the checked address only', async (scheme) => {
    const target = await (scheme === 'http' ? receiver() : tlsReceiver({ hosts: ['a.test'] }));
    const { asked, proxyUrl } = await startProxy(target);
    const send = sender({ proxyUrl });
    const url = `${scheme}://a.test:${target.port}/`;
    expect([(await send(url)).status, (await send(url)).status]).toEqual([200, 200]);
    expect((await send(url, { rules: new AddressRules([]) })).errorCode).toBe('BLOCKED_ADDRESS');
    expect(asked).toEqual([[`127.0.0.1:${target.port}`, `Basic ${btoa('u:p@')}`]]);
  });

  test.each([
    [403, 'BLOCKED_ADDRESS'],
    [502, 'CONNECTION'],
  ])('that answers %i gives %s', async (status, errorCode) => {
    expect((await sender(await startProxy(null, status))('http://a.test/')).errorCode).toBe(errorCode);
  });

  test("that denies an address in Smokescreen's way gives BLOCKED_ADDRESS, without the address", async () => {
    const send = sender(await startProxy(null, 407, 'X-Smokescreen-Error: denied to host 127.0.0.1\r\n'));
    const error = expect.not.stringContaining('127.0.0.1');
    expect(await send('http://a.test/')).toMatchObject({ errorCode: 'BLOCKED_ADDRESS', error });
  });

  test('that refuses our credentials is our fault', async () => {
    await expect(sender(await startProxy(null, 407))('http://a.test/')).rejects.toThrow(ServiceFaultError);
  });

  test.each(['ECONNREFUSED', undefined])('that cannot be reached (%s) is our fault', async (code) => {
    const send = sender({ proxyUrl: 'http://proxy.test', connect: () => stubSocket(code) });
    await expect(send('http://a.test/', { timeoutMs: 50 })).rejects.toThrow(ServiceFaultError);
  });

  test('with an unusable URL is refused at the start', () => {
    expect(() => new Transport({ proxyUrl: 'socks5://proxy.test' })).toThrow(/HOOKWRIGHT_PROXY_URL/);
  });
});
