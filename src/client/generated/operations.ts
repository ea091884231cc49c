// Made by "npm run schema". Do not edit.

import type * as Schema from './schema.ts';

export type Webhook = {
  id: string;
  tenantId: string;
  uid: string | null;
  url: string;
  description: string | null;
  metadata: string | null;
  subscribedEvents: Array<string>;
  channels: Array<string>;
  filter: string | null;
  signer: string | null;
  status: Schema.WebhookStatus;
  format: Schema.BodyFormat;
  transform: string | null;
  batchSize: number;
  ordered: boolean;
  maxConcurrency: number | null;
  ratePerSecond: number | null;
  notifyEmails: Array<string>;
  policyName: string | null;
  publicKey: string | null;
  failingSince: string | null;
  disabledAt: string | null;
  disabledBy: Schema.DisabledBy | null;
  disabledReason: string | null;
  deletedAt: string | null;
  createdAt: string;
  destination: { use: string; options: string | null } | null;
  oauth2: {
    tokenUrl: string;
    clientId: string | null;
    clientSecret: string;
    scopes: Array<string>;
    audience: string | null;
  } | null;
  tls: {
    clientCertificate: string | null;
    clientKey: string | null;
    subject: string | null;
    expiresAt: string | null;
    trustedCa: string | null;
    trustedCaSubject: string | null;
    trustedCaExpiresAt: string | null;
  } | null;
  envelope: { id: string | null; type: string | null; timestamp: string | null; data: string } | null;
};

export type WebhookWithSecret = { secret: string; webhook: Webhook };

export type Event = {
  id: string;
  tenantId: string;
  type: string;
  payload: string;
  idempotencyKey: string | null;
  orderingKey: string | null;
  messageId: string | null;
  channels: Array<string>;
  createdAt: string;
};

export type Delivery = {
  id: string;
  tenantId: string;
  webhookId: string;
  eventId: string;
  eventType: string;
  status: Schema.DeliveryStatus;
  cycle: number;
  attemptCount: number;
  responseStatus: number | null;
  nextAttemptAt: string | null;
  createdAt: string;
  finishedAt: string | null;
};

export type Attempt = {
  id: string;
  cycle: number;
  number: number;
  url: string;
  isSuccessful: boolean;
  responseStatus: number;
  responseBody: string | null;
  errorCode: Schema.AttemptError | null;
  error: string | null;
  latencyMs: number;
  createdAt: string;
  delivery: { id: string };
  decision: { policyName: string; policyVersion: number; rule: string | null; retryAt: string | null; reason: string };
};

export type Published = { deliveryCount: number; duplicate: boolean; event: { id: string } };

export type publishVariables = Schema.Exact<{
  input: Schema.PublishInput;
}>;

export type publish = { publish: Published };

export type publishBatchVariables = Schema.Exact<{
  inputs: Array<Schema.PublishInput> | Schema.PublishInput;
}>;

export type publishBatch = { publishBatch: Array<Published> };

export type webhookVariables = Schema.Exact<{
  id: Schema.Scalars['ID']['input'];
}>;

export type webhook = { webhook: Webhook | null };

export type eventVariables = Schema.Exact<{
  id: Schema.Scalars['ID']['input'];
}>;

export type event = { event: Event | null };

export type deliveryVariables = Schema.Exact<{
  id: Schema.Scalars['ID']['input'];
}>;

export type delivery = { delivery: Delivery | null };

export type webhooksVariables = Schema.Exact<{
  filter?: Schema.InputMaybe<Schema.WebhookFilter>;
  after?: Schema.InputMaybe<Schema.Scalars['String']['input']>;
}>;

export type webhooks = {
  webhooks: { nodes: Array<Webhook>; pageInfo: { hasNextPage: boolean; endCursor: string | null } };
};

export type eventsVariables = Schema.Exact<{
  filter?: Schema.InputMaybe<Schema.EventFilter>;
  after?: Schema.InputMaybe<Schema.Scalars['String']['input']>;
}>;

export type events = { events: { nodes: Array<Event>; pageInfo: { hasNextPage: boolean; endCursor: string | null } } };

export type deliveriesVariables = Schema.Exact<{
  filter?: Schema.InputMaybe<Schema.DeliveryFilter>;
  after?: Schema.InputMaybe<Schema.Scalars['String']['input']>;
}>;

export type deliveries = {
  deliveries: { nodes: Array<Delivery>; pageInfo: { hasNextPage: boolean; endCursor: string | null } };
};

export type attemptsVariables = Schema.Exact<{
  filter?: Schema.InputMaybe<Schema.AttemptFilter>;
  after?: Schema.InputMaybe<Schema.Scalars['String']['input']>;
}>;

export type attempts = {
  attempts: { nodes: Array<Attempt>; pageInfo: { hasNextPage: boolean; endCursor: string | null } };
};

export type eventFeedVariables = Schema.Exact<{
  filter?: Schema.InputMaybe<Schema.EventFeedFilter>;
  after?: Schema.InputMaybe<Schema.Scalars['String']['input']>;
}>;

export type eventFeed = {
  eventFeed: { nodes: Array<Event>; pageInfo: { hasNextPage: boolean; endCursor: string | null } };
};

export type whyNotVariables = Schema.Exact<{
  webhookId: Schema.Scalars['ID']['input'];
  eventId: Schema.Scalars['ID']['input'];
}>;

export type whyNot = {
  whyNot: {
    reason: Schema.WhyNotReason;
    message: string;
    at: string | null;
    isInferred: boolean;
    delivery: { id: string } | null;
  } | null;
};

export type createWebhookVariables = Schema.Exact<{
  input: Schema.CreateWebhookInput;
}>;

export type createWebhook = { createWebhook: WebhookWithSecret };

export type upsertWebhookVariables = Schema.Exact<{
  input: Schema.CreateWebhookInput;
  confirmDeletion?: Schema.InputMaybe<Schema.Scalars['Boolean']['input']>;
}>;

export type upsertWebhook = {
  upsertWebhook: {
    outcome: Schema.UpsertOutcome;
    changedFields: Array<string>;
    secret: string | null;
    webhook: Webhook;
  };
};

export type upsertWebhooksVariables = Schema.Exact<{
  inputs: Array<Schema.CreateWebhookInput> | Schema.CreateWebhookInput;
  dryRun?: Schema.InputMaybe<Schema.Scalars['Boolean']['input']>;
  confirmDeletion?: Schema.InputMaybe<Schema.Scalars['Boolean']['input']>;
}>;

export type upsertWebhooks = {
  upsertWebhooks: {
    applied: boolean;
    results: Array<{
      outcome: Schema.UpsertOutcome;
      changedFields: Array<string>;
      roomLeft: number | null;
      webhookId: string | null;
      secret: string | null;
      error: { code: string; message: string } | null;
    }>;
  };
};

export type webhookRulesVariables = Schema.Exact<{ [key: string]: never }>;

export type webhookRules = {
  webhookRules: {
    locked: Array<string>;
    httpsOnly: boolean;
    signers: Array<string>;
    defaults: {
      subscribedEvents: Array<string>;
      format: Schema.BodyFormat;
      batchSize: number;
      signer: string | null;
      signatureScheme: Schema.SignatureScheme;
      maxConcurrency: number | null;
      ratePerSecond: number | null;
      ordered: boolean;
      envelope: { id: string | null; type: string | null; timestamp: string | null; data: string } | null;
    };
  };
};

export type updateWebhookVariables = Schema.Exact<{
  id: Schema.Scalars['ID']['input'];
  input: Schema.UpdateWebhookInput;
}>;

export type updateWebhook = { updateWebhook: Webhook };

export type deleteWebhookVariables = Schema.Exact<{
  id: Schema.Scalars['ID']['input'];
}>;

export type deleteWebhook = { deleteWebhook: Webhook };

export type enableVariables = Schema.Exact<{
  webhookId: Schema.Scalars['ID']['input'];
}>;

export type enable = { enable: Webhook };

export type disableVariables = Schema.Exact<{
  webhookId: Schema.Scalars['ID']['input'];
}>;

export type disable = { disable: Webhook };

export type rotateSecretVariables = Schema.Exact<{
  webhookId: Schema.Scalars['ID']['input'];
  overlap?: Schema.InputMaybe<Schema.Scalars['Duration']['input']>;
  secret?: Schema.InputMaybe<Schema.Scalars['String']['input']>;
}>;

export type rotateSecret = { rotateSecret: WebhookWithSecret };

export type sendTestVariables = Schema.Exact<{
  webhookId: Schema.Scalars['ID']['input'];
  type?: Schema.InputMaybe<Schema.Scalars['String']['input']>;
  payload?: Schema.InputMaybe<Schema.Scalars['JSONText']['input']>;
}>;

export type sendTest = {
  sendTest: {
    isSuccessful: boolean;
    responseStatus: number;
    responseBody: string | null;
    errorCode: Schema.AttemptError | null;
    error: string | null;
    latencyMs: number;
  };
};

export type retryVariables = Schema.Exact<{
  deliveryId: Schema.Scalars['ID']['input'];
}>;

export type retry = { retry: Delivery };

export type replayVariables = Schema.Exact<{
  deliveryId: Schema.Scalars['ID']['input'];
}>;

export type replay = { replay: Delivery };

export type attemptNowVariables = Schema.Exact<{
  deliveryId: Schema.Scalars['ID']['input'];
}>;

export type attemptNow = { attemptNow: Delivery };

export type cancelDeliveryVariables = Schema.Exact<{
  deliveryId: Schema.Scalars['ID']['input'];
}>;

export type cancelDelivery = { cancelDelivery: Delivery };

export type retryFailedVariables = Schema.Exact<{
  webhookId: Schema.Scalars['ID']['input'];
  since?: Schema.InputMaybe<Schema.Scalars['DateTime']['input']>;
}>;

export type retryFailed = { retryFailed: { retried: number } };

export type deliveryUpdatedVariables = Schema.Exact<{
  filter?: Schema.InputMaybe<Schema.DeliveryFilter>;
}>;

export type deliveryUpdated = { deliveryUpdated: Delivery };

export type webhookUpdatedVariables = Schema.Exact<{
  id?: Schema.InputMaybe<Schema.Scalars['ID']['input']>;
}>;

export type webhookUpdated = { webhookUpdated: Webhook };

export interface Operations {
  publish: { variables: publishVariables; data: publish };
  publishBatch: { variables: publishBatchVariables; data: publishBatch };
  webhook: { variables: webhookVariables; data: webhook };
  event: { variables: eventVariables; data: event };
  delivery: { variables: deliveryVariables; data: delivery };
  webhooks: { variables: webhooksVariables; data: webhooks };
  events: { variables: eventsVariables; data: events };
  deliveries: { variables: deliveriesVariables; data: deliveries };
  attempts: { variables: attemptsVariables; data: attempts };
  eventFeed: { variables: eventFeedVariables; data: eventFeed };
  whyNot: { variables: whyNotVariables; data: whyNot };
  createWebhook: { variables: createWebhookVariables; data: createWebhook };
  upsertWebhook: { variables: upsertWebhookVariables; data: upsertWebhook };
  upsertWebhooks: { variables: upsertWebhooksVariables; data: upsertWebhooks };
  webhookRules: { variables: webhookRulesVariables; data: webhookRules };
  updateWebhook: { variables: updateWebhookVariables; data: updateWebhook };
  deleteWebhook: { variables: deleteWebhookVariables; data: deleteWebhook };
  enable: { variables: enableVariables; data: enable };
  disable: { variables: disableVariables; data: disable };
  rotateSecret: { variables: rotateSecretVariables; data: rotateSecret };
  sendTest: { variables: sendTestVariables; data: sendTest };
  retry: { variables: retryVariables; data: retry };
  replay: { variables: replayVariables; data: replay };
  attemptNow: { variables: attemptNowVariables; data: attemptNow };
  cancelDelivery: { variables: cancelDeliveryVariables; data: cancelDelivery };
  retryFailed: { variables: retryFailedVariables; data: retryFailed };
  deliveryUpdated: { variables: deliveryUpdatedVariables; data: deliveryUpdated };
  webhookUpdated: { variables: webhookUpdatedVariables; data: webhookUpdated };
}

export const DOCUMENTS: Record<keyof Operations, string> = {
  publish:
    'mutation publish($input:PublishInput!){publish(input:$input){...Published}}fragment Published on PublishResult{event{id}deliveryCount duplicate}',
  publishBatch:
    'mutation publishBatch($inputs:[PublishInput!]!){publishBatch(inputs:$inputs){...Published}}fragment Published on PublishResult{event{id}deliveryCount duplicate}',
  webhook:
    'query webhook($id:ID!){webhook(id:$id){...Webhook}}fragment Webhook on Webhook{id tenantId uid url destination{use options}oauth2{tokenUrl clientId clientSecret scopes audience}tls{clientCertificate clientKey subject expiresAt trustedCa trustedCaSubject trustedCaExpiresAt}description metadata subscribedEvents channels filter signer status format envelope{id type timestamp data}transform batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
  event:
    'query event($id:ID!){event(id:$id){...Event}}fragment Event on Event{id tenantId type payload idempotencyKey orderingKey messageId channels createdAt}',
  delivery:
    'query delivery($id:ID!){delivery(id:$id){...Delivery}}fragment Delivery on Delivery{id tenantId webhookId eventId eventType status cycle attemptCount responseStatus nextAttemptAt createdAt finishedAt}',
  webhooks:
    'query webhooks($filter:WebhookFilter$after:String){webhooks(filter:$filter first:100 after:$after){nodes{...Webhook}pageInfo{hasNextPage endCursor}}}fragment Webhook on Webhook{id tenantId uid url destination{use options}oauth2{tokenUrl clientId clientSecret scopes audience}tls{clientCertificate clientKey subject expiresAt trustedCa trustedCaSubject trustedCaExpiresAt}description metadata subscribedEvents channels filter signer status format envelope{id type timestamp data}transform batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
  events:
    'query events($filter:EventFilter$after:String){events(filter:$filter first:100 after:$after){nodes{...Event}pageInfo{hasNextPage endCursor}}}fragment Event on Event{id tenantId type payload idempotencyKey orderingKey messageId channels createdAt}',
  deliveries:
    'query deliveries($filter:DeliveryFilter$after:String){deliveries(filter:$filter first:100 after:$after){nodes{...Delivery}pageInfo{hasNextPage endCursor}}}fragment Delivery on Delivery{id tenantId webhookId eventId eventType status cycle attemptCount responseStatus nextAttemptAt createdAt finishedAt}',
  attempts:
    'query attempts($filter:AttemptFilter$after:String){attempts(filter:$filter first:100 after:$after){nodes{...Attempt}pageInfo{hasNextPage endCursor}}}fragment Attempt on Attempt{id cycle number url isSuccessful responseStatus responseBody errorCode error latencyMs createdAt delivery{id}decision{policyName policyVersion rule retryAt reason}}',
  eventFeed:
    'query eventFeed($filter:EventFeedFilter$after:String){eventFeed(filter:$filter first:100 after:$after){nodes{...Event}pageInfo{hasNextPage endCursor}}}fragment Event on Event{id tenantId type payload idempotencyKey orderingKey messageId channels createdAt}',
  whyNot:
    'query whyNot($webhookId:ID!$eventId:ID!){whyNot(webhookId:$webhookId eventId:$eventId){reason message at isInferred delivery{id}}}',
  createWebhook:
    'mutation createWebhook($input:CreateWebhookInput!){createWebhook(input:$input){...WebhookWithSecret}}fragment Webhook on Webhook{id tenantId uid url destination{use options}oauth2{tokenUrl clientId clientSecret scopes audience}tls{clientCertificate clientKey subject expiresAt trustedCa trustedCaSubject trustedCaExpiresAt}description metadata subscribedEvents channels filter signer status format envelope{id type timestamp data}transform batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}fragment WebhookWithSecret on WebhookWithSecret{secret webhook{...Webhook}}',
  upsertWebhook:
    'mutation upsertWebhook($input:CreateWebhookInput!$confirmDeletion:Boolean){upsertWebhook(input:$input confirmDeletion:$confirmDeletion){outcome changedFields secret webhook{...Webhook}}}fragment Webhook on Webhook{id tenantId uid url destination{use options}oauth2{tokenUrl clientId clientSecret scopes audience}tls{clientCertificate clientKey subject expiresAt trustedCa trustedCaSubject trustedCaExpiresAt}description metadata subscribedEvents channels filter signer status format envelope{id type timestamp data}transform batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
  upsertWebhooks:
    'mutation upsertWebhooks($inputs:[CreateWebhookInput!]!$dryRun:Boolean$confirmDeletion:Boolean){upsertWebhooks(inputs:$inputs dryRun:$dryRun confirmDeletion:$confirmDeletion){applied results{outcome changedFields roomLeft webhookId secret error{code message}}}}',
  webhookRules:
    'query webhookRules{webhookRules{defaults{subscribedEvents format envelope{id type timestamp data}batchSize signer signatureScheme maxConcurrency ratePerSecond ordered}locked httpsOnly signers}}',
  updateWebhook:
    'mutation updateWebhook($id:ID!$input:UpdateWebhookInput!){updateWebhook(id:$id input:$input){...Webhook}}fragment Webhook on Webhook{id tenantId uid url destination{use options}oauth2{tokenUrl clientId clientSecret scopes audience}tls{clientCertificate clientKey subject expiresAt trustedCa trustedCaSubject trustedCaExpiresAt}description metadata subscribedEvents channels filter signer status format envelope{id type timestamp data}transform batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
  deleteWebhook:
    'mutation deleteWebhook($id:ID!){deleteWebhook(id:$id){...Webhook}}fragment Webhook on Webhook{id tenantId uid url destination{use options}oauth2{tokenUrl clientId clientSecret scopes audience}tls{clientCertificate clientKey subject expiresAt trustedCa trustedCaSubject trustedCaExpiresAt}description metadata subscribedEvents channels filter signer status format envelope{id type timestamp data}transform batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
  enable:
    'mutation enable($webhookId:ID!){enable(webhookId:$webhookId){...Webhook}}fragment Webhook on Webhook{id tenantId uid url destination{use options}oauth2{tokenUrl clientId clientSecret scopes audience}tls{clientCertificate clientKey subject expiresAt trustedCa trustedCaSubject trustedCaExpiresAt}description metadata subscribedEvents channels filter signer status format envelope{id type timestamp data}transform batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
  disable:
    'mutation disable($webhookId:ID!){disable(webhookId:$webhookId){...Webhook}}fragment Webhook on Webhook{id tenantId uid url destination{use options}oauth2{tokenUrl clientId clientSecret scopes audience}tls{clientCertificate clientKey subject expiresAt trustedCa trustedCaSubject trustedCaExpiresAt}description metadata subscribedEvents channels filter signer status format envelope{id type timestamp data}transform batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
  rotateSecret:
    'mutation rotateSecret($webhookId:ID!$overlap:Duration$secret:String){rotateSecret(webhookId:$webhookId overlap:$overlap secret:$secret){...WebhookWithSecret}}fragment Webhook on Webhook{id tenantId uid url destination{use options}oauth2{tokenUrl clientId clientSecret scopes audience}tls{clientCertificate clientKey subject expiresAt trustedCa trustedCaSubject trustedCaExpiresAt}description metadata subscribedEvents channels filter signer status format envelope{id type timestamp data}transform batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}fragment WebhookWithSecret on WebhookWithSecret{secret webhook{...Webhook}}',
  sendTest:
    'mutation sendTest($webhookId:ID!$type:String$payload:JSONText){sendTest(webhookId:$webhookId type:$type payload:$payload){isSuccessful responseStatus responseBody errorCode error latencyMs}}',
  retry:
    'mutation retry($deliveryId:ID!){retry(deliveryId:$deliveryId){...Delivery}}fragment Delivery on Delivery{id tenantId webhookId eventId eventType status cycle attemptCount responseStatus nextAttemptAt createdAt finishedAt}',
  replay:
    'mutation replay($deliveryId:ID!){replay(deliveryId:$deliveryId){...Delivery}}fragment Delivery on Delivery{id tenantId webhookId eventId eventType status cycle attemptCount responseStatus nextAttemptAt createdAt finishedAt}',
  attemptNow:
    'mutation attemptNow($deliveryId:ID!){attemptNow(deliveryId:$deliveryId){...Delivery}}fragment Delivery on Delivery{id tenantId webhookId eventId eventType status cycle attemptCount responseStatus nextAttemptAt createdAt finishedAt}',
  cancelDelivery:
    'mutation cancelDelivery($deliveryId:ID!){cancelDelivery(deliveryId:$deliveryId){...Delivery}}fragment Delivery on Delivery{id tenantId webhookId eventId eventType status cycle attemptCount responseStatus nextAttemptAt createdAt finishedAt}',
  retryFailed:
    'mutation retryFailed($webhookId:ID!$since:DateTime){retryFailed(webhookId:$webhookId since:$since){retried}}',
  deliveryUpdated:
    'subscription deliveryUpdated($filter:DeliveryFilter){deliveryUpdated(filter:$filter){...Delivery}}fragment Delivery on Delivery{id tenantId webhookId eventId eventType status cycle attemptCount responseStatus nextAttemptAt createdAt finishedAt}',
  webhookUpdated:
    'subscription webhookUpdated($id:ID){webhookUpdated(id:$id){...Webhook}}fragment Webhook on Webhook{id tenantId uid url destination{use options}oauth2{tokenUrl clientId clientSecret scopes audience}tls{clientCertificate clientKey subject expiresAt trustedCa trustedCaSubject trustedCaExpiresAt}description metadata subscribedEvents channels filter signer status format envelope{id type timestamp data}transform batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
};
