import { ApolloServer, type DocumentStore } from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { fastifyApolloHandler } from '@as-integrations/fastify';
import type { WebsocketHandler } from '@fastify/websocket';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import {
  getOperationAST,
  GraphQLError,
  OperationTypeNode,
  type DocumentNode,
  type FormattedExecutionResult,
} from 'graphql';
import { Refusal } from '../base/errors.ts';
import type { Context, ResolverDeps } from '../resolvers/context.ts';
import { schema } from '../resolvers/index.ts';
import type { Tracing } from '../tracing/tracing.ts';
import { admissionOf, admitRequests, parseJson } from './admission.ts';
import { formatError, type ErrorDeps } from './errors.ts';
import { sendStreamed } from './json-stream.ts';
import { contextOf, requireKey } from './keys.ts';
import { documentCache, EXECUTION_OPTIONS, type OperationLimits } from './operation-limits.ts';

/** A shorter document is quick to validate, however it is written. */
const COSTLY_QUERY_CHARS = 512;

/** The errors of a well-formed request whose operation cannot be run. */
const OPERATION_ERRORS = new Set<unknown>([
  'GRAPHQL_PARSE_FAILED',
  'GRAPHQL_VALIDATION_FAILED',
  'OPERATION_RESOLUTION_FAILURE',
  'BAD_USER_INPUT',
]);

/** A URL is read with the parser that Apollo uses, so that the limits see the very document that it will run. */
function parametersOf({ method, url, body }: FastifyRequest): Record<string, unknown> {
  if (method !== 'GET') return (body ?? {}) as Record<string, unknown>;
  const { searchParams } = new URL(url, 'http://host');
  return { query: searchParams.get('query'), operationName: searchParams.get('operationName') ?? undefined };
}

/** GraphQL over HTTP gives 200 for these to a client that asks for `application/json`, as it may read no other body. */
function isOwed200(reply: FastifyReply, result?: FormattedExecutionResult): boolean {
  return (
    reply.statusCode === 400 &&
    OPERATION_ERRORS.has(result?.errors?.[0]?.extensions?.code) &&
    [reply.request.headers.accept, reply.getHeader('content-type')].every((types) =>
      String(types).includes('application/json'),
    )
  );
}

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
  deps: ResolverDeps & ErrorDeps & { tracing?: Tracing },
  limits: OperationLimits,
  wsHandler: WebsocketHandler,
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
    const { query, variables, operationName } = parametersOf(request);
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
    const context: Context = contextOf<ResolverDeps>(request);
    if (deps.tracing) context.traceparent = request.headers.traceparent as string | undefined;
    const room = document && context.answer!.reserveFields(limits.costOf(document));
    return room ? room.then(() => context) : context;
  }

  const handle = fastifyApolloHandler(apollo, { context: prepareContext });
  async function handler(this: FastifyInstance, request: FastifyRequest, reply: FastifyReply): Promise<unknown> {
    const context = contextOf(request);
    const { query } = parametersOf(request);
    const isCostly = typeof query === 'string' && query.length > COSTLY_QUERY_CHARS;
    const result = await admissionOf(request).run(isCostly, async () => handle.call(this, request, reply));
    if (isOwed200(reply, result as FormattedExecutionResult | undefined)) reply.code(200);
    return context.answer!.isLarge
      ? sendStreamed(reply, result, context.quota.throttle)
      : JSON.stringify(result ?? null);
  }

  const checkKey = requireKey(deps);
  await app.register(async (scope) => {
    admitRequests(scope);
    scope.addContentTypeParser('application/json', { parseAs: 'buffer' }, (request: FastifyRequest, body: Buffer) => {
      const admission = admissionOf(request);
      return admission.jsonText(admission.receive(body)).then(parseJson);
    });
    scope.post('/graphql', { onRequest: checkKey }, handler);
    scope.route({
      method: 'GET',
      url: '/graphql',
      exposeHeadRoute: false,
      // A WebSocket shows its key in its first message.
      async onRequest(request, reply) {
        reply.header('cache-control', 'no-store');
        if (!request.ws) await checkKey(request);
      },
      handler,
      wsHandler,
    });
  });
}
