import type { FastifyRequest } from 'fastify';
import type { Core } from '../delivery/index.ts';
import { authenticate } from '../services/authentication.ts';
import { requireScope, type Call, type Scope } from '../services/call.ts';

export const CALL = 'call';

/** An `onRequest` hook, so that the body of a request without a key is never read. */
export function requireKey(core: Core, scope?: Scope): (request: FastifyRequest) => Promise<void> {
  return async (request) => {
    const call = await authenticate(core, request.headers.authorization);
    if (scope) requireScope(call.caller, scope);
    request.setDecorator(CALL, call);
  };
}

/** For the handler of a route that has `requireKey`. */
export function callOf(request: FastifyRequest): Call {
  return request.getDecorator<Call>(CALL);
}
