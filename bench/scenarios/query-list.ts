import { SEEDED } from '../history.ts';

/** Values that exist in the history. Each call of a query gets others, so that it does not read the same pages. */
export interface Sample {
  tenantId: string;
  webhookId: string;
  eventId: string;
  idempotencyKey: string;
  type: string;
  since: string;
  /** An hour after `since`. */
  until: string;
  dayAgo: string;
  monthAgo: string;
  /** Of the list of all deliveries, at `until`. */
  cursor: string;
}

export interface Query {
  field: string;
  /** GraphQL arguments, in which `$name` stands for a value of the sample. */
  args: string;
  selection: string;
}

const page = (fields: string): string => `nodes { ${fields} } pageInfo { hasNextPage endCursor }`;
const ATTEMPT = 'id number isSuccessful responseStatus latencyMs createdAt';
const DELIVERY = 'id status attemptCount createdAt event { id type } webhook { id url } lastAttempt { responseStatus }';
const PERIOD = 'since: $since, until: $until';
const { rareType, commonFailure, rareFailure } = SEEDED;

function filtered(field: string, selection: string, filters: string[]): Query[] {
  return filters.map((filter) => ({ field, selection, args: `filter: {${filter}}` }));
}

export const QUERIES: Query[] = [
  ...filtered('webhooks', page('id url status'), ['', 'tenantId: $tenantId', 'status: [DISABLED]']),
  { field: 'webhooks', args: 'first: 20', selection: page(`id deliveries(first: 5) { ${page('id status')} }`) },
  ...filtered('events', page('id type tenantId createdAt'), [
    '',
    'tenantId: $tenantId',
    'type: $type',
    `type: "${rareType}"`,
    `tenantId: $tenantId, type: "${rareType}"`,
    'idempotencyKey: $idempotencyKey',
    PERIOD,
  ]),
  ...filtered('deliveries', page(DELIVERY), [
    '',
    'tenantId: $tenantId',
    'webhookId: $webhookId',
    'eventId: $eventId',
    'idempotencyKey: $idempotencyKey',
    'eventType: $type',
    `eventType: "${rareType}"`,
    ...['PENDING', 'ATTEMPTING', 'DELIVERED', 'FAILED'].map((status) => `status: [${status}]`),
    ...[200, commonFailure, rareFailure, 418].map((status) => `responseStatus: ${status}`),
    PERIOD,
    `webhookId: $webhookId, ${PERIOD}`,
    'webhookId: $webhookId, status: [FAILED]',
    'tenantId: $tenantId, status: [FAILED]',
    'tenantId: $tenantId, status: [PENDING, ATTEMPTING]',
    `webhookId: $webhookId, eventType: "${rareType}"`,
    `webhookId: $webhookId, responseStatus: ${rareFailure}`,
    'eventType: $type, status: [FAILED]',
  ]),
  { field: 'deliveries', args: 'after: $cursor', selection: page(DELIVERY) },
  ...filtered('attempts', page(ATTEMPT), [
    '',
    'tenantId: $tenantId',
    'webhookId: $webhookId',
    'isSuccessful: true',
    'isSuccessful: false',
    ...[200, commonFailure, rareFailure].map((status) => `responseStatus: ${status}`),
    PERIOD,
    'webhookId: $webhookId, isSuccessful: false',
    `tenantId: $tenantId, responseStatus: ${rareFailure}`,
  ]),
  ...filtered('stats', 'delivered failed series { at delivered failed }', [
    'since: $dayAgo',
    'since: $monthAgo',
    PERIOD,
    'tenantId: $tenantId, since: $monthAgo',
    'webhookId: $webhookId, since: $dayAgo',
    'webhookId: $webhookId, since: $monthAgo',
  ]),
];

/** Short, and different for each query. */
export function nameOf({ field, args }: Query): string {
  return `${field}(${args.replace(/(\w+): \$\1/g, '$1').replace(/^filter: {(.*)}$/, '$1')})`;
}

export function textOf({ field, args, selection }: Query, sample: Sample): string {
  const given = args.replace(/\$(\w+)/g, (_, name: keyof Sample) => JSON.stringify(sample[name]));
  return `{ ${field}(${given}) { ${selection} } }`;
}
