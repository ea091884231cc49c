import type { FastifyInstance } from 'fastify';
import { LRUCache } from 'lru-cache';
import { isDiskFull } from '../db/disk.ts';
import type { Listener } from '../db/listener.ts';

/** Anyone may ask, so the database is asked at most this often. */
const CHECK_DISK_EVERY_MS = 2000;

/** `/healthz` says that the process answers; `/readyz`, that the database can store events. Neither needs a key. */
export function serveHealth(app: FastifyInstance, { listener }: { listener: Listener }): void {
  const checks = new LRUCache<'disk', boolean>({
    max: 1,
    ttl: CHECK_DISK_EVERY_MS,
    fetchMethod: () => isDiskFull(listener),
  });
  app.get('/healthz', () => ({ status: 'ok' }));
  app.get('/readyz', async (_request, reply) => {
    if (await checks.fetch('disk')) return reply.code(503).send({ status: 'database disk full' });
    return listener.isConnected ? reply.send({ status: 'ready' }) : reply.code(503).send({ status: 'no database' });
  });
}
