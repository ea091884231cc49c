import cors from '@fastify/cors';
import type { FastifyInstance } from 'fastify';
import type { Config } from '../config/index.ts';
import { serveCatalogue } from './catalogue.ts';
import { serveDashboard } from './dashboard.ts';
import type { Deps } from './deps.ts';
import { serveExport } from './export.ts';
import { serveGraphQL } from './graphql-http.ts';
import { acceptSockets } from './graphql-socket.ts';
import { OperationLimits } from './operation-limits.ts';
import { serveRest } from './rest/serve.ts';
import { serveSignIn } from './sign-in.ts';

/** The routes that users call. A process that only sends has none of them. */
export async function serveApi(app: FastifyInstance, deps: Deps, config: Config): Promise<void> {
  const methods = ['GET', 'POST', 'PUT', 'DELETE'];
  if (config.corsOrigins.length > 0) await app.register(cors, { origin: config.corsOrigins, methods, maxAge: 3600 });
  const limits = new OperationLimits(deps.limits);
  await serveGraphQL(app, deps, limits, await acceptSockets(app, deps, limits));
  await serveRest(app, deps, limits);
  await serveExport(app, deps);
  await serveSignIn(app, deps, config);
  if (config.publicCatalogue) serveCatalogue(app, deps, config);
  await serveDashboard(app, config);
}
