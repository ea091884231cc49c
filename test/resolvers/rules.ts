import type { World } from './world.ts';

/* Who may do what, written apart from the resolvers. An operation or route that is missing here fails a test. */

export type Need = 'key' | 'publish' | 'read' | 'write' | 'admin';
type Rule = [need: Need, argsIn?: (world: World) => object];

const SINCE = '2000-01-01T00:00:00Z';
const ofWebhook = ({ webhookId }: World) => ({ webhookId });
const range = ({ webhookId }: World) => ({ input: { webhookId, since: SINCE } });
const event = ({ tenantId }: World) => ({ tenantId, type: 'order.created', payload: '{}' });
const refused = ({ tenantId }: World) => ({ filter: { tenantId } });

/** In an order in which each succeeds on one world. */
export const RULES: Record<string, Rule> = {
  me: ['key'],
  isSendingPaused: ['key'],

  portalAccess: ['key'],

  webhook: ['read', ({ webhookId }) => ({ id: webhookId })],
  webhooks: ['read'],
  webhookRules: ['read'],
  event: ['read', ({ eventId }) => ({ id: eventId })],
  events: ['read'],
  eventFeed: ['read'],
  delivery: ['read', ({ failedId }) => ({ id: failedId })],
  deliveries: ['read'],
  attempts: ['read'],
  notices: ['read'],
  recovery: ['read', ({ recoveryId }) => ({ id: recoveryId })],
  recoveries: ['read'],
  recoveryPreview: ['read', range],
  retryFailedPreview: ['read', ofWebhook],
  unfinishedDeliveryCount: ['read', ofWebhook],
  whyNot: ['read', ({ webhookId, eventId }) => ({ webhookId, eventId })],
  stats: ['read', () => ({ filter: { since: SINCE } })],
  policies: ['read'],
  eventTypes: ['read'],
  eventType: ['read', () => ({ name: 'typed' })],
  testFilter: ['read', () => ({ filter: 'true', type: 'a', payload: '{}' })],
  testTransform: ['read', () => ({ transform: 'payload', type: 'a', payload: '{}' })],
  readyTransforms: ['read'],
  createPortalLink: ['read', ({ tenantId }) => ({ tenantId, readOnly: true })],
  webhookUpdated: ['read'],
  deliveryUpdated: ['read'],
  recoveryUpdated: ['read'],

  publish: ['publish', (world) => ({ input: event(world) })],
  publishBatch: ['publish', (world) => ({ inputs: [event(world)] })],

  createWebhook: ['write', ({ tenantId, url }) => ({ input: { tenantId, url } })],
  upsertWebhook: ['write', ({ tenantId, url }) => ({ input: { tenantId, url, uid: 'one' } })],
  upsertWebhooks: ['write', ({ tenantId, url }) => ({ inputs: [{ tenantId, url, uid: 'many' }, { url: 'refused' }] })],
  updateWebhook: ['write', ({ webhookId }) => ({ id: webhookId, input: { description: 'Changed' } })],
  rotateSecret: ['write', ofWebhook],
  rotatePollToken: ['write', ({ pollId }) => ({ webhookId: pollId })],
  revealSecret: ['write', ofWebhook],
  sendTest: ['write', ofWebhook],
  attemptNow: ['write', ({ waitingId }) => ({ deliveryId: waitingId })],
  cancelDelivery: ['write', ({ waitingId }) => ({ deliveryId: waitingId })],
  retry: ['write', ({ failedId }) => ({ deliveryId: failedId })],
  replay: ['write', ({ failedId }) => ({ deliveryId: failedId })],
  retryFailed: ['write', ofWebhook],
  disable: ['write', ofWebhook],
  enable: ['write', ofWebhook],
  recover: ['write', range],
  cancelRecovery: ['write', ({ recoveryId }) => ({ id: recoveryId })],
  deleteWebhook: ['write', ({ webhookId }) => ({ id: webhookId })],

  apiKeys: ['admin'],
  createApiKey: ['admin', () => ({ input: { name: 'New', scopes: ['ADMIN'] } })],
  revokeApiKey: ['admin', ({ keyId }) => ({ id: keyId })],
  portalLinks: ['admin', ({ tenantId }) => ({ tenantId })],
  revokePortalLinks: ['admin', ({ tenantId }) => ({ tenantId })],
  auditLog: ['admin'],
  auditActions: ['admin'],
  settings: ['admin'],
  pauseSending: ['admin'],
  resumeSending: ['admin'],
  confirmRetention: ['admin'],
  draftPolicy: ['admin', () => ({ definition: '{}' })],
  savePolicy: ['admin', () => ({ name: 'saved', definition: '{}' })],
  rollbackPolicy: ['admin', () => ({ name: 'saved', version: 1 })],
  policy: ['admin', () => ({ name: 'saved' })],
  policyVersion: ['admin', () => ({ name: 'saved', version: 1 })],
  policyVersions: ['admin', () => ({ name: 'saved' })],
  destinationModules: ['read'],
  policyModules: ['admin'],
  policySchema: ['admin'],
  simulatePolicy: ['admin', () => ({ input: { name: 'saved', script: '200' } })],
  replayPolicy: ['admin', () => ({ input: { name: 'saved', since: SINCE } })],
  assignPolicy: ['admin', ({ tenantId }) => ({ tenantId, name: 'strict' })],
  deletePolicy: ['admin', () => ({ name: 'saved' })],
  saveEventType: ['admin', () => ({ input: { name: 'saved' } })],
  deleteEventType: ['admin', () => ({ name: 'saved' })],
  refusedEvents: ['admin'],
  refusedEventCount: ['admin', refused],
  refusedEvent: ['admin', ({ refusedIds }) => ({ id: refusedIds[0] })],
  requeueRefusedEvent: ['admin', ({ refusedIds }) => ({ id: refusedIds[0] })],
  discardRefusedEvent: ['admin', ({ refusedIds }) => ({ id: refusedIds[1] })],
  requeueRefusedEvents: ['admin', refused],
  discardRefusedEvents: ['admin', refused],
  tenants: ['admin'],
  tenant: ['admin', ({ tenantId }) => ({ id: tenantId })],
  saveTenant: ['admin', ({ tenantId }) => ({ id: tenantId, input: { name: 'Changed' } })],
  eraseTenant: ['admin', ({ tenantId }) => ({ id: tenantId })],
};

export const argsOf = (name: string, world: World): object => RULES[name]![1]?.(world) ?? {};

/** The nested fields that need more than the operation that leads to them. */
export const FIELD_RULES: Record<string, Need> = {
  'Event.deliveries': 'read',
  'Policy.written': 'admin',
  'Policy.definition': 'admin',
  'Policy.problems': 'admin',
};

/** Every type that a need opens, by any path. All others are for ADMIN. */
export const TYPES = {
  key: 'ApiKey PortalAccess',
  publish: 'PublishResult Event',
  read: `Webhook WebhookConnection Header Policy ScheduledAttempt Event EventConnection Delivery DeliveryConnection
    Attempt AttemptConnection Decision Notice NoticeConnection NoticeEmail Recovery RecoveryConnection RecoveryPreview
    WhyNot Stats StatsStep EventType FilterVerdict PortalLink PageInfo WebhookRules WebhookDefaults Envelope
    Destination DestinationModule TransformResult ReadyTransform Polling OAuth2 Tls RetryFailedPreview`,
  write:
    'WebhookWithSecret UpsertedWebhook UpsertReport UpsertResult UpsertError TestResult RetryFailedResult PollToken',
};

/** A HEAD has the rule of its GET. The WebSocket at `/graphql` takes its key in its first message. */
export const ROUTE_RULES: Record<string, Need | 'nothing' | 'read of all tenants' | 'poll token' | 'its operation'> = {
  'GET /healthz': 'nothing',
  'GET /readyz': 'nothing',
  'GET /metrics': 'read of all tenants',
  'POST /graphql': 'key',
  'GET /graphql': 'key',
  'GET /export/events': 'read',
  'GET /export/deliveries': 'read',
  'GET /export/attempts': 'read',
  'GET /v1/openapi.json': 'nothing',
  'GET /v1/poll': 'poll token',
  // test/server/rest/access.test.ts tries each of these with each scope.
  'POST /v1/events': 'its operation',
  'POST /v1/events/batch': 'its operation',
  'GET /v1/events/feed': 'its operation',
  'GET /v1/deliveries': 'its operation',
  'POST /v1/deliveries/:deliveryId/retry': 'its operation',
  'POST /v1/portal-links': 'its operation',
  'GET /v1/webhooks': 'its operation',
  'PUT /v1/webhooks': 'its operation',
  'DELETE /v1/webhooks/:id': 'its operation',
  'POST /v1/webhooks/:webhookId/enable': 'its operation',
  'POST /v1/webhooks/:webhookId/poll-token': 'its operation',
  'POST /v1/webhooks/:webhookId/retry-failed': 'its operation',
  'POST /v1/webhooks/:webhookId/rotate-secret': 'its operation',
  'POST /v1/webhooks/:webhookId/test': 'its operation',
  // These only say that there is no such route.
  ...Object.fromEntries(
    ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS', 'QUERY', 'TRACE'].map((method) => [
      `${method} /v1/*`,
      'nothing',
    ]),
  ),
  'GET /auth/provider': 'nothing',
  'GET /': 'nothing',
  'GET /*': 'nothing',
  'GET /assets/*': 'nothing',
  'GET /portal': 'nothing',
  'GET /portal/*': 'nothing',
  'GET /webhooks/:id': 'nothing',
  'GET /deliveries/:id': 'nothing',
};
