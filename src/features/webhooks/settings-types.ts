import type { EnvelopeInput } from '../../base/envelope.ts';
import type { LockableField } from '../../base/webhook-rules.ts';
import type { BodyFormat, Webhook } from '../../entities/webhook.ts';
import type { SignatureScheme } from '../../transport/index.ts';

/** The settings that hold no secret. One left out is kept, and null restores its default. */
export interface SettingsInput {
  uid?: string | null;
  metadata?: string | null;
  subscribedEvents?: string[] | null;
  channels?: string[] | null;
  filter?: string | null;
  description?: string | null;
  policy?: string | null;
  notifyEmails?: string[] | null;
  maxConcurrency?: number | null;
  ratePerSecond?: number | null;
  ordered?: boolean | null;
  format?: BodyFormat | null;
  envelope?: EnvelopeInput | null;
  transform?: string | null;
  batchSize?: number | null;
  signer?: string | null;
}

/** The columns that have the name of their field, and that can be checked with no caller. */
export type Settings = Pick<Webhook, Exclude<keyof SettingsInput, 'policy'>>;

/** `webhooks` in the config file. */
export interface ConfiguredRules {
  defaults: SettingsInput & { signatureScheme?: SignatureScheme };
  locked: LockableField[];
  httpsOnly: boolean;
}

/** What the operator has laid down for all webhooks. */
export interface WebhookRules extends Omit<ConfiguredRules, 'defaults'> {
  defaults: Settings;
  signatureScheme: SignatureScheme;
}
