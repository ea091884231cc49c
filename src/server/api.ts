import cors from '@fastify/cors';
import type { FastifyInstance } from 'fastify';
import type { Config } from '../config/index.ts';
import { serveDashboard } from './dashboard.ts';
import type { Deps } from './deps.ts';
import { serveExport } from './export.ts';
import { serveGraphQL } from './graphql-http.ts';
import { serveSubscriptions } from './graphql-socket.ts';
import { OperationLimits } from './operation-limits.ts';

/** The routes that users call. A process that only sends has none of them. */
export async function serveApi(app: FastifyInstance, deps: Deps, config: Config): Promise<void> {
  if (config.corsOrigins.length > 0) await app.register(cors, { origin: config.corsOrigins, maxAge: 3600 });
  const limits = new OperationLimits(deps.limits);
  await serveSubscriptions(app, deps, limits);
  await serveGraphQL(app, deps, limits);
  await serveExport(app, deps);
  await serveDashboard(app, config.embedOrigins);
}
