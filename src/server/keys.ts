import type { FastifyRequest } from 'fastify';
import { requireScope } from '../api/index.ts';
import type { Scope } from '../entities/api-key.ts';
import { authenticate } from '../features/keys/index.ts';
import type { Context } from '../resolvers/context.ts';
import type { Deps } from './deps.ts';

export const CALL = 'call';

/** An `onRequest` hook, so that the body of a request without a key is never read. */
export function requireKey(deps: Deps, scope?: Scope): (request: FastifyRequest) => Promise<void> {
  return async (request) => {
    const context = await authenticate(deps, request.headers.authorization);
    if (scope) requireScope(context.caller, scope);
    request.setDecorator(CALL, context);
  };
}

/** For the handler of a route that has `requireKey`. */
export function contextOf(request: FastifyRequest): Context {
  return request.getDecorator<Context>(CALL);
}
