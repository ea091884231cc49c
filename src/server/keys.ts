import type { FastifyRequest } from 'fastify';
import { requireScope, type RequestContext } from '../api/index.ts';
import type { Scope } from '../entities/api-key.ts';
import { authenticate, type KeyDeps } from '../features/keys/index.ts';

export const REQUEST_CONTEXT = 'requestContext';

/** An `onRequest` hook, so that the body of a request without a key is never read. */
export function requireKey(deps: KeyDeps, scope?: Scope): (request: FastifyRequest) => Promise<void> {
  return async (request) => {
    const context = await authenticate(deps, request.headers.authorization, request.headers);
    if (scope) requireScope(context.caller, scope);
    request.setDecorator(REQUEST_CONTEXT, context);
  };
}

/** For the handler of a route that has `requireKey`. `Deps` is the type of what that was given. */
export function contextOf<Deps extends KeyDeps = KeyDeps>(request: FastifyRequest): RequestContext<Deps> {
  return request.getDecorator<RequestContext<Deps>>(REQUEST_CONTEXT);
}
