import { checkEmails, found, tenantFor, within, type RequestContext } from '../../api/index.ts';
import { distinct } from '../../base/collections.ts';
import { badInput } from '../../base/errors.ts';
import { checkEventPattern } from '../../base/event-types.ts';
import { checkText } from '../../base/text.ts';
import { Tenant } from '../../entities/tenant.ts';
import { beginTenantWithdrawal, haltWithheld } from '../../queue/index.ts';
import { parseNetwork } from '../../transport/index.ts';
import { audit } from '../audit/index.ts';
import type { TenantContext } from './deps.ts';
import { refuseErasing } from './locks.ts';
import { beginErasing, lockWebhooksOf } from './sql/erasure.ts';
import { lockTenant } from './tenants.ts';

const MAX_NAME_CHARS = 255;
const MAX_NETWORKS = 100;
const MAX_GRANTS = 1000;

/** One left out is kept, and null clears it. */
export interface TenantInput {
  name?: string | null;
  contacts?: string[] | null;
  allowNetworks?: string[] | null;
  maxConcurrency?: number | null;
  grantedEvents?: string[] | null;
}

function checkNetworks(texts: string[]): string[] {
  if (texts.length > MAX_NETWORKS) {
    throw badInput('allowNetworks', `has ${texts.length} ranges. Give at most ${MAX_NETWORKS}.`);
  }
  return distinct(texts.map((text, index) => parseNetwork(`allowNetworks[${index}]`, text)));
}

function checkGrant(field: string, pattern: string): string {
  const clean = checkEventPattern(field, pattern);
  if (/[,;]/.test(clean)) throw badInput(field, 'looks like a list. Give each type or pattern as an entry of its own.');
  return clean;
}

function checkGrants(patterns: string[]): string[] {
  if (patterns.length > MAX_GRANTS) {
    throw badInput(
      'grantedEvents',
      `has ${patterns.length} entries. Give at most ${MAX_GRANTS}, with patterns such as "beta.*".`,
    );
  }
  return distinct(patterns.map((pattern, index) => checkGrant(`grantedEvents[${index}]`, pattern)));
}

function checkTenant(
  { deps }: RequestContext,
  { name, contacts, allowNetworks, maxConcurrency, grantedEvents }: TenantInput,
): Partial<Tenant> {
  const columns: Partial<Tenant> = {};
  if (name !== undefined) columns.name = checkText('name', name?.trim() ?? '', MAX_NAME_CHARS) || null;
  if (contacts !== undefined) columns.contacts = checkEmails('contacts', contacts ?? []);
  if (allowNetworks !== undefined) columns.allowNetworks = checkNetworks(allowNetworks ?? []);
  if (grantedEvents !== undefined) columns.grantedEvents = checkGrants(grantedEvents ?? []);
  if (maxConcurrency !== undefined) {
    const check = within('maxConcurrency', 1, deps.limits.tenantConcurrency);
    columns.maxConcurrency = maxConcurrency === null ? null : check(maxConcurrency);
  }
  return columns;
}

/** The tenant as saving would leave it. */
async function draftTenant({ deps }: RequestContext, id: string, columns: Partial<Tenant>): Promise<Tenant> {
  const current = await deps.db.orm.findOneBy(Tenant, { id });
  const unused = {
    id,
    contacts: [],
    allowNetworks: [],
    grantedEvents: [],
    policyName: null,
    createdAt: new Date(deps.clock.now()),
  };
  return deps.db.orm.create(Tenant, { ...(current ? refuseErasing(current) : unused), ...columns });
}

export async function saveTenant(
  context: TenantContext,
  requestedId: string,
  input: TenantInput,
  dryRun?: boolean | null,
): Promise<Tenant> {
  const id = tenantFor(context.caller, requestedId, 'id');
  const columns = checkTenant(context, input);
  if (dryRun) return draftTenant(context, id, columns);
  const { saved, withdrawal } = await context.deps.db.transaction(async (session) => {
    // Settings are never part of the insert: routing takes a tenant at revision 0 for one that has none.
    await lockTenant(session, id);
    if (Object.keys(columns).length > 0) await session.orm.update(Tenant, { id }, columns);
    await audit(context, session, 'saveTenant', { id, tenantId: id }, columns);
    return {
      withdrawal: columns.grantedEvents && (await beginTenantWithdrawal(session, id)),
      saved: await session.orm.findOneByOrFail(Tenant, { id }),
    };
  });
  if (withdrawal) await haltWithheld(context.deps, withdrawal);
  return saved;
}

/** Stops the tenant's keys and sending. A job removes its data. */
export async function eraseTenant(context: TenantContext, requestedId: string): Promise<Tenant> {
  const { deps } = context;
  const id = tenantFor(context.caller, requestedId, 'id');
  const erasing = await deps.db.transaction(async (session) => {
    await lockWebhooksOf(session, id);
    const lock = { mode: 'for_no_key_update' } as const;
    const tenant = found(await session.orm.findOne(Tenant, { where: { id }, lock }), 'tenant');
    if (tenant.erasingSince) return tenant;
    tenant.erasingSince = new Date(deps.clock.now());
    await beginErasing(session, id, tenant.erasingSince);
    // It names the tenant only as its subject, and so outlasts the tenant's own entries.
    await audit(context, session, 'eraseTenant', { id });
    return tenant;
  });
  deps.keyCache.clear();
  return erasing;
}
