import { fastify, type FastifyError, type FastifyInstance } from 'fastify';
import { HardLimit } from '../base/hard-limit.ts';
import type { Limits } from '../base/limits.ts';
import { explain, statusOf, type ErrorDeps } from './errors.ts';
import { hangUpOnClose } from './hang-up.ts';
import { RequestTooLarge } from './json-limits.ts';
import { REQUEST_CONTEXT } from './keys.ts';

const REQUEST_TIMEOUT_MS = 60_000;

function errorBody(code: string, message: string): object {
  return { errors: [{ message, extensions: { code } }] };
}

/** A server with no routes. It reads no body that a route has not asked for, and words every failure as a GraphQL error. */
export function createHttpServer(deps: ErrorDeps & { limits: Limits }): FastifyInstance {
  const { limits } = deps;
  const app = fastify({ bodyLimit: limits.requestBytes, requestTimeout: REQUEST_TIMEOUT_MS });
  app.decorateRequest(REQUEST_CONTEXT, null);
  hangUpOnClose(app);

  app.removeAllContentTypeParsers();

  app.setErrorHandler((error: FastifyError, _request, reply) => {
    const { statusCode = 500 } = error;
    if (statusCode === 413) {
      const problem = `The request is larger than the limit of ${limits.requestBytes} bytes. Send less at once.`;
      // Closing while the caller is still writing would reset the connection before it could read this.
      return reply.removeHeader('connection').code(413).send(errorBody('LIMIT_EXCEEDED', problem));
    }
    if ((error as Error) instanceof RequestTooLarge)
      return reply.code(413).send(errorBody(error.code, explain(error, deps).message));
    if (statusCode === 415)
      return reply.code(415).send(errorBody('BAD_REQUEST', 'Send "Content-Type: application/json".'));
    if (statusCode < 500) return reply.code(statusCode).send(errorBody('BAD_REQUEST', error.message));
    const { code, message } = explain(error, deps);
    return reply.code(error instanceof HardLimit ? 422 : statusOf(code)).send(errorBody(code, message));
  });
  return app;
}
