import type { IncomingHttpHeaders } from 'node:http';
import websocket, { type WebsocketHandler } from '@fastify/websocket';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { GraphQLError, validate, type ExecutionArgs, type GraphQLFormattedError } from 'graphql';
import {
  CloseCode,
  handleProtocols,
  makeServer,
  type Context as SocketContext,
  type Server,
  type SubscribePayload,
} from 'graphql-ws';
import type { WebSocket } from 'ws';
import { messageOf, Refusal } from '../base/errors.ts';
import { authenticate } from '../features/keys/index.ts';
import type { Context, ResolverDeps } from '../resolvers/context.ts';
import { schema } from '../resolvers/index.ts';
import { explain, formatError, type ErrorDeps } from './errors.ts';
import { checkJsonShape } from './json-limits.ts';
import { EXECUTION_OPTIONS, type OperationLimits } from './operation-limits.ts';
import { SocketConnection } from './socket-connection.ts';
import { SocketOperation } from './socket-operation.ts';

/** A stop waits this long for a subscriber that does not answer the close, such as a laptop that has gone to sleep. */
const CLOSE_WITHIN_MS = 2000;
const TRY_AGAIN_LATER = 1013;

type SocketDeps = ResolverDeps & ErrorDeps;

/** The message being handled. graphql-ws calls `onSubscribe` synchronously, which finds it in `Peer.message`. */
interface Message {
  bytes: number;
  operation?: SocketOperation;
}

interface Peer {
  webSocket: WebSocket;
  connection: SocketConnection;
  /** Of the handshake. */
  headers: IncomingHttpHeaders;
  message: Message;
}

type PeerContext = SocketContext<Record<string, unknown> | undefined, Peer>;

function createServer(deps: SocketDeps, limits: OperationLimits): Server<Peer> {
  const { subscriptionsPerConnection } = deps.limits;
  const operations = new WeakMap<object, SocketOperation>();
  const format = (errors: readonly GraphQLError[]): GraphQLFormattedError[] =>
    errors.map((error) => formatError(error.toJSON(), error, deps));

  async function admit({ connectionParams, extra }: PeerContext): Promise<Context> {
    const authorization = connectionParams?.authorization ?? connectionParams?.Authorization;
    const context = await authenticate(deps, authorization, extra.headers);
    extra.connection.admit(context.quota);
    return context;
  }

  /** The key is checked for each operation, since it may have been revoked since the socket opened. */
  async function prepare(
    peer: PeerContext,
    payload: SubscribePayload,
  ): Promise<ExecutionArgs | readonly GraphQLError[]> {
    const { message } = peer.extra;
    if (Object.keys(peer.subscriptions).length > subscriptionsPerConnection) {
      const problem = `A connection may have ${subscriptionsPerConnection} subscriptions. End one, or open another connection.`;
      throw new Refusal('LIMIT_EXCEEDED', problem);
    }
    const context = await admit(peer);
    const { query, operationName, variables } = payload;
    const document = limits.parse(query, variables);
    message.operation = new SocketOperation(context, query, limits.costOf(document), message.bytes);
    operations.set(context, message.operation);
    const errors = validate(schema, document);
    if (errors.length > 0) return errors;
    return {
      schema,
      document,
      contextValue: context,
      operationName,
      variableValues: variables,
      options: EXECUTION_OPTIONS,
    };
  }

  return makeServer<Record<string, unknown> | undefined, Peer>({
    // Only a bad key closes the socket for good. An internal error is reported on the first operation.
    onConnect: (peer) =>
      admit(peer).then(
        () => true,
        (error: unknown) => {
          if (!(error instanceof Refusal)) return true;
          if (error.code === 'LIMIT_EXCEEDED') peer.extra.webSocket.close(TRY_AGAIN_LATER, error.message);
          return error.code === 'UNAVAILABLE';
        },
      ),
    onSubscribe: (peer, _id, payload) =>
      prepare(peer, payload).catch((error: Error) => [
        error instanceof GraphQLError ? error : new GraphQLError(messageOf(error), { originalError: error }),
      ]),
    execute: (args) => operations.get(args.contextValue as Context)!.execute(args),
    subscribe: (args) => operations.get(args.contextValue as Context)!.subscribe(args),
    onNext: (_peer, _id, _payload, _args, { data, errors }) => (errors ? { data, errors: format(errors) } : undefined),
    onError: (_peer, _id, _payload, errors) => format(errors),
  });
}

function serve(
  deps: SocketDeps,
  server: Server<Peer>,
  webSocket: WebSocket,
  { socket, headers }: FastifyRequest,
): void {
  let onMessage: ((text: string) => Promise<void>) | undefined;

  async function handle(data: Buffer): Promise<void> {
    const message: Message = (peer.message = { bytes: data.length });
    try {
      checkJsonShape(data, deps.limits);
      await onMessage?.(String(data));
    } catch (error) {
      // A message that was not parsed has no id under which it could be answered.
      const code = error instanceof Refusal ? CloseCode.BadRequest : CloseCode.InternalServerError;
      webSocket.close(code, explain(error, deps).message);
    } finally {
      message.operation?.end();
    }
  }

  const connection = new SocketConnection(webSocket, socket, (data) => void handle(data));
  const peer: Peer = { webSocket, connection, headers, message: { bytes: 0 } };
  const onClose = server.opened(
    {
      protocol: webSocket.protocol,
      send: (text) => connection.send(text),
      close: (code, reason) => webSocket.close(code, reason),
      onMessage: (listener) => void (onMessage = listener),
    },
    peer,
  );
  webSocket.once('close', (code, reason) => void onClose(code, String(reason)));
}

/** Lets `app` take WebSockets, and returns the handler for the route that speaks graphql-ws. */
export async function acceptSockets(
  app: FastifyInstance,
  deps: SocketDeps,
  limits: OperationLimits,
): Promise<WebsocketHandler> {
  const server = createServer(deps, limits);
  const options = {
    maxPayload: deps.limits.requestBytes,
    closeTimeout: CLOSE_WITHIN_MS,
    handleProtocols,
    autoPong: false,
    // One frame in each iteration of the event loop, however many have arrived.
    allowSynchronousEvents: false,
  };
  // ws has sent a close frame for whatever it reports, and ends the socket itself.
  await app.register(websocket, {
    options,
    errorHandler: (error) => deps.log.debug({ err: error }, 'A WebSocket failed'),
  });
  return (webSocket, request) => serve(deps, server, webSocket, request);
}
