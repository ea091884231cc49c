import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** A loopback port in front of a Unix socket, whose connections can be cut or silently stalled. */
export async function startProxy(targetPath: () => string) {
  const pairs = new Set<Socket[]>();
  let isStalled = false;
  const server = createServer({ noDelay: true }, (client) => {
    const pair = isStalled ? [client] : [client, connect(targetPath())];
    pairs.add(pair);
    for (const socket of pair) {
      socket.on('error', () => {});
      socket.on('close', () => pairs.delete(pair) && pair.forEach((other) => other.destroy()));
    }
    if (pair[1]) client.pipe(pair[1]).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  /** Sockets that neither side will hear of again, not even of their closing. */
  const lost: Socket[] = [];
  const cut = () => [...lost.splice(0), ...[...pairs].flat()].forEach((socket) => socket.destroy());
  function loseAll() {
    for (const socket of [...pairs].flat()) lost.push(socket.unpipe().pause());
    pairs.clear();
  }

  return {
    port: (server.address() as AddressInfo).port,
    cut,
    stall() {
      isStalled = true;
      loseAll();
    },
    /** New connections work again. The old ones stay silent for a minute, as after a firewall has forgotten them. */
    unstall() {
      isStalled = false;
      loseAll();
      const silent = lost.splice(0);
      setTimeout(() => silent.forEach((socket) => socket.destroy()), 60_000).unref();
    },
    close() {
      server.close();
      cut();
    },
  };
}
