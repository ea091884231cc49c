import type { AuthChecker } from 'type-graphql';
import { requireScope, type RequestContext } from '../api/index.ts';
import type { Scope } from '../entities/api-key.ts';

/** `@Authorized()` with no scope admits any key. A request with no key never reaches a resolver. */
export const authChecker: AuthChecker<RequestContext, Scope> = ({ context }, scopes) => {
  for (const scope of scopes) requireScope(context.caller, scope);
  return true;
};
