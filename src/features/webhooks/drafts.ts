import { isDeepStrictEqual } from 'node:util';
import { badInput } from '../../base/errors.ts';
import { HEALTHY } from '../../base/health.ts';
import { isPolled } from '../../destinations/index.ts';
import type { Tenant } from '../../entities/tenant.ts';
import type { Credentials, Webhook } from '../../entities/webhook.ts';
import { expiryColumns } from './authentication.ts';
import type { WebhookContext } from './deps.ts';
import { changesAddress, checkAddress, type AddressInput } from './destination.ts';
import { refuseLocked, refusePlainHttp, refuseUnfitSigner } from './rules.ts';
import { credentialsOf, firstSecret, newestSecret, rotate, schemeOf, type SecretInput } from './secrets.ts';
import { checkSettings } from './settings.ts';
import type { SettingsInput } from './settings-types.ts';

// From an input to the columns that it would write, with every check that needs no query.

export type Changes = SettingsInput & AddressInput;

export interface NewWebhook extends Changes, SecretInput {
  tenantId?: string | null;
  disabled?: boolean | null;
}

/** What a webhook takes from its tenant. */
export type Owner = Pick<Tenant, 'id' | 'allowNetworks' | 'policyName'>;

export type NewRow = Partial<Webhook> & Pick<Webhook, 'id' | 'tenantId' | 'url' | 'subscribedEvents'>;

export interface DraftedChanges {
  columns: Partial<Webhook>;
  /** The fields of the input that differ from what is stored. */
  fields: string[];
}

function fieldsOf(settings: Partial<Webhook>, others: Record<string, boolean>): string[] {
  return [
    ...Object.keys(settings).map((column) => (column === 'policyName' ? 'policy' : column)),
    ...Object.keys(others).filter((field) => others[field]),
  ];
}

export function draftWebhook(
  context: WebhookContext,
  owner: Owner,
  input: NewWebhook,
): { row: NewRow; secret: string } {
  const { clock, ids, targets, vault, webhookRules } = context.deps;
  const settings = checkSettings(context, input);
  const secret = firstSecret(input, webhookRules.signatureScheme);
  const { columns, access } = checkAddress(context, input, targets.rulesFor(owner));
  refusePlainHttp(context, columns.url);
  const fields = fieldsOf(settings, {
    headers: Object.keys(access.headers).length > 0,
    oauth2: access.oauth2 !== undefined,
    tls: access.tls !== undefined,
    secret: input.secret != null,
    signatureScheme: schemeOf(secret) !== webhookRules.signatureScheme,
  });
  refuseLocked(context, fields);
  refuseUnfitSigner(context.deps, { ...webhookRules.defaults, ...settings }.signer, schemeOf(secret));

  const id = ids.next('whk');
  const credentials: Credentials = { ...access, secrets: [{ value: secret, expiresMs: null }] };
  const row: NewRow = {
    ...webhookRules.defaults,
    ...settings,
    id,
    tenantId: owner.id,
    ...columns,
    ...expiryColumns(access.tls),
    credentials: vault.seal(credentials, id),
    health: HEALTHY,
    // Never by OPERATOR, which would keep a customer from enabling an endpoint that was only imported switched off.
    ...(input.disabled && {
      disabledAt: new Date(clock.now()),
      disabledBy: 'TENANT',
      disabledReason: 'Created disabled',
    }),
  };
  return { row, secret };
}

export function draftChanges(
  context: WebhookContext,
  owner: Owner,
  webhook: Webhook,
  input: Changes & SecretInput,
): DraftedChanges {
  const settings = checkSettings(context, input, webhook);
  const access = draftAccess(context, owner, { ...webhook, ...settings }, input);
  const fields = fieldsOf(settings, access.differs);
  refuseLocked(context, fields);
  const columns = { ...settings, ...access.columns };
  if (fields.includes('signer') || fields.includes('secret')) {
    const changed = { ...webhook, ...columns };
    refuseUnfitSigner(context.deps, changed.signer, schemeOf(newestSecret(context, changed)));
  }
  return { columns, fields };
}

function draftAccess(
  context: WebhookContext,
  owner: Owner,
  webhook: Pick<Webhook, 'id' | 'url' | 'destination' | 'credentials' | 'signer'>,
  input: AddressInput & SecretInput,
): { columns?: Partial<Webhook>; differs: Record<string, boolean> } {
  if (!changesAddress(input) && input.secret == null) return { differs: {} };
  const { clock, targets, vault } = context.deps;
  const stored = credentialsOf(context, webhook);
  const current = { columns: { url: webhook.url, destination: webhook.destination }, access: stored };
  const { columns, access } = checkAddress(context, input, targets.rulesFor(owner), current);
  const { url, destination } = columns;
  if (isPolled(columns) !== isPolled(webhook)) {
    // Deliveries cannot become a place in the feed, nor the reverse, so events would be lost or repeated.
    throw badInput('destination', 'cannot be changed to or from "poll". Create another webhook, then delete this one.');
  }
  if (url !== webhook.url) refusePlainHttp(context, url);
  const newest = stored.secrets[0]!.value;
  const secret = input.secret == null ? newest : firstSecret(input);
  const differs = {
    url: url !== webhook.url || access.password !== stored.password,
    destination: !isDeepStrictEqual([destination, access.destination], [webhook.destination, stored.destination]),
    headers: !isDeepStrictEqual(access.headers, stored.headers),
    oauth2: !isDeepStrictEqual(access.oauth2, stored.oauth2),
    tls: !isDeepStrictEqual(access.tls, stored.tls),
    secret: secret !== newest,
    signatureScheme: schemeOf(secret) !== schemeOf(newest),
  };
  if (!Object.values(differs).includes(true)) return { differs };
  // The receiver already has the given secret. Where only the oldest one signs, an overlap would keep it from signing.
  const overlapMs = targets.compiledSigner(webhook.signer)?.signsWithAll === false ? 0 : undefined;
  const secrets = differs.secret ? rotate(stored.secrets, { secret, overlapMs }, clock.now()) : stored.secrets;
  const credentials = vault.seal({ ...stored, ...access, secrets }, webhook.id);
  return { columns: { ...columns, ...expiryColumns(access.tls, stored.tls), credentials }, differs };
}
