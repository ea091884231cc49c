import { Field, Float, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { BodyFormat, DisabledBy, WebhookStatus } from '../entities/webhook.ts';
import { OAuth2Input, TlsInput } from './authentication.ts';
import { EnvelopeInput, EnvelopeType } from './bodies.ts';
import { DestinationInput } from './destinations.ts';
import { enumOf } from './enums.ts';
import { HeaderInput } from './header.ts';
import { connectionOf } from './paging.ts';
import { JSONText } from './scalars.ts';

const WebhookStatusEnum = enumOf<WebhookStatus>('WebhookStatus', 'Whether a webhook is being sent to.', {
  ACTIVE: 'Enabled, with no open incident.',
  FAILING: 'Enabled, and its last attempt failed.',
  DISABLED: 'Nothing is sent until it is enabled.',
  DELETED: 'Nothing will be sent again. Its log stays readable.',
});

const DisabledByEnum = enumOf<DisabledBy>('DisabledBy', 'Who disabled a webhook.', {
  POLICY: 'Its policy, after failures.',
  TENANT: 'A key confined to its tenant, or it was created disabled. The tenant may enable it.',
  OPERATOR:
    'A key with no tenant. Keys of the tenant cannot enable, test, move or delete it, nor use its URL for another.',
});

const BodyFormatEnum = enumOf<BodyFormat>('BodyFormat', 'The body of a request.', {
  ENVELOPE: 'An object with `event_id`, `type`, `timestamp`, and the payload as `data`.',
  RAW: 'The payload alone.',
  BATCH: 'An array of envelopes, oldest first.',
  CLOUDEVENTS: 'A structured CloudEvent 1.0, with the payload as `data`.',
});

export type Scheme = 'HMAC' | 'ED25519';
export const SchemeEnum = enumOf<Scheme>('SignatureScheme', 'How requests are signed.', {
  HMAC: 'HMAC-SHA256 (`v1`), verified with the shared `whsec_` secret.',
  ED25519: 'Ed25519 (`v1a`), verified with the `whpk_` public key.',
});

const ORDERED =
  'Of two events with one `orderingKey` (or both with none), one acknowledged before the other is published arrives first.';

const UID = "Your own id for it, unique among its tenant's webhooks that are not deleted.";
const CHANNELS = 'With any, it gets only events that share one. With none, it gets events whatever their channels.';

@ObjectType('Webhook', { description: 'A URL that receives the events of one tenant.' })
export class WebhookType {
  @Field(() => ID, { description: 'Starts with `whk_`.' })
  id!: string;

  @Field(() => ID, { description: 'The tenant whose events it receives.' })
  tenantId!: string;

  @Field(() => String, { description: 'A note for people.', nullable: true })
  description?: string;

  @Field(() => ID, { description: UID, nullable: true })
  uid?: string;

  @Field(() => JSONText, { description: 'Your own JSON, as you gave it. It is never sent.', nullable: true })
  metadata?: string;

  @Field(() => [String], { description: CHANNELS })
  channels!: string[];

  @Field(() => [String], { description: 'Exact types, or patterns such as `invoice.*`.' })
  subscribedEvents!: string[];

  @Field(() => String, {
    description: 'A CEL condition that an event must also meet. If it cannot decide, the delivery fails unsent.',
    nullable: true,
  })
  filter?: string;

  @Field(() => WebhookStatusEnum, { description: 'Whether it is being sent to.' })
  status!: WebhookStatus;

  @Field(() => BodyFormatEnum, { description: 'The body of its requests.' })
  format!: BodyFormat;

  @Field(() => EnvelopeType, { description: "Its envelope's field names. Null: the standard ones.", nullable: true })
  envelope?: EnvelopeType;

  @Field(() => String, {
    description: 'A CEL expression whose value is sent as the body, in place of `format`.',
    nullable: true,
  })
  transform?: string;

  @Field(() => Int, { description: 'The most events in one request, when the format is BATCH.' })
  batchSize!: number;

  @Field(() => Boolean, { description: ORDERED })
  ordered!: boolean;

  @Field(() => Int, { description: "Requests in flight at once. Null: the server's default.", nullable: true })
  maxConcurrency?: number;

  @Field(() => Float, { description: 'Requests a second. Null: no limit.', nullable: true })
  ratePerSecond?: number;

  @Field(() => [String], { description: 'Where notices about it are mailed.' })
  notifyEmails!: string[];

  @Field(() => String, {
    description: 'The policy assigned to the webhook itself. Null: it inherits one.',
    nullable: true,
  })
  policyName?: string;

  @Field(() => String, { description: 'The signer that adds headers to its requests.', nullable: true })
  signer?: string;

  @Field(() => Date, { description: 'When it was disabled.', nullable: true })
  disabledAt?: Date;

  @Field(() => DisabledByEnum, { description: 'Who disabled it.', nullable: true })
  disabledBy?: DisabledBy;

  @Field(() => Date, { description: 'When it was deleted.', nullable: true })
  deletedAt?: Date;

  @Field(() => Date, { description: 'When it was made.' })
  createdAt!: Date;
}

export const WebhookConnection = connectionOf('Webhook', WebhookType);

@ObjectType({ description: 'A webhook and its newest signing secret.' })
export class WebhookWithSecret {
  @Field(() => WebhookType, { description: 'The webhook.' })
  webhook!: WebhookType;

  @Field(() => String, {
    description:
      'The secret as it was given, or a generated `whsec_…`. For Ed25519 it is the private `whsk_…`; give receivers `publicKey`.',
  })
  secret!: string;
}

@InputType()
abstract class WebhookSettings {
  @Field(() => DestinationInput, { description: 'A queue or other destination, in place of `url`.', nullable: true })
  destination?: DestinationInput | null;

  @Field(() => ID, { description: UID, nullable: true })
  uid?: string | null;

  @Field(() => JSONText, { description: 'Your own JSON, up to 4,096 characters. It is never sent.', nullable: true })
  metadata?: string | null;

  @Field(() => [String], { description: CHANNELS, nullable: true })
  channels?: string[] | null;

  @Field(() => [String], {
    description: 'Exact types or patterns such as `invoice.*`. Default: every type.',
    nullable: true,
  })
  subscribedEvents?: string[] | null;

  @Field(() => String, {
    description: 'A CEL condition on `payload` and `event.type`, such as `payload.total > 100`. Default: none.',
    nullable: true,
  })
  filter?: string | null;

  @Field(() => String, { description: 'A note for people.', nullable: true })
  description?: string | null;

  @Field(() => String, {
    description: "A policy's name; without ADMIN, a selectable one. Default: the tenant's, else the server's.",
    nullable: true,
  })
  policy?: string | null;

  @Field(() => [HeaderInput], { description: 'Sent with every request.', nullable: true })
  headers?: HeaderInput[] | null;

  @Field(() => OAuth2Input, { description: 'Sends a bearer token with every request.', nullable: true })
  oauth2?: OAuth2Input | null;

  @Field(() => TlsInput, { description: 'A client certificate, or a private authority to trust.', nullable: true })
  tls?: TlsInput | null;

  @Field(() => [String], { description: 'Up to five addresses for notices.', nullable: true })
  notifyEmails?: string[] | null;

  @Field(() => Int, { description: "Requests in flight at once. Default: the server's.", nullable: true })
  maxConcurrency?: number | null;

  @Field(() => Float, { description: 'Requests a second; may be a fraction. Default: no limit.', nullable: true })
  ratePerSecond?: number | null;

  @Field(() => Boolean, { description: ORDERED, nullable: true })
  ordered?: boolean | null;

  @Field(() => BodyFormatEnum, { description: 'Default: ENVELOPE.', nullable: true })
  format?: BodyFormat | null;

  @Field(() => EnvelopeInput, {
    description: "Other names for the fields of ENVELOPE and BATCH. Default: the server's.",
    nullable: true,
  })
  envelope?: EnvelopeInput | null;

  @Field(() => String, {
    description:
      'A CEL expression on `payload` and `event`. Its value is the JSON body, one request for each event, whatever the `format`. Default: none.',
    nullable: true,
  })
  transform?: string | null;

  @Field(() => Int, { description: 'For BATCH: 1 to 100 events a request. Default: 100.', nullable: true })
  batchSize?: number | null;

  @Field(() => String, {
    description: '`svix`, `stripe`, `github`, `shopify`, `slack`, or a signer in the config file. Empty: none.',
    nullable: true,
  })
  signer?: string | null;
}

@InputType({
  description: 'A webhook to make. The config file can replace the defaults named here: see `webhookRules`.',
})
export class CreateWebhookInput extends WebhookSettings {
  @Field(() => String, {
    description:
      'http or https. A user name and password in it are sent as Basic auth. Required without `destination`.',
    nullable: true,
  })
  url?: string | null;

  @Field(() => ID, {
    description: "Your own id for your customer, made on first use. Default: the key's tenant, else `default`.",
    nullable: true,
  })
  tenantId?: string | null;

  @Field(() => String, {
    description: 'The text that the receiver already has, from 8 bytes up, or a `whsk_` key. Default: a new one.',
    nullable: true,
  })
  secret?: string | null;

  @Field(() => SchemeEnum, { description: 'The kind of secret to make. Default: HMAC.', nullable: true })
  signatureScheme?: Scheme | null;

  @Field(() => Boolean, {
    description: 'True makes it disabled. An upsert never disables or enables a webhook that exists.',
    nullable: true,
  })
  disabled?: boolean | null;
}

@InputType({ description: 'Changes to a webhook. A field left out is kept, and null restores its default.' })
export class UpdateWebhookInput extends WebhookSettings {
  @Field(() => String, { description: 'Retries that are waiting go to the new URL too.', nullable: true })
  url?: string | null;
}

@ObjectType({ description: 'What a new webhook gets for each field that its input leaves out.' })
class WebhookDefaults {
  @Field(() => [String], { description: 'Its types and patterns.' })
  subscribedEvents!: string[];

  @Field(() => BodyFormatEnum, { description: 'The body of its requests.' })
  format!: BodyFormat;

  @Field(() => Int, { description: 'The most events in one request, when the format is BATCH.' })
  batchSize!: number;

  @Field(() => EnvelopeType, { description: "Its envelope's field names. Null: the standard ones.", nullable: true })
  envelope?: EnvelopeType;

  @Field(() => String, { description: 'Its signer.', nullable: true })
  signer?: string;

  @Field(() => SchemeEnum, { description: 'The kind of secret that is made for it.' })
  signatureScheme!: Scheme;

  @Field(() => Int, { description: "Requests in flight at once. Null: the server's limit.", nullable: true })
  maxConcurrency?: number;

  @Field(() => Float, { description: 'Requests a second. Null: no limit.', nullable: true })
  ratePerSecond?: number;

  @Field(() => Boolean, { description: ORDERED })
  ordered!: boolean;
}

@ObjectType({ description: 'What the config file lays down for all webhooks.' })
export class WebhookRules {
  @Field(() => WebhookDefaults, { description: 'They are stored on a webhook when it is made.' })
  defaults!: WebhookDefaults;

  @Field(() => [String], { description: 'The fields of `CreateWebhookInput` that only ADMIN may set.' })
  locked!: string[];

  @Field(() => Boolean, { description: 'Whether a plain `http` URL is refused.' })
  httpsOnly!: boolean;

  @Field(() => [String], { description: 'The names that `signer` takes.' })
  signers!: string[];
}

@InputType({ description: 'Narrows a list of webhooks.' })
export class WebhookFilter {
  @Field(() => ID, { description: 'Only those of this tenant.', nullable: true })
  tenantId?: string | null;

  @Field(() => ID, { description: 'Only those with this `uid`.', nullable: true })
  uid?: string | null;

  @Field(() => [WebhookStatusEnum], {
    description: 'Only those with one of these. Default: all but DELETED.',
    nullable: true,
  })
  status?: WebhookStatus[] | null;

  @Field(() => Boolean, { description: 'Whether it is FAILING or DISABLED, or has a `serviceFault`.', nullable: true })
  needsAttention?: boolean | null;
}

@ObjectType({ description: 'What a filter makes of one event.' })
export class FilterVerdict {
  @Field(() => Boolean, { description: 'Whether the event would be sent. False if the filter could not decide.' })
  matches!: boolean;

  @Field(() => String, {
    description:
      'Why the filter could not decide. Such an event is not sent, and its delivery is FAILED until it is retried.',
    nullable: true,
  })
  error?: string | null;
}
