import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';

/** Stands in front of a loopback server, to make it hang or drop its connections. With `tls`, it also ends TLS. */
export async function startRelay(toPort: number, { host = '127.0.0.1', tls }: { host?: string; tls?: object } = {}) {
  const sockets = new Set<Socket>();
  function onConnection(client: Socket) {
    relay.accepted++;
    const upstream = connect({ host: '127.0.0.1', port: toPort, noDelay: true });
    sockets.add(client.setNoDelay().on('close', () => sockets.delete(client)));
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ] as const) {
      from.on('data', (chunk) => relay.isHanging || to.write(chunk));
      from.on('error', () => {}).on('close', () => to.end(() => to.destroy()));
    }
  }
  const server = tls ? createTlsServer(tls, onConnection) : createServer(onConnection);
  await once(server.listen(0, host), 'listening');
  const { port } = server.address() as AddressInfo;
  const relay = {
    address: `${host}:${port}`,
    accepted: 0,
    /** Swallows every byte. */
    isHanging: false,
    drop() {
      for (const socket of sockets) socket.destroy();
    },
    async close() {
      relay.drop();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return relay;
}

export type Relay = Awaited<ReturnType<typeof startRelay>>;
