import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Refusal } from '../../base/errors.ts';
import type { ResolverDeps } from '../../resolvers/context.ts';
import { admissionOf, admitRequests } from '../admission.ts';
import { sendStreamed, stringify } from '../json-stream.ts';
import { contextOf, requireKey } from '../keys.ts';
import type { OperationLimits } from '../operation-limits.ts';
import { variablesFrom, type QueryParameters } from '../query-filter.ts';
import { openApiDocument } from './openapi.ts';
import { Operation } from './operation.ts';
import { servePolling } from './polling.ts';
import { asTooLarge, publishEvent, publishLines } from './publishing.ts';
import { BATCH_PATH, PUBLISH_PATH, ROUTES } from './routes.ts';

interface Parts {
  Params: Record<string, string>;
  Querystring: QueryParameters;
  Body: Buffer | undefined;
}

const NO_BODY = Buffer.alloc(0);

function servePublishing(scope: FastifyInstance, deps: ResolverDeps): void {
  const options = { onRequest: requireKey(deps, 'EVENTS_PUBLISH') };
  for (const [path, handle] of [[PUBLISH_PATH, publishEvent] as const, [BATCH_PATH, publishLines] as const]) {
    scope.post<Parts>(path, options, async (request, reply) => {
      const { headers, query, body = NO_BODY } = request;
      const result = await admissionOf(request)
        .run<object>(false, () => handle(contextOf<ResolverDeps>(request), { headers, query, body }))
        .catch(asTooLarge);
      reply.code(202);
      return result;
    });
  }
}

function serveOperation(
  scope: FastifyInstance,
  deps: ResolverDeps,
  limits: OperationLimits,
  operation: Operation,
): void {
  scope.route<Parts>({
    method: operation.route.method,
    url: operation.route.path,
    exposeHeadRoute: false,
    onRequest: requireKey(deps),
    async handler(request, reply) {
      const [context, admission] = [contextOf<ResolverDeps>(request), admissionOf(request)];
      const values = {
        ...variablesFrom(request.query, operation.inQuery),
        ...operation.readBody(await admission.jsonText(request.body ?? NO_BODY)),
        ...request.params,
      };
      const result = await admission.run(false, () => operation.run(context, limits, values));
      reply.type('application/json; charset=utf-8').header('cache-control', 'no-store');
      return context.answer!.isLarge ? sendStreamed(reply, result, context.quota.throttle) : stringify(result);
    },
  });
}

/** The routes under `/v1`, for backends that would rather not speak GraphQL. */
export async function serveRest(app: FastifyInstance, deps: ResolverDeps, limits: OperationLimits): Promise<void> {
  const operations = ROUTES.map((route) => new Operation(route));
  const description = JSON.stringify(openApiDocument(operations));
  app.get('/v1/openapi.json', (_request, reply) => reply.type('application/json; charset=utf-8').send(description));

  async function refuseUnknown({ method }: FastifyRequest): Promise<never> {
    throw new Refusal('NOT_FOUND', `There is no ${method} route at this path. /v1/openapi.json lists the routes.`);
  }
  // As a hook too, so that it answers before the body is looked at.
  app.all('/v1/*', { onRequest: refuseUnknown }, refuseUnknown);

  await app.register(async (scope) => {
    admitRequests(scope);
    // Every body is JSON, whatever its label: curl, for one, calls it a form.
    scope.addContentTypeParser('*', { parseAs: 'buffer' }, (request, body: Buffer, done) =>
      done(null, admissionOf(request).receive(body)),
    );
    servePublishing(scope, deps);
    servePolling(scope, deps);
    for (const operation of operations) serveOperation(scope, deps, limits, operation);
  });
}
