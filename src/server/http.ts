import { fastify, type FastifyError, type FastifyInstance } from 'fastify';
import { badInput, messageOf } from '../base/errors.ts';
import type { Core } from '../delivery/index.ts';
import { explain, statusOf } from './errors.ts';
import { hangUpOnClose } from './hang-up.ts';
import { CALL } from './keys.ts';

const REQUEST_TIMEOUT_MS = 60_000;

/** Strict, because a payload in which a bad byte had been replaced would no longer be the one that was sent. */
const utf8 = new TextDecoder('utf-8', { fatal: true });

function errorBody(code: string, message: string): object {
  return { errors: [{ message, extensions: { code } }] };
}

/** A server with no routes. It reads JSON bodies, and words every failure as a GraphQL error. */
export function createHttpServer(core: Core): FastifyInstance {
  const { limits } = core;
  const app = fastify({ bodyLimit: limits.requestBytes, requestTimeout: REQUEST_TIMEOUT_MS });
  app.decorateRequest(CALL, null);
  hangUpOnClose(app);

  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_request, body, done) => {
    let value: unknown;
    try {
      value = JSON.parse(utf8.decode(body as Buffer));
    } catch (error) {
      return done(badInput('The request body', `is not JSON in UTF-8 (${messageOf(error)}).`));
    }
    done(null, value);
  });

  app.setErrorHandler((error: FastifyError, _request, reply) => {
    const { statusCode = 500 } = error;
    if (statusCode === 413) {
      const problem = `The request is larger than the limit of ${limits.requestBytes} bytes. Send less at once.`;
      // Closing while the caller is still writing would reset the connection before it could read this.
      return reply.removeHeader('connection').code(413).send(errorBody('LIMIT_EXCEEDED', problem));
    }
    if (statusCode === 415)
      return reply.code(415).send(errorBody('BAD_REQUEST', 'Send "Content-Type: application/json".'));
    if (statusCode < 500) return reply.code(statusCode).send(errorBody('BAD_REQUEST', error.message));
    const { code, message } = explain(error, core);
    return reply.code(statusOf(code)).send(errorBody(code, message));
  });
  return app;
}
