import { batched, found, hasScope, list, type Listing, type RequestContext } from '../../api/index.ts';
import { badInput, Refusal } from '../../base/errors.ts';
import type { Page, PageRequest } from '../../base/pages.ts';
import { PolicyVersion } from '../../entities/policy-version.ts';
import type { Webhook } from '../../entities/webhook.ts';
import {
  definitionJsonSchema,
  parseDefinition,
  type ModuleDescription,
  type Policy,
  type PolicyCatalog,
} from '../../policies/index.ts';
import { unknown } from '../../policies/validation.ts';
import { findTenant } from '../tenants/index.ts';
import type { PolicyContext } from './deps.ts';

/** Refreshes the cache once for a whole API request, so that reads see what another process saved a moment ago. */
const refreshed = batched(async ({ deps }: PolicyContext, asks: readonly true[]) => {
  await deps.policies.refresh();
  return asks.map(() => deps.policies.catalog);
});

export function newestCatalog(context: PolicyContext): Promise<PolicyCatalog> {
  return refreshed(context, true);
}

/** Also finds one that is in force although it has left the config file. */
export function findPolicy({ deps }: PolicyContext, name: string): Policy | null {
  return deps.policies.snapshot.find(name.trim()) ?? null;
}

export async function readPolicy(context: PolicyContext, name: string): Promise<Policy | null> {
  return (await newestCatalog(context)).get(name.trim()) ?? null;
}

export function requirePolicy(catalog: PolicyCatalog, field: string, name: string): Policy {
  const policy = catalog.get(name.trim());
  if (policy) return policy;
  const names = catalog.all().map((known) => known.name);
  throw new Refusal('NOT_FOUND', `${field}: ${unknown('policy', name.trim(), names)}`);
}

function assignable({ caller }: RequestContext, catalog: PolicyCatalog): Policy[] {
  return catalog.all().filter((policy) => policy.selectable || hasScope(caller, 'ADMIN'));
}

/** Those that the caller may assign. */
export async function listPolicies(context: PolicyContext): Promise<Policy[]> {
  return assignable(context, await newestCatalog(context));
}

export async function policyInForce(context: PolicyContext, webhook: Webhook): Promise<Policy> {
  const [tenant] = await Promise.all([findTenant(context, webhook.tenantId), newestCatalog(context)]);
  return context.deps.policies.inForce(webhook, found(tenant, 'tenant'));
}

/** Returns the name trimmed. Without ADMIN, an unknown policy is refused just as a reserved one is. */
export function checkAssignable(
  context: PolicyContext,
  field: string,
  text: string,
  catalog = context.deps.policies.catalog,
): string {
  const name = text.trim();
  const names = assignable(context, catalog).map((policy) => policy.name);
  if (names.includes(name)) return name;
  const choice = names.length > 0 ? `Choose one of ${names.join(', ')}.` : 'Leave it out.';
  if (hasScope(context.caller, 'ADMIN')) throw badInput(field, `there is no policy of that name. ${choice}`);
  throw new Refusal('FORBIDDEN', `${field}: without ADMIN, a key can assign only a selectable policy. ${choice}`);
}

export function readDefinition({ deps }: RequestContext, text: string): unknown {
  const [bytes, limit] = [Buffer.byteLength(text), deps.limits.policyBytes];
  if (bytes <= limit) return parseDefinition('definition', text);
  throw new Refusal('LIMIT_EXCEEDED', `definition: has ${bytes} bytes, and the limit is ${limit}. Shorten it.`);
}

/** The policy that saving the definition would make. */
export async function draftPolicy(context: PolicyContext, text: string, name?: string | null): Promise<Policy> {
  const definition = readDefinition(context, text);
  return (await newestCatalog(context)).draft(name?.trim() ?? null, definition);
}

const versions: Listing<PolicyVersion, string> = {
  entity: PolicyVersion,
  order: ['version'],
  narrow: (where, name) => void where.idIs('name', name),
};

export function listPolicyVersions(
  context: RequestContext,
  name: string,
  page: PageRequest,
): Promise<Page<PolicyVersion>> {
  return list(context, versions, { ...page, filter: name });
}

export function findPolicyVersion(
  { deps }: RequestContext,
  name: string,
  version: number,
): Promise<PolicyVersion | null> {
  return deps.db.orm.findOneBy(PolicyVersion, { name: name.trim(), version });
}

export function listModules({
  deps,
}: PolicyContext): (Omit<ModuleDescription, 'optionsSchema'> & { optionsSchema: string })[] {
  return deps.policies.catalog
    .describeModules()
    .map((module) => ({ ...module, optionsSchema: JSON.stringify(module.optionsSchema) }));
}

export function definitionSchema(): string {
  return JSON.stringify(definitionJsonSchema());
}
