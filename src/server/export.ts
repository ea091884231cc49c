import type { FastifyInstance } from 'fastify';
import type { Core } from '../delivery/index.ts';

export async function serveExport(_app: FastifyInstance, _core: Core): Promise<void> {}
