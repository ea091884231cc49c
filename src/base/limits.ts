const MB = 1024 * 1024;

/** Bounds that keep one caller or receiver from exhausting the service. Each default is well above real use. */
export const DEFAULT_LIMITS = {
  /** The size of one event's payload. */
  payloadBytes: MB,
  /** The size of one HTTP request body or WebSocket message. */
  requestBytes: 16 * MB,
  /** The payloads and other text in the answer to one operation. */
  answerBytes: 64 * MB,
  /** Events in one `publishBatch`. */
  batchEvents: 1000,
  /** Levels of nesting in a payload or other JSON input. */
  jsonDepth: 128,
  /** Levels of nesting in a GraphQL operation. */
  queryDepth: 15,
  /** Aliases in a GraphQL operation. */
  queryAliases: 100,
  /** The estimated cost of a GraphQL operation: about the number of fields that it could return. */
  queryCost: 500_000,
  /** Subscriptions open on one WebSocket. */
  subscriptionsPerConnection: 100,
  /** Updates kept for a subscriber that reads too slowly. */
  bufferedUpdates: 10_000,
  /** Webhooks that one tenant may have. */
  webhooksPerTenant: 10_000,
  /** Requests a second from one key that is confined to a tenant, in each process. */
  tenantKeyRequestsPerSecond: 1000,
  /** HTTP requests under way from one tenant's keys, in each process. */
  tenantApiRequests: 1000,
  /** Request bodies of one tenant in memory, and as much again of answers. One more of each may go over it. */
  tenantApiBytes: 16 * MB,
  /** WebSockets of one tenant's keys, in each process. */
  tenantSockets: 500,
  /** Subscriptions and other operations on those sockets. */
  tenantSubscriptions: 5000,
  /** Updates kept for all of one tenant's subscribers to one field. */
  tenantUpdateBytes: 64 * MB,
  /** The size of one policy, as JSON. */
  policyBytes: 64 * 1024,
  /** Payloads waiting for their commit in one process, of which one tenant may have half. Past it, publishers are told to try again. */
  pendingPublishBytes: 64 * MB,
  /** Requests in flight to a webhook that sets no `maxConcurrency`. */
  webhookConcurrency: 16,
  /** Requests in flight to all the webhooks of one tenant. */
  tenantConcurrency: 4096,
  /** Requests in flight from one process. */
  requestsInFlight: 8192,
  /** The size at which the body of a batch takes no more events. */
  batchBodyBytes: 4 * MB,
  /** Notice emails to one address in a day. */
  mailsPerRecipientPerDay: 50,
  /** Notice emails about one tenant's webhooks in a day. */
  mailsPerTenantPerDay: 500,
};

export type Limits = typeof DEFAULT_LIMITS;

/** Of a GraphQL name. For one that it does not know, graphql looks for similar ones, at about 30 bytes a character. */
export const MAX_NAME_CHARS = 100;
