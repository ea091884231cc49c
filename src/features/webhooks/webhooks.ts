import { IsNull } from 'typeorm';
import {
  finderOf,
  found,
  list,
  tenantFor,
  visibleTo,
  type Listing,
  type ListRequest,
  type RequestContext,
} from '../../api/index.ts';
import { Refusal } from '../../base/errors.ts';
import { HEALTHY } from '../../base/health.ts';
import type { Page } from '../../base/pages.ts';
import type { Session } from '../../db/database.ts';
import { Tenant } from '../../entities/tenant.ts';
import { Webhook, type Credentials, type WebhookStatus } from '../../entities/webhook.ts';
import { audit } from '../audit/index.ts';
import { checkAssignable, moveRetention, type PolicySnapshot } from '../policy-store/index.ts';
import { lockTenant } from '../tenants/index.ts';
import type { WebhookContext } from './deps.ts';
import { checkChangeAgainstHolds, refuseHeldUrl } from './operator-holds.ts';
import { refusePastedLists } from './pasted-lists.ts';
import { checkRoomForPatterns } from './pattern-limit.ts';
import { credentialsOf, firstSecret, newestSecret, rotate, type Rotation, type SecretInput } from './secrets.ts';
import { checkSettings, type SettingsInput } from './settings.ts';
import { checkAccess, type AccessInput } from './url-and-headers.ts';

export interface WebhookFilter {
  tenantId?: string | null;
  uid?: string | null;
  status?: WebhookStatus[] | null;
}

export interface WithSecret {
  webhook: Webhook;
  secret: string;
}

type Changes = SettingsInput & AccessInput;
type NewWebhook = Changes & SecretInput & { url: string; tenantId?: string | null };

const listing: Listing<Webhook, WebhookFilter> = {
  entity: Webhook,
  narrow(where, { tenantId, uid, status }) {
    where.idIs('tenant_id', tenantId).idIs('uid', uid);
    if (status?.length) where.given('status = any(?)', status);
    else where.always('deleted_at is null');
  },
};

export const findWebhook = finderOf(Webhook);

export function listWebhooks(context: RequestContext, request: ListRequest<WebhookFilter>): Promise<Page<Webhook>> {
  return list(context, listing, request);
}

/** The caller's webhook, locked until the transaction ends. */
export async function lockWebhook({ caller }: RequestContext, session: Session, id: string): Promise<Webhook> {
  const where = { id: id.trim(), ...visibleTo(caller) };
  return found(await session.orm.findOne(Webhook, { where, lock: { mode: 'for_no_key_update' } }), 'webhook');
}

export function refuseDeleted(webhook: Webhook): Webhook {
  if (!webhook.deletedAt) return webhook;
  throw new Refusal('CONFLICT', `The webhook ${webhook.id} has been deleted. Create a new one.`);
}

/** Runs `change` on the caller's webhook under its lock, audits it, and returns the webhook as that leaves it. */
export function changeWebhook(
  context: RequestContext,
  { id, action, details }: { id: string; action: string; details?: object },
  change: (session: Session, webhook: Webhook) => Promise<unknown>,
): Promise<Webhook> {
  return context.deps.db.transaction(async (session) => {
    const webhook = await lockWebhook(context, session, id);
    await change(session, webhook);
    await audit(context, session, action, webhook, details);
    return session.orm.findOneByOrFail(Webhook, { id: webhook.id });
  });
}

/** Keeps the policy from being changed or deleted until the transaction that assigns it ends. */
async function holdPolicy(context: WebhookContext, session: Session, name: string | null): Promise<PolicySnapshot> {
  const snapshot = await context.deps.policies.hold(session, 'shared');
  if (name !== null) checkAssignable(context, 'policy', name, snapshot.catalog);
  return snapshot;
}

export async function createWebhook(context: WebhookContext, input: NewWebhook): Promise<WithSecret> {
  const { db, ids, limits, targets, vault } = context.deps;
  const tenantId = tenantFor(context.caller, input.tenantId);
  if (input.policy != null) await context.deps.policies.refresh();
  const settings = checkSettings(context, input);
  await refusePastedLists(db.orm, settings.subscribedEvents);
  const secret = firstSecret(input);
  return db.transaction(async (session) => {
    if (settings.policyName) await holdPolicy(context, session, settings.policyName);
    const tenant = await lockTenant(session, tenantId);
    const { url, ...access } = checkAccess(input, targets.rulesFor(tenant));
    await refuseHeldUrl(context, session, url);
    if ((await session.orm.countBy(Webhook, { tenantId, deletedAt: IsNull() })) >= limits.webhooksPerTenant) {
      throw new Refusal('LIMIT_EXCEEDED', `A tenant may have ${limits.webhooksPerTenant} webhooks. Delete one first.`);
    }
    await checkRoomForPatterns(session, tenantId, settings.subscribedEvents);
    const id = ids.next('whk');
    const credentials: Credentials = { ...access, secrets: [{ value: secret, expiresMs: null }] };
    const sealed = vault.seal(credentials, id);
    await session.orm.insert(Webhook, { ...settings, id, tenantId, url, credentials: sealed, health: HEALTHY });
    await audit(context, session, 'createWebhook', { id, tenantId }, { url });
    return { webhook: await session.orm.findOneByOrFail(Webhook, { id }), secret };
  });
}

export async function updateWebhook(
  context: WebhookContext,
  id: string,
  input: Changes,
  confirmDeletion?: boolean | null,
): Promise<Webhook> {
  const { targets, vault } = context.deps;
  const details = { fields: Object.keys(input), confirmDeletion };
  if (input.policy !== undefined) await context.deps.policies.refresh();
  return changeWebhook(context, { id, action: 'updateWebhook', details }, async (session, webhook) => {
    const { orm } = session;
    const columns = checkSettings(context, input, refuseDeleted(webhook));
    await refusePastedLists(orm, columns.subscribedEvents, webhook.subscribedEvents);
    const { policyName } = columns;
    if (policyName !== undefined) {
      const snapshot = await holdPolicy(context, session, policyName);
      const tenant = await orm.findOneByOrFail(Tenant, { id: webhook.tenantId });
      const [from, to] = [snapshot.inForce(webhook, tenant), snapshot.inForce({ policyName }, tenant)];
      await moveRetention(session, [{ tenantId: tenant.id, webhookId: webhook.id, from, to }], confirmDeletion);
    }
    if (input.url !== undefined || input.headers !== undefined) {
      const rules = targets.rulesFor(await orm.findOneByOrFail(Tenant, { id: webhook.tenantId }));
      const credentials = credentialsOf(context, webhook);
      const { url, ...access } = checkAccess(input, rules, { ...credentials, url: webhook.url });
      Object.assign(columns, { url, credentials: vault.seal({ ...credentials, ...access }, webhook.id) });
    }
    await checkRoomForPatterns(session, webhook.tenantId, columns.subscribedEvents, webhook);
    await checkChangeAgainstHolds(context, session, webhook, columns);
    if (Object.keys(columns).length > 0) await orm.update(Webhook, { id: webhook.id }, columns);
  });
}

export async function rotateSecret(context: WebhookContext, id: string, rotation: Rotation): Promise<WithSecret> {
  const { clock, vault } = context.deps;
  const rotated = await changeWebhook(context, { id, action: 'rotateSecret' }, ({ orm }, webhook) => {
    const credentials = credentialsOf(context, refuseDeleted(webhook));
    const secrets = rotate(credentials.secrets, rotation, clock.now());
    return orm.update(
      Webhook,
      { id: webhook.id },
      { credentials: vault.seal({ ...credentials, secrets }, webhook.id) },
    );
  });
  return { webhook: rotated, secret: newestSecret(context, rotated) };
}

export async function revealSecret(context: WebhookContext, id: string): Promise<WithSecret> {
  const webhook = refuseDeleted(found(await findWebhook(context, id), 'webhook'));
  await audit(context, context.deps.db, 'revealSecret', webhook);
  return { webhook, secret: newestSecret(context, webhook) };
}
