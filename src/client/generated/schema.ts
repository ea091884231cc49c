// Made by "npm run schema". Do not edit.

export type Maybe<T> = T | null;
export type InputMaybe<T> = Maybe<T>;
export type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
export type MakeOptional<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]?: Maybe<T[SubKey]> };
export type MakeMaybe<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]: Maybe<T[SubKey]> };
export type MakeEmpty<T extends { [key: string]: unknown }, K extends keyof T> = { [_ in K]?: never };
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string; output: string };
  String: { input: string; output: string };
  Boolean: { input: boolean; output: boolean };
  Int: { input: number; output: number };
  Float: { input: number; output: number };
  /** JSON held in a string, so that no parser on the way can round a number or reorder keys. */
  JSONText: { input: string; output: string };
  /** A time with its offset, as in RFC 3339: `2027-01-31T09:30:00Z`. Answers are in UTC. */
  DateTime: { input: string | Date; output: string };
  /** A length of time such as `500ms`, `30s`, `2 minutes` or `1h30m`. A bare number is refused. */
  Duration: { input: string; output: string };
};

/** Reading. Lists have keyset cursors. */
export type Query = {
  /** Administrative changes, test requests and revealed secrets, newest first. Needs ADMIN. */
  auditLog: AuditEntryConnection;
  /** Each action that the audit log holds, once. Needs ADMIN. */
  auditActions: Array<Scalars['String']['output']>;
  /** Tries a transform on an event. Nothing is stored or sent. Needs WEBHOOKS_READ. */
  testTransform: TransformResult;
  /** Transforms for Slack, Discord and Teams. Needs WEBHOOKS_READ. */
  readyTransforms: Array<ReadyTransform>;
  /** One delivery. Needs WEBHOOKS_READ. */
  delivery: Maybe<Delivery>;
  /** Deliveries, newest first. Needs WEBHOOKS_READ. */
  deliveries: DeliveryConnection;
  /** Why the webhook has not received the event. Null if either is unknown. Needs WEBHOOKS_READ. */
  whyNot: Maybe<WhyNot>;
  /** Counts what `retryFailed` would do. Needs WEBHOOKS_READ. */
  retryFailedPreview: RetryFailedPreview;
  /** How many of the webhook's deliveries are PENDING or ATTEMPTING. Needs WEBHOOKS_READ. */
  unfinishedDeliveryCount: Scalars['Int']['output'];
  /** Attempts, newest first. Needs WEBHOOKS_READ. */
  attempts: AttemptConnection;
  /** The catalogue, by name. A type need not be in it to be published. Needs WEBHOOKS_READ. */
  eventTypes: Array<EventType>;
  /** One entry of the catalogue. Needs WEBHOOKS_READ. */
  eventType: Maybe<EventType>;
  /** Tries a payload filter on an event. Nothing is stored or sent. Needs WEBHOOKS_READ. */
  testFilter: FilterVerdict;
  /** One event, by its id or by one that `hookwright.publish` returned for it. Needs WEBHOOKS_READ. */
  event: Maybe<Event>;
  /** Events, newest first. Needs WEBHOOKS_READ. */
  events: EventConnection;
  /** Events, oldest first, never skipping one that commits late. Even an empty page has an `endCursor` to poll with. Needs WEBHOOKS_READ. */
  eventFeed: EventConnection;
  /** The key that makes this call. */
  me: ApiKey;
  /** Keys and open sessions, newest first. Needs ADMIN. */
  apiKeys: ApiKeyConnection;
  /** Notices, newest first. Only ADMIN sees those with no tenant. Needs WEBHOOKS_READ. */
  notices: NoticeConnection;
  /** Rows of an outbox that could not be published, newest first. Needs ADMIN. */
  refusedEvents: RefusedEventConnection;
  /** How many refused events match. Needs ADMIN. */
  refusedEventCount: Scalars['Int']['output'];
  /** One refused event. Needs ADMIN. */
  refusedEvent: Maybe<RefusedEvent>;
  /** One policy, at its newest version. Needs ADMIN. */
  policy: Maybe<Policy>;
  /** Every policy for an admin; for other keys, those that are selectable. Needs WEBHOOKS_READ. */
  policies: Array<Policy>;
  /** Checks a definition, and gives the policy that saving it would make. Needs ADMIN. */
  draftPolicy: Policy;
  /** The versions of a policy, even a deleted one, newest first. Needs ADMIN. */
  policyVersions: PolicyVersionConnection;
  /** One version, such as a decision names. Needs ADMIN. */
  policyVersion: Maybe<PolicyVersion>;
  /** The built-in modules and the config file's. Needs ADMIN. */
  policyModules: Array<PolicyModule>;
  /** The JSON Schema of a definition. A slot shows only `use`; its module describes the rest. Needs ADMIN. */
  policySchema: Scalars['JSONText']['output'];
  /** The portal link that makes this call. Null for any other key. */
  portalAccess: Maybe<PortalAccess>;
  /** A tenant's links that still work, newest first. Needs ADMIN. */
  portalLinks: PortalAccessConnection;
  /** How many events `recover` would send. Needs WEBHOOKS_READ. */
  recoveryPreview: RecoveryPreview;
  /** One recovery. Needs WEBHOOKS_READ. */
  recovery: Maybe<Recovery>;
  /** Recoveries, newest first. Each webhook's last 100 are kept. Needs WEBHOOKS_READ. */
  recoveries: RecoveryConnection;
  /** Whether the operator has paused all sending. */
  isSendingPaused: Scalars['Boolean']['output'];
  /** The settings that can be changed while the service runs. Needs ADMIN. */
  settings: Settings;
  /** Plays a scripted receiver against a policy or a draft. Nothing is sent. Needs ADMIN. */
  simulatePolicy: Simulation;
  /** Puts recorded attempts to a policy or a draft. Nothing is sent. Needs ADMIN. */
  replayPolicy: PolicyReplay;
  /** Attempts, failures and latency over time. Needs WEBHOOKS_READ. */
  stats: Stats;
  /** One tenant. Null before its first use, and once it has been erased. Needs ADMIN. */
  tenant: Maybe<Tenant>;
  /** Tenants, newest first. Needs ADMIN. */
  tenants: TenantConnection;
  /** One webhook, even a deleted one. Needs WEBHOOKS_READ. */
  webhook: Maybe<Webhook>;
  /** Webhooks, newest first. Needs WEBHOOKS_READ. */
  webhooks: WebhookConnection;
  /** The defaults, the locked fields and the signers. Needs WEBHOOKS_READ. */
  webhookRules: WebhookRules;
  /** The kinds of destination that this key may choose. Needs WEBHOOKS_READ. */
  destinationModules: Array<DestinationModule>;
};

/** Reading. Lists have keyset cursors. */
export type QueryauditLogArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<AuditFilter>;
};

/** Reading. Lists have keyset cursors. */
export type QuerytestTransformArgs = {
  payload: Scalars['JSONText']['input'];
  type: Scalars['String']['input'];
  transform: Scalars['String']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QuerydeliveryArgs = {
  id: Scalars['ID']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QuerydeliveriesArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<DeliveryFilter>;
};

/** Reading. Lists have keyset cursors. */
export type QuerywhyNotArgs = {
  eventId: Scalars['ID']['input'];
  webhookId: Scalars['ID']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QueryretryFailedPreviewArgs = {
  since?: InputMaybe<Scalars['DateTime']['input']>;
  webhookId: Scalars['ID']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QueryunfinishedDeliveryCountArgs = {
  webhookId: Scalars['ID']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QueryattemptsArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<AttemptFilter>;
};

/** Reading. Lists have keyset cursors. */
export type QueryeventTypeArgs = {
  name: Scalars['String']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QuerytestFilterArgs = {
  payload: Scalars['JSONText']['input'];
  type: Scalars['String']['input'];
  filter: Scalars['String']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QueryeventArgs = {
  id: Scalars['ID']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QueryeventsArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<EventFilter>;
};

/** Reading. Lists have keyset cursors. */
export type QueryeventFeedArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<EventFeedFilter>;
};

/** Reading. Lists have keyset cursors. */
export type QueryapiKeysArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
};

/** Reading. Lists have keyset cursors. */
export type QuerynoticesArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<NoticeFilter>;
};

/** Reading. Lists have keyset cursors. */
export type QueryrefusedEventsArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<RefusedEventFilter>;
};

/** Reading. Lists have keyset cursors. */
export type QueryrefusedEventCountArgs = {
  filter: RefusedEventFilter;
};

/** Reading. Lists have keyset cursors. */
export type QueryrefusedEventArgs = {
  id: Scalars['ID']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QuerypolicyArgs = {
  name: Scalars['String']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QuerydraftPolicyArgs = {
  name?: InputMaybe<Scalars['String']['input']>;
  definition: Scalars['JSONText']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QuerypolicyVersionsArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QuerypolicyVersionArgs = {
  version: Scalars['Int']['input'];
  name: Scalars['String']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QueryportalLinksArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  tenantId: Scalars['ID']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QueryrecoveryPreviewArgs = {
  input: RecoverInput;
};

/** Reading. Lists have keyset cursors. */
export type QueryrecoveryArgs = {
  id: Scalars['ID']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QueryrecoveriesArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<RecoveryFilter>;
};

/** Reading. Lists have keyset cursors. */
export type QuerysimulatePolicyArgs = {
  input: SimulatePolicyInput;
};

/** Reading. Lists have keyset cursors. */
export type QueryreplayPolicyArgs = {
  input: ReplayPolicyInput;
};

/** Reading. Lists have keyset cursors. */
export type QuerystatsArgs = {
  filter?: InputMaybe<StatsFilter>;
};

/** Reading. Lists have keyset cursors. */
export type QuerytenantArgs = {
  id: Scalars['ID']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QuerytenantsArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<TenantFilter>;
};

/** Reading. Lists have keyset cursors. */
export type QuerywebhookArgs = {
  id: Scalars['ID']['input'];
};

/** Reading. Lists have keyset cursors. */
export type QuerywebhooksArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<WebhookFilter>;
};

/** One page of a list. */
export type AuditEntryConnection = {
  /** The items of this page. */
  nodes: Array<AuditEntry>;
  /** Where this page ends. */
  pageInfo: PageInfo;
};

/** An administrative change, a test request or a revealed secret. */
export type AuditEntry = {
  /** Starts with `aud_`. */
  id: Scalars['ID']['output'];
  /** The name of the mutation, such as `rotateSecret`, or `signIn` or `signOut`. */
  action: Scalars['String']['output'];
  /** The id or name of what it was done to. */
  subjectId: Maybe<Scalars['ID']['output']>;
  /** The tenant that it concerned. */
  tenantId: Maybe<Scalars['ID']['output']>;
  /** The key or session that did it. */
  keyId: Scalars['ID']['output'];
  /** The name of that key. */
  keyName: Scalars['String']['output'];
  /** Who did it, if they had signed in. See `ApiKey.person`. */
  person: Maybe<Scalars['String']['output']>;
  /** An object that says more. It never holds a secret. */
  details: Scalars['JSONText']['output'];
  /** When it was done. */
  createdAt: Scalars['DateTime']['output'];
};

/** Where a page ends. */
export type PageInfo = {
  /** Whether more follow this page. */
  hasNextPage: Scalars['Boolean']['output'];
  /** Give it as `after` to get the next page. Null for an empty page. */
  endCursor: Maybe<Scalars['String']['output']>;
};

/** Narrows the audit log. */
export type AuditFilter = {
  /** Only those of this tenant. */
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those made at or after this time. */
  since?: InputMaybe<Scalars['DateTime']['input']>;
  /** Only those made before this time. */
  until?: InputMaybe<Scalars['DateTime']['input']>;
  /** Only what was done to this. */
  subjectId?: InputMaybe<Scalars['ID']['input']>;
  /** Only this mutation. */
  action?: InputMaybe<Scalars['String']['input']>;
  /** Only what this key or session did. */
  keyId?: InputMaybe<Scalars['ID']['input']>;
  /** Only what this person did, in any session. Case is ignored. */
  person?: InputMaybe<Scalars['String']['input']>;
};

/** What a transform makes of one event. */
export type TransformResult = {
  /** The body that would be sent. Null if the transform fails. */
  body: Maybe<Scalars['JSONText']['output']>;
  /** Why it fails. Such a delivery is FAILED until it is retried. */
  error: Maybe<Scalars['String']['output']>;
};

/** A transform that posts any event as a message to a chat service. */
export type ReadyTransform = {
  /** `slack`, `discord` or `teams`. */
  name: Scalars['String']['output'];
  /** The service's name, for people. */
  title: Scalars['String']['output'];
  /** Which URL of the service it is for. */
  description: Scalars['String']['output'];
  /** The expression, to use as a webhook's `transform`. */
  transform: Scalars['String']['output'];
};

/** One event on its way to one webhook. */
export type Delivery = {
  /** Starts with `dlv_`. Receivers get it as `webhook-delivery-id`. */
  id: Scalars['ID']['output'];
  /** The tenant of its event and webhook. */
  tenantId: Scalars['ID']['output'];
  /** The id of its webhook. */
  webhookId: Scalars['ID']['output'];
  /** The id of its event. */
  eventId: Scalars['ID']['output'];
  /** The type of its event. */
  eventType: Scalars['String']['output'];
  /** How far it has come. */
  status: DeliveryStatus;
  /** 1, plus 1 for each manual retry. */
  cycle: Scalars['Int']['output'];
  /** Requests made in the current cycle. */
  attemptCount: Scalars['Int']['output'];
  /** Of the last request in this cycle; 0 when it got no HTTP response. */
  responseStatus: Maybe<Scalars['Int']['output']>;
  /** When a retry is due. */
  nextAttemptAt: Maybe<Scalars['DateTime']['output']>;
  /** When it was queued. */
  createdAt: Scalars['DateTime']['output'];
  /** When it became DELIVERED or FAILED. */
  finishedAt: Maybe<Scalars['DateTime']['output']>;
  /** Where it goes. */
  webhook: Webhook;
  /** What it carries. */
  event: Event;
  /** Why an unfinished delivery is not being sent right now. */
  waitingFor: Maybe<WaitingFor>;
  /** What holds an unfinished delivery back, and until when, in the detail of `whyNot`. */
  whyWaiting: Maybe<WhyNot>;
  /** Its newest attempt. */
  lastAttempt: Maybe<Attempt>;
  /** Its attempts in all cycles, newest first. */
  attempts: AttemptConnection;
};

/** One event on its way to one webhook. */
export type DeliveryattemptsArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
};

/** How far a delivery has come. */
export type DeliveryStatus =
  /** Not tried yet in this cycle. */
  | 'PENDING'
  /** Failed at least once and will be tried again. */
  | 'ATTEMPTING'
  /** The receiver answered with a status from 200 to 299. */
  | 'DELIVERED'
  /** Given up, halted, or left undecided by its filter. Its last attempt says why. */
  | 'FAILED';

/** A URL that receives the events of one tenant. */
export type Webhook = {
  /** Starts with `whk_`. */
  id: Scalars['ID']['output'];
  /** The tenant whose events it receives. */
  tenantId: Scalars['ID']['output'];
  /** A note for people. */
  description: Maybe<Scalars['String']['output']>;
  /** Your own id for it, unique among its tenant's webhooks that are not deleted. */
  uid: Maybe<Scalars['ID']['output']>;
  /** Your own JSON, as you gave it. It is never sent. */
  metadata: Maybe<Scalars['JSONText']['output']>;
  /** With any, it gets only events that share one. With none, it gets events whatever their channels. */
  channels: Array<Scalars['String']['output']>;
  /** Exact types, or patterns such as `invoice.*`. */
  subscribedEvents: Array<Scalars['String']['output']>;
  /** A CEL condition that an event must also meet. If it cannot decide, the delivery fails unsent. */
  filter: Maybe<Scalars['String']['output']>;
  /** Whether it is being sent to. */
  status: WebhookStatus;
  /** The body of its requests. */
  format: BodyFormat;
  /** Its envelope's field names. Null: the standard ones. */
  envelope: Maybe<Envelope>;
  /** A CEL expression whose value is sent as the body, in place of `format`. */
  transform: Maybe<Scalars['String']['output']>;
  /** The most events in one request, when the format is BATCH. */
  batchSize: Scalars['Int']['output'];
  /** Of two events with one `orderingKey` (or both with none), one acknowledged before the other is published arrives first. */
  ordered: Scalars['Boolean']['output'];
  /** Requests in flight at once. Null: the server's default. */
  maxConcurrency: Maybe<Scalars['Int']['output']>;
  /** Requests a second. Null: no limit. */
  ratePerSecond: Maybe<Scalars['Float']['output']>;
  /** Where notices about it are mailed. */
  notifyEmails: Array<Scalars['String']['output']>;
  /** The policy assigned to the webhook itself. Null: it inherits one. */
  policyName: Maybe<Scalars['String']['output']>;
  /** The signer that adds headers to its requests. */
  signer: Maybe<Scalars['String']['output']>;
  /** When it was disabled. */
  disabledAt: Maybe<Scalars['DateTime']['output']>;
  /** Who disabled it. */
  disabledBy: Maybe<DisabledBy>;
  /** When it was deleted. */
  deletedAt: Maybe<Scalars['DateTime']['output']>;
  /** When it was made. */
  createdAt: Scalars['DateTime']['output'];
  /** Null unless its destination is `poll`. */
  polling: Maybe<Polling>;
  /** With any password masked. Without WEBHOOKS_WRITE, also its user name, query values and tokens. */
  url: Scalars['String']['output'];
  /** Null for a webhook that posts to its `url`. Otherwise `url` only describes this. */
  destination: Maybe<Destination>;
  /** How it gets bearer tokens, if it does. */
  oauth2: Maybe<OAuth2>;
  /** Its own TLS settings, if it has any. */
  tls: Maybe<Tls>;
  /** Why it was disabled. */
  disabledReason: Maybe<Scalars['String']['output']>;
  /** A fault of this service that keeps it from being sent to, in words. */
  serviceFault: Maybe<Scalars['String']['output']>;
  /** When its open incident began. */
  failingSince: Maybe<Scalars['DateTime']['output']>;
  /** Its custom headers, with their values masked. */
  headers: Array<Header>;
  /** The `whpk_` key that verifies its requests, if they are signed with Ed25519. */
  publicKey: Maybe<Scalars['String']['output']>;
  /** The policy in force: the webhook's own, else its tenant's, else the default. */
  policy: Policy;
  /** Its deliveries, newest first. */
  deliveries: DeliveryConnection;
};

/** A URL that receives the events of one tenant. */
export type WebhookdeliveriesArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<DeliveryFilter>;
};

/** Whether a webhook is being sent to. */
export type WebhookStatus =
  /** Enabled, with no open incident. */
  | 'ACTIVE'
  /** Enabled, and its last attempt failed. */
  | 'FAILING'
  /** Nothing is sent until it is enabled. */
  | 'DISABLED'
  /** Nothing will be sent again. Its log stays readable. */
  | 'DELETED';

/** The body of a request. */
export type BodyFormat =
  /** An object with `event_id`, `type`, `timestamp`, and the payload as `data`. */
  | 'ENVELOPE'
  /** The payload alone. */
  | 'RAW'
  /** An array of envelopes, oldest first. */
  | 'BATCH'
  /** A structured CloudEvent 1.0, with the payload as `data`. */
  | 'CLOUDEVENTS';

/** The name that each field of the envelope is sent under. */
export type Envelope = {
  /** For the event's `messageId`, else its id. Null: left out. */
  id: Maybe<Scalars['String']['output']>;
  /** For the event's type. Null: left out. */
  type: Maybe<Scalars['String']['output']>;
  /** For the time of publishing. Null: left out. */
  timestamp: Maybe<Scalars['String']['output']>;
  /** For the payload. */
  data: Scalars['String']['output'];
};

/** Who disabled a webhook. */
export type DisabledBy =
  /** Its policy, after failures. */
  | 'POLICY'
  /** A key confined to its tenant, or it was created disabled. The tenant may enable it. */
  | 'TENANT'
  /** A key with no tenant. Keys of the tenant cannot enable, test, move or delete it, nor use its URL for another. */
  | 'OPERATOR';

/** How far a poll webhook's consumer has read. */
export type Polling = {
  /** False until `rotatePollToken` has issued one. */
  hasToken: Scalars['Boolean']['output'];
  /** When its latest poll began. */
  lastPolledAt: Maybe<Scalars['DateTime']['output']>;
  /** The last event that it has acknowledged, by giving a cursor. */
  lastEventId: Maybe<Scalars['ID']['output']>;
  /** When that event was published. */
  lastEventAt: Maybe<Scalars['DateTime']['output']>;
  /** When a poll last found nothing unread. It is no further behind. */
  caughtUpAt: Maybe<Scalars['DateTime']['output']>;
  /** The latest event that was withheld since the filter could not decide. */
  undecidedEventId: Maybe<Scalars['ID']['output']>;
  /** Why the filter could not decide on that event. */
  undecidedError: Maybe<Scalars['String']['output']>;
};

/** Where a webhook sends, in place of a URL. */
export type Destination = {
  /** The name of a destination module, such as `sqs`. */
  use: Scalars['String']['output'];
  /** As written, with secrets masked. Null without WEBHOOKS_WRITE. */
  options: Maybe<Scalars['JSONText']['output']>;
};

/** How a webhook gets its bearer tokens. */
export type OAuth2 = {
  /** Without WEBHOOKS_WRITE, its query values and tokens are masked. */
  tokenUrl: Scalars['String']['output'];
  /** Null without WEBHOOKS_WRITE. */
  clientId: Maybe<Scalars['String']['output']>;
  /** Always masked. */
  clientSecret: Scalars['String']['output'];
  /** The scopes that it asks for. */
  scopes: Array<Scalars['String']['output']>;
  /** The audience that it asks for. */
  audience: Maybe<Scalars['String']['output']>;
};

/** A webhook's client certificate and trusted authorities. */
export type Tls = {
  /** The certificate and its intermediates, in PEM. */
  clientCertificate: Maybe<Scalars['String']['output']>;
  /** Always masked. Null without a client certificate. */
  clientKey: Maybe<Scalars['String']['output']>;
  /** The client certificate's subject. */
  subject: Maybe<Scalars['String']['output']>;
  /** When the client certificate expires. */
  expiresAt: Maybe<Scalars['DateTime']['output']>;
  /** The trusted authorities, in PEM. Null: the public ones. */
  trustedCa: Maybe<Scalars['String']['output']>;
  /** The subject of the trusted authority that expires last. */
  trustedCaSubject: Maybe<Scalars['String']['output']>;
  /** When the last of the trusted authorities expires. */
  trustedCaExpiresAt: Maybe<Scalars['DateTime']['output']>;
};

/** An HTTP header. */
export type Header = {
  /** In lower case. */
  name: Scalars['String']['output'];
  /** A credential is shown as `****`. */
  value: Scalars['String']['output'];
};

/** The rules for retrying, notifying, disabling and keeping. */
export type Policy = {
  /** What it is assigned by. */
  name: Scalars['String']['output'];
  /** From 1. It also rises when the policy inherits a change. */
  version: Scalars['Int']['output'];
  /** Where it is defined. */
  source: PolicySource;
  /** Whether a key without ADMIN may choose it for a webhook. */
  selectable: Scalars['Boolean']['output'];
  /** As it was written, before inheritance. Needs ADMIN. */
  written: Scalars['JSONText']['output'];
  /** Why it does not work as written, such as a module that has left the config file. Needs ADMIN. */
  problems: Array<Scalars['String']['output']>;
  /** Complete, with everything inherited filled in. Needs ADMIN. */
  definition: Scalars['JSONText']['output'];
  /** The attempts made, before jitter, for a failure that the policy retries. */
  schedule: Array<ScheduledAttempt>;
};

/** The rules for retrying, notifying, disabling and keeping. */
export type PolicyscheduleArgs = {
  eventType?: InputMaybe<Scalars['String']['input']>;
};

/** Where a policy is defined. */
export type PolicySource =
  /** Built in, and read-only. */
  | 'PRESET'
  /** In the config file, and read-only over the API. */
  | 'CONFIG'
  /** By `savePolicy`. */
  | 'SAVED';

/** One step of a policy's schedule. */
export type ScheduledAttempt = {
  /** From 1. */
  number: Scalars['Int']['output'];
  /** Since the attempt before; 0 for the first. */
  delaySeconds: Scalars['Float']['output'];
  /** Since the first attempt. */
  elapsedSeconds: Scalars['Float']['output'];
};

/** One page of a list. */
export type DeliveryConnection = {
  /** The items of this page. */
  nodes: Array<Delivery>;
  /** Where this page ends. */
  pageInfo: PageInfo;
};

/** Narrows a list or a subscription of deliveries. */
export type DeliveryFilter = {
  /** Only those of this tenant. */
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those made at or after this time. */
  since?: InputMaybe<Scalars['DateTime']['input']>;
  /** Only those made before this time. */
  until?: InputMaybe<Scalars['DateTime']['input']>;
  /** Only those to this webhook. */
  webhookId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those of this event. */
  eventId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those of events of exactly this type. */
  eventType?: InputMaybe<Scalars['String']['input']>;
  /** Only those of events published with this key. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** Only those of events published with this message id. */
  messageId?: InputMaybe<Scalars['String']['input']>;
  /** Only those with one of these. */
  status?: InputMaybe<Array<DeliveryStatus>>;
  /** Only those whose last request got this status; 0 for none. */
  responseStatus?: InputMaybe<Scalars['Int']['input']>;
};

/** Something that happened, as it was published. */
export type Event = {
  /** Such as `invoice.paid`. */
  type: Scalars['String']['output'];
  /** As given when publishing. */
  idempotencyKey: Maybe<Scalars['String']['output']>;
  /** As given when publishing. */
  orderingKey: Maybe<Scalars['String']['output']>;
  /** As given when publishing. */
  messageId: Maybe<Scalars['String']['output']>;
  /** As given when publishing. */
  channels: Array<Scalars['String']['output']>;
  /** Starts with `evt_`. Receivers get it as `webhook-id`, unless there is a `messageId`. */
  id: Scalars['ID']['output'];
  /** The tenant whose webhooks receive it. */
  tenantId: Scalars['ID']['output'];
  /** When it was published. */
  createdAt: Scalars['DateTime']['output'];
  /** Byte for byte as it was published. */
  payload: Scalars['JSONText']['output'];
  /** Its deliveries, newest first. Needs WEBHOOKS_READ. */
  deliveries: DeliveryConnection;
};

/** Something that happened, as it was published. */
export type EventdeliveriesArgs = {
  first?: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<DeliveryFilter>;
};

/** What holds an unfinished delivery back. */
export type WaitingFor =
  /** The time of its next attempt. */
  | 'BACKOFF'
  /** Its webhook is disabled. */
  | 'ENABLE'
  /** Its turn, within the limits on rate and concurrency. */
  | 'CAPACITY'
  /** The operator to mend a fault of this service, which the webhook's `serviceFault` names. */
  | 'SERVICE_FAULT'
  /** An earlier event with the same ordering key. */
  | 'EARLIER_EVENT';

/** Why a webhook has not received an event. */
export type WhyNot = {
  /** The cause. */
  reason: WhyNotReason;
  /** The cause in words, with the cure if there is one. */
  message: Scalars['String']['output'];
  /** The delivery that the answer is about. */
  delivery: Maybe<Delivery>;
  /** The time that goes with the reason. */
  at: Maybe<Scalars['DateTime']['output']>;
  /** True when nothing was recorded, and the reason comes from the webhook's settings of today. */
  isInferred: Scalars['Boolean']['output'];
};

/** What has kept an event from a webhook. */
export type WhyNotReason =
  /** It has. `at` is when. */
  | 'DELIVERED'
  /** Its delivery was given up or halted, or its filter could not decide. `at` is when. */
  | 'FAILED'
  /** It did not arrive, and retention has removed its delivery. */
  | 'REMOVED'
  /** The event belongs to another tenant than the webhook. */
  | 'OTHER_TENANT'
  /** The webhook did not exist yet. `at` is when it was made. */
  | 'MADE_AFTER_EVENT'
  /** The event's type is restricted, and not among the tenant's `grantedEvents`. */
  | 'NOT_GRANTED'
  /** The event's type is not among `subscribedEvents`. */
  | 'NOT_SUBSCRIBED'
  /** The webhook has channels, and the event has none of them. */
  | 'OTHER_CHANNEL'
  /** The webhook's filter does not accept the event. */
  | 'FILTERED_OUT'
  /** It was never queued, although today's settings do not rule it out. */
  | 'NOT_QUEUED'
  /** The webhook is disabled. `at` is since when. */
  | 'DISABLED'
  /** The webhook is deleted. `at` is since when. */
  | 'DELETED'
  /** The operator has paused all sending. */
  | 'PAUSED'
  /** A fault of this service keeps the webhook from being sent to. No attempt is spent. */
  | 'SERVICE_FAULT'
  /** It waits for its turn in a recovery. */
  | 'RECOVERING'
  /** It waits behind an earlier event with the same ordering key. */
  | 'EARLIER_EVENT'
  /** An attempt failed. `at` is when the next is due. */
  | 'BACKOFF'
  /** The receiver asked for a pause with Retry-After. `at` is when that ends. */
  | 'SLOWED'
  /** The receiver keeps failing, and gets one request at a time. `at` is when the next may leave. */
  | 'PROBING'
  /** It waits for its turn under the webhook's `ratePerSecond`. */
  | 'RATE_LIMITED'
  /** The poll webhook's consumer has acknowledged a cursor past it. */
  | 'POLLED'
  /** It waits for the poll webhook's consumer, which has not acknowledged it. */
  | 'NOT_POLLED'
  /** Its request is in flight, or waits for a free slot. */
  | 'QUEUED';

/** One request and its result, or the closing entry of a halted delivery. */
export type Attempt = {
  /** Whether the status was 200 to 299. */
  isSuccessful: Scalars['Boolean']['output'];
  /** 0 when there was no HTTP response. */
  responseStatus: Scalars['Int']['output'];
  /** Cut to the policy's `responseBodyChars`. */
  responseBody: Maybe<Scalars['String']['output']>;
  /** The kind of failure. */
  errorCode: Maybe<AttemptError>;
  /** What went wrong, in words that the receiver's developer can act on. */
  error: Maybe<Scalars['String']['output']>;
  /** How long the request took. */
  latencyMs: Scalars['Int']['output'];
  /** Starts with `att_`. Receivers get it as `webhook-attempt-id`. */
  id: Scalars['ID']['output'];
  /** 1, plus 1 for each manual retry. */
  cycle: Scalars['Int']['output'];
  /** From 1 within the cycle. */
  number: Scalars['Int']['output'];
  /** Where it went, with any password masked. */
  url: Scalars['String']['output'];
  /** When it ended. */
  createdAt: Scalars['DateTime']['output'];
  /** What it tried to deliver. */
  delivery: Delivery;
  /** As sent, with credentials and custom header values masked. */
  requestHeaders: Array<Header>;
  /** As sent. Null for a halt. */
  requestBody: Maybe<Scalars['String']['output']>;
  /** As received. */
  responseHeaders: Array<Header>;
  /** What the policy made of it. */
  decision: Decision;
};

/** The kind of a failure. */
export type AttemptError =
  /** The receiver answered with an error status. */
  | 'HTTP_STATUS'
  /** The receiver answered with a redirect, which is never followed. */
  | 'REDIRECT'
  /** No answer came within the policy's timeout. */
  | 'TIMEOUT'
  /** The host name could not be resolved. */
  | 'DNS'
  /** The connection was refused or broken. */
  | 'CONNECTION'
  /** The certificate or the handshake was not acceptable. */
  | 'TLS'
  /** The answer was not valid HTTP. */
  | 'PROTOCOL'
  /** The host has a private address that is not allowed. */
  | 'BLOCKED_ADDRESS'
  /** The token server refused, or gave no answer or no usable token. */
  | 'OAUTH2'
  /** The broker refused the message. The status is the one that means the same in HTTP. */
  | 'BROKER'
  /** The message is past the broker's size limit, so it is not retried. */
  | 'TOO_LARGE'
  /** The delivery was ended without a request. */
  | 'HALTED'
  /** The webhook's filter could not decide on the event, so no request was made. */
  | 'FILTER'
  /** The webhook's transform failed on the event, so no request was made. */
  | 'TRANSFORM';

/** What the policy decided after an attempt, and why. */
export type Decision = {
  /** The policy that was in force. */
  policyName: Scalars['String']['output'];
  /** Its version at the time. */
  policyVersion: Scalars['Int']['output'];
  /** The `byEventType` pattern that applied. */
  rule: Maybe<Scalars['String']['output']>;
  /** When it said to try again. */
  retryAt: Maybe<Scalars['DateTime']['output']>;
  /** The decision in words. */
  reason: Scalars['String']['output'];
};

/** One page of a list. */
export type AttemptConnection = {
  /** The items of this page. */
  nodes: Array<Attempt>;
  /** Where this page ends. */
  pageInfo: PageInfo;
};

/** What `retryFailed` would do with a webhook's failed deliveries. Each is counted once. */
export type RetryFailedPreview = {
  /** How many would start a new cycle. */
  retried: Scalars['Int']['output'];
  /** Left out: a replay has arrived, is under way, or has failed in its place. */
  sentAgain: Scalars['Int']['output'];
  /** Left out: they failed before `since`. */
  beforeSince: Scalars['Int']['output'];
  /** Left out: the policy's resend window has passed. `recover` sends them. */
  beforeResendWindow: Scalars['Int']['output'];
  /** Left out: the filter could not decide, and does not accept them today. */
  filteredOut: Scalars['Int']['output'];
};

/** Narrows a list of attempts. */
export type AttemptFilter = {
  /** Only those of this tenant. */
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those made at or after this time. */
  since?: InputMaybe<Scalars['DateTime']['input']>;
  /** Only those made before this time. */
  until?: InputMaybe<Scalars['DateTime']['input']>;
  /** Only those to this webhook. */
  webhookId?: InputMaybe<Scalars['ID']['input']>;
  /** Only successes, or only failures. */
  isSuccessful?: InputMaybe<Scalars['Boolean']['input']>;
  /** Only those that got this status; 0 for none. */
  responseStatus?: InputMaybe<Scalars['Int']['input']>;
};

/** An entry in the catalogue of event types. */
export type EventType = {
  /** Such as `invoice.paid`. */
  name: Scalars['String']['output'];
  /** What it means, for those who subscribe. */
  description: Maybe<Scalars['String']['output']>;
  /** A typical payload. */
  example: Maybe<Scalars['JSONText']['output']>;
  /** A JSON Schema that every payload of this type must fit when it is published. */
  schema: Maybe<Scalars['JSONText']['output']>;
  /** The type and its events exist only for tenants whose `grantedEvents` match it. */
  restricted: Scalars['Boolean']['output'];
  /** Subscribers are told to move off it. It is still published and sent. */
  deprecated: Scalars['Boolean']['output'];
  /** When it was last saved. */
  updatedAt: Scalars['DateTime']['output'];
};

/** What a filter makes of one event. */
export type FilterVerdict = {
  /** Whether the event would be sent. False if the filter could not decide. */
  matches: Scalars['Boolean']['output'];
  /** Why the filter could not decide. Such an event is not sent, and its delivery is FAILED until it is retried. */
  error: Maybe<Scalars['String']['output']>;
};

/** One page of a list. */
export type EventConnection = {
  /** The items of this page. */
  nodes: Array<Event>;
  /** Where this page ends. */
  pageInfo: PageInfo;
};

/** Narrows a list of events. */
export type EventFilter = {
  /** Only those of this tenant. */
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those made at or after this time. */
  since?: InputMaybe<Scalars['DateTime']['input']>;
  /** Only those made before this time. */
  until?: InputMaybe<Scalars['DateTime']['input']>;
  /** Only those of exactly this type. */
  type?: InputMaybe<Scalars['String']['input']>;
  /** Only those published with this key. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** Only those published with this message id. */
  messageId?: InputMaybe<Scalars['String']['input']>;
  /** Only those that have this channel. */
  channel?: InputMaybe<Scalars['String']['input']>;
};

/** Narrows the feed of events. */
export type EventFeedFilter = {
  /** Only those of this tenant. */
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those of exactly this type. */
  type?: InputMaybe<Scalars['String']['input']>;
  /** Only those published at or after this time. */
  since?: InputMaybe<Scalars['DateTime']['input']>;
};

/** A credential for this API. Only a hash of its token is stored. */
export type ApiKey = {
  /** Starts with `key_`. */
  id: Scalars['ID']['output'];
  /** What the key is for. */
  name: Scalars['String']['output'];
  /** Set for a session: the verified email of whoever signed in, or else their subject at the provider. */
  person: Maybe<Scalars['String']['output']>;
  /** What it may do. */
  scopes: Array<Scope>;
  /** The tenant that it is confined to. */
  tenantId: Maybe<Scalars['ID']['output']>;
  /** When it stops working. */
  expiresAt: Maybe<Scalars['DateTime']['output']>;
  /** When it was revoked. */
  revokedAt: Maybe<Scalars['DateTime']['output']>;
  /** When it was made. */
  createdAt: Scalars['DateTime']['output'];
};

/** What a key may do. */
export type Scope =
  /** Publish events, and read the results of doing so. */
  | 'EVENTS_PUBLISH'
  /** Read and subscribe to webhooks, events and logs. */
  | 'WEBHOOKS_READ'
  /** WEBHOOKS_READ, and every operation on webhooks and deliveries. */
  | 'WEBHOOKS_WRITE'
  /** Read `/metrics`, and nothing else. WEBHOOKS_READ includes it. */
  | 'METRICS'
  /** Everything, including keys, tenants, policies and settings. */
  | 'ADMIN';

/** One page of a list. */
export type ApiKeyConnection = {
  /** The items of this page. */
  nodes: Array<ApiKey>;
  /** Where this page ends. */
  pageInfo: PageInfo;
};

/** One page of a list. */
export type NoticeConnection = {
  /** The items of this page. */
  nodes: Array<Notice>;
  /** Where this page ends. */
  pageInfo: PageInfo;
};

/** Something that people should hear of. */
export type Notice = {
  /** Starts with `ntc_`. */
  id: Scalars['ID']['output'];
  /** What it is about. */
  kind: NoticeKind;
  /** The tenant that it concerns. Null: the operator alone. */
  tenantId: Maybe<Scalars['ID']['output']>;
  /** The webhook that it concerns. */
  webhookId: Maybe<Scalars['ID']['output']>;
  /** For HALTED, the number of deliveries. */
  haltedCount: Maybe<Scalars['Int']['output']>;
  /** Whether its emails and operational events have been queued. */
  isDispatched: Scalars['Boolean']['output'];
  /** Why no email was queued for it. */
  whyNotMailed: Maybe<WhyNotMailed>;
  /** When it was raised. */
  createdAt: Scalars['DateTime']['output'];
  /** What happened, in a few sentences. */
  message: Scalars['String']['output'];
  /** The webhook that it concerns. */
  webhook: Maybe<Webhook>;
  /** One for each recipient. If there is none, see `whyNotMailed`. */
  emails: Array<NoticeEmail>;
};

/** What a notice is about. */
export type NoticeKind =
  /** A webhook has failed enough for its policy to say so. */
  | 'FAILING'
  /** A policy disabled a webhook. */
  | 'DISABLED'
  /** A success closed an incident that had been announced. */
  | 'RECOVERED'
  /** Deliveries to a disabled or deleted webhook were given up. One notice stands for many. */
  | 'HALTED'
  /** A webhook's filter could not decide on an event, so its delivery failed unsent. */
  | 'FILTER_UNDECIDED'
  /** A webhook's transform failed on an event, so its delivery failed unsent. */
  | 'TRANSFORM_FAILED'
  /** A certificate in a webhook's TLS settings expires within two weeks. */
  | 'CERTIFICATE_EXPIRING'
  /** A policy module threw or answered nonsense. */
  | 'MODULE_FAULT'
  /** A lasting fault of the service, such as a signer that throws, keeps requests from leaving. */
  | 'SERVICE_FAULT'
  /** A row of an outbox could not be published. */
  | 'OUTBOX_REFUSED'
  /** The config file shortens retention, which waits for `confirmRetention`. */
  | 'RETENTION_UNCONFIRMED';

/** Why a notice has no email. */
export type WhyNotMailed =
  /** No mail server was set. The operator sets one with HOOKWRIGHT_SMTP_URL. */
  | 'NO_MAIL_SERVER'
  /** The webhook had no `notifyEmails`, and neither its tenant nor `_operator` had `contacts`. */
  | 'NO_RECIPIENT';

/** The email of a notice to one recipient. */
export type NoticeEmail = {
  /** The recipient. Without ADMIN, null for a contact of the tenant or operator. */
  address: Maybe<Scalars['String']['output']>;
  /** How it went. */
  status: EmailStatus;
  /** How often it has been tried. */
  attemptCount: Scalars['Int']['output'];
  /** Why the last try failed. Null without ADMIN. */
  error: Maybe<Scalars['String']['output']>;
  /** When it will be tried, if it is waiting. */
  nextAttemptAt: Maybe<Scalars['DateTime']['output']>;
  /** When it was sent or given up. */
  finishedAt: Maybe<Scalars['DateTime']['output']>;
};

/** How the email of a notice went. */
export type EmailStatus =
  /** The mail server has not taken it yet. It will be tried until it is three days old. */
  | 'WAITING'
  /** The mail server took it. */
  | 'SENT'
  /** The mail server refused the address or the message for good. */
  | 'REFUSED'
  /** Not sent, because the recipient or the tenant had reached a daily cap. */
  | 'CAPPED'
  /** The mail server did not take it within three days. */
  | 'EXPIRED';

/** Narrows a list of notices. */
export type NoticeFilter = {
  /** Only those of this tenant. */
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those made at or after this time. */
  since?: InputMaybe<Scalars['DateTime']['input']>;
  /** Only those made before this time. */
  until?: InputMaybe<Scalars['DateTime']['input']>;
  /** Only those about this webhook. */
  webhookId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those of one of these kinds. */
  kind?: InputMaybe<Array<NoticeKind>>;
};

/** One page of a list. */
export type RefusedEventConnection = {
  /** The items of this page. */
  nodes: Array<RefusedEvent>;
  /** Where this page ends. */
  pageInfo: PageInfo;
};

/** A row of an outbox that could not be published. Nothing was sent. */
export type RefusedEvent = {
  /** Such as `invoice.paid`. */
  type: Scalars['String']['output'];
  /** As given when publishing. */
  idempotencyKey: Maybe<Scalars['String']['output']>;
  /** As given when publishing. */
  orderingKey: Maybe<Scalars['String']['output']>;
  /** As given when publishing. */
  messageId: Maybe<Scalars['String']['output']>;
  /** As given when publishing. */
  channels: Array<Scalars['String']['output']>;
  /** As `hookwright.publish` returned it. The event gets this id if it is accepted later. */
  id: Scalars['ID']['output'];
  /** The tenant that it is for. */
  tenantId: Scalars['ID']['output'];
  /** Why it was refused, and what to change. */
  reason: Scalars['String']['output'];
  /** When it was written to the outbox. */
  createdAt: Scalars['DateTime']['output'];
  /** When it was last refused. */
  refusedAt: Scalars['DateTime']['output'];
  /** Byte for byte as it was written. */
  payload: Scalars['JSONText']['output'];
};

/** Narrows the refused events. */
export type RefusedEventFilter = {
  /** Only those of this tenant. */
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those made at or after this time. */
  since?: InputMaybe<Scalars['DateTime']['input']>;
  /** Only those made before this time. */
  until?: InputMaybe<Scalars['DateTime']['input']>;
  /** Only those of exactly this type. */
  type?: InputMaybe<Scalars['String']['input']>;
  /** Only those published with this message id. */
  messageId?: InputMaybe<Scalars['String']['input']>;
};

/** One page of a list. */
export type PolicyVersionConnection = {
  /** The items of this page. */
  nodes: Array<PolicyVersion>;
  /** Where this page ends. */
  pageInfo: PageInfo;
};

/** What a policy said under one number. It never changes. */
export type PolicyVersion = {
  /** The policy's name. */
  name: Scalars['String']['output'];
  /** As decisions record it. */
  version: Scalars['Int']['output'];
  /** Where it was defined. */
  source: PolicySource;
  /** Before inheritance. */
  written: Scalars['JSONText']['output'];
  /** Complete, with what it inherited at the time. */
  definition: Scalars['JSONText']['output'];
  /** The name of the key that made it. Null if it came with a release or the config file. */
  author: Maybe<Scalars['String']['output']>;
  /** The id of that key. */
  authorKeyId: Maybe<Scalars['ID']['output']>;
  /** How it came about, such as "Rolled back to version 2". */
  cause: Scalars['String']['output'];
  /** When it was made. */
  createdAt: Scalars['DateTime']['output'];
};

/** Code that a policy can name after `use`. */
export type PolicyModule = {
  /** The key of a definition that it fills: backoff, responses, notify, disable or retention. */
  slot: Scalars['String']['output'];
  /** What a policy writes after `use`. */
  name: Scalars['String']['output'];
  /** What it does. */
  description: Maybe<Scalars['String']['output']>;
  /** False for one from the config file. */
  isBuiltIn: Scalars['Boolean']['output'];
  /** The JSON Schema of its options. A duration has the format `duration-text`. */
  optionsSchema: Scalars['JSONText']['output'];
};

/** A portal link that works, without its token. */
export type PortalAccess = {
  /** Give it to `revokeApiKey` to end the link. */
  id: Scalars['ID']['output'];
  /** What it does not show, by its own `hide` or by the settings. */
  hidden: Array<PortalSection>;
  /** What it may change. Empty for a read-only link. */
  allowed: Array<PortalAction>;
  /** When it was made. */
  createdAt: Scalars['DateTime']['output'];
  /** When it stops working. */
  expiresAt: Scalars['DateTime']['output'];
  /** Until `expiresAt`, by the server's clock. */
  secondsLeft: Scalars['Int']['output'];
};

/** A part of the portal that can be hidden. */
export type PortalSection =
  /** The overview, and all figures and charts. */
  | 'OVERVIEW'
  /** Deliveries with their attempts and payloads, and recoveries. */
  | 'DELIVERIES'
  /** The list, feed and export of events. A delivery still shows the event that it sends. */
  | 'EVENTS'
  /** The catalogue. */
  | 'EVENT_TYPES'
  /** Notices. */
  | 'NOTICES';

/** A kind of change that a portal link may make. */
export type PortalAction =
  /** Add a webhook, and see its secret that once. */
  | 'CREATE'
  /** Change, enable and disable a webhook. */
  | 'EDIT'
  /** Delete a webhook. */
  | 'DELETE'
  /** Reveal and rotate a signing secret, and make a poll token. */
  | 'MANAGE_SECRETS'
  /** Send a test. */
  | 'SEND_TEST'
  /** Retry, replay, recover and cancel deliveries. Sending again enables a disabled webhook. */
  | 'RESEND';

/** One page of a list. */
export type PortalAccessConnection = {
  /** The items of this page. */
  nodes: Array<PortalAccess>;
  /** Where this page ends. */
  pageInfo: PageInfo;
};

/** What `recover` would send. */
export type RecoveryPreview = {
  /** How many events. */
  total: Scalars['Int']['output'];
  /** True when there are so many that the webhook's filter was tried on a sample. */
  isEstimate: Scalars['Boolean']['output'];
};

/** Which events to recover, and how fast. */
export type RecoverInput = {
  /** The webhook that has missed them. */
  webhookId: Scalars['ID']['input'];
  /** Only events published at or after this time. */
  since: Scalars['DateTime']['input'];
  /** Only events published before this time. Default: when the webhook is enabled. */
  until?: InputMaybe<Scalars['DateTime']['input']>;
  /** The most events a second, held ones included. Default: as fast as the webhook takes them. */
  ratePerSecond?: InputMaybe<Scalars['Float']['input']>;
  /** Also events from before the webhook was made. Default: false. */
  backfill?: InputMaybe<Scalars['Boolean']['input']>;
};

/** The sending of everything that one webhook has missed in a range of time. */
export type Recovery = {
  /** Starts with `rec_`. */
  id: Scalars['ID']['output'];
  /** The tenant of its webhook. */
  tenantId: Scalars['ID']['output'];
  /** The id of its webhook. */
  webhookId: Scalars['ID']['output'];
  /** How far it has come. */
  status: RecoveryStatus;
  /** How many events it has to send: the preview at first, and the true number once DONE. */
  total: Scalars['Int']['output'];
  /** How many of them it has handed to the senders. */
  queued: Scalars['Int']['output'];
  /** As given. */
  since: Scalars['DateTime']['output'];
  /** As given. */
  until: Maybe<Scalars['DateTime']['output']>;
  /** As given. */
  ratePerSecond: Maybe<Scalars['Float']['output']>;
  /** As given. */
  backfill: Scalars['Boolean']['output'];
  /** Why it is CANCELLED. */
  cancelReason: Maybe<Scalars['String']['output']>;
  /** When it was asked for. */
  createdAt: Scalars['DateTime']['output'];
  /** When it became DONE or CANCELLED. */
  finishedAt: Maybe<Scalars['DateTime']['output']>;
  /** Where it sends. */
  webhook: Webhook;
};

/** How far a recovery has come. */
export type RecoveryStatus =
  /** It has more to queue. */
  | 'RUNNING'
  /** Everything is queued. The deliveries go on under their policy. */
  | 'DONE'
  /** It was stopped. `cancelReason` says why. */
  | 'CANCELLED';

/** One page of a list. */
export type RecoveryConnection = {
  /** The items of this page. */
  nodes: Array<Recovery>;
  /** Where this page ends. */
  pageInfo: PageInfo;
};

/** Narrows a list of recoveries. */
export type RecoveryFilter = {
  /** Only those of this tenant. */
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those of this webhook. */
  webhookId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those with one of these. */
  status?: InputMaybe<Array<RecoveryStatus>>;
};

/** What all processes of this service share. */
export type Settings = {
  /** While true, events are stored and queued, and nothing is sent. */
  isPaused: Scalars['Boolean']['output'];
  /** The name of the policy for every tenant and webhook that has none of its own. */
  defaultPolicy: Scalars['String']['output'];
  /** What the configured retention would delete sooner. It waits for `confirmRetention`. */
  unconfirmedRetention: Maybe<Scalars['String']['output']>;
};

/** What a policy does with a scripted receiver. */
export type Simulation = {
  /** In order of time; up to 500 entries of each kind. */
  timeline: Array<TimelineEntry>;
  /** Whether entries were left out. The totals still count them. */
  isTruncated: Scalars['Boolean']['output'];
  /** Whether the run reached its limit on work before its end. */
  isCutShort: Scalars['Boolean']['output'];
  /** When the last thing happened. */
  elapsedMs: Scalars['Float']['output'];
  /** When the webhook was disabled. */
  disabledAtMs: Maybe<Scalars['Float']['output']>;
  /** What became of the events. */
  totals: SimulationTotals;
  /** The first of each module. */
  faults: Array<ModuleFault>;
};

/** One thing that happened in a simulation. */
export type TimelineEntry = {
  /** Since the first event. */
  elapsedMs: Scalars['Float']['output'];
  /** What happened. */
  kind: TimelineKind;
  /** Which event it concerns, from 1. */
  event: Scalars['Int']['output'];
  /** The decision or the notice, in words. */
  message: Scalars['String']['output'];
  /** For an ATTEMPT. */
  attempt: Maybe<SimulatedAttempt>;
  /** For a NOTICE: FAILING, DISABLED or RECOVERED. */
  noticeKind: Maybe<Scalars['String']['output']>;
};

/** What happened in a simulation. */
export type TimelineKind =
  /** A request was made. */
  | 'ATTEMPT'
  /** A notice was sent. */
  | 'NOTICE'
  /** The webhook was disabled. */
  | 'DISABLED'
  /** A delivery was ended without a request. */
  | 'HALTED'
  /** An event was stored but not queued. */
  | 'SKIPPED';

/** A simulated request. */
export type SimulatedAttempt = {
  /** From 1. */
  number: Scalars['Int']['output'];
  /** 0 when there was no HTTP response. */
  status: Scalars['Int']['output'];
  /** A value of AttemptError; null for a success. */
  errorCode: Maybe<Scalars['String']['output']>;
  /** The delivery's status afterwards: DELIVERED, ATTEMPTING or FAILED. */
  result: Scalars['String']['output'];
};

/** Every event is delivered, failed, halted, skipped or still waiting. */
export type SimulationTotals = {
  /** Events published. */
  events: Scalars['Int']['output'];
  /** Requests made. */
  attempts: Scalars['Int']['output'];
  /** Notices sent. */
  notices: Scalars['Int']['output'];
  /** Events that got through. */
  delivered: Scalars['Int']['output'];
  /** Events given up after an attempt. */
  failed: Scalars['Int']['output'];
  /** Events given up because the webhook was disabled. */
  halted: Scalars['Int']['output'];
  /** Events that were never queued. */
  skipped: Scalars['Int']['output'];
  /** Events unfinished at the end. */
  waiting: Scalars['Int']['output'];
};

/** A module that could not decide, so that a safe default did. */
export type ModuleFault = {
  /** The key of a definition that it fills: backoff, responses, notify, disable or retention. */
  slot: Scalars['String']['output'];
  /** Its name. */
  module: Scalars['String']['output'];
  /** What went wrong. */
  message: Scalars['String']['output'];
};

/** A policy and a scripted receiver. */
export type SimulatePolicyInput = {
  /** A draft, as `savePolicy` takes it. */
  definition?: InputMaybe<Scalars['JSONText']['input']>;
  /** An existing policy; or, with `definition`, the name that the draft would be saved under. */
  name?: InputMaybe<Scalars['String']['input']>;
  /** How the receiver answers, such as `500 for two hours, then 200`. */
  script: Scalars['String']['input'];
  /** Default: `example.event`. */
  eventType?: InputMaybe<Scalars['String']['input']>;
  /** The time between events. Left out: one event. */
  eventEvery?: InputMaybe<Scalars['Duration']['input']>;
  /** Default: the script's length and 10 days, or a year for one event. */
  duration?: InputMaybe<Scalars['Duration']['input']>;
  /** The date that modules and notices see at the start. Default: now. */
  startAt?: InputMaybe<Scalars['DateTime']['input']>;
  /** Turns jitter on. */
  seed?: InputMaybe<Scalars['Int']['input']>;
};

/** What a draft would have decided, from recorded answers only. */
export type PolicyReplay = {
  /** Recorded requests that were looked at. */
  attempts: Scalars['Int']['output'];
  /** Those that the draft would not have made. */
  attemptsAvoided: Scalars['Int']['output'];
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
  faults: Array<ModuleFault>;
  /** Set if the replay reached its limit on work: attempts from this time on were not looked at. */
  cutShortAt: Maybe<Scalars['DateTime']['output']>;
};

/** How often something would have happened. */
export type ReplayFinding = {
  /** How often. */
  count: Scalars['Int']['output'];
  /** The first 20. */
  samples: Array<ReplaySample>;
};

/** A recorded attempt at which the draft acts. */
export type ReplaySample = {
  /** Where it went. */
  webhookId: Scalars['ID']['output'];
  /** Its delivery. */
  deliveryId: Scalars['ID']['output'];
  /** From 1 within the cycle. */
  attemptNumber: Scalars['Int']['output'];
  /** When it ended, in milliseconds since 1970. */
  timeMs: Scalars['Float']['output'];
  /** The draft's decision in words. */
  reason: Scalars['String']['output'];
};

/** The notices that a draft sends. */
export type ReplayNotices = {
  /** That a webhook is failing. */
  failing: ReplayFinding;
  /** That a webhook was disabled. */
  disabled: ReplayFinding;
  /** That a webhook has recovered. */
  recovered: ReplayFinding;
};

/** The rows in the range that the draft's retention would have deleted by now. */
export type ReplayDeletions = {
  /** Deliveries that ended in the range. An event goes with its last one. */
  deliveries: Scalars['Int']['output'];
  /** Attempts. */
  attempts: Scalars['Int']['output'];
};

/** A policy, and the recorded attempts to put to it. */
export type ReplayPolicyInput = {
  /** A draft, as `savePolicy` takes it. */
  definition?: InputMaybe<Scalars['JSONText']['input']>;
  /** An existing policy; or, with `definition`, the name that the draft would be saved under. */
  name?: InputMaybe<Scalars['String']['input']>;
  /** Attempts that ended at or after this time. */
  since: Scalars['DateTime']['input'];
  /** Attempts that ended before this time. */
  until?: InputMaybe<Scalars['DateTime']['input']>;
  /** Only those of this tenant. */
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those to this webhook. */
  webhookId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those that the policy of this name decided. */
  decidedBy?: InputMaybe<Scalars['String']['input']>;
};

/** The figures of a range of time, widened to whole steps. They lag by a few seconds. */
export type Stats = {
  /** Attempts that made a request. */
  attempts: Scalars['Float']['output'];
  /** Attempts that succeeded. */
  delivered: Scalars['Float']['output'];
  /** Attempts that made a request and failed. */
  failedAttempts: Scalars['Float']['output'];
  /** Deliveries that were given up or halted, even if they arrived later. */
  failed: Scalars['Float']['output'];
  /** The median latency, estimated from a histogram. */
  latencyP50Ms: Maybe<Scalars['Int']['output']>;
  /** The latency that 95% stayed under, estimated from a histogram. */
  latencyP95Ms: Maybe<Scalars['Int']['output']>;
  /** The length of a step: minutes within the last six hours, else hours or a day. */
  stepSeconds: Scalars['Int']['output'];
  /** Every step, oldest first. */
  series: Array<StatsStep>;
  /** Deliveries in the log that failed in this range, and have been neither retried nor replayed. At most 10000. */
  stillFailed: Scalars['Int']['output'];
  /** Of the deliveries that are next in line at enabled webhooks, when the oldest was queued or came due. */
  oldestDueAt: Maybe<Scalars['DateTime']['output']>;
};

/** The figures of one step of time. */
export type StatsStep = {
  /** Attempts that made a request. */
  attempts: Scalars['Float']['output'];
  /** Attempts that succeeded. */
  delivered: Scalars['Float']['output'];
  /** Attempts that made a request and failed. */
  failedAttempts: Scalars['Float']['output'];
  /** Deliveries that were given up or halted, even if they arrived later. */
  failed: Scalars['Float']['output'];
  /** The median latency, estimated from a histogram. */
  latencyP50Ms: Maybe<Scalars['Int']['output']>;
  /** The latency that 95% stayed under, estimated from a histogram. */
  latencyP95Ms: Maybe<Scalars['Int']['output']>;
  /** When the step begins. */
  at: Scalars['DateTime']['output'];
};

/** What to count. */
export type StatsFilter = {
  /** Only this tenant. */
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  /** Only this webhook. */
  webhookId?: InputMaybe<Scalars['ID']['input']>;
  /** Default: 24 hours before `until`. Figures are kept for 90 days. */
  since?: InputMaybe<Scalars['DateTime']['input']>;
  /** Default: now. */
  until?: InputMaybe<Scalars['DateTime']['input']>;
};

/** One of your customers, with webhooks, events and keys of its own. */
export type Tenant = {
  /** Your own id for it. `_operator` is the operator's tenant. */
  id: Scalars['ID']['output'];
  /** A name for people. */
  name: Maybe<Scalars['String']['output']>;
  /** Where its notices are mailed. */
  contacts: Array<Scalars['String']['output']>;
  /** The policy assigned to the tenant itself. Null: the default. */
  policyName: Maybe<Scalars['String']['output']>;
  /** Private CIDR ranges that its webhooks may reach, besides the server's. */
  allowNetworks: Array<Scalars['String']['output']>;
  /** Requests in flight to all its webhooks. Null: the server's limit. */
  maxConcurrency: Maybe<Scalars['Int']['output']>;
  /** The restricted event types that it may see and receive: exact types, or patterns with `*`. */
  grantedEvents: Array<Scalars['String']['output']>;
  /** When `eraseTenant` was called. The tenant vanishes with the last of its data. */
  erasingSince: Maybe<Scalars['DateTime']['output']>;
  /** When it was first used. */
  createdAt: Scalars['DateTime']['output'];
  /** The policy for its webhooks that have none: the tenant's own, else the default. */
  policy: Policy;
};

/** One page of a list. */
export type TenantConnection = {
  /** The items of this page. */
  nodes: Array<Tenant>;
  /** Where this page ends. */
  pageInfo: PageInfo;
};

/** Narrows a list of tenants. */
export type TenantFilter = {
  /** Only those whose id or name contains this, in any letter case. */
  search?: InputMaybe<Scalars['String']['input']>;
};

/** One page of a list. */
export type WebhookConnection = {
  /** The items of this page. */
  nodes: Array<Webhook>;
  /** Where this page ends. */
  pageInfo: PageInfo;
};

/** Narrows a list of webhooks. */
export type WebhookFilter = {
  /** Only those of this tenant. */
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  /** Only those with this `uid`. */
  uid?: InputMaybe<Scalars['ID']['input']>;
  /** Only those with one of these. Default: all but DELETED. */
  status?: InputMaybe<Array<WebhookStatus>>;
  /** Whether it is FAILING or DISABLED, or has a `serviceFault`. */
  needsAttention?: InputMaybe<Scalars['Boolean']['input']>;
};

/** What the config file lays down for all webhooks. */
export type WebhookRules = {
  /** They are stored on a webhook when it is made. */
  defaults: WebhookDefaults;
  /** The fields of `CreateWebhookInput` that only ADMIN may set. */
  locked: Array<Scalars['String']['output']>;
  /** Whether a plain `http` URL is refused. */
  httpsOnly: Scalars['Boolean']['output'];
  /** The names that `signer` takes. */
  signers: Array<Scalars['String']['output']>;
};

/** What a new webhook gets for each field that its input leaves out. */
export type WebhookDefaults = {
  /** Its types and patterns. */
  subscribedEvents: Array<Scalars['String']['output']>;
  /** The body of its requests. */
  format: BodyFormat;
  /** The most events in one request, when the format is BATCH. */
  batchSize: Scalars['Int']['output'];
  /** Its envelope's field names. Null: the standard ones. */
  envelope: Maybe<Envelope>;
  /** Its signer. */
  signer: Maybe<Scalars['String']['output']>;
  /** The kind of secret that is made for it. */
  signatureScheme: SignatureScheme;
  /** Requests in flight at once. Null: the server's limit. */
  maxConcurrency: Maybe<Scalars['Int']['output']>;
  /** Requests a second. Null: no limit. */
  ratePerSecond: Maybe<Scalars['Float']['output']>;
  /** Of two events with one `orderingKey` (or both with none), one acknowledged before the other is published arrives first. */
  ordered: Scalars['Boolean']['output'];
};

/** How requests are signed. */
export type SignatureScheme =
  /** HMAC-SHA256 (`v1`), verified with the shared `whsec_` secret. */
  | 'HMAC'
  /** Ed25519 (`v1a`), verified with the `whpk_` public key. */
  | 'ED25519';

/** A kind of destination. */
export type DestinationModule = {
  /** What a destination writes after `use`. */
  name: Scalars['String']['output'];
  /** What it sends to. */
  description: Maybe<Scalars['String']['output']>;
  /** False for one from the config file. */
  isBuiltIn: Scalars['Boolean']['output'];
  /** Whether a key confined to a tenant may choose it. */
  isForTenants: Scalars['Boolean']['output'];
  /** The JSON Schema of its options. A secret one is `writeOnly`. */
  optionsSchema: Scalars['JSONText']['output'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type Mutation = {
  /** Starts a new cycle, from attempt 1, for a FAILED delivery inside its resend window; CONFLICT otherwise. Needs WEBHOOKS_WRITE. */
  retry: Delivery;
  /** Does `retry` for every delivery of the webhook that allows it, unless its event has been sent again since. Needs WEBHOOKS_WRITE. */
  retryFailed: RetryFailedResult;
  /** Brings the next attempt of an ATTEMPTING delivery forward to now. Needs WEBHOOKS_WRITE. */
  attemptNow: Delivery;
  /** Ends an unfinished delivery as FAILED, with a HALTED attempt. Needs WEBHOOKS_WRITE. */
  cancelDelivery: Delivery;
  /** Sends the event of any delivery again, as a new delivery. Needs WEBHOOKS_WRITE. */
  replay: Delivery;
  /** Adds an event type to the catalogue, or changes it. Needs ADMIN. */
  saveEventType: EventType;
  /** Takes a type out of the catalogue. Its events and subscriptions stay. CONFLICT while it is restricted. Needs ADMIN. */
  deleteEventType: EventType;
  /** Answers once the event and its deliveries are durably committed. Needs EVENTS_PUBLISH. */
  publish: PublishResult;
  /** Up to 1,000 events, all or none. Results keep their order. Needs EVENTS_PUBLISH. */
  publishBatch: Array<PublishResult>;
  /** Makes a key. Needs ADMIN. */
  createApiKey: ApiKeyWithToken;
  /** Stops a key or session from working, and ends its subscriptions. Needs ADMIN. */
  revokeApiKey: ApiKey;
  /** Puts it back in the outbox. If it is refused again, it is listed again. Needs ADMIN. */
  requeueRefusedEvent: RefusedEvent;
  /** Does `requeueRefusedEvent` for all that match, oldest first, and counts them. Needs ADMIN. */
  requeueRefusedEvents: Scalars['Int']['output'];
  /** Deletes it for good. Needs ADMIN. */
  discardRefusedEvent: RefusedEvent;
  /** Does `discardRefusedEvent` for all that match, and counts them. Needs ADMIN. */
  discardRefusedEvents: Scalars['Int']['output'];
  /** Creates the policy or its next version. Those that extend it change with it. Needs ADMIN. */
  savePolicy: Policy;
  /** Saves what an earlier version wrote as the next one, even after deletion. Needs ADMIN. */
  rollbackPolicy: Policy;
  /** Deletes a saved policy; CONFLICT while it is assigned or extended. Its versions stay. Needs ADMIN. */
  deletePolicy: Policy;
  /** Sets a tenant's policy or the default, and returns the policy then in force there. Needs ADMIN. */
  assignPolicy: Policy;
  /** Issues a poll webhook's token. Any earlier one stops at once. Needs WEBHOOKS_WRITE. */
  rotatePollToken: PollToken;
  /** Makes a link to the portal of one tenant. It can do no more than your key, and ends when your key does. Needs WEBHOOKS_READ. */
  createPortalLink: PortalLink;
  /** Ends all the links of a tenant, and their subscriptions. Returns how many. Needs ADMIN. */
  revokePortalLinks: Scalars['Int']['output'];
  /** Enables the webhook and sends, at a set pace, everything that it has not received: failed, waiting or never queued. Needs WEBHOOKS_WRITE. */
  recover: Recovery;
  /** Queues nothing more. Deliveries that were waiting go on as after `enable`, without the pace. Needs WEBHOOKS_WRITE. */
  cancelRecovery: Recovery;
  /** Stops all sending, in every process. Publishing goes on. Needs ADMIN. */
  pauseSending: Settings;
  /** Ends a pause, and sends what has waited. Needs ADMIN. */
  resumeSending: Settings;
  /** Puts in force a shorter retention from the config file. False if there was none. Needs ADMIN. */
  confirmRetention: Scalars['Boolean']['output'];
  /** Makes a tenant or changes its settings. `assignPolicy` sets its policy. Needs ADMIN. */
  saveTenant: Tenant;
  /** Stops a tenant's keys and webhooks at once, and then removes it with all its data. This cannot be undone. Needs ADMIN. */
  eraseTenant: Tenant;
  /** Makes a webhook. It receives what is published from now on. Needs WEBHOOKS_WRITE. */
  createWebhook: WebhookWithSecret;
  /** Makes the webhook with this `uid`, or changes it as `updateWebhook` does. A new `secret` is rotated in. Needs WEBHOOKS_WRITE. */
  upsertWebhook: UpsertedWebhook;
  /** As `upsertWebhook`, for all the inputs or none. One with no `uid` goes by its tenant and URL. Needs WEBHOOKS_WRITE. */
  upsertWebhooks: UpsertReport;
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
  /** One signed request by the real sending path, also to a disabled webhook (see `DisabledBy`). Not retried, listed or counted; rate-limited. Needs WEBHOOKS_WRITE. */
  sendTest: TestResult;
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationretryArgs = {
  deliveryId: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationretryFailedArgs = {
  since?: InputMaybe<Scalars['DateTime']['input']>;
  webhookId: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationattemptNowArgs = {
  deliveryId: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationcancelDeliveryArgs = {
  deliveryId: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationreplayArgs = {
  deliveryId: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationsaveEventTypeArgs = {
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
  input: SaveEventTypeInput;
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationdeleteEventTypeArgs = {
  name: Scalars['String']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationpublishArgs = {
  input: PublishInput;
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationpublishBatchArgs = {
  inputs: Array<PublishInput>;
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationcreateApiKeyArgs = {
  input: CreateApiKeyInput;
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationrevokeApiKeyArgs = {
  id: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationrequeueRefusedEventArgs = {
  id: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationrequeueRefusedEventsArgs = {
  filter: RefusedEventFilter;
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationdiscardRefusedEventArgs = {
  id: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationdiscardRefusedEventsArgs = {
  filter: RefusedEventFilter;
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationsavePolicyArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  confirmDeletion?: InputMaybe<Scalars['Boolean']['input']>;
  definition: Scalars['JSONText']['input'];
  name: Scalars['String']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationrollbackPolicyArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  confirmDeletion?: InputMaybe<Scalars['Boolean']['input']>;
  version: Scalars['Int']['input'];
  name: Scalars['String']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationdeletePolicyArgs = {
  name: Scalars['String']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationassignPolicyArgs = {
  name?: InputMaybe<Scalars['String']['input']>;
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  asDefault?: InputMaybe<Scalars['Boolean']['input']>;
  confirmDeletion?: InputMaybe<Scalars['Boolean']['input']>;
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationrotatePollTokenArgs = {
  webhookId: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationcreatePortalLinkArgs = {
  allow?: InputMaybe<Array<PortalAction>>;
  hide?: InputMaybe<Array<PortalSection>>;
  readOnly?: InputMaybe<Scalars['Boolean']['input']>;
  expiresIn?: InputMaybe<Scalars['Duration']['input']>;
  tenantId: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationrevokePortalLinksArgs = {
  tenantId: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationrecoverArgs = {
  input: RecoverInput;
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationcancelRecoveryArgs = {
  id: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationconfirmRetentionArgs = {
  confirmDeletion?: InputMaybe<Scalars['Boolean']['input']>;
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationsaveTenantArgs = {
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
  input: TenantInput;
  id: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationeraseTenantArgs = {
  id: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationcreateWebhookArgs = {
  input: CreateWebhookInput;
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationupsertWebhookArgs = {
  confirmDeletion?: InputMaybe<Scalars['Boolean']['input']>;
  input: CreateWebhookInput;
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationupsertWebhooksArgs = {
  confirmDeletion?: InputMaybe<Scalars['Boolean']['input']>;
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
  inputs: Array<CreateWebhookInput>;
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationupdateWebhookArgs = {
  confirmDeletion?: InputMaybe<Scalars['Boolean']['input']>;
  input: UpdateWebhookInput;
  id: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationdeleteWebhookArgs = {
  id: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationenableArgs = {
  webhookId: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationdisableArgs = {
  webhookId: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationrotateSecretArgs = {
  secret?: InputMaybe<Scalars['String']['input']>;
  signatureScheme?: InputMaybe<SignatureScheme>;
  overlap?: InputMaybe<Scalars['Duration']['input']>;
  webhookId: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationrevealSecretArgs = {
  webhookId: Scalars['ID']['input'];
};

/** Changing. A refusal is a top-level error, and changes nothing. */
export type MutationsendTestArgs = {
  payload?: InputMaybe<Scalars['JSONText']['input']>;
  type?: InputMaybe<Scalars['String']['input']>;
  webhookId: Scalars['ID']['input'];
};

/** What came of `retryFailed`. */
export type RetryFailedResult = {
  /** How many deliveries started a new cycle. */
  retried: Scalars['Int']['output'];
};

/** An event type to add or change. A field left out is kept, and null clears it. */
export type SaveEventTypeInput = {
  /** Such as `invoice.paid`. */
  name: Scalars['String']['input'];
  /** What it means, for those who subscribe. */
  description?: InputMaybe<Scalars['String']['input']>;
  /** A typical payload. It must fit the schema. */
  example?: InputMaybe<Scalars['JSONText']['input']>;
  /** A JSON Schema that every payload of this type must fit when it is published. */
  schema?: InputMaybe<Scalars['JSONText']['input']>;
  /** The type and its events exist only for tenants whose `grantedEvents` match it. */
  restricted?: InputMaybe<Scalars['Boolean']['input']>;
  /** Subscribers are told to move off it. It is still published and sent. */
  deprecated?: InputMaybe<Scalars['Boolean']['input']>;
};

/** What came of publishing one event. */
export type PublishResult = {
  /** The stored event. */
  event: Event;
  /** How many deliveries it has. */
  deliveryCount: Scalars['Int']['output'];
  /** True when the idempotency key or message id was seen before; `event` is then the first one. */
  duplicate: Scalars['Boolean']['output'];
};

/** An event to publish. */
export type PublishInput = {
  /** Such as `invoice.paid`: printable ASCII without spaces. */
  type: Scalars['String']['input'];
  /** Reaches the receiver byte for byte. */
  payload: Scalars['JSONText']['input'];
  /** Default: the key's tenant, else `default`. */
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  /** Unique within the tenant while the event is kept. Reused with another type or payload: CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** Events with one key reach an `ordered` webhook in order. */
  orderingKey?: InputMaybe<Scalars['String']['input']>;
  /** Your own id for it, which receivers get as `webhook-id` and in the envelope: printable ASCII without spaces or full stops. Unique within the tenant, as an idempotency key is. */
  messageId?: InputMaybe<Scalars['String']['input']>;
  /** A webhook that has channels gets the event only if they share one. */
  channels?: InputMaybe<Array<Scalars['String']['input']>>;
  /** A W3C `traceparent`, kept with the event. An invalid one is ignored. */
  traceparent?: InputMaybe<Scalars['String']['input']>;
};

/** A new key. */
export type ApiKeyWithToken = {
  /** The key. */
  apiKey: ApiKey;
  /** Send it as `Authorization: Bearer TOKEN`. It is never shown again. */
  token: Scalars['String']['output'];
};

/** A key to make. */
export type CreateApiKeyInput = {
  /** What the key is for. */
  name: Scalars['String']['input'];
  /** At least one. */
  scopes: Array<Scope>;
  /** Confines the key to one tenant. Refused together with ADMIN or METRICS. */
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  /** Left out: it never expires. */
  expiresAt?: InputMaybe<Scalars['DateTime']['input']>;
};

/** A poll webhook with its new token. */
export type PollToken = {
  /** The webhook. */
  webhook: Webhook;
  /** Good only for `GET /v1/poll`. It is shown only here. */
  token: Scalars['String']['output'];
};

/** A short-lived link to the pages of one tenant. */
export type PortalLink = {
  /** Give it to `revokeApiKey` to end the link early. */
  id: Scalars['ID']['output'];
  /** Link to it, or show it in a frame. It holds the token and is never shown again. */
  url: Scalars['String']['output'];
  /** Works as an API key, for pages of your own. */
  token: Scalars['String']['output'];
  /** When it stops working. */
  expiresAt: Scalars['DateTime']['output'];
};

/** A tenant's settings. A field left out is kept, and null clears it. */
export type TenantInput = {
  /** A name for people. */
  name?: InputMaybe<Scalars['String']['input']>;
  /** Up to five addresses for notices. */
  contacts?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Private CIDR ranges that its webhooks may reach, besides the server's. */
  allowNetworks?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Requests in flight to all its webhooks. Null: the server's limit. */
  maxConcurrency?: InputMaybe<Scalars['Int']['input']>;
  /** The restricted event types that it may see and receive: exact types, or patterns with `*`. */
  grantedEvents?: InputMaybe<Array<Scalars['String']['input']>>;
};

/** A webhook and its newest signing secret. */
export type WebhookWithSecret = {
  /** The webhook. */
  webhook: Webhook;
  /** The secret as it was given, or a generated `whsec_…`. For Ed25519 it is the private `whsk_…`; give receivers `publicKey`. */
  secret: Scalars['String']['output'];
};

/** A webhook to make. The config file can replace the defaults named here: see `webhookRules`. */
export type CreateWebhookInput = {
  /** A queue or other destination, in place of `url`. */
  destination?: InputMaybe<DestinationInput>;
  /** Your own id for it, unique among its tenant's webhooks that are not deleted. */
  uid?: InputMaybe<Scalars['ID']['input']>;
  /** Your own JSON, up to 4,096 characters. It is never sent. */
  metadata?: InputMaybe<Scalars['JSONText']['input']>;
  /** With any, it gets only events that share one. With none, it gets events whatever their channels. */
  channels?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Exact types or patterns such as `invoice.*`. Default: every type. */
  subscribedEvents?: InputMaybe<Array<Scalars['String']['input']>>;
  /** A CEL condition on `payload` and `event.type`, such as `payload.total > 100`. Default: none. */
  filter?: InputMaybe<Scalars['String']['input']>;
  /** A note for people. */
  description?: InputMaybe<Scalars['String']['input']>;
  /** A policy's name; without ADMIN, a selectable one. Default: the tenant's, else the server's. */
  policy?: InputMaybe<Scalars['String']['input']>;
  /** Sent with every request. */
  headers?: InputMaybe<Array<HeaderInput>>;
  /** Sends a bearer token with every request. */
  oauth2?: InputMaybe<OAuth2Input>;
  /** A client certificate, or a private authority to trust. */
  tls?: InputMaybe<TlsInput>;
  /** Up to five addresses for notices. */
  notifyEmails?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Requests in flight at once. Default: the server's. */
  maxConcurrency?: InputMaybe<Scalars['Int']['input']>;
  /** Requests a second; may be a fraction. Default: no limit. */
  ratePerSecond?: InputMaybe<Scalars['Float']['input']>;
  /** Of two events with one `orderingKey` (or both with none), one acknowledged before the other is published arrives first. */
  ordered?: InputMaybe<Scalars['Boolean']['input']>;
  /** Default: ENVELOPE. */
  format?: InputMaybe<BodyFormat>;
  /** Other names for the fields of ENVELOPE and BATCH. Default: the server's. */
  envelope?: InputMaybe<EnvelopeInput>;
  /** A CEL expression on `payload` and `event`. Its value is the JSON body, one request for each event, whatever the `format`. Default: none. */
  transform?: InputMaybe<Scalars['String']['input']>;
  /** For BATCH: 1 to 100 events a request. Default: 100. */
  batchSize?: InputMaybe<Scalars['Int']['input']>;
  /** `svix`, `stripe`, `github`, `shopify`, `slack`, or a signer in the config file. Empty: none. */
  signer?: InputMaybe<Scalars['String']['input']>;
  /** http or https. A user name and password in it are sent as Basic auth. Required without `destination`. */
  url?: InputMaybe<Scalars['String']['input']>;
  /** Your own id for your customer, made on first use. Default: the key's tenant, else `default`. */
  tenantId?: InputMaybe<Scalars['ID']['input']>;
  /** The text that the receiver already has, from 8 bytes up, or a `whsk_` key. Default: a new one. */
  secret?: InputMaybe<Scalars['String']['input']>;
  /** The kind of secret to make. Default: HMAC. */
  signatureScheme?: InputMaybe<SignatureScheme>;
  /** True makes it disabled. An upsert never disables or enables a webhook that exists. */
  disabled?: InputMaybe<Scalars['Boolean']['input']>;
};

/** Where a webhook sends, in place of a URL. */
export type DestinationInput = {
  /** The name of a destination module, such as `sqs`. */
  use: Scalars['String']['input'];
  /** An object that fits the module's `optionsSchema`. It replaces all stored options; `****` keeps a secret, unless the server changes. */
  options?: InputMaybe<Scalars['JSONText']['input']>;
};

/** In an update, sets one header by name and leaves the others; a null value removes it. */
export type HeaderInput = {
  /** In any letter case. */
  name: Scalars['String']['input'];
  /** Printable ASCII. It is stored encrypted and never shown. */
  value?: InputMaybe<Scalars['String']['input']>;
};

/** Gets a bearer token for each request by the OAuth2 client credentials grant. */
export type OAuth2Input = {
  /** The token server's token endpoint. The address rules apply to it. */
  tokenUrl: Scalars['String']['input'];
  /** The id that the token server knows. */
  clientId: Scalars['String']['input'];
  /** The client's secret. Masked or left out, the stored one is kept, unless the URL or token URL moves to another origin. */
  clientSecret?: InputMaybe<Scalars['String']['input']>;
  /** The scopes to ask for. Default: none. */
  scopes?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Sent as the parameter `audience`. Default: none. */
  audience?: InputMaybe<Scalars['String']['input']>;
};

/** A client certificate for mutual TLS, a private authority to trust, or both. All in PEM. */
export type TlsInput = {
  /** The certificate, with any intermediates, in any order. */
  clientCertificate?: InputMaybe<Scalars['String']['input']>;
  /** Its key, with no passphrase. Masked or left out, the stored one is kept, unless the URL or token URL moves to another origin. */
  clientKey?: InputMaybe<Scalars['String']['input']>;
  /** The authorities that may issue the receiver's certificate. Default: the public ones. */
  trustedCa?: InputMaybe<Scalars['String']['input']>;
};

/** Names for the fields of the envelope. One that is not given has its standard name. */
export type EnvelopeInput = {
  /** Default: `event_id`. Null leaves the field out. */
  id?: InputMaybe<Scalars['String']['input']>;
  /** Default: `type`. Null leaves the field out. */
  type?: InputMaybe<Scalars['String']['input']>;
  /** Default: `timestamp`. Null leaves the field out. */
  timestamp?: InputMaybe<Scalars['String']['input']>;
  /** Default: `data`. It cannot be left out. */
  data?: InputMaybe<Scalars['String']['input']>;
};

/** A webhook, and what an upsert did to it. */
export type UpsertedWebhook = {
  /** What became of the input, or would have. */
  outcome: UpsertOutcome;
  /** The fields of the input that differed. Empty unless UPDATED. */
  changedFields: Array<Scalars['String']['output']>;
  /** The signing secret, if this call made the webhook. */
  secret: Maybe<Scalars['String']['output']>;
  /** The webhook as it is now. */
  webhook: Webhook;
};

/** What an upsert makes of one input. */
export type UpsertOutcome =
  /** There was no such webhook. */
  | 'CREATED'
  /** There was one, and it differed. */
  | 'UPDATED'
  /** There was one, and nothing differed. */
  | 'UNCHANGED'
  /** The input has an error. Only `upsertWebhooks` answers this. */
  | 'REFUSED';

/** What `upsertWebhooks` did, or would have done. */
export type UpsertReport = {
  /** False after a dry run, or if any input was refused: then nothing changed. */
  applied: Scalars['Boolean']['output'];
  /** One for each input, in their order. */
  results: Array<UpsertResult>;
};

/** The result for one input of `upsertWebhooks`. */
export type UpsertResult = {
  /** What became of the input, or would have. */
  outcome: UpsertOutcome;
  /** The fields of the input that differed. Empty unless UPDATED. */
  changedFields: Array<Scalars['String']['output']>;
  /** The signing secret, if this call made the webhook. */
  secret: Maybe<Scalars['String']['output']>;
  /** Null if it was refused, or is new and was not made. */
  webhookId: Maybe<Scalars['ID']['output']>;
  /** If CREATED, how many more webhooks its tenant may then have. */
  roomLeft: Maybe<Scalars['Int']['output']>;
  /** Set if it was refused. */
  error: Maybe<UpsertError>;
};

/** Why an input was refused. */
export type UpsertError = {
  /** As in `extensions.code` of an error, such as BAD_USER_INPUT. */
  code: Scalars['String']['output'];
  /** The field, the cause and the cure. */
  message: Scalars['String']['output'];
};

/** Changes to a webhook. A field left out is kept, and null restores its default. */
export type UpdateWebhookInput = {
  /** A queue or other destination, in place of `url`. */
  destination?: InputMaybe<DestinationInput>;
  /** Your own id for it, unique among its tenant's webhooks that are not deleted. */
  uid?: InputMaybe<Scalars['ID']['input']>;
  /** Your own JSON, up to 4,096 characters. It is never sent. */
  metadata?: InputMaybe<Scalars['JSONText']['input']>;
  /** With any, it gets only events that share one. With none, it gets events whatever their channels. */
  channels?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Exact types or patterns such as `invoice.*`. Default: every type. */
  subscribedEvents?: InputMaybe<Array<Scalars['String']['input']>>;
  /** A CEL condition on `payload` and `event.type`, such as `payload.total > 100`. Default: none. */
  filter?: InputMaybe<Scalars['String']['input']>;
  /** A note for people. */
  description?: InputMaybe<Scalars['String']['input']>;
  /** A policy's name; without ADMIN, a selectable one. Default: the tenant's, else the server's. */
  policy?: InputMaybe<Scalars['String']['input']>;
  /** Sent with every request. */
  headers?: InputMaybe<Array<HeaderInput>>;
  /** Sends a bearer token with every request. */
  oauth2?: InputMaybe<OAuth2Input>;
  /** A client certificate, or a private authority to trust. */
  tls?: InputMaybe<TlsInput>;
  /** Up to five addresses for notices. */
  notifyEmails?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Requests in flight at once. Default: the server's. */
  maxConcurrency?: InputMaybe<Scalars['Int']['input']>;
  /** Requests a second; may be a fraction. Default: no limit. */
  ratePerSecond?: InputMaybe<Scalars['Float']['input']>;
  /** Of two events with one `orderingKey` (or both with none), one acknowledged before the other is published arrives first. */
  ordered?: InputMaybe<Scalars['Boolean']['input']>;
  /** Default: ENVELOPE. */
  format?: InputMaybe<BodyFormat>;
  /** Other names for the fields of ENVELOPE and BATCH. Default: the server's. */
  envelope?: InputMaybe<EnvelopeInput>;
  /** A CEL expression on `payload` and `event`. Its value is the JSON body, one request for each event, whatever the `format`. Default: none. */
  transform?: InputMaybe<Scalars['String']['input']>;
  /** For BATCH: 1 to 100 events a request. Default: 100. */
  batchSize?: InputMaybe<Scalars['Int']['input']>;
  /** `svix`, `stripe`, `github`, `shopify`, `slack`, or a signer in the config file. Empty: none. */
  signer?: InputMaybe<Scalars['String']['input']>;
  /** Retries that are waiting go to the new URL too. */
  url?: InputMaybe<Scalars['String']['input']>;
};

/** What came of `sendTest`. */
export type TestResult = {
  /** Whether the status was 200 to 299. */
  isSuccessful: Scalars['Boolean']['output'];
  /** 0 when there was no HTTP response. */
  responseStatus: Scalars['Int']['output'];
  /** Cut to the policy's `responseBodyChars`. */
  responseBody: Maybe<Scalars['String']['output']>;
  /** The kind of failure. */
  errorCode: Maybe<AttemptError>;
  /** What went wrong, in words that the receiver's developer can act on. */
  error: Maybe<Scalars['String']['output']>;
  /** How long the request took. */
  latencyMs: Scalars['Int']['output'];
};

/** Live updates over graphql-ws, from every process. */
export type Subscription = {
  /** Each new delivery, and each change to one. It ends with UPDATES_MISSED if it may have missed one. Needs WEBHOOKS_READ. */
  deliveryUpdated: Delivery;
  /** Each new recovery, and its progress. It ends with UPDATES_MISSED if it may have missed one. Needs WEBHOOKS_READ. */
  recoveryUpdated: Recovery;
  /** Each change to a webhook. It ends with UPDATES_MISSED if it may have missed one. Needs WEBHOOKS_READ. */
  webhookUpdated: Webhook;
};

/** Live updates over graphql-ws, from every process. */
export type SubscriptiondeliveryUpdatedArgs = {
  filter?: InputMaybe<DeliveryFilter>;
};

/** Live updates over graphql-ws, from every process. */
export type SubscriptionrecoveryUpdatedArgs = {
  webhookId?: InputMaybe<Scalars['ID']['input']>;
  id?: InputMaybe<Scalars['ID']['input']>;
};

/** Live updates over graphql-ws, from every process. */
export type SubscriptionwebhookUpdatedArgs = {
  id?: InputMaybe<Scalars['ID']['input']>;
};
