import http from 'node:http';
import net from 'node:net';
import { describe, expect, test } from '@jest/globals';
import { AddressRules, ServiceFaultError, Transport } from '../../src/transport/index.ts';
import { listen, receiver, sender, stubSocket, tlsReceiver } from './support.ts';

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
