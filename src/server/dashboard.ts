import type { FastifyInstance } from 'fastify';
import type { Config } from '../config/index.ts';
import type { Core } from '../delivery/index.ts';

export async function serveDashboard(_app: FastifyInstance, _core: Core, _config: Config): Promise<void> {}
