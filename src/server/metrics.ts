import type { FastifyInstance } from 'fastify';
import type { Core } from '../delivery/index.ts';

export function serveMetrics(_app: FastifyInstance, _core: Core): void {}
