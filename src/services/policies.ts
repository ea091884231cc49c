import { badInput, Refusal } from '../base/errors.ts';
import type { Webhook } from '../entities/webhook.ts';
import type { Policy } from '../policies/index.ts';
import { found, hasScope, type Call } from './call.ts';
import { findTenant } from './tenants.ts';

export { scheduleOf, type Policy, type ScheduledAttempt } from '../policies/index.ts';

export function findPolicy({ core }: Call, name: string): Policy | null {
  return core.policies.catalog.get(name.trim()) ?? null;
}

/** Those that the caller may assign. */
export function listPolicies({ core, caller }: Call): Policy[] {
  return core.policies.catalog.all().filter((policy) => policy.selectable || hasScope(caller, 'ADMIN'));
}

export async function policyInForce(call: Call, webhook: Webhook): Promise<Policy> {
  return call.core.policies.inForce(webhook, found(await findTenant(call, webhook.tenantId), 'tenant'));
}

/** Returns the name trimmed. Without ADMIN, an unknown policy is refused just as a reserved one is. */
export function checkAssignable(call: Call, field: string, text: string): string {
  const name = text.trim();
  const names = listPolicies(call).map((policy) => policy.name);
  if (names.includes(name)) return name;
  const choice = names.length > 0 ? `Choose one of ${names.join(', ')}.` : 'Leave it out.';
  if (hasScope(call.caller, 'ADMIN')) throw badInput(field, `there is no policy of that name. ${choice}`);
  throw new Refusal('FORBIDDEN', `${field}: without ADMIN, a key can assign only a selectable policy. ${choice}`);
}
