import cors from '@fastify/cors';
import type { FastifyInstance } from 'fastify';
import type { Config } from '../config/index.ts';
import type { Core } from '../delivery/index.ts';
import { serveDashboard } from './dashboard.ts';
import { serveExport } from './export.ts';
import { serveGraphQL } from './graphql-http.ts';
import { serveSubscriptions } from './graphql-socket.ts';
import { OperationLimits } from './operation-limits.ts';

/** The routes that users call. A process that only sends has none of them. */
export async function serveApi(app: FastifyInstance, core: Core, config: Config): Promise<void> {
  if (config.corsOrigins.length > 0) await app.register(cors, { origin: config.corsOrigins, maxAge: 3600 });
  const limits = new OperationLimits(core.limits);
  await serveSubscriptions(app, core, limits);
  await serveGraphQL(app, core, limits);
  await serveExport(app, core);
  await serveDashboard(app, config.embedOrigins);
}
