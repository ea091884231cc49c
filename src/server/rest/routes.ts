/** A route that runs one field of the GraphQL schema, whose arguments, result and description it takes over. */
export interface Route {
  method: 'GET' | 'PUT' | 'POST' | 'DELETE';
  /** Each `:name` is an argument of the field. */
  path: string;
  /** Of Query for a GET, else of Mutation. */
  field: string;
  summary: string;
}

export const PUBLISH_PATH = '/v1/events';
export const BATCH_PATH = '/v1/events/batch';

// prettier-ignore
export const ROUTES: Route[] = [
  { method: 'GET',    path: '/v1/events/feed',                       field: 'eventFeed',        summary: 'Read the feed' },
  { method: 'GET',    path: '/v1/webhooks',                          field: 'webhooks',         summary: 'List webhooks' },
  { method: 'PUT',    path: '/v1/webhooks',                          field: 'upsertWebhook',    summary: 'Create or update a webhook' },
  { method: 'DELETE', path: '/v1/webhooks/:id',                      field: 'deleteWebhook',    summary: 'Delete a webhook' },
  { method: 'POST',   path: '/v1/webhooks/:webhookId/enable',        field: 'enable',           summary: 'Enable a webhook' },
  { method: 'POST',   path: '/v1/webhooks/:webhookId/rotate-secret', field: 'rotateSecret',     summary: 'Rotate the secret' },
  { method: 'POST',   path: '/v1/webhooks/:webhookId/poll-token',    field: 'rotatePollToken',  summary: 'Issue or replace a poll token' },
  { method: 'POST',   path: '/v1/webhooks/:webhookId/test',          field: 'sendTest',         summary: 'Send a test' },
  { method: 'POST',   path: '/v1/webhooks/:webhookId/retry-failed',  field: 'retryFailed',      summary: 'Retry the failed deliveries' },
  { method: 'GET',    path: '/v1/deliveries',                        field: 'deliveries',       summary: 'List deliveries' },
  { method: 'POST',   path: '/v1/deliveries/:deliveryId/retry',      field: 'retry',            summary: 'Retry a delivery' },
  { method: 'POST',   path: '/v1/portal-links',                      field: 'createPortalLink', summary: 'Make a portal link' },
];
