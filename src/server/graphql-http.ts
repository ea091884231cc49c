import { ApolloServer } from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { fastifyApolloHandler } from '@as-integrations/fastify';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { getOperationAST, GraphQLError, OperationTypeNode } from 'graphql';
import { Refusal } from '../base/errors.ts';
import type { Core } from '../delivery/index.ts';
import { schema } from '../resolvers/index.ts';
import type { Call } from '../services/call.ts';
import { formatError } from './errors.ts';
import { callOf, requireKey } from './keys.ts';
import type { OperationLimits } from './operation-limits.ts';

export async function serveGraphQL(app: FastifyInstance, core: Core, limits: OperationLimits): Promise<void> {
  const apollo = new ApolloServer<Call>({
    schema,
    logger: core.log,
    // Every request has shown a key in a header by now, which a page on another site cannot make a browser do.
    csrfPrevention: false,
    introspection: true,
    persistedQueries: false,
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    formatError: (formatted, error) => formatError(formatted, error, core),
    stringifyResult: (result) => JSON.stringify(result),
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

  async function contextOf(request: FastifyRequest): Promise<Call> {
    const { query, variables, operationName } = (request.body ?? {}) as Record<string, unknown>;
    try {
      const document = typeof query === 'string' && query ? limits.parse(query, variables) : null;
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
    return callOf(request);
  }

  app.post('/graphql', { onRequest: requireKey(core) }, fastifyApolloHandler(apollo, { context: contextOf }));
}
