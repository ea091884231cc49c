import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { isIPv6, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { messageOf, SetupError } from '../base/errors.ts';
import { basicAuth } from './endpoint.ts';
import { ReceiverError, ServiceFaultError } from './errors.ts';
import { hostOf } from './url.ts';

/** An HTTP proxy that opens tunnels with CONNECT. It is given only checked addresses, never a name to resolve. */
export class EgressProxy {
  readonly host: string;
  readonly port: number;
  private readonly headers: Record<string, string> = {};

  constructor(proxyUrl: string) {
    const url = URL.parse(proxyUrl);
    if (url?.protocol !== 'http:') {
      throw new SetupError(
        'HOOKWRIGHT_PROXY_URL must be like http://proxy.internal:3128 or http://user:password@proxy.internal:3128',
      );
    }
    this.host = hostOf(url);
    this.port = Number(url.port) || 80;
    if (url.username || url.password) {
      this.headers['proxy-authorization'] = basicAuth(unescape(url.username), unescape(url.password));
    }
  }

  /** Turns a socket to the proxy into a tunnel to `address`. */
  async tunnel(socket: Socket, address: string, port: number): Promise<void> {
    const path = `${isIPv6(address) ? `[${address}]` : address}:${port}`;
    const headers = { ...this.headers, host: path, connection: 'keep-alive' };
    const asked = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
    const [{ statusCode = 0, headers: answered }] = (await once(asked, 'connect').catch((cause: unknown) => {
      throw new ServiceFaultError(
        'PROXY',
        `The egress proxy is unreachable: ${messageOf(cause)}; check HOOKWRIGHT_PROXY_URL`,
        {
          cause,
        },
      );
    })) as [IncomingMessage];
    if (statusCode >= 200 && statusCode < 300) return;
    // Smokescreen denies an address with the status that other proxies give for wrong credentials.
    const isDenied = statusCode === 403 || (statusCode === 407 && 'x-smokescreen-error' in answered);
    if (isDenied) throw new ReceiverError('BLOCKED_ADDRESS', 'The egress proxy forbids this address or port');
    if ([401, 405, 407, 501].includes(statusCode)) {
      throw new ServiceFaultError(
        'PROXY',
        `The egress proxy answered CONNECT with ${statusCode}; check the address and credentials in HOOKWRIGHT_PROXY_URL`,
      );
    }
    throw new ReceiverError(
      'CONNECTION',
      `The egress proxy could not reach the receiver (${statusCode}); check that it is running`,
    );
  }
}
