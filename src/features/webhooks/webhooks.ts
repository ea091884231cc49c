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
import type { Page } from '../../base/pages.ts';
import type { Session } from '../../db/database.ts';
import { Tenant } from '../../entities/tenant.ts';
import { Webhook, type WebhookStatus } from '../../entities/webhook.ts';
import { audit } from '../audit/index.ts';
import { lockTenant } from '../tenants/index.ts';
import type { WebhookContext } from './deps.ts';
import type { Changes, NewWebhook } from './drafts.ts';
import { refuseLocked, refuseUnfitSigner } from './rules.ts';
import { credentialsOf, newestSecret, rotate, schemeOf, type Rotation } from './secrets.ts';
import { WebhookWriter } from './writer.ts';

export interface WebhookFilter {
  tenantId?: string | null;
  uid?: string | null;
  status?: WebhookStatus[] | null;
  needsAttention?: boolean | null;
}

export interface WithSecret {
  webhook: Webhook;
  secret: string;
}

const NEEDS_ATTENTION = `(status in ('FAILING', 'DISABLED') or id in (select webhook_id from lane where fault is not null))`;

const listing: Listing<Webhook, WebhookFilter> = {
  entity: Webhook,
  narrow(where, { tenantId, uid, status, needsAttention }) {
    where.idIs('tenant_id', tenantId).idIs('uid', uid).given(`${NEEDS_ATTENTION} = ?`, needsAttention);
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

export async function createWebhook(context: WebhookContext, input: NewWebhook): Promise<WithSecret> {
  const tenantId = tenantFor(context.caller, input.tenantId);
  if (input.policy != null) await context.deps.policies.refresh();
  return context.deps.db.transaction(async (session) => {
    const writer = new WebhookWriter(context, session);
    if (input.policy != null) await writer.holdPolicies();
    const tenant = await lockTenant(session, tenantId);
    await writer.count([tenantId]);
    const { row, secret } = await writer.create(tenant, input);
    await writer.write();
    await audit(context, session, 'createWebhook', row, { url: row.url });
    return { webhook: await session.orm.findOneByOrFail(Webhook, { id: row.id }), secret };
  });
}

export async function updateWebhook(
  context: WebhookContext,
  id: string,
  input: Changes,
  confirmDeletion?: boolean | null,
): Promise<Webhook> {
  const details = { fields: Object.keys(input), confirmDeletion };
  if (input.policy !== undefined) await context.deps.policies.refresh();
  return changeWebhook(context, { id, action: 'updateWebhook', details }, async (session, webhook) => {
    const writer = new WebhookWriter(context, session);
    // Before the tenant is read, since this lock also keeps its policy from being replaced.
    if (input.policy !== undefined) await writer.holdPolicies();
    const tenant = await session.orm.findOneByOrFail(Tenant, { id: webhook.tenantId });
    await writer.update(tenant, refuseDeleted(webhook), input, confirmDeletion);
    await writer.write();
  });
}

export async function rotateSecret(context: WebhookContext, id: string, rotation: Rotation): Promise<WithSecret> {
  const { clock, vault } = context.deps;
  const rotated = await changeWebhook(context, { id, action: 'rotateSecret' }, ({ orm }, webhook) => {
    const credentials = credentialsOf(context, refuseDeleted(webhook));
    const secrets = rotate(credentials.secrets, rotation, clock.now());
    if (rotation.secret != null) refuseLocked(context, ['secret']);
    if (schemeOf(secrets[0]!.value) !== schemeOf(credentials.secrets[0]!.value))
      refuseLocked(context, ['signatureScheme']);
    refuseUnfitSigner(context.deps, webhook.signer, schemeOf(secrets[0]!.value));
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
