import { badInput, Refusal } from '../base/errors.ts';
import type { Page, PageRequest } from '../base/pages.ts';
import { PolicyVersion } from '../entities/policy-version.ts';
import type { Webhook } from '../entities/webhook.ts';
import {
  definitionJsonSchema,
  parseDefinition,
  type ModuleDescription,
  type Policy,
  type PolicyCatalog,
} from '../policies/index.ts';
import { unknown } from '../policies/validation.ts';
import { batched } from './batching.ts';
import { found, hasScope, type Call } from './call.ts';
import { list, type Listing } from './listing.ts';
import { findTenant } from './tenants.ts';

export { scheduleOf, type Policy, type ScheduledAttempt } from '../policies/index.ts';
export type { PolicyVersion };

/** Reads answer with what another process saved a moment ago, at the cost of one query for a whole call. */
const refreshed = batched(async ({ core }, asks: readonly true[]) => {
  await core.policies.refresh();
  return asks.map(() => core.policies.catalog);
});

export function newestCatalog(call: Call): Promise<PolicyCatalog> {
  return refreshed(call, true);
}

/** Also finds one that is in force although it has left the config file. */
export function findPolicy({ core }: Call, name: string): Policy | null {
  return core.policies.edition.find(name.trim()) ?? null;
}

export async function readPolicy(call: Call, name: string): Promise<Policy | null> {
  return (await newestCatalog(call)).get(name.trim()) ?? null;
}

export function requirePolicy(catalog: PolicyCatalog, field: string, name: string): Policy {
  const policy = catalog.get(name.trim());
  if (policy) return policy;
  const names = catalog.all().map((known) => known.name);
  throw new Refusal('NOT_FOUND', `${field}: ${unknown('policy', name.trim(), names)}`);
}

function assignable({ caller }: Call, catalog: PolicyCatalog): Policy[] {
  return catalog.all().filter((policy) => policy.selectable || hasScope(caller, 'ADMIN'));
}

/** Those that the caller may assign. */
export async function listPolicies(call: Call): Promise<Policy[]> {
  return assignable(call, await newestCatalog(call));
}

export async function policyInForce(call: Call, webhook: Webhook): Promise<Policy> {
  const [tenant] = await Promise.all([findTenant(call, webhook.tenantId), newestCatalog(call)]);
  return call.core.policies.inForce(webhook, found(tenant, 'tenant'));
}

/** Returns the name trimmed. Without ADMIN, an unknown policy is refused just as a reserved one is. */
export function checkAssignable(call: Call, field: string, text: string, catalog = call.core.policies.catalog): string {
  const name = text.trim();
  const names = assignable(call, catalog).map((policy) => policy.name);
  if (names.includes(name)) return name;
  const choice = names.length > 0 ? `Choose one of ${names.join(', ')}.` : 'Leave it out.';
  if (hasScope(call.caller, 'ADMIN')) throw badInput(field, `there is no policy of that name. ${choice}`);
  throw new Refusal('FORBIDDEN', `${field}: without ADMIN, a key can assign only a selectable policy. ${choice}`);
}

export function readDefinition({ core }: Call, text: string): unknown {
  const [bytes, limit] = [Buffer.byteLength(text), core.limits.policyBytes];
  if (bytes <= limit) return parseDefinition('definition', text);
  throw new Refusal('LIMIT_EXCEEDED', `definition: has ${bytes} bytes, and the limit is ${limit}. Shorten it.`);
}

/** The policy that saving the definition would make. */
export async function draftPolicy(call: Call, text: string, name?: string | null): Promise<Policy> {
  const definition = readDefinition(call, text);
  return (await newestCatalog(call)).draft(name?.trim() ?? null, definition);
}

const versions: Listing<PolicyVersion, string> = {
  entity: PolicyVersion,
  order: ['version'],
  narrow: (where, name) => void where.idIs('name', name),
};

export function listPolicyVersions(call: Call, name: string, page: PageRequest): Promise<Page<PolicyVersion>> {
  return list(call, versions, { ...page, filter: name });
}

export function findPolicyVersion({ core }: Call, name: string, version: number): Promise<PolicyVersion | null> {
  return core.db.orm.findOneBy(PolicyVersion, { name: name.trim(), version });
}

export function listModules({ core }: Call): (Omit<ModuleDescription, 'optionsSchema'> & { optionsSchema: string })[] {
  return core.policies.catalog
    .describeModules()
    .map((module) => ({ ...module, optionsSchema: JSON.stringify(module.optionsSchema) }));
}

export function definitionSchema(): string {
  return JSON.stringify(definitionJsonSchema());
}
