import { assertObjectType } from 'graphql';
import { schema } from '../../resolvers/index.ts';
import { isRequired, JsonSchemas, reference } from './json-schemas.ts';
import type { Operation } from './operation.ts';
import { POLL_PARAMETERS, POLL_PATH } from './polling.ts';
import { BATCH_PARAMETERS, EVENT_PARAMETERS } from './publish-input.ts';
import { BATCH_PATH, PUBLISH_PATH } from './routes.ts';
import type { Parameter } from './shapes.ts';

const TEXT = { type: 'string' };

function objectWith(properties: Record<string, object>): object {
  return { type: 'object', properties, required: Object.keys(properties) };
}

const ERROR_SCHEMAS = {
  ErrorList: objectWith({ errors: { type: 'array', items: reference('Error') } }),
  Error: objectWith({
    message: { ...TEXT, description: 'Names the field, the cause and the cure.' },
    extensions: objectWith({ code: { ...TEXT, description: 'As in GraphQL, such as `BAD_USER_INPUT`.' } }),
  }),
};

function json(content: object): object {
  return { content: { 'application/json': { schema: content } } };
}

function responses(status: number, description: string, content: object): object {
  return {
    [status]: { description, ...json(content) },
    default: { description: 'Refused.', ...json(reference('ErrorList')) },
  };
}

function parameter(schemas: JsonSchemas, place: 'path' | 'query', one: Parameter): object {
  const { name, description, type } = one;
  return { name, in: place, description, required: isRequired(one), schema: schemas.of(type) };
}

function describe(schemas: JsonSchemas, { route, field, inPath, inQuery, bodyType }: Operation): object {
  const inBody = Object.values(bodyType.getFields());
  return {
    operationId: field.name,
    summary: route.summary,
    description: field.description,
    parameters: [
      ...inPath.map((one) => parameter(schemas, 'path', one)),
      ...inQuery.map((one) => parameter(schemas, 'query', one)),
    ],
    ...(inBody.length > 0 && { requestBody: { required: inBody.some(isRequired), ...json(schemas.of(bodyType)) } }),
    responses: responses(200, 'Done.', schemas.of(field.type)),
  };
}

function describePublishing(schemas: JsonSchemas): Record<string, Record<string, object>> {
  const { publish, publishBatch } = schema.getMutationType()!.getFields();
  const { id } = assertObjectType(schema.getType('Event')).getFields();
  const { deliveryCount, duplicate } = assertObjectType(schema.getType('PublishResult')).getFields();
  schemas.named.Receipt = schemas.objectOf([id!, deliveryCount!, duplicate!]);
  schemas.named.Receipts = objectWith({ events: { type: 'array', items: reference('Receipt') } });
  const parametersOf = (fields: Parameter[]): object[] =>
    fields.map((one) => ({
      ...parameter(schemas, 'query', one),
      ...(one.name === 'idempotencyKey' && { name: 'Idempotency-Key', in: 'header' }),
    }));

  const single = {
    operationId: 'publish',
    summary: 'Publish an event',
    description: `${publish!.description} It also takes a CloudEvent, binary or structured, which needs no parameters.`,
    parameters: parametersOf(EVENT_PARAMETERS),
    requestBody: { description: 'The payload, byte for byte.', required: true, ...json({}) },
    responses: responses(202, 'Committed.', reference('Receipt')),
  };
  const batch = {
    operationId: 'publishBatch',
    summary: 'Publish many events',
    description: `${publishBatch!.description} The parameters fill in what a line leaves out.`,
    parameters: parametersOf(BATCH_PARAMETERS).map((one) => ({ ...one, required: false })),
    requestBody: {
      description:
        'JSON Lines, each an object with `type` and `payload`. With the parameter `type`, each is a payload.',
      required: true,
      // Any label is taken, and generators know this one.
      content: { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } },
    },
    responses: responses(202, 'Committed.', reference('Receipts')),
  };
  return { [PUBLISH_PATH]: { post: single }, [BATCH_PATH]: { post: batch } };
}

function describePolling(schemas: JsonSchemas): object {
  const { id, type, createdAt, messageId, orderingKey, channels, payload } = assertObjectType(
    schema.getType('Event'),
  ).getFields();
  schemas.named.PolledEvent = schemas.objectOf([id!, type!, createdAt!, messageId!, orderingKey!, channels!, payload!]);
  schemas.named.UndecidedEvent = objectWith({ id: TEXT, type: TEXT, error: TEXT });
  schemas.named.PollAnswer = objectWith({
    events: { type: 'array', items: reference('PolledEvent') },
    undecided: {
      type: 'array',
      items: reference('UndecidedEvent'),
      description: 'Withheld: the filter could not decide.',
    },
    cursor: { ...TEXT, description: 'Give it as `after` once you have dealt with this answer.' },
    hasMore: { type: 'boolean' },
  });
  return {
    operationId: 'poll',
    summary: "Read a poll webhook's events",
    description:
      "Oldest first, never skipping one that commits late. Needs the webhook's poll token, and takes no API key.",
    parameters: Object.values(POLL_PARAMETERS.getFields()).map((one) => parameter(schemas, 'query', one)),
    responses: responses(200, 'The next events, if any.', reference('PollAnswer')),
  };
}

/** In version 3.0, which more generators read than 3.1. */
export function openApiDocument(operations: Operation[]): object {
  const schemas = new JsonSchemas();
  const paths = describePublishing(schemas);
  paths[POLL_PATH] = { get: describePolling(schemas) };
  for (const operation of operations) {
    const { method, path } = operation.route;
    (paths[path.replace(/:(\w+)/g, '{$1}')] ??= {})[method.toLowerCase()] = describe(schemas, operation);
  }
  return {
    openapi: '3.0.3',
    info: {
      title: 'Hookwright',
      version: '1',
      description: 'What backends call. GraphQL, at `/graphql`, is the whole API.',
    },
    security: [{ key: [] }],
    paths,
    components: {
      securitySchemes: { key: { type: 'http', scheme: 'bearer', description: 'An API key, or a poll token.' } },
      schemas: { ...schemas.named, ...ERROR_SCHEMAS },
    },
  };
}
