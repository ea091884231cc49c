import { ApolloServer, type DocumentStore } from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { fastifyApolloHandler } from '@as-integrations/fastify';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { getOperationAST, GraphQLError, OperationTypeNode, type DocumentNode } from 'graphql';
import { Refusal } from '../base/errors.ts';
import type { Context, ResolverDeps } from '../resolvers/context.ts';
import { schema } from '../resolvers/index.ts';
import { admissionOf, admitRequests } from './admission.ts';
import { formatError, type ErrorDeps } from './errors.ts';
import { streamJson } from './json-stream.ts';
import { contextOf, requireKey } from './keys.ts';
import { documentCache, EXECUTION_OPTIONS, type OperationLimits } from './operation-limits.ts';

/** A shorter document is quick to validate, however it is written. */
const COSTLY_QUERY_CHARS = 512;
/** An answer that nobody reads keeps its tenant's other large answers waiting. */
const STALLED_AFTER_MS = 30_000;

/** Apollo's own store does not count the source and the tokens that each document keeps alive. */
function documentStore(): DocumentStore {
  const documents = documentCache();
  return {
    get: async (hash) => documents.get(hash),
    set: async (hash, document) => void documents.set(hash, document),
    delete: async (hash) => documents.delete(hash),
  };
}

export async function serveGraphQL(
  app: FastifyInstance,
  deps: ResolverDeps & ErrorDeps,
  limits: OperationLimits,
): Promise<void> {
  const apollo = new ApolloServer<Context>({
    schema,
    logger: deps.log,
    // Every request has shown a key in a header by now, which a page on another site cannot make a browser do.
    csrfPrevention: false,
    introspection: true,
    persistedQueries: false,
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    formatError: (formatted, error) => formatError(formatted, error, deps),
    // Apollo passes this on untouched. The handler below serialises it, since only it knows the answer's size.
    stringifyResult: (result) => result as string,
    executionOptions: EXECUTION_OPTIONS,
    documentStore: documentStore(),
    plugins: [
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
  });
  await apollo.start();
  app.addHook('onClose', () => apollo.stop());

  async function prepareContext(request: FastifyRequest): Promise<Context> {
    const { query, variables, operationName } = (request.body ?? {}) as Record<string, unknown>;
    let document: DocumentNode | null;
    try {
      document = typeof query === 'string' && query ? limits.parse(query, variables) : null;
      if (
        document &&
        getOperationAST(document, operationName as string)?.operation === OperationTypeNode.SUBSCRIPTION
      ) {
        throw new Refusal('BAD_USER_INPUT', 'A subscription needs a WebSocket. Connect to this URL with graphql-ws.');
      }
    } catch (error) {
      const code = error instanceof Refusal ? error.code : 'GRAPHQL_PARSE_FAILED';
      const { message, source, positions } = error as GraphQLError;
      throw new GraphQLError(message, { source, positions, extensions: { code, http: { status: 400 } } });
    }
    const context = contextOf<ResolverDeps>(request);
    const room = document && context.answer!.reserveFields(limits.costOf(document));
    return room ? room.then(() => context) : context;
  }

  const handle = fastifyApolloHandler(apollo, { context: prepareContext });
  await app.register(async (scope) => {
    admitRequests(scope);
    scope.post('/graphql', { onRequest: requireKey(deps) }, async (request, reply) => {
      const context = contextOf(request);
      const { query } = (request.body ?? {}) as Record<string, unknown>;
      const isCostly = typeof query === 'string' && query.length > COSTLY_QUERY_CHARS;
      const result = await admissionOf(request).run(isCostly, async () => handle.call(scope, request, reply));
      if (!context.answer!.isLarge) return JSON.stringify(result ?? null);
      reply.raw.setTimeout(STALLED_AFTER_MS, () => reply.raw.destroy());
      return reply.send(streamJson(result, context.quota.throttle));
    });
  });
}
