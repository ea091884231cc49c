import { Refusal } from '../base/errors.ts';
import { checkTenantId } from '../base/text.ts';
import type { Core } from '../delivery/index.ts';
import type { ApiKey, Scope } from '../entities/api-key.ts';
import { DEFAULT_TENANT } from '../entities/tenant.ts';

export type { Scope };

/** One use of the API. Every service takes it first, and resolvers get it as their context. */
export interface Call {
  readonly core: Core;
  readonly caller: ApiKey;
  /** Belongs to `batching.ts`. Made on first use, so that a `publish` pays nothing for it. */
  loaders?: Map<unknown, unknown>;
}

export function hasScope({ scopes }: ApiKey, scope: Scope): boolean {
  if (scopes.includes(scope) || scopes.includes('ADMIN')) return true;
  return scope === 'WEBHOOKS_READ' && scopes.includes('WEBHOOKS_WRITE');
}

export function requireScope(caller: ApiKey, scope: Scope): void {
  if (!hasScope(caller, scope)) throw new Refusal('FORBIDDEN', `This needs a key with the scope ${scope}.`);
}

/** Part of the `where` of every finder: another tenant's row is then exactly like a missing one. */
export function visibleTo({ tenantId }: ApiKey): { tenantId?: string } {
  return tenantId === null ? {} : { tenantId };
}

export function isVisibleTo(caller: ApiKey, row: { tenantId: string | null }): boolean {
  return caller.tenantId === null || caller.tenantId === row.tenantId;
}

/** The tenant in which the caller makes something. */
export function tenantFor(caller: ApiKey, requested: string | null | undefined, field = 'tenantId'): string {
  if (requested == null) return caller.tenantId ?? DEFAULT_TENANT;
  const tenantId = checkTenantId(field, requested);
  if (isVisibleTo(caller, { tenantId })) return tenantId;
  throw new Refusal('FORBIDDEN', `${field}: this key is confined to another tenant. Leave ${field} out.`);
}

export function found<Row>(row: Row | null | undefined, thing: string): Row {
  if (row) return row;
  throw new Refusal('NOT_FOUND', `There is no ${thing} with that id. Check the id, and the tenant of your key.`);
}

/** State that a service keeps between calls, such as a cache: one for each running core, made on first use. */
export function perCore<State>(make: (core: Core) => State): (core: Core) => State {
  const states = new WeakMap<Core, State>();
  return (core) => {
    if (!states.has(core)) states.set(core, make(core));
    return states.get(core)!;
  };
}
