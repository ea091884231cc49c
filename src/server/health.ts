import type { FastifyInstance } from 'fastify';
import type { Core } from '../delivery/index.ts';

/** `/healthz` says that the process answers; `/readyz`, that it can reach the database. Neither needs a key. */
export function serveHealth(app: FastifyInstance, { listener }: Core): void {
  app.get('/healthz', () => ({ status: 'ok' }));
  app.get('/readyz', (_request, reply) =>
    listener.isConnected ? reply.send({ status: 'ready' }) : reply.code(503).send({ status: 'no database' }),
  );
}
