import { Not, type FindOperator } from 'typeorm';
import { badInput, Refusal } from '../base/errors.ts';
import { checkTenantId } from '../base/text.ts';
import type { Database } from '../db/database.ts';
import type { Core } from '../delivery/index.ts';
import type { ApiKey, Scope } from '../entities/api-key.ts';
import { DEFAULT_TENANT, OPERATOR_TENANT } from '../entities/tenant.ts';
import type { Conditions } from './conditions.ts';
import type { Answer } from './quotas/answer.ts';

export type { Scope };

const RESERVED = `"${OPERATOR_TENANT}" is the operator's tenant, which only ADMIN can use. Choose another id.`;

/** One use of the API. Every service takes it first, and resolvers get it as their context. */
export interface Call {
  readonly core: Core;
  readonly caller: ApiKey;
  /** Belongs to `batching.ts`. Made on first use, so that a `publish` pays nothing for it. */
  loaders?: Map<unknown, unknown>;
  /** Set while a GraphQL operation or one update of it is being answered. */
  answer?: Answer;
}

export function hasScope({ scopes }: ApiKey, scope: Scope): boolean {
  if (scopes.includes(scope) || scopes.includes('ADMIN')) return true;
  return scope === 'WEBHOOKS_READ' && scopes.includes('WEBHOOKS_WRITE');
}

export function requireScope(caller: ApiKey, scope: Scope): void {
  if (!hasScope(caller, scope)) throw new Refusal('FORBIDDEN', `This needs a key with the scope ${scope}.`);
}

// ADMIN sees everything, and a confined key its own tenant. Any other key sees every tenant but the operator's, and
// no row that has no tenant. The next three functions say so to TypeORM, in SQL, and of a row at hand.

/** Part of the `where` of every finder: another tenant's row is then exactly like a missing one. */
export function visibleTo(caller: ApiKey): { tenantId?: string | FindOperator<string> } {
  return hasScope(caller, 'ADMIN') ? {} : { tenantId: caller.tenantId ?? Not(OPERATOR_TENANT) };
}

export function keepVisible(where: Conditions, caller: ApiKey, tenantColumn = 'tenant_id'): void {
  if (caller.tenantId !== null) where.given(`${tenantColumn} = ?`, caller.tenantId);
  else if (!hasScope(caller, 'ADMIN')) where.given(`${tenantColumn} <> ?`, OPERATOR_TENANT);
}

export function isVisibleTo(caller: ApiKey, { tenantId }: { tenantId: string | null }): boolean {
  if (caller.tenantId !== null) return caller.tenantId === tenantId;
  return (tenantId !== null && tenantId !== OPERATOR_TENANT) || hasScope(caller, 'ADMIN');
}

/** The tenant in which the caller makes something. */
export function tenantFor(caller: ApiKey, requested: string | null | undefined, field = 'tenantId'): string {
  if (requested == null) return caller.tenantId ?? DEFAULT_TENANT;
  const tenantId = checkTenantId(field, requested);
  if (isVisibleTo(caller, { tenantId })) return tenantId;
  if (caller.tenantId === null) throw new Refusal('FORBIDDEN', `${field}: ${RESERVED}`);
  throw new Refusal('FORBIDDEN', `${field}: this key is confined to another tenant. Leave ${field} out.`);
}

/** A tenant to which a key may be confined. */
export function checkConfinable(field: string, requested: string): string {
  const tenantId = checkTenantId(field, requested);
  if (tenantId === OPERATOR_TENANT) throw badInput(field, RESERVED);
  return tenantId;
}

export function found<Row>(row: Row | null | undefined, thing: string): Row {
  if (row) return row;
  throw new Refusal('NOT_FOUND', `There is no ${thing} with that id. Check the id, and the tenant of your key.`);
}

const originals = new WeakMap<Core, Core>();

/** The same core in all but its `db`. */
export function withDatabase(core: Core, db: Database): Core {
  const view = Object.assign(Object.create(core) as Core, { db });
  originals.set(view, core);
  return view;
}

/** State that a service keeps between calls, such as a cache: one for each running core, made on first use. */
export function perCore<State>(make: (core: Core) => State): (core: Core) => State {
  const states = new WeakMap<Core, State>();
  return (given) => {
    const core = originals.get(given) ?? given;
    if (!states.has(core)) states.set(core, make(core));
    return states.get(core)!;
  };
}
