import { once } from 'node:events';
import net from 'node:net';
import { describe, expect, jest, test } from '@jest/globals';
import { AddressRules, ServiceFaultError } from '../../src/transport/index.ts';
import { OK, rawReceiver, receiver, sender, stubSocket } from './support.ts';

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
