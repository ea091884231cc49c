import { once } from 'node:events';
import net, { type Socket } from 'node:net';
import tls from 'node:tls';
import { LRUCache } from 'lru-cache';
import type { Endpoint } from './endpoint.ts';
import {
  certificateError,
  dnsError,
  isClosed,
  ReceiverError,
  sendErrorOf,
  ServiceFaultError,
  tlsError,
  wantsCertificate,
  type SendError,
} from './errors.ts';
import { EgressProxy } from './proxy.ts';
import { Resolver, type Resolve } from './resolver.ts';

export interface DialerOptions {
  /** An HTTP proxy through which every connection is tunnelled. */
  proxyUrl?: string | undefined;
  /** Replaces name resolution. */
  resolve?: Resolve;
  /** A PEM certificate to trust besides Node's own. */
  ca?: string;
  /** Replaces `net.connect`. The socket emits `connect` or `error`. */
  connect?: (address: string, port: number) => Socket;
}

/** What a connection is opened to. */
export type Peer = Pick<Endpoint, 'host' | 'port' | 'isTls' | 'tls' | 'rules' | 'poolKey'>;

const NEXT_ADDRESS_AFTER_MS = 250;
const MAX_ADDRESSES = 8;
const CACHED_SESSIONS = 10_000;
const CACHED_CONTEXTS = 1000;

function connectTcp(host: string, port: number): Socket {
  return net.connect({ host, port, noDelay: true });
}

/** One try at opening a connection: how far it has come, and the means to call it off. */
export class Dial {
  stage: 'dns' | 'proxy' | 'connect' | 'tls' = 'dns';
  isCancelled = false;
  private readonly sockets: Socket[] = [];

  track<T extends Socket>(socket: T): T {
    // Whoever waits on the socket sees its errors; one that comes between two waits must not end the process.
    this.sockets.push(socket.on('error', () => {}));
    return socket;
  }

  closeAllBut(kept?: Socket): void {
    for (const socket of this.sockets) if (socket !== kept) socket.destroy(new Error('No longer needed'));
  }

  cancel(): void {
    this.isCancelled = true;
    this.closeAllBut();
  }
}

/** Opens connections. It resolves a name once and dials only addresses that it has checked, so DNS cannot rebind. */
export class Dialer {
  private readonly resolver = new Resolver();
  private readonly resolve: Resolve;
  private readonly connect: (address: string, port: number) => Socket;
  private readonly proxy: EgressProxy | null;
  /** Shared, because making one costs about as much as a handshake. */
  private readonly secureContext: tls.SecureContext;
  /** For webhooks with TLS settings of their own, by the digest of those. */
  private readonly contexts = new LRUCache<string, tls.SecureContext>({ max: CACHED_CONTEXTS });
  private readonly defaultCa: string[] | undefined;
  private readonly sessions = new LRUCache<string, Buffer>({ max: CACHED_SESSIONS });

  constructor({ proxyUrl, resolve, ca, connect }: DialerOptions) {
    this.resolve = resolve ?? ((host) => this.resolver.resolve(host));
    this.connect = connect ?? connectTcp;
    this.proxy = proxyUrl ? new EgressProxy(proxyUrl) : null;
    this.defaultCa = ca ? [...tls.rootCertificates, ca] : undefined;
    this.secureContext = tls.createSecureContext({ ca: this.defaultCa });
  }

  /** `protocols` are offered in the TLS handshake. */
  async open(endpoint: Peer, dial: Dial, protocols = ['http/1.1']): Promise<Socket> {
    const addresses = await this.allowedAddresses(endpoint);
    const socket = await this.race(addresses, endpoint.port, dial);
    return endpoint.isTls ? this.secure(socket, endpoint, dial, protocols) : socket;
  }

  close(): void {
    this.resolver.close();
  }

  private async allowedAddresses({ host, rules }: Peer): Promise<string[]> {
    const addresses = net.isIP(host)
      ? [host]
      : await this.resolve(host).catch((error: unknown) => Promise.reject(dnsError(error, host)));
    if (addresses.length === 0) throw dnsError({ code: 'ENODATA' }, host);
    const allowed = [...new Set(addresses)].filter((address) => rules.allows(address));
    if (allowed.length > 0) return allowed.slice(0, MAX_ADDRESSES);
    throw new ReceiverError(
      'BLOCKED_ADDRESS',
      'The host is at a private or reserved address; use a public one, or ask the operator to add its range to HOOKWRIGHT_ALLOW_NETWORKS',
    );
  }

  /**
   * Starts on the next address when one fails or is slow, and keeps the first to connect. Node's `autoSelectFamily`
   * abandons a slow try, which loses a distant receiver whose other address is unreachable, and it cannot tunnel.
   */
  private race(addresses: string[], port: number, dial: Dial): Promise<Socket> {
    return new Promise((resolve, reject) => {
      const waiting = [...addresses];
      const errors = new Map<string, SendError>();
      let timer: NodeJS.Timeout | undefined;
      const onConnected = (socket: Socket): void => {
        waiting.length = 0;
        clearTimeout(timer);
        dial.closeAllBut(socket);
        resolve(socket);
      };
      const onFailed = (address: string, error: unknown): void => {
        if (errors.set(address, sendErrorOf(error)).size < addresses.length) return tryNext();
        reject([...errors.values()].find((error) => error instanceof ServiceFaultError) ?? errors.get(addresses[0]!));
      };
      const tryNext = (): void => {
        clearTimeout(timer);
        if (dial.isCancelled) return reject(new ServiceFaultError('INTERNAL', 'The connection is no longer needed'));
        const address = waiting.shift();
        if (!address) return;
        if (waiting.length > 0) timer = setTimeout(tryNext, NEXT_ADDRESS_AFTER_MS);
        this.reach(address, port, dial).then(onConnected, (error) => onFailed(address, error));
      };
      dial.stage = this.proxy ? 'proxy' : 'connect';
      tryNext();
    });
  }

  private async reach(address: string, port: number, dial: Dial): Promise<Socket> {
    const { proxy } = this;
    const socket = dial.track(proxy ? this.connect(proxy.host, proxy.port) : this.connect(address, port));
    socket.once('connect', () => (dial.stage = 'connect'));
    await (proxy ? proxy.tunnel(socket, address, port) : once(socket, 'connect')).catch((error: unknown) => {
      socket.destroy();
      throw error;
    });
    return socket;
  }

  private contextFor(settings: Peer['tls']): tls.SecureContext {
    if (!settings) return this.secureContext;
    const { client, trustedCa, digest } = settings;
    let context = this.contexts.get(digest);
    if (!context) {
      context = tls.createSecureContext({
        cert: client?.pem,
        key: client?.key,
        ca: trustedCa?.pem ?? this.defaultCa,
        // People are often given the issuing authority's certificate, and not the root's.
        allowPartialTrustChain: trustedCa !== null,
      });
      this.contexts.set(digest, context);
    }
    return context;
  }

  private async secure(plain: Socket, peer: Peer, dial: Dial, ALPNProtocols: string[]): Promise<Socket> {
    const { host, poolKey } = peer;
    dial.stage = 'tls';
    const socket = dial.track(
      tls.connect({
        socket: plain,
        host,
        servername: net.isIP(host) ? undefined : host.replace(/\.$/, ''),
        secureContext: this.contextFor(peer.tls),
        // Said outright, or NODE_TLS_REJECT_UNAUTHORIZED could turn it off.
        rejectUnauthorized: true,
        session: this.sessions.get(poolKey),
        ALPNProtocols,
      }),
    );
    socket.on('session', (session: Buffer) => this.sessions.set(poolKey, session));
    try {
      await once(socket, 'secureConnect');
      return socket;
    } catch (error) {
      this.sessions.delete(poolKey);
      // A socket that has closed no longer tells whether the server asked for a certificate.
      const mayHaveAsked = wantsCertificate(socket) || (Boolean(peer.tls?.client) && isClosed(error));
      throw (mayHaveAsked && certificateError(error, peer.tls)) || tlsError(error);
    }
  }
}
