import { Not, type FindOperator } from 'typeorm';
import type { Clock } from '../base/clock.ts';
import { badInput, Refusal } from '../base/errors.ts';
import { checkTenantId } from '../base/text.ts';
import type { Conditions } from '../db/conditions.ts';
import type { ApiKey, Scope } from '../entities/api-key.ts';
import { DEFAULT_TENANT, OPERATOR_TENANT } from '../entities/tenant.ts';

const RESERVED = `"${OPERATOR_TENANT}" is the operator's tenant, which only ADMIN can use. Choose another id.`;

/** The narrower scopes that each includes. ADMIN includes all. */
const INCLUDED: Partial<Record<Scope, Scope[]>> = {
  WEBHOOKS_READ: ['METRICS'],
  WEBHOOKS_WRITE: ['WEBHOOKS_READ', 'METRICS'],
};

export function hasScope({ scopes }: ApiKey, scope: Scope): boolean {
  return scopes.some((held) => held === scope || held === 'ADMIN' || INCLUDED[held]?.includes(scope));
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

export function sessionEnded(): Refusal {
  return new Refusal('UNAUTHENTICATED', 'You are not signed in, or your session has ended. Sign in again.');
}

export function refusalOfRevoked({ person }: ApiKey): Refusal {
  return person ? sessionEnded() : new Refusal('UNAUTHENTICATED', 'This key has been revoked. Ask for a new one.');
}

/** Why the key no longer works, if it does not. */
export function refusalOfKey(clock: Clock, key: ApiKey): Refusal | null {
  if (key.revokedAt) return refusalOfRevoked(key);
  if (!key.expiresAt || key.expiresAt.getTime() > clock.now()) return null;
  if (key.person) return sessionEnded();
  return new Refusal('UNAUTHENTICATED', `This key expired at ${key.expiresAt.toISOString()}. Ask for a new one.`);
}
