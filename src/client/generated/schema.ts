// Made by "npm run schema". Do not edit.

/** A credential for this API. Only a hash of its token is stored. */
export interface ApiKey {
  /** Starts with `key_`. */
  id: string;
  /** What the key is for. */
  name: string;
  /** What it may do. */
  scopes: Scope[];
  /** The tenant that it is confined to. */
  tenantId: string | null;
  /** When it stops working. */
  expiresAt: string | null;
  /** When it was revoked. */
  revokedAt: string | null;
  /** When it was made. */
  createdAt: string;
}

/** One page of a list. */
export interface ApiKeyConnection {
  /** The items of this page. */
  nodes: ApiKey[];
  /** Where this page ends. */
  pageInfo: PageInfo;
}

/** A new key. */
export interface ApiKeyWithToken {
  /** The key. */
  apiKey: ApiKey;
  /** Send it as `Authorization: Bearer TOKEN`. It is never shown again. */
  token: string;
}

/** One request and its result, or the closing entry of a halted delivery. */
export interface Attempt {
  /** Whether the status was 200 to 299. */
  isSuccessful: boolean;
  /** 0 when there was no HTTP response. */
  responseStatus: number;
  /** Cut to the policy's `responseBodyChars`. */
  responseBody: string | null;
  /** The kind of failure. */
  errorCode: AttemptError | null;
  /** What went wrong, in words that the receiver's developer can act on. */
  error: string | null;
  /** How long the request took. */
  latencyMs: number;
  /** Starts with `att_`. Receivers get it as `webhook-attempt-id`. */
  id: string;
  /** 1, plus 1 for each manual retry. */
  cycle: number;
  /** From 1 within the cycle. */
  number: number;
  /** Where it went, with any password masked. */
  url: string;
  /** When it ended. */
  createdAt: string;
  /** What it tried to deliver. */
  delivery: Delivery;
  /** As sent, with credentials and custom header values masked. */
  requestHeaders: Header[];
  /** As sent. Null for a halt. */
  requestBody: string | null;
  /** As received. */
  responseHeaders: Header[];
  /** What the policy made of it. */
  decision: Decision;
}

/** One page of a list. */
export interface AttemptConnection {
  /** The items of this page. */
  nodes: Attempt[];
  /** Where this page ends. */
  pageInfo: PageInfo;
}

/** The kind of a failure. */
export type AttemptError =
  'HTTP_STATUS' | 'REDIRECT' | 'TIMEOUT' | 'DNS' | 'CONNECTION' | 'TLS' | 'PROTOCOL' | 'BLOCKED_ADDRESS' | 'HALTED';

/** Narrows a list of attempts. */
export interface AttemptFilter {
  /** Only those of this tenant. */
  tenantId?: string | null;
  /** Only those made at or after this time. */
  since?: string | Date | null;
  /** Only those made before this time. */
  until?: string | Date | null;
  /** Only those to this webhook. */
  webhookId?: string | null;
  /** Only successes, or only failures. */
  isSuccessful?: boolean | null;
  /** Only those that got this status; 0 for none. */
  responseStatus?: number | null;
}

/** An administrative change, a test request or a revealed secret. */
export interface AuditEntry {
  /** Starts with `aud_`. */
  id: string;
  /** The name of the mutation, such as `rotateSecret`. */
  action: string;
  /** The id or name of what it was done to. */
  subjectId: string | null;
  /** The tenant that it concerned. */
  tenantId: string | null;
  /** The key that did it. */
  keyId: string;
  /** The name of that key. */
  keyName: string;
  /** An object that says more. It never holds a secret. */
  details: string;
  /** When it was done. */
  createdAt: string;
}

/** One page of a list. */
export interface AuditEntryConnection {
  /** The items of this page. */
  nodes: AuditEntry[];
  /** Where this page ends. */
  pageInfo: PageInfo;
}

/** Narrows the audit log. */
export interface AuditFilter {
  /** Only those of this tenant. */
  tenantId?: string | null;
  /** Only those made at or after this time. */
  since?: string | Date | null;
  /** Only those made before this time. */
  until?: string | Date | null;
  /** Only what was done to this. */
  subjectId?: string | null;
  /** Only this mutation. */
  action?: string | null;
}

/** The body of a request. */
export type BodyFormat = 'ENVELOPE' | 'RAW' | 'BATCH';

/** A key to make. */
export interface CreateApiKeyInput {
  /** What the key is for. */
  name: string;
  /** At least one. */
  scopes: Scope[];
  /** Confines the key to one tenant. Refused together with ADMIN. */
  tenantId?: string | null;
  /** Left out: it never expires. */
  expiresAt?: string | Date | null;
}

/** A webhook to make. */
export interface CreateWebhookInput {
  /** Exact types or patterns such as `invoice.*`. Default: every type. */
  subscribedEvents?: string[] | null;
  /** A CEL condition on `payload` and `event.type`, such as `payload.total > 100`. Default: none. */
  filter?: string | null;
  /** A note for people. */
  description?: string | null;
  /** A policy's name; without ADMIN, a selectable one. Default: the tenant's, else the server's. */
  policy?: string | null;
  /** Sent with every request. */
  headers?: HeaderInput[] | null;
  /** Up to five addresses for notices. */
  notifyEmails?: string[] | null;
  /** Requests in flight at once. Default: the server's. */
  maxConcurrency?: number | null;
  /** Requests a second; may be a fraction. Default: no limit. */
  ratePerSecond?: number | null;
  /** Of two events with one `orderingKey` (or both with none), one acknowledged before the other is published arrives first. */
  ordered?: boolean | null;
  /** Default: ENVELOPE. */
  format?: BodyFormat | null;
  /** For BATCH: 1 to 100 events a request. Default: 100. */
  batchSize?: number | null;
  /** The name of a signer module in the config file. */
  signer?: string | null;
  /** http or https. A user name and password in it are sent as Basic auth. */
  url: string;
  /** Your own id for your customer, made on first use. Default: the key's tenant, else `default`. */
  tenantId?: string | null;
  /** An existing `whsec_` or `whsk_` secret to keep using. Default: a new one. */
  secret?: string | null;
  /** The kind of secret to make. Default: HMAC. */
  signatureScheme?: SignatureScheme | null;
}

/** What the policy decided after an attempt, and why. */
export interface Decision {
  /** The policy that was in force. */
  policyName: string;
  /** Its version at the time. */
  policyVersion: number;
  /** The `byEventType` pattern that applied. */
  rule: string | null;
  /** When it said to try again. */
  retryAt: string | null;
  /** The decision in words. */
  reason: string;
}

/** One event on its way to one webhook. */
export interface Delivery {
  /** Starts with `dlv_`. Receivers get it as `webhook-delivery-id`. */
  id: string;
  /** The tenant of its event and webhook. */
  tenantId: string;
  /** The id of its webhook. */
  webhookId: string;
  /** The id of its event. */
  eventId: string;
  /** The type of its event. */
  eventType: string;
  /** How far it has come. */
  status: DeliveryStatus;
  /** 1, plus 1 for each manual retry. */
  cycle: number;
  /** Requests made in the current cycle. */
  attemptCount: number;
  /** Of the last request in this cycle; 0 when it got no HTTP response. */
  responseStatus: number | null;
  /** When a retry is due. */
  nextAttemptAt: string | null;
  /** When it was queued. */
  createdAt: string;
  /** When it became DELIVERED or FAILED. */
  finishedAt: string | null;
  /** Where it goes. */
  webhook: Webhook;
  /** What it carries. */
  event: Event;
  /** Why an unfinished delivery is not being sent right now. */
  waitingFor: WaitingFor | null;
  /** Its newest attempt. */
  lastAttempt: Attempt | null;
  /** Its attempts in all cycles, newest first. */
  attempts: AttemptConnection;
}

/** One page of a list. */
export interface DeliveryConnection {
  /** The items of this page. */
  nodes: Delivery[];
  /** Where this page ends. */
  pageInfo: PageInfo;
}

/** Narrows a list or a subscription of deliveries. */
export interface DeliveryFilter {
  /** Only those of this tenant. */
  tenantId?: string | null;
  /** Only those made at or after this time. */
  since?: string | Date | null;
  /** Only those made before this time. */
  until?: string | Date | null;
  /** Only those to this webhook. */
  webhookId?: string | null;
  /** Only those of this event. */
  eventId?: string | null;
  /** Only those of events of exactly this type. */
  eventType?: string | null;
  /** Only those of events published with this key. */
  idempotencyKey?: string | null;
  /** Only those with one of these. */
  status?: DeliveryStatus[] | null;
  /** Only those whose last request got this status; 0 for none. */
  responseStatus?: number | null;
}

/** How far a delivery has come. */
export type DeliveryStatus = 'PENDING' | 'ATTEMPTING' | 'DELIVERED' | 'FAILED';

/** Who disabled a webhook. */
export type DisabledBy = 'POLICY' | 'TENANT' | 'OPERATOR';

/** Something that happened, as it was published. */
export interface Event {
  /** Starts with `evt_`. Receivers get it as `webhook-id`. */
  id: string;
  /** The tenant whose webhooks receive it. */
  tenantId: string;
  /** Such as `invoice.paid`. */
  type: string;
  /** As given when publishing. */
  idempotencyKey: string | null;
  /** As given when publishing. */
  orderingKey: string | null;
  /** When it was published. */
  createdAt: string;
  /** Byte for byte as it was published. */
  payload: string;
  /** Its deliveries, newest first. Needs WEBHOOKS_READ. */
  deliveries: DeliveryConnection;
}

/** One page of a list. */
export interface EventConnection {
  /** The items of this page. */
  nodes: Event[];
  /** Where this page ends. */
  pageInfo: PageInfo;
}

/** Narrows a list of events. */
export interface EventFilter {
  /** Only those of this tenant. */
  tenantId?: string | null;
  /** Only those made at or after this time. */
  since?: string | Date | null;
  /** Only those made before this time. */
  until?: string | Date | null;
  /** Only those of exactly this type. */
  type?: string | null;
  /** Only those published with this key. */
  idempotencyKey?: string | null;
}

/** An HTTP header. */
export interface Header {
  /** In lower case. */
  name: string;
  /** A credential is shown as `****`. */
  value: string;
}

/** In an update, sets one header by name and leaves the others; a null value removes it. */
export interface HeaderInput {
  /** In any letter case. */
  name: string;
  /** Printable ASCII. It is stored encrypted and never shown. */
  value?: string | null;
}

/** Changing. A refusal is a top-level error, and changes nothing. */
export interface Mutation {
  /** Makes a key. Needs ADMIN. */
  createApiKey: ApiKeyWithToken;
  /** Stops a key from working, and ends its subscriptions. Needs ADMIN. */
  revokeApiKey: ApiKey;
  /** Starts a new cycle, from attempt 1, for a FAILED delivery inside its resend window; CONFLICT otherwise. Needs WEBHOOKS_WRITE. */
  retry: Delivery;
  /** Does `retry` for every delivery of the webhook that allows it. Needs WEBHOOKS_WRITE. */
  retryFailed: RetryFailedResult;
  /** Brings the next attempt of an ATTEMPTING delivery forward to now. Needs WEBHOOKS_WRITE. */
  attemptNow: Delivery;
  /** Ends an unfinished delivery as FAILED, with a HALTED attempt. Needs WEBHOOKS_WRITE. */
  cancelDelivery: Delivery;
  /** Sends the event of any delivery again, as a new delivery. Needs WEBHOOKS_WRITE. */
  replay: Delivery;
  /** Answers once the event and its deliveries are durably committed. Needs EVENTS_PUBLISH. */
  publish: PublishResult;
  /** Up to 1,000 events, all or none. Results keep their order. Needs EVENTS_PUBLISH. */
  publishBatch: PublishResult[];
  /** Stops all sending, in every process. Publishing goes on. Needs ADMIN. */
  pauseSending: Settings;
  /** Ends a pause, and sends what has waited. Needs ADMIN. */
  resumeSending: Settings;
  /** Makes a webhook. It receives what is published from now on. Needs WEBHOOKS_WRITE. */
  createWebhook: WebhookWithSecret;
  /** A mask given back keeps the stored value. Moving the URL to another origin needs its credentials and headers given again. Needs WEBHOOKS_WRITE. */
  updateWebhook: Webhook;
  /** Halts its waiting deliveries. The log stays readable. Any later operation that would send is a CONFLICT. Needs WEBHOOKS_WRITE. */
  deleteWebhook: Webhook;
  /** Does nothing to an enabled webhook. `retry`, `retryFailed`, `replay` and `recover` also do this. Needs WEBHOOKS_WRITE. */
  enable: Webhook;
  /** Stops sending to it. Its policy says what becomes of its deliveries. Needs WEBHOOKS_WRITE. */
  disable: Webhook;
  /** Makes a new secret. Both sign until `overlap` has passed. Needs WEBHOOKS_WRITE. */
  rotateSecret: WebhookWithSecret;
  /** Shows the newest signing secret. The audit log records it. Needs WEBHOOKS_WRITE. */
  revealSecret: WebhookWithSecret;
  /** One signed request by the real sending path, also to a disabled webhook. Not retried, listed or counted; rate-limited. Needs WEBHOOKS_WRITE. */
  sendTest: TestResult;
  /** Makes a link to the portal of one tenant. It can do no more than your key, and ends when your key does. Needs WEBHOOKS_READ. */
  createPortalLink: PortalLink;
}

/** Where a page ends. */
export interface PageInfo {
  /** Whether more follow this page. */
  hasNextPage: boolean;
  /** Give it as `after` to get the next page. Null for an empty page. */
  endCursor: string | null;
}

/** The rules for retrying, notifying, disabling and keeping. */
export interface Policy {
  /** What it is assigned by. */
  name: string;
  /** From 1. */
  version: number;
  /** Whether a key without ADMIN may choose it for a webhook. */
  selectable: boolean;
  /** Complete, with everything inherited filled in. Needs ADMIN. */
  definition: string;
  /** The attempts made, before jitter, for a receiver that always answers 500. */
  schedule: ScheduledAttempt[];
}

/** A short-lived link to the pages of one tenant. */
export interface PortalLink {
  /** Give it to `revokeApiKey` to end the link early. */
  id: string;
  /** Link to it, or show it in a frame. It holds the token and is never shown again. */
  url: string;
  /** Works as an API key, for pages of your own. */
  token: string;
  /** When it stops working. */
  expiresAt: string;
}

/** An event to publish. */
export interface PublishInput {
  /** Such as `invoice.paid`: printable ASCII without spaces. */
  type: string;
  /** Reaches the receiver byte for byte. */
  payload: string;
  /** Default: the key's tenant, else `default`. */
  tenantId?: string | null;
  /** Unique within the tenant while the event is kept. Reused with another type or payload: CONFLICT. */
  idempotencyKey?: string | null;
  /** Events with one key reach an `ordered` webhook in order. */
  orderingKey?: string | null;
}

/** What came of publishing one event. */
export interface PublishResult {
  /** The stored event. */
  event: Event;
  /** How many deliveries it has. */
  deliveryCount: number;
  /** True when the idempotency key was seen before; `event` is then the first one. */
  duplicate: boolean;
}

/** Reading. Lists have keyset cursors. */
export interface Query {
  /** The key that makes this call. */
  me: ApiKey;
  /** Keys, newest first. Needs ADMIN. */
  apiKeys: ApiKeyConnection;
  /** Attempts, newest first. Needs WEBHOOKS_READ. */
  attempts: AttemptConnection;
  /** Administrative changes, test requests and revealed secrets, newest first. Needs ADMIN. */
  auditLog: AuditEntryConnection;
  /** One delivery. Needs WEBHOOKS_READ. */
  delivery: Delivery | null;
  /** Deliveries, newest first. Needs WEBHOOKS_READ. */
  deliveries: DeliveryConnection;
  /** One event. Needs WEBHOOKS_READ. */
  event: Event | null;
  /** Events, newest first. Needs WEBHOOKS_READ. */
  events: EventConnection;
  /** One policy, at its newest version. Needs ADMIN. */
  policy: Policy | null;
  /** Every policy for an admin; for other keys, those that are selectable. Needs WEBHOOKS_READ. */
  policies: Policy[];
  /** The settings that can be changed while the service runs. Needs ADMIN. */
  settings: Settings;
  /** One webhook, even a deleted one. Needs WEBHOOKS_READ. */
  webhook: Webhook | null;
  /** Webhooks, newest first. Needs WEBHOOKS_READ. */
  webhooks: WebhookConnection;
  /** Attempts, failures and latency over time. Needs WEBHOOKS_READ. */
  stats: Stats;
}

/** What came of `retryFailed`. */
export interface RetryFailedResult {
  /** How many deliveries started a new cycle. */
  retried: number;
}

/** One step of a policy's schedule. */
export interface ScheduledAttempt {
  /** From 1. */
  number: number;
  /** Since the attempt before; 0 for the first. */
  delaySeconds: number;
  /** Since the first attempt. */
  elapsedSeconds: number;
}

/** What a key may do. */
export type Scope = 'EVENTS_PUBLISH' | 'WEBHOOKS_READ' | 'WEBHOOKS_WRITE' | 'ADMIN';

/** What all processes of this service share. */
export interface Settings {
  /** While true, events are stored and queued, and nothing is sent. */
  isPaused: boolean;
}

/** How requests are signed. */
export type SignatureScheme = 'HMAC' | 'ED25519';

/** The figures of a range of time, widened to whole steps. They lag by a few seconds. */
export interface Stats {
  /** Attempts that made a request. */
  attempts: number;
  /** Attempts that succeeded. */
  delivered: number;
  /** Attempts that made a request and failed. */
  failedAttempts: number;
  /** Deliveries that were given up or halted. */
  failed: number;
  /** The median latency, estimated from a histogram. */
  latencyP50Ms: number | null;
  /** The latency that 95% stayed under, estimated from a histogram. */
  latencyP95Ms: number | null;
  /** The length of a step: minutes within the last six hours, else hours or a day. */
  stepSeconds: number;
  /** Every step, oldest first. */
  series: StatsStep[];
  /** Of the deliveries that are next in line at enabled webhooks, when the oldest was queued or came due. */
  oldestDueAt: string | null;
}

/** What to count. */
export interface StatsFilter {
  /** Only this tenant. */
  tenantId?: string | null;
  /** Only this webhook. */
  webhookId?: string | null;
  /** Default: 24 hours before `until`. Figures are kept for 90 days. */
  since?: string | Date | null;
  /** Default: now. */
  until?: string | Date | null;
}

/** The figures of one step of time. */
export interface StatsStep {
  /** Attempts that made a request. */
  attempts: number;
  /** Attempts that succeeded. */
  delivered: number;
  /** Attempts that made a request and failed. */
  failedAttempts: number;
  /** Deliveries that were given up or halted. */
  failed: number;
  /** The median latency, estimated from a histogram. */
  latencyP50Ms: number | null;
  /** The latency that 95% stayed under, estimated from a histogram. */
  latencyP95Ms: number | null;
  /** When the step begins. */
  at: string;
}

/** Live updates over graphql-ws, from every process. */
export interface Subscription {
  /** Each new delivery, and each change to one. It ends with UPDATES_MISSED if it may have missed one. Needs WEBHOOKS_READ. */
  deliveryUpdated: Delivery;
  /** Each change to a webhook. It ends with UPDATES_MISSED if it may have missed one. Needs WEBHOOKS_READ. */
  webhookUpdated: Webhook;
}

/** What came of `sendTest`. */
export interface TestResult {
  /** Whether the status was 200 to 299. */
  isSuccessful: boolean;
  /** 0 when there was no HTTP response. */
  responseStatus: number;
  /** Cut to the policy's `responseBodyChars`. */
  responseBody: string | null;
  /** The kind of failure. */
  errorCode: AttemptError | null;
  /** What went wrong, in words that the receiver's developer can act on. */
  error: string | null;
  /** How long the request took. */
  latencyMs: number;
}

/** Changes to a webhook. A field left out is kept, and null restores its default. */
export interface UpdateWebhookInput {
  /** Exact types or patterns such as `invoice.*`. Default: every type. */
  subscribedEvents?: string[] | null;
  /** A CEL condition on `payload` and `event.type`, such as `payload.total > 100`. Default: none. */
  filter?: string | null;
  /** A note for people. */
  description?: string | null;
  /** A policy's name; without ADMIN, a selectable one. Default: the tenant's, else the server's. */
  policy?: string | null;
  /** Sent with every request. */
  headers?: HeaderInput[] | null;
  /** Up to five addresses for notices. */
  notifyEmails?: string[] | null;
  /** Requests in flight at once. Default: the server's. */
  maxConcurrency?: number | null;
  /** Requests a second; may be a fraction. Default: no limit. */
  ratePerSecond?: number | null;
  /** Of two events with one `orderingKey` (or both with none), one acknowledged before the other is published arrives first. */
  ordered?: boolean | null;
  /** Default: ENVELOPE. */
  format?: BodyFormat | null;
  /** For BATCH: 1 to 100 events a request. Default: 100. */
  batchSize?: number | null;
  /** The name of a signer module in the config file. */
  signer?: string | null;
  /** Retries that are waiting go to the new URL too. */
  url?: string | null;
}

/** What holds an unfinished delivery back. */
export type WaitingFor = 'BACKOFF' | 'ENABLE' | 'CAPACITY' | 'EARLIER_EVENT';

/** A URL that receives the events of one tenant. */
export interface Webhook {
  /** Starts with `whk_`. */
  id: string;
  /** The tenant whose events it receives. */
  tenantId: string;
  /** With any password masked. */
  url: string;
  /** A note for people. */
  description: string | null;
  /** Exact types, or patterns such as `invoice.*`. */
  subscribedEvents: string[];
  /** A CEL condition that an event must also meet. */
  filter: string | null;
  /** Whether it is being sent to. */
  status: WebhookStatus;
  /** The body of its requests. */
  format: BodyFormat;
  /** The most events in one request, when the format is BATCH. */
  batchSize: number;
  /** Of two events with one `orderingKey` (or both with none), one acknowledged before the other is published arrives first. */
  ordered: boolean;
  /** Requests in flight at once. Null: the server's default. */
  maxConcurrency: number | null;
  /** Requests a second. Null: no limit. */
  ratePerSecond: number | null;
  /** Where notices about it are mailed. */
  notifyEmails: string[];
  /** The policy assigned to the webhook itself. Null: it inherits one. */
  policyName: string | null;
  /** The signer module that adds headers to its requests. */
  signer: string | null;
  /** When it was disabled. */
  disabledAt: string | null;
  /** Who disabled it. */
  disabledBy: DisabledBy | null;
  /** Why it was disabled. */
  disabledReason: string | null;
  /** When it was deleted. */
  deletedAt: string | null;
  /** When it was made. */
  createdAt: string;
  /** When its open incident began. */
  failingSince: string | null;
  /** Its custom headers, with their values masked. */
  headers: Header[];
  /** The `whpk_` key that verifies its requests, if they are signed with Ed25519. */
  publicKey: string | null;
  /** The policy in force: the webhook's own, else its tenant's, else the default. */
  policy: Policy;
  /** Its deliveries, newest first. */
  deliveries: DeliveryConnection;
}

/** One page of a list. */
export interface WebhookConnection {
  /** The items of this page. */
  nodes: Webhook[];
  /** Where this page ends. */
  pageInfo: PageInfo;
}

/** Narrows a list of webhooks. */
export interface WebhookFilter {
  /** Only those of this tenant. */
  tenantId?: string | null;
  /** Only those with one of these. Default: all but DELETED. */
  status?: WebhookStatus[] | null;
}

/** Whether a webhook is being sent to. */
export type WebhookStatus = 'ACTIVE' | 'FAILING' | 'DISABLED' | 'DELETED';

/** A webhook and its newest signing secret. */
export interface WebhookWithSecret {
  /** The webhook. */
  webhook: Webhook;
  /** `whsec_…` for HMAC. For Ed25519 it is the private `whsk_…`; give receivers `publicKey`. */
  secret: string;
}
