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
  | 'HTTP_STATUS'
  | 'REDIRECT'
  | 'TIMEOUT'
  | 'DNS'
  | 'CONNECTION'
  | 'TLS'
  | 'PROTOCOL'
  | 'BLOCKED_ADDRESS'
  | 'HALTED'
  | 'FILTER';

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

/** How the email of a notice went. */
export type EmailStatus = 'WAITING' | 'SENT' | 'REFUSED' | 'CAPPED' | 'EXPIRED';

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

/** Narrows the feed of events. */
export interface EventFeedFilter {
  /** Only those of this tenant. */
  tenantId?: string | null;
  /** Only those of exactly this type. */
  type?: string | null;
  /** Only those published at or after this time. */
  since?: string | Date | null;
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

/** An entry in the catalogue of event types, which all tenants share. */
export interface EventType {
  /** Such as `invoice.paid`. */
  name: string;
  /** What it means, for those who subscribe. */
  description: string | null;
  /** A typical payload. */
  example: string | null;
  /** A JSON Schema that every payload of this type must fit when it is published. */
  schema: string | null;
  /** When it was last saved. */
  updatedAt: string;
}

/** What a filter makes of one event. */
export interface FilterVerdict {
  /** Whether the event would be sent. */
  matches: boolean;
  /** Why the filter could not decide. Such an event is sent. */
  error: string | null;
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

/** A module that could not decide, so that a safe default did. */
export interface ModuleFault {
  /** The key of a definition that it fills: backoff, responses, notify, disable or retention. */
  slot: string;
  /** Its name. */
  module: string;
  /** What went wrong. */
  message: string;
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
  /** Adds an event type to the catalogue, or changes it. Needs ADMIN. */
  saveEventType: EventType;
  /** Takes a type out of the catalogue. Its events and subscriptions stay. Needs ADMIN. */
  deleteEventType: EventType;
  /** Answers once the event and its deliveries are durably committed. Needs EVENTS_PUBLISH. */
  publish: PublishResult;
  /** Up to 1,000 events, all or none. Results keep their order. Needs EVENTS_PUBLISH. */
  publishBatch: PublishResult[];
  /** Puts it back in the outbox. If it is refused again, it is listed again. Needs ADMIN. */
  requeueRefusedEvent: RefusedEvent;
  /** Does `requeueRefusedEvent` for all that match, oldest first, and counts them. Needs ADMIN. */
  requeueRefusedEvents: number;
  /** Deletes it for good. Needs ADMIN. */
  discardRefusedEvent: RefusedEvent;
  /** Does `discardRefusedEvent` for all that match, and counts them. Needs ADMIN. */
  discardRefusedEvents: number;
  /** Creates the policy or its next version. Those that extend it change with it. Needs ADMIN. */
  savePolicy: Policy;
  /** Saves what an earlier version wrote as the next one, even after deletion. Needs ADMIN. */
  rollbackPolicy: Policy;
  /** Deletes a saved policy; CONFLICT while it is assigned or extended. Its versions stay. Needs ADMIN. */
  deletePolicy: Policy;
  /** Sets a tenant's policy or the default, and returns the policy then in force there. Needs ADMIN. */
  assignPolicy: Policy;
  /** Makes a link to the portal of one tenant. It can do no more than your key, and ends when your key does. Needs WEBHOOKS_READ. */
  createPortalLink: PortalLink;
  /** Enables the webhook and sends, at a set pace, everything that it has not received: failed, waiting or never queued. Needs WEBHOOKS_WRITE. */
  recover: Recovery;
  /** Queues nothing more. Deliveries that were waiting go on as after `enable`, without the pace. Needs WEBHOOKS_WRITE. */
  cancelRecovery: Recovery;
  /** Stops all sending, in every process. Publishing goes on. Needs ADMIN. */
  pauseSending: Settings;
  /** Ends a pause, and sends what has waited. Needs ADMIN. */
  resumeSending: Settings;
  /** Makes a tenant or changes its settings. `assignPolicy` sets its policy. Needs ADMIN. */
  saveTenant: Tenant;
  /** Stops a tenant's keys and webhooks at once, and then removes it with all its data. This cannot be undone. Needs ADMIN. */
  eraseTenant: Tenant;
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
}

/** Something that people should hear of. */
export interface Notice {
  /** Starts with `ntc_`. */
  id: string;
  /** What it is about. */
  kind: NoticeKind;
  /** What happened, in a few sentences. */
  message: string;
  /** The tenant that it concerns. Null: the operator alone. */
  tenantId: string | null;
  /** The webhook that it concerns. */
  webhookId: string | null;
  /** For HALTED, the number of deliveries. */
  haltedCount: number | null;
  /** Whether its emails and operational events have been queued. */
  isDispatched: boolean;
  /** When it was raised. */
  createdAt: string;
  /** The webhook that it concerns. */
  webhook: Webhook | null;
  /** One for each recipient. None if there was no recipient or no mail server. */
  emails: NoticeEmail[];
}

/** One page of a list. */
export interface NoticeConnection {
  /** The items of this page. */
  nodes: Notice[];
  /** Where this page ends. */
  pageInfo: PageInfo;
}

/** The email of a notice to one recipient. */
export interface NoticeEmail {
  /** The recipient. Without ADMIN, null for one of the tenant's contacts. */
  address: string | null;
  /** How it went. */
  status: EmailStatus;
  /** How often it has been tried. */
  attemptCount: number;
  /** Why the last try failed. Null without ADMIN. */
  error: string | null;
  /** When it will be tried, if it is waiting. */
  nextAttemptAt: string | null;
  /** When it was sent or given up. */
  finishedAt: string | null;
}

/** Narrows a list of notices. */
export interface NoticeFilter {
  /** Only those of this tenant. */
  tenantId?: string | null;
  /** Only those made at or after this time. */
  since?: string | Date | null;
  /** Only those made before this time. */
  until?: string | Date | null;
  /** Only those about this webhook. */
  webhookId?: string | null;
  /** Only those of one of these kinds. */
  kind?: NoticeKind[] | null;
}

/** What a notice is about. */
export type NoticeKind =
  | 'FAILING'
  | 'DISABLED'
  | 'RECOVERED'
  | 'HALTED'
  | 'FILTER_UNDECIDED'
  | 'MODULE_FAULT'
  | 'SERVICE_FAULT'
  | 'OUTBOX_REFUSED';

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
  /** From 1. It also rises when the policy inherits a change. */
  version: number;
  /** Where it is defined. */
  source: PolicySource;
  /** Whether a key without ADMIN may choose it for a webhook. */
  selectable: boolean;
  /** As it was written, before inheritance. Needs ADMIN. */
  written: string;
  /** Why it does not work as written, such as a module that has left the config file. Needs ADMIN. */
  problems: string[];
  /** Complete, with everything inherited filled in. Needs ADMIN. */
  definition: string;
  /** The attempts made, before jitter, for a receiver that always answers 500. */
  schedule: ScheduledAttempt[];
}

/** Code that a policy can name after `use`. */
export interface PolicyModule {
  /** The key of a definition that it fills: backoff, responses, notify, disable or retention. */
  slot: string;
  /** What a policy writes after `use`. */
  name: string;
  /** What it does. */
  description: string | null;
  /** False for one from the config file. */
  isBuiltIn: boolean;
  /** The JSON Schema of its options. A duration has the format `duration-text`. */
  optionsSchema: string;
}

/** What a draft would have decided, from recorded answers only. */
export interface PolicyReplay {
  /** Recorded requests that were looked at. */
  attempts: number;
  /** Those that the draft would not have made. */
  attemptsAvoided: number;
  /** Deliveries that it gives up, and that in fact succeeded later. */
  givenUpButDelivered: ReplayFinding;
  /** Deliveries that it gives up sooner, and that in fact failed too. */
  givenUpSooner: ReplayFinding;
  /** Deliveries that it gives up, whose real end is not in the range. */
  givenUpUnfinished: ReplayFinding;
  /** Deliveries that really failed and that it tries again. */
  keptTrying: ReplayFinding;
  /** Times that it disables a webhook. */
  disabled: ReplayFinding;
  /** Times that a policy really disabled a webhook, and it does not. */
  spared: ReplayFinding;
  /** Real successes while it has their webhook disabled. */
  deliveredWhileDisabled: ReplayFinding;
  /** The notices that it sends. */
  notices: ReplayNotices;
  /** What its retention would delete. */
  deleted: ReplayDeletions;
  /** The first of each module. */
  faults: ModuleFault[];
  /** Set if the replay reached its limit on work: attempts from this time on were not looked at. */
  cutShortAt: string | null;
}

/** Where a policy is defined. */
export type PolicySource = 'PRESET' | 'CONFIG' | 'SAVED';

/** What a policy said under one number. It never changes. */
export interface PolicyVersion {
  /** The policy's name. */
  name: string;
  /** As decisions record it. */
  version: number;
  /** Where it was defined. */
  source: PolicySource;
  /** Before inheritance. */
  written: string;
  /** Complete, with what it inherited at the time. */
  definition: string;
  /** The name of the key that made it. Null if it came with a release or the config file. */
  author: string | null;
  /** The id of that key. */
  authorKeyId: string | null;
  /** How it came about, such as "Rolled back to version 2". */
  cause: string;
  /** When it was made. */
  createdAt: string;
}

/** One page of a list. */
export interface PolicyVersionConnection {
  /** The items of this page. */
  nodes: PolicyVersion[];
  /** Where this page ends. */
  pageInfo: PageInfo;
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
  /** Why the webhook has not received the event. Null if either is unknown. Needs WEBHOOKS_READ. */
  whyNot: WhyNot | null;
  /** Events, oldest first, never skipping one that commits late. Even an empty page has an `endCursor` to poll with. Needs WEBHOOKS_READ. */
  eventFeed: EventConnection;
  /** One delivery. Needs WEBHOOKS_READ. */
  delivery: Delivery | null;
  /** Deliveries, newest first. Needs WEBHOOKS_READ. */
  deliveries: DeliveryConnection;
  /** The catalogue, by name. A type need not be in it to be published. Needs WEBHOOKS_READ. */
  eventTypes: EventType[];
  /** One entry of the catalogue. Needs WEBHOOKS_READ. */
  eventType: EventType | null;
  /** Tries a payload filter on an event. Nothing is stored or sent. Needs WEBHOOKS_READ. */
  testFilter: FilterVerdict;
  /** One event, by its id or by one that `hookwright.publish` returned for it. Needs WEBHOOKS_READ. */
  event: Event | null;
  /** Events, newest first. Needs WEBHOOKS_READ. */
  events: EventConnection;
  /** Notices, newest first. Only ADMIN sees those with no tenant. Needs WEBHOOKS_READ. */
  notices: NoticeConnection;
  /** Rows of an outbox that could not be published, newest first. Needs ADMIN. */
  refusedEvents: RefusedEventConnection;
  /** One refused event. Needs ADMIN. */
  refusedEvent: RefusedEvent | null;
  /** One policy, at its newest version. Needs ADMIN. */
  policy: Policy | null;
  /** Every policy for an admin; for other keys, those that are selectable. Needs WEBHOOKS_READ. */
  policies: Policy[];
  /** Checks a definition, and gives the policy that saving it would make. Needs ADMIN. */
  draftPolicy: Policy;
  /** The versions of a policy, even a deleted one, newest first. Needs ADMIN. */
  policyVersions: PolicyVersionConnection;
  /** One version, such as a decision names. Needs ADMIN. */
  policyVersion: PolicyVersion | null;
  /** The built-in modules and the config file's. Needs ADMIN. */
  policyModules: PolicyModule[];
  /** The JSON Schema of a definition. A slot shows only `use`; its module describes the rest. Needs ADMIN. */
  policySchema: string;
  /** How many events `recover` would send. Needs WEBHOOKS_READ. */
  recoveryPreview: RecoveryPreview;
  /** One recovery. Needs WEBHOOKS_READ. */
  recovery: Recovery | null;
  /** Recoveries, newest first. Each webhook's last 100 are kept. Needs WEBHOOKS_READ. */
  recoveries: RecoveryConnection;
  /** The settings that can be changed while the service runs. Needs ADMIN. */
  settings: Settings;
  /** Plays a scripted receiver against a policy or a draft. Nothing is sent. Needs ADMIN. */
  simulatePolicy: Simulation;
  /** Puts recorded attempts to a policy or a draft. Nothing is sent. Needs ADMIN. */
  replayPolicy: PolicyReplay;
  /** Attempts, failures and latency over time. Needs WEBHOOKS_READ. */
  stats: Stats;
  /** One tenant. Null before its first use, and once it has been erased. Needs ADMIN. */
  tenant: Tenant | null;
  /** Tenants, newest first. Needs ADMIN. */
  tenants: TenantConnection;
  /** One webhook, even a deleted one. Needs WEBHOOKS_READ. */
  webhook: Webhook | null;
  /** Webhooks, newest first. Needs WEBHOOKS_READ. */
  webhooks: WebhookConnection;
}

/** Which events to recover, and how fast. */
export interface RecoverInput {
  /** The webhook that has missed them. */
  webhookId: string;
  /** Only events published at or after this time. */
  since: string | Date;
  /** Only events published before this time. Default: when the webhook is enabled. */
  until?: string | Date | null;
  /** The most events a second, held ones included. Default: as fast as the webhook takes them. */
  ratePerSecond?: number | null;
  /** Also events from before the webhook was made. Default: false. */
  backfill?: boolean | null;
}

/** The sending of everything that one webhook has missed in a range of time. */
export interface Recovery {
  /** Starts with `rec_`. */
  id: string;
  /** The tenant of its webhook. */
  tenantId: string;
  /** The id of its webhook. */
  webhookId: string;
  /** How far it has come. */
  status: RecoveryStatus;
  /** How many events it has to send: the preview at first, and the true number once DONE. */
  total: number;
  /** How many of them it has handed to the senders. */
  queued: number;
  /** As given. */
  since: string;
  /** As given. */
  until: string | null;
  /** As given. */
  ratePerSecond: number | null;
  /** As given. */
  backfill: boolean;
  /** Why it is CANCELLED. */
  cancelReason: string | null;
  /** When it was asked for. */
  createdAt: string;
  /** When it became DONE or CANCELLED. */
  finishedAt: string | null;
  /** Where it sends. */
  webhook: Webhook;
}

/** One page of a list. */
export interface RecoveryConnection {
  /** The items of this page. */
  nodes: Recovery[];
  /** Where this page ends. */
  pageInfo: PageInfo;
}

/** Narrows a list of recoveries. */
export interface RecoveryFilter {
  /** Only those of this tenant. */
  tenantId?: string | null;
  /** Only those of this webhook. */
  webhookId?: string | null;
  /** Only those with one of these. */
  status?: RecoveryStatus[] | null;
}

/** What `recover` would send. */
export interface RecoveryPreview {
  /** How many events. */
  total: number;
  /** True when there are so many that the webhook's filter was tried on a sample. */
  isEstimate: boolean;
}

/** How far a recovery has come. */
export type RecoveryStatus = 'RUNNING' | 'DONE' | 'CANCELLED';

/** A row of an outbox that could not be published. Nothing was sent. */
export interface RefusedEvent {
  /** As `hookwright.publish` returned it. The event gets this id if it is accepted later. */
  id: string;
  /** The tenant that it is for. */
  tenantId: string;
  /** Such as `invoice.paid`. */
  type: string;
  /** As given when publishing. */
  idempotencyKey: string | null;
  /** As given when publishing. */
  orderingKey: string | null;
  /** Why it was refused, and what to change. */
  reason: string;
  /** When it was written to the outbox. */
  createdAt: string;
  /** When it was last refused. */
  refusedAt: string;
  /** Byte for byte as it was written. */
  payload: string;
}

/** One page of a list. */
export interface RefusedEventConnection {
  /** The items of this page. */
  nodes: RefusedEvent[];
  /** Where this page ends. */
  pageInfo: PageInfo;
}

/** Narrows the refused events. */
export interface RefusedEventFilter {
  /** Only those of this tenant. */
  tenantId?: string | null;
  /** Only those made at or after this time. */
  since?: string | Date | null;
  /** Only those made before this time. */
  until?: string | Date | null;
  /** Only those of exactly this type. */
  type?: string | null;
}

/** The rows in the range that the draft's retention would have deleted by now. */
export interface ReplayDeletions {
  /** Deliveries that ended in the range. An event goes with its last one. */
  deliveries: number;
  /** Attempts. */
  attempts: number;
}

/** How often something would have happened. */
export interface ReplayFinding {
  /** How often. */
  count: number;
  /** The first 20. */
  samples: ReplaySample[];
}

/** The notices that a draft sends. */
export interface ReplayNotices {
  /** That a webhook is failing. */
  failing: ReplayFinding;
  /** That a webhook was disabled. */
  disabled: ReplayFinding;
  /** That a webhook has recovered. */
  recovered: ReplayFinding;
}

/** A policy, and the recorded attempts to put to it. */
export interface ReplayPolicyInput {
  /** A draft, as `savePolicy` takes it. */
  definition?: string | null;
  /** An existing policy; or, with `definition`, the name that the draft would be saved under. */
  name?: string | null;
  /** Attempts that ended at or after this time. */
  since: string | Date;
  /** Attempts that ended before this time. */
  until?: string | Date | null;
  /** Only those of this tenant. */
  tenantId?: string | null;
  /** Only those to this webhook. */
  webhookId?: string | null;
  /** Only those that the policy of this name decided. */
  decidedBy?: string | null;
}

/** A recorded attempt at which the draft acts. */
export interface ReplaySample {
  /** Where it went. */
  webhookId: string;
  /** Its delivery. */
  deliveryId: string;
  /** From 1 within the cycle. */
  attemptNumber: number;
  /** When it ended, in milliseconds since 1970. */
  timeMs: number;
  /** The draft's decision in words. */
  reason: string;
}

/** What came of `retryFailed`. */
export interface RetryFailedResult {
  /** How many deliveries started a new cycle. */
  retried: number;
}

/** An event type to add or change. A field left out is kept, and null clears it. */
export interface SaveEventTypeInput {
  /** Such as `invoice.paid`. */
  name: string;
  /** What it means, for those who subscribe. */
  description?: string | null;
  /** A typical payload. It must fit the schema. */
  example?: string | null;
  /** A JSON Schema that every payload of this type must fit when it is published. */
  schema?: string | null;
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
  /** The name of the policy for every tenant and webhook that has none of its own. */
  defaultPolicy: string;
}

/** How requests are signed. */
export type SignatureScheme = 'HMAC' | 'ED25519';

/** A simulated request. */
export interface SimulatedAttempt {
  /** From 1. */
  number: number;
  /** 0 when there was no HTTP response. */
  status: number;
  /** A value of AttemptError; null for a success. */
  errorCode: string | null;
  /** The delivery's status afterwards: DELIVERED, ATTEMPTING or FAILED. */
  result: string;
}

/** A policy and a scripted receiver. */
export interface SimulatePolicyInput {
  /** A draft, as `savePolicy` takes it. */
  definition?: string | null;
  /** An existing policy; or, with `definition`, the name that the draft would be saved under. */
  name?: string | null;
  /** How the receiver answers, such as `500 for two hours, then 200`. */
  script: string;
  /** Default: `example.event`. */
  eventType?: string | null;
  /** The time between events. Left out: one event. */
  eventEvery?: string | null;
  /** Default: the script's length and 10 days, or a year for one event. */
  duration?: string | null;
  /** The date that modules and notices see at the start. Default: now. */
  startAt?: string | Date | null;
  /** Turns jitter on. */
  seed?: number | null;
}

/** What a policy does with a scripted receiver. */
export interface Simulation {
  /** In order of time; up to 500 entries of each kind. */
  timeline: TimelineEntry[];
  /** Whether entries were left out. The totals still count them. */
  isTruncated: boolean;
  /** Whether the run reached its limit on work before its end. */
  isCutShort: boolean;
  /** When the last thing happened. */
  elapsedMs: number;
  /** When the webhook was disabled. */
  disabledAtMs: number | null;
  /** What became of the events. */
  totals: SimulationTotals;
  /** The first of each module. */
  faults: ModuleFault[];
}

/** Every event is delivered, failed, halted, skipped or still waiting. */
export interface SimulationTotals {
  /** Events published. */
  events: number;
  /** Requests made. */
  attempts: number;
  /** Notices sent. */
  notices: number;
  /** Events that got through. */
  delivered: number;
  /** Events given up after an attempt. */
  failed: number;
  /** Events given up because the webhook was disabled. */
  halted: number;
  /** Events that were never queued. */
  skipped: number;
  /** Events unfinished at the end. */
  waiting: number;
}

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
  /** Each new recovery, and its progress. It ends with UPDATES_MISSED if it may have missed one. Needs WEBHOOKS_READ. */
  recoveryUpdated: Recovery;
  /** Each change to a webhook. It ends with UPDATES_MISSED if it may have missed one. Needs WEBHOOKS_READ. */
  webhookUpdated: Webhook;
}

/** One of your customers, with webhooks, events and keys of its own. */
export interface Tenant {
  /** Your own id for it. `_operator` is the operator's tenant. */
  id: string;
  /** A name for people. */
  name: string | null;
  /** Where its notices are mailed. */
  contacts: string[];
  /** The policy assigned to the tenant itself. Null: the default. */
  policyName: string | null;
  /** Private CIDR ranges that its webhooks may reach, besides the server's. */
  allowNetworks: string[];
  /** Requests in flight to all its webhooks. Null: the server's limit. */
  maxConcurrency: number | null;
  /** When `eraseTenant` was called. The tenant vanishes with the last of its data. */
  erasingSince: string | null;
  /** When it was first used. */
  createdAt: string;
  /** The policy for its webhooks that have none: the tenant's own, else the default. */
  policy: Policy;
}

/** One page of a list. */
export interface TenantConnection {
  /** The items of this page. */
  nodes: Tenant[];
  /** Where this page ends. */
  pageInfo: PageInfo;
}

/** Narrows a list of tenants. */
export interface TenantFilter {
  /** Only those whose id or name contains this, in any letter case. */
  search?: string | null;
}

/** A tenant's settings. A field left out is kept, and null clears it. */
export interface TenantInput {
  /** A name for people. */
  name?: string | null;
  /** Up to five addresses for notices. */
  contacts?: string[] | null;
  /** Private CIDR ranges that its webhooks may reach, besides the server's. */
  allowNetworks?: string[] | null;
  /** Requests in flight to all its webhooks. Null: the server's limit. */
  maxConcurrency?: number | null;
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

/** One thing that happened in a simulation. */
export interface TimelineEntry {
  /** Since the first event. */
  elapsedMs: number;
  /** What happened. */
  kind: TimelineKind;
  /** Which event it concerns, from 1. */
  event: number;
  /** The decision or the notice, in words. */
  message: string;
  /** For an ATTEMPT. */
  attempt: SimulatedAttempt | null;
  /** For a NOTICE: FAILING, DISABLED or RECOVERED. */
  noticeKind: string | null;
}

/** What happened in a simulation. */
export type TimelineKind = 'ATTEMPT' | 'NOTICE' | 'DISABLED' | 'HALTED' | 'SKIPPED';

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

/** Why a webhook has not received an event. */
export interface WhyNot {
  /** The cause. */
  reason: WhyNotReason;
  /** The cause in words, with the cure if there is one. */
  message: string;
  /** The delivery that the answer is about. */
  delivery: Delivery | null;
  /** The time that goes with the reason. */
  at: string | null;
  /** True when nothing was recorded, and the reason comes from the webhook's settings of today. */
  isInferred: boolean;
}

/** What has kept an event from a webhook. */
export type WhyNotReason =
  | 'DELIVERED'
  | 'FAILED'
  | 'REMOVED'
  | 'OTHER_TENANT'
  | 'MADE_AFTER_EVENT'
  | 'NOT_SUBSCRIBED'
  | 'FILTERED_OUT'
  | 'NOT_QUEUED'
  | 'DISABLED'
  | 'DELETED'
  | 'PAUSED'
  | 'RECOVERING'
  | 'EARLIER_EVENT'
  | 'BACKOFF'
  | 'SLOWED'
  | 'PROBING'
  | 'RATE_LIMITED'
  | 'QUEUED';
