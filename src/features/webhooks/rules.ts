import { hasScope } from '../../api/index.ts';
import { distinct } from '../../base/collections.ts';
import { badInput, Refusal, SetupError } from '../../base/errors.ts';
import type { LockableField } from '../../base/webhook-rules.ts';
import type { SignatureScheme } from '../../transport/index.ts';
import type { WebhookContext } from './deps.ts';
import { BUILT_IN_DEFAULTS, checkValues, type SettingsDeps } from './settings.ts';
import type { ConfiguredRules, Settings, WebhookRules } from './settings-types.ts';

export interface ShownRules extends Omit<ConfiguredRules, 'defaults'> {
  defaults: Settings & { signatureScheme: SignatureScheme };
  signers: string[];
}

/** A transform takes the place of the format and the envelope, so a lock on either would not hold without one on it. */
function withImpliedLocks(locked: LockableField[]): LockableField[] {
  return locked.includes('format') || locked.includes('envelope') ? distinct([...locked, 'transform']) : locked;
}

export function checkWebhookRules(deps: SettingsDeps, { defaults, ...rules }: ConfiguredRules): WebhookRules {
  try {
    const settings = { ...BUILT_IN_DEFAULTS, ...checkValues(deps, defaults, BUILT_IN_DEFAULTS) };
    const signatureScheme = defaults.signatureScheme ?? 'HMAC';
    refuseUnfitSigner(deps, settings.signer, signatureScheme);
    return { ...rules, locked: withImpliedLocks(rules.locked), defaults: settings, signatureScheme };
  } catch (error) {
    throw error instanceof Refusal ? new SetupError(`webhooks.defaults.${error.message}`) : error;
  }
}

export function showWebhookRules({ deps }: WebhookContext): ShownRules {
  const { defaults, signatureScheme, ...rules } = deps.webhookRules;
  return { ...rules, defaults: { ...defaults, signatureScheme }, signers: deps.targets.signerNames };
}

/** `fields` are those that would differ from what the webhook has, or for a new one from the defaults. */
export function refuseLocked({ deps, caller }: WebhookContext, fields: string[]): void {
  const field = deps.webhookRules.locked.find((locked) => fields.includes(locked));
  if (!field || hasScope(caller, 'ADMIN')) return;
  throw new Refusal('FORBIDDEN', `${field}: the operator has locked it, so setting it needs ADMIN. Leave it out.`);
}

/** `scheme` is that of the newest secret, which is the one that outlives a rotation. */
export function refuseUnfitSigner({ targets }: SettingsDeps, signer: string | null, scheme: SignatureScheme): void {
  if (scheme === 'HMAC' || !targets.compiledSigner(signer)?.needsHmacSecret) return;
  throw badInput(
    'signatureScheme',
    `the signer "${signer}" cannot sign with an Ed25519 key. Use an HMAC secret, or another signer.`,
  );
}

export function refusePlainHttp({ deps }: WebhookContext, url: string, field = 'url'): void {
  if (!deps.webhookRules.httpsOnly) return;
  if (url.startsWith('http:')) {
    throw badInput(field, 'is plain http, which this service does not send to. Give an https URL.');
  }
  if (/^(amqp|kafka|\w+\+http):/.test(url)) {
    throw badInput('destination', 'has no TLS, which this service requires. Turn it on.');
  }
}
