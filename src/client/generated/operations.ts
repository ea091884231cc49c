// Made by "npm run schema". Do not edit.

import type * as Schema from './schema.ts';

export type Webhook = Pick<
  Schema.Webhook,
  | 'id'
  | 'tenantId'
  | 'url'
  | 'description'
  | 'subscribedEvents'
  | 'status'
  | 'format'
  | 'batchSize'
  | 'ordered'
  | 'maxConcurrency'
  | 'ratePerSecond'
  | 'notifyEmails'
  | 'policyName'
  | 'publicKey'
  | 'failingSince'
  | 'disabledAt'
  | 'disabledBy'
  | 'disabledReason'
  | 'deletedAt'
  | 'createdAt'
>;

export type WebhookWithSecret = Pick<Schema.WebhookWithSecret, 'secret'> & { webhook: Webhook };

export type Event = Pick<
  Schema.Event,
  'id' | 'tenantId' | 'type' | 'payload' | 'idempotencyKey' | 'orderingKey' | 'createdAt'
>;

export type Delivery = Pick<
  Schema.Delivery,
  | 'id'
  | 'tenantId'
  | 'webhookId'
  | 'eventId'
  | 'eventType'
  | 'status'
  | 'cycle'
  | 'attemptCount'
  | 'responseStatus'
  | 'nextAttemptAt'
  | 'createdAt'
  | 'finishedAt'
>;

export type Attempt = Pick<
  Schema.Attempt,
  | 'id'
  | 'cycle'
  | 'number'
  | 'url'
  | 'isSuccessful'
  | 'responseStatus'
  | 'responseBody'
  | 'errorCode'
  | 'error'
  | 'latencyMs'
  | 'createdAt'
> & {
  delivery: Pick<Schema.Delivery, 'id'>;
  decision: Pick<Schema.Decision, 'policyName' | 'policyVersion' | 'rule' | 'retryAt' | 'reason'>;
};

export type Published = Pick<Schema.PublishResult, 'deliveryCount' | 'duplicate'> & { event: Pick<Schema.Event, 'id'> };

export interface Operations {
  publish: { variables: { input: Schema.PublishInput }; result: Published };
  publishBatch: { variables: { inputs: Schema.PublishInput[] }; result: Published[] };
  webhook: { variables: { id: string }; result: Webhook | null };
  event: { variables: { id: string }; result: Event | null };
  delivery: { variables: { id: string }; result: Delivery | null };
  webhooks: {
    variables: { filter?: Schema.WebhookFilter | null; after?: string | null };
    result: { nodes: Webhook[]; pageInfo: Pick<Schema.PageInfo, 'hasNextPage' | 'endCursor'> };
  };
  events: {
    variables: { filter?: Schema.EventFilter | null; after?: string | null };
    result: { nodes: Event[]; pageInfo: Pick<Schema.PageInfo, 'hasNextPage' | 'endCursor'> };
  };
  deliveries: {
    variables: { filter?: Schema.DeliveryFilter | null; after?: string | null };
    result: { nodes: Delivery[]; pageInfo: Pick<Schema.PageInfo, 'hasNextPage' | 'endCursor'> };
  };
  attempts: {
    variables: { filter?: Schema.AttemptFilter | null; after?: string | null };
    result: { nodes: Attempt[]; pageInfo: Pick<Schema.PageInfo, 'hasNextPage' | 'endCursor'> };
  };
  eventFeed: {
    variables: { filter?: Schema.EventFeedFilter | null; after?: string | null };
    result: { nodes: Event[]; pageInfo: Pick<Schema.PageInfo, 'hasNextPage' | 'endCursor'> };
  };
  whyNot: {
    variables: { webhookId: string; eventId: string };
    result:
      | (Pick<Schema.WhyNot, 'reason' | 'message' | 'at' | 'isInferred'> & {
          delivery: Pick<Schema.Delivery, 'id'> | null;
        })
      | null;
  };
  createWebhook: { variables: { input: Schema.CreateWebhookInput }; result: WebhookWithSecret };
  updateWebhook: { variables: { id: string; input: Schema.UpdateWebhookInput }; result: Webhook };
  deleteWebhook: { variables: { id: string }; result: Webhook };
  enable: { variables: { webhookId: string }; result: Webhook };
  disable: { variables: { webhookId: string }; result: Webhook };
  rotateSecret: { variables: { webhookId: string; overlap?: string | null }; result: WebhookWithSecret };
  sendTest: {
    variables: { webhookId: string; type?: string | null; payload?: string | null };
    result: Pick<
      Schema.TestResult,
      'isSuccessful' | 'responseStatus' | 'responseBody' | 'errorCode' | 'error' | 'latencyMs'
    >;
  };
  retry: { variables: { deliveryId: string }; result: Delivery };
  replay: { variables: { deliveryId: string }; result: Delivery };
  attemptNow: { variables: { deliveryId: string }; result: Delivery };
  cancelDelivery: { variables: { deliveryId: string }; result: Delivery };
  retryFailed: {
    variables: { webhookId: string; since?: string | Date | null };
    result: Pick<Schema.RetryFailedResult, 'retried'>;
  };
  deliveryUpdated: { variables: { filter?: Schema.DeliveryFilter | null }; result: Delivery };
  webhookUpdated: { variables: { id?: string | null }; result: Webhook };
}

export const DOCUMENTS: Record<keyof Operations, string> = {
  publish:
    'mutation publish($input:PublishInput!){publish(input:$input){...Published}}fragment Published on PublishResult{event{id}deliveryCount duplicate}',
  publishBatch:
    'mutation publishBatch($inputs:[PublishInput!]!){publishBatch(inputs:$inputs){...Published}}fragment Published on PublishResult{event{id}deliveryCount duplicate}',
  webhook:
    'query webhook($id:ID!){webhook(id:$id){...Webhook}}fragment Webhook on Webhook{id tenantId url description subscribedEvents status format batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
  event:
    'query event($id:ID!){event(id:$id){...Event}}fragment Event on Event{id tenantId type payload idempotencyKey orderingKey createdAt}',
  delivery:
    'query delivery($id:ID!){delivery(id:$id){...Delivery}}fragment Delivery on Delivery{id tenantId webhookId eventId eventType status cycle attemptCount responseStatus nextAttemptAt createdAt finishedAt}',
  webhooks:
    'query webhooks($filter:WebhookFilter$after:String){webhooks(filter:$filter first:100 after:$after){nodes{...Webhook}pageInfo{hasNextPage endCursor}}}fragment Webhook on Webhook{id tenantId url description subscribedEvents status format batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
  events:
    'query events($filter:EventFilter$after:String){events(filter:$filter first:100 after:$after){nodes{...Event}pageInfo{hasNextPage endCursor}}}fragment Event on Event{id tenantId type payload idempotencyKey orderingKey createdAt}',
  deliveries:
    'query deliveries($filter:DeliveryFilter$after:String){deliveries(filter:$filter first:100 after:$after){nodes{...Delivery}pageInfo{hasNextPage endCursor}}}fragment Delivery on Delivery{id tenantId webhookId eventId eventType status cycle attemptCount responseStatus nextAttemptAt createdAt finishedAt}',
  attempts:
    'query attempts($filter:AttemptFilter$after:String){attempts(filter:$filter first:100 after:$after){nodes{...Attempt}pageInfo{hasNextPage endCursor}}}fragment Attempt on Attempt{id cycle number url isSuccessful responseStatus responseBody errorCode error latencyMs createdAt delivery{id}decision{policyName policyVersion rule retryAt reason}}',
  eventFeed:
    'query eventFeed($filter:EventFeedFilter$after:String){eventFeed(filter:$filter first:100 after:$after){nodes{...Event}pageInfo{hasNextPage endCursor}}}fragment Event on Event{id tenantId type payload idempotencyKey orderingKey createdAt}',
  whyNot:
    'query whyNot($webhookId:ID!$eventId:ID!){whyNot(webhookId:$webhookId eventId:$eventId){reason message at isInferred delivery{id}}}',
  createWebhook:
    'mutation createWebhook($input:CreateWebhookInput!){createWebhook(input:$input){...WebhookWithSecret}}fragment Webhook on Webhook{id tenantId url description subscribedEvents status format batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}fragment WebhookWithSecret on WebhookWithSecret{secret webhook{...Webhook}}',
  updateWebhook:
    'mutation updateWebhook($id:ID!$input:UpdateWebhookInput!){updateWebhook(id:$id input:$input){...Webhook}}fragment Webhook on Webhook{id tenantId url description subscribedEvents status format batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
  deleteWebhook:
    'mutation deleteWebhook($id:ID!){deleteWebhook(id:$id){...Webhook}}fragment Webhook on Webhook{id tenantId url description subscribedEvents status format batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
  enable:
    'mutation enable($webhookId:ID!){enable(webhookId:$webhookId){...Webhook}}fragment Webhook on Webhook{id tenantId url description subscribedEvents status format batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
  disable:
    'mutation disable($webhookId:ID!){disable(webhookId:$webhookId){...Webhook}}fragment Webhook on Webhook{id tenantId url description subscribedEvents status format batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
  rotateSecret:
    'mutation rotateSecret($webhookId:ID!$overlap:Duration){rotateSecret(webhookId:$webhookId overlap:$overlap){...WebhookWithSecret}}fragment Webhook on Webhook{id tenantId url description subscribedEvents status format batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}fragment WebhookWithSecret on WebhookWithSecret{secret webhook{...Webhook}}',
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
    'subscription webhookUpdated($id:ID){webhookUpdated(id:$id){...Webhook}}fragment Webhook on Webhook{id tenantId url description subscribedEvents status format batchSize ordered maxConcurrency ratePerSecond notifyEmails policyName publicKey failingSince disabledAt disabledBy disabledReason deletedAt createdAt}',
};
