import { IsNull } from 'typeorm';
import { Refusal } from '../base/errors.ts';
import { HEALTHY } from '../base/health.ts';
import type { Page } from '../base/pages.ts';
import type { Session } from '../db/database.ts';
import type { Edition } from '../delivery/policy-edition.ts';
import { Tenant } from '../entities/tenant.ts';
import { Webhook, type Credentials, type WebhookStatus } from '../entities/webhook.ts';
import { audit } from './audit.ts';
import { finderOf } from './batching.ts';
import { found, tenantFor, visibleTo, type Call } from './call.ts';
import { moveRetention } from './deletion-guard.ts';
import { list, type Listing, type ListRequest } from './listing.ts';
import { checkChangeAgainstHolds, refuseHeldUrl } from './operator-holds.ts';
import { refusePastedLists } from './pasted-lists.ts';
import { checkAssignable } from './policies.ts';
import { lockTenant } from './tenants.ts';
import { checkAccess, type AccessInput } from './webhook-access.ts';
import { checkRoomForPatterns } from './webhook-patterns.ts';
import {
  credentialsOf,
  firstSecret,
  newestSecret,
  rotate,
  type Rotation,
  type SecretInput,
} from './webhook-secrets.ts';
import { checkSettings, type SettingsInput } from './webhook-settings.ts';

export type { Webhook };

export interface WebhookFilter {
  tenantId?: string | null;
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
  narrow(where, { tenantId, status }) {
    where.idIs('tenant_id', tenantId);
    if (status?.length) where.given('status = any(?)', status);
    else where.always('deleted_at is null');
  },
};

export const findWebhook = finderOf(Webhook);

export function listWebhooks(call: Call, request: ListRequest<WebhookFilter>): Promise<Page<Webhook>> {
  return list(call, listing, request);
}

/** The caller's webhook, locked until the transaction ends. */
export async function lockWebhook({ caller }: Call, session: Session, id: string): Promise<Webhook> {
  const where = { id: id.trim(), ...visibleTo(caller) };
  return found(await session.orm.findOne(Webhook, { where, lock: { mode: 'for_no_key_update' } }), 'webhook');
}

export function refuseDeleted(webhook: Webhook): Webhook {
  if (!webhook.deletedAt) return webhook;
  throw new Refusal('CONFLICT', `The webhook ${webhook.id} has been deleted. Create a new one.`);
}

/** Runs `change` on the caller's webhook under its lock, audits it, and returns the webhook as that leaves it. */
export function changeWebhook(
  call: Call,
  { id, action, details }: { id: string; action: string; details?: object },
  change: (session: Session, webhook: Webhook) => Promise<unknown>,
): Promise<Webhook> {
  return call.core.db.transaction(async (session) => {
    const webhook = await lockWebhook(call, session, id);
    await change(session, webhook);
    await audit(call, session, action, webhook, details);
    return session.orm.findOneByOrFail(Webhook, { id: webhook.id });
  });
}

/** Keeps the policy from being changed or deleted until the transaction that assigns it ends. */
async function holdPolicy(call: Call, session: Session, name: string | null): Promise<Edition> {
  const edition = await call.core.policies.hold(session, 'shared');
  if (name !== null) checkAssignable(call, 'policy', name, edition.catalog);
  return edition;
}

export async function createWebhook(call: Call, input: NewWebhook): Promise<WithSecret> {
  const { db, ids, limits, targets, vault } = call.core;
  const tenantId = tenantFor(call.caller, input.tenantId);
  if (input.policy != null) await call.core.policies.refresh();
  const settings = checkSettings(call, input);
  await refusePastedLists(db.orm, settings.subscribedEvents);
  const secret = firstSecret(input);
  return db.transaction(async (session) => {
    if (settings.policyName) await holdPolicy(call, session, settings.policyName);
    const tenant = await lockTenant(session, tenantId);
    const { url, ...access } = checkAccess(input, targets.rulesFor(tenant));
    await refuseHeldUrl(call, session, url);
    if ((await session.orm.countBy(Webhook, { tenantId, deletedAt: IsNull() })) >= limits.webhooksPerTenant) {
      throw new Refusal('LIMIT_EXCEEDED', `A tenant may have ${limits.webhooksPerTenant} webhooks. Delete one first.`);
    }
    await checkRoomForPatterns(session, tenantId, settings.subscribedEvents);
    const id = ids.next('whk');
    const credentials: Credentials = { ...access, secrets: [{ value: secret, expiresMs: null }] };
    const sealed = vault.seal(credentials, id);
    await session.orm.insert(Webhook, { ...settings, id, tenantId, url, credentials: sealed, health: HEALTHY });
    await audit(call, session, 'createWebhook', { id, tenantId }, { url });
    return { webhook: await session.orm.findOneByOrFail(Webhook, { id }), secret };
  });
}

export async function updateWebhook(
  call: Call,
  id: string,
  input: Changes,
  confirmDeletion?: boolean | null,
): Promise<Webhook> {
  const { targets, vault } = call.core;
  const details = { fields: Object.keys(input), confirmDeletion };
  if (input.policy !== undefined) await call.core.policies.refresh();
  return changeWebhook(call, { id, action: 'updateWebhook', details }, async (session, webhook) => {
    const { orm } = session;
    const columns = checkSettings(call, input, refuseDeleted(webhook));
    await refusePastedLists(orm, columns.subscribedEvents, webhook.subscribedEvents);
    const { policyName } = columns;
    if (policyName !== undefined) {
      const edition = await holdPolicy(call, session, policyName);
      const tenant = await orm.findOneByOrFail(Tenant, { id: webhook.tenantId });
      const [from, to] = [edition.inForce(webhook, tenant), edition.inForce({ policyName }, tenant)];
      await moveRetention(session, [{ tenantId: tenant.id, webhookId: webhook.id, from, to }], confirmDeletion);
    }
    if (input.url !== undefined || input.headers !== undefined) {
      const rules = targets.rulesFor(await orm.findOneByOrFail(Tenant, { id: webhook.tenantId }));
      const credentials = credentialsOf(call, webhook);
      const { url, ...access } = checkAccess(input, rules, { ...credentials, url: webhook.url });
      Object.assign(columns, { url, credentials: vault.seal({ ...credentials, ...access }, webhook.id) });
    }
    await checkRoomForPatterns(session, webhook.tenantId, columns.subscribedEvents, webhook);
    await checkChangeAgainstHolds(call, session, webhook, columns);
    if (Object.keys(columns).length > 0) await orm.update(Webhook, { id: webhook.id }, columns);
  });
}

export async function rotateSecret(call: Call, id: string, rotation: Rotation): Promise<WithSecret> {
  const { clock, vault } = call.core;
  const rotated = await changeWebhook(call, { id, action: 'rotateSecret' }, ({ orm }, webhook) => {
    const credentials = credentialsOf(call, refuseDeleted(webhook));
    const secrets = rotate(credentials.secrets, rotation, clock.now());
    return orm.update(
      Webhook,
      { id: webhook.id },
      { credentials: vault.seal({ ...credentials, secrets }, webhook.id) },
    );
  });
  return { webhook: rotated, secret: newestSecret(call, rotated) };
}

export async function revealSecret(call: Call, id: string): Promise<WithSecret> {
  const webhook = refuseDeleted(found(await findWebhook(call, id), 'webhook'));
  await audit(call, call.core.db, 'revealSecret', webhook);
  return { webhook, secret: newestSecret(call, webhook) };
}
