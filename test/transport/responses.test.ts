import zlib from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { MASK } from '../../src/transport/index.ts';
import { closed, OK, rawReceiver, receiver, sender } from './support.ts';

async function outcomeFrom(handle) {
  return sender()((await receiver(handle)).url);
}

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
