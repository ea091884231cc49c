import type { Socket } from 'node:net';
import type { FastifyInstance } from 'fastify';

const LOOK_EVERY_MS = 100;
/** For a request that has no end in sight, such as an export that nobody reads. */
const GRACE_MS = 20_000;

/**
 * Node's `close` ends only the connections that are between requests just then. It would wait without end for one
 * that was busy, and for one that has never sent anything, as browsers and connection pools open ahead of need.
 */
export function hangUpOnClose(app: FastifyInstance): void {
  const { server } = app;
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));

  app.addHook('preClose', (done) => {
    const endsAt = performance.now() + GRACE_MS;
    const timer = setInterval(() => {
      server.closeIdleConnections();
      for (const socket of sockets) if (socket.bytesRead === 0 || performance.now() > endsAt) socket.destroy();
    }, LOOK_EVERY_MS).unref();
    server.once('close', () => clearInterval(timer));
    done();
  });
}
