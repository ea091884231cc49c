import { Float, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { BodyFormat, DisabledBy, WebhookStatus } from '../entities/webhook.ts';
import { enumOf, Has, MayHave } from './fields.ts';
import { HeaderInput } from './header.ts';
import { connectionOf } from './paging.ts';

const WebhookStatusEnum = enumOf<WebhookStatus>('WebhookStatus', 'Whether a webhook is being sent to.', {
  ACTIVE: 'Enabled, with no open incident.',
  FAILING: 'Enabled, and its last attempt failed.',
  DISABLED: 'Nothing is sent until it is enabled.',
  DELETED: 'Nothing will be sent again. Its log stays readable.',
});

const DisabledByEnum = enumOf<DisabledBy>('DisabledBy', 'Who disabled a webhook.', {
  POLICY: 'Its policy, after failures.',
  TENANT: 'A key confined to its tenant.',
  OPERATOR:
    'A key with no tenant. Keys of the tenant cannot enable, test, move or delete it, nor use its URL for another.',
});

const BodyFormatEnum = enumOf<BodyFormat>('BodyFormat', 'The body of a request.', {
  ENVELOPE: 'An object with `event_id`, `type`, `timestamp`, and the payload as `data`.',
  RAW: 'The payload alone.',
  BATCH: 'An array of envelopes, oldest first.',
});

export type Scheme = 'HMAC' | 'ED25519';
export const SchemeEnum = enumOf<Scheme>('SignatureScheme', 'How requests are signed.', {
  HMAC: 'HMAC-SHA256 (`v1`), verified with the shared `whsec_` secret.',
  ED25519: 'Ed25519 (`v1a`), verified with the `whpk_` public key.',
});

const ORDERED =
  'Of two events with one `orderingKey` (or both with none), one acknowledged before the other is published arrives first.';

@ObjectType('Webhook', { description: 'A URL that receives the events of one tenant.' })
export class WebhookType {
  @Has(() => ID, 'Starts with `whk_`.') id!: string;
  @Has(() => ID, 'The tenant whose events it receives.') tenantId!: string;
  @MayHave(() => String, 'A note for people.') description?: string;
  @Has(() => [String], 'Exact types, or patterns such as `invoice.*`.') subscribedEvents!: string[];
  @MayHave(
    () => String,
    'A CEL condition that an event must also meet. If it cannot decide, the delivery fails unsent.',
  )
  filter?: string;
  @Has(() => WebhookStatusEnum, 'Whether it is being sent to.') status!: WebhookStatus;
  @Has(() => BodyFormatEnum, 'The body of its requests.') format!: BodyFormat;
  @Has(() => Int, 'The most events in one request, when the format is BATCH.') batchSize!: number;
  @Has(() => Boolean, ORDERED) ordered!: boolean;
  @MayHave(() => Int, "Requests in flight at once. Null: the server's default.") maxConcurrency?: number;
  @MayHave(() => Float, 'Requests a second. Null: no limit.') ratePerSecond?: number;
  @Has(() => [String], 'Where notices about it are mailed.') notifyEmails!: string[];
  @MayHave(() => String, 'The policy assigned to the webhook itself. Null: it inherits one.') policyName?: string;
  @MayHave(() => String, 'The signer module that adds headers to its requests.') signer?: string;
  @MayHave(() => Date, 'When it was disabled.') disabledAt?: Date;
  @MayHave(() => DisabledByEnum, 'Who disabled it.') disabledBy?: DisabledBy;
  @MayHave(() => Date, 'When it was deleted.') deletedAt?: Date;
  @Has(() => Date, 'When it was made.') createdAt!: Date;
}

export const WebhookConnection = connectionOf('Webhook', WebhookType);

@ObjectType({ description: 'A webhook and its newest signing secret.' })
export class WebhookWithSecret {
  @Has(() => WebhookType, 'The webhook.') webhook!: WebhookType;
  @Has(() => String, '`whsec_…` for HMAC. For Ed25519 it is the private `whsk_…`; give receivers `publicKey`.')
  secret!: string;
}

@InputType()
abstract class WebhookSettings {
  @MayHave(() => [String], 'Exact types or patterns such as `invoice.*`. Default: every type.')
  subscribedEvents?: string[] | null;
  @MayHave(() => String, 'A CEL condition on `payload` and `event.type`, such as `payload.total > 100`. Default: none.')
  filter?: string | null;
  @MayHave(() => String, 'A note for people.') description?: string | null;
  @MayHave(() => String, "A policy's name; without ADMIN, a selectable one. Default: the tenant's, else the server's.")
  policy?: string | null;
  @MayHave(() => [HeaderInput], 'Sent with every request.') headers?: HeaderInput[] | null;
  @MayHave(() => [String], 'Up to five addresses for notices.') notifyEmails?: string[] | null;
  @MayHave(() => Int, "Requests in flight at once. Default: the server's.") maxConcurrency?: number | null;
  @MayHave(() => Float, 'Requests a second; may be a fraction. Default: no limit.') ratePerSecond?: number | null;
  @MayHave(() => Boolean, ORDERED) ordered?: boolean | null;
  @MayHave(() => BodyFormatEnum, 'Default: ENVELOPE.') format?: BodyFormat | null;
  @MayHave(() => Int, 'For BATCH: 1 to 100 events a request. Default: 100.') batchSize?: number | null;
  @MayHave(() => String, 'The name of a signer module in the config file.') signer?: string | null;
}

@InputType({ description: 'A webhook to make.' })
export class CreateWebhookInput extends WebhookSettings {
  @Has(() => String, 'http or https. A user name and password in it are sent as Basic auth.') url!: string;
  @MayHave(() => ID, "Your own id for your customer, made on first use. Default: the key's tenant, else `default`.")
  tenantId?: string | null;
  @MayHave(() => String, 'An existing `whsec_` or `whsk_` secret to keep using. Default: a new one.')
  secret?: string | null;
  @MayHave(() => SchemeEnum, 'The kind of secret to make. Default: HMAC.') signatureScheme?: Scheme | null;
}

@InputType({ description: 'Changes to a webhook. A field left out is kept, and null restores its default.' })
export class UpdateWebhookInput extends WebhookSettings {
  @MayHave(() => String, 'Retries that are waiting go to the new URL too.') url?: string | null;
}

@InputType({ description: 'Narrows a list of webhooks.' })
export class WebhookFilter {
  @MayHave(() => ID, 'Only those of this tenant.') tenantId?: string | null;
  @MayHave(() => [WebhookStatusEnum], 'Only those with one of these. Default: all but DELETED.')
  status?: WebhookStatus[] | null;
}

@ObjectType({ description: 'What a filter makes of one event.' })
export class FilterVerdict {
  @Has(() => Boolean, 'Whether the event would be sent. False if the filter could not decide.') matches!: boolean;
  @MayHave(
    () => String,
    'Why the filter could not decide. Such an event is not sent, and its delivery is FAILED until it is retried.',
  )
  error?: string | null;
}
