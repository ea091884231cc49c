import websocket from '@fastify/websocket';
import type { FastifyInstance } from 'fastify';
import { GraphQLError, validate, type ExecutionArgs, type GraphQLFormattedError } from 'graphql';
import { handleProtocols, type Context, type SubscribePayload } from 'graphql-ws';
import { makeHandler } from 'graphql-ws/use/@fastify/websocket';
import { messageOf, Refusal } from '../base/errors.ts';
import type { Core } from '../delivery/index.ts';
import { schema } from '../resolvers/index.ts';
import { authenticate } from '../services/authentication.ts';
import type { Call } from '../services/call.ts';
import { formatError } from './errors.ts';
import { gatherWrites } from './gather-writes.ts';
import type { OperationLimits } from './operation-limits.ts';

/** A stop waits this long for a subscriber that does not answer the close, such as a laptop that has gone to sleep. */
const CLOSE_WITHIN_MS = 2000;

function authorizationOf({ connectionParams }: Context): unknown {
  return connectionParams?.authorization ?? connectionParams?.Authorization;
}

export async function serveSubscriptions(app: FastifyInstance, core: Core, limits: OperationLimits): Promise<void> {
  const { subscriptionsPerConnection, requestBytes } = core.limits;
  const format = (errors: readonly GraphQLError[]): GraphQLFormattedError[] =>
    errors.map((error) => formatError(error.toJSON(), error, core));

  /** The key is checked for each operation, since it may have been revoked since the socket opened. */
  async function prepare(socket: Context, payload: SubscribePayload): Promise<ExecutionArgs | readonly GraphQLError[]> {
    if (Object.keys(socket.subscriptions).length > subscriptionsPerConnection) {
      const problem = `A connection may have ${subscriptionsPerConnection} subscriptions. End one, or open another connection.`;
      throw new Refusal('LIMIT_EXCEEDED', problem);
    }
    const contextValue = await authenticate(core, authorizationOf(socket));
    const document = limits.parse(payload.query, payload.variables);
    const errors = validate(schema, document);
    if (errors.length > 0) return errors;
    return { schema, document, contextValue, operationName: payload.operationName, variableValues: payload.variables };
  }

  const handle = makeHandler({
    isProd: true,
    // Only a bad key closes the socket for good. Any other fault is reported on the first operation.
    onConnect: (socket) =>
      authenticate(core, authorizationOf(socket)).then(
        () => true,
        (error: unknown) => !(error instanceof Refusal && error.code === 'UNAUTHENTICATED'),
      ),
    onSubscribe: (socket, _id, payload) =>
      prepare(socket, payload).catch((error: Error) => [
        error instanceof GraphQLError ? error : new GraphQLError(messageOf(error), { originalError: error }),
      ]),
    onNext(_socket, _id, _payload, { contextValue }, { data, errors }) {
      // Each update is an answer of its own.
      Object.assign(contextValue as Call, { loadedBytes: 0, answeredBytes: 0 });
      return errors ? { data, errors: format(errors) } : undefined;
    },
    onError: (_socket, _id, _payload, errors) => format(errors),
  });

  // graphql-ws sets `handleProtocols` too, but only after the first socket has been given whichever it named first.
  const options = { maxPayload: requestBytes, closeTimeout: CLOSE_WITHIN_MS, handleProtocols };
  await app.register(websocket, { options });
  app.route({
    method: 'GET',
    url: '/graphql',
    wsHandler(webSocket, request) {
      gatherWrites(webSocket, request.socket);
      return handle.call(this, webSocket, request);
    },
    handler: (_request, reply) =>
      reply
        .code(405)
        .header('allow', 'POST')
        .send({
          errors: [{ message: 'Send operations with POST or graphql-ws.', extensions: { code: 'BAD_REQUEST' } }],
        }),
  });
}
