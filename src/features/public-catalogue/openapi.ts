import type { EventType } from '../../entities/event-type.ts';
import { bodySchemaOf, exampleBodyOf } from './body.ts';
import { embedSchema } from './embed-schema.ts';
import { titleOf, type Site } from './pages.ts';

const HEADERS = {
  'webhook-id': 'The same each time that the message is sent.',
  'webhook-timestamp': 'When the request was signed, in Unix seconds.',
  'webhook-signature': 'Signatures as in Standard Webhooks, separated by spaces.',
};

const PARAMETERS = Object.fromEntries(
  Object.entries(HEADERS).map(([name, description]) => [
    name,
    { name, in: 'header', required: true, description, schema: { type: 'string' } },
  ]),
);

const RESPONSES = {
  '2XX': { description: 'The event has been received.' },
  default: { description: 'The attempt has failed, and may be repeated.' },
};

/** A component's name may have only letters, digits and `._-`. This keeps `-` for the schemas that it refers to. */
function keyOf({ name }: EventType): string {
  return name.replace(/[^\w.]|_(?=_)/g, (character) => `__${character.charCodeAt(0).toString(16)}`);
}

/** Adds a member that is JSON text already to an object that has others. Parsing an example would round large numbers. */
function withMember(object: object, name: string, json: string): string {
  return `${JSON.stringify(object).slice(0, -1)},${JSON.stringify(name)}:${json}}`;
}

function operationOf({ rules: { defaults } }: Site, type: EventType): string {
  const { name, description, deprecated, schema, example } = type;
  const payload = schema === null ? {} : { $ref: `#/components/schemas/${keyOf(type)}` };
  const media = { schema: bodySchemaOf(defaults, name, payload) };
  const body = exampleBodyOf(defaults, type);
  const mediaType = defaults.format === 'CLOUDEVENTS' ? 'application/cloudevents+json' : 'application/json';
  const content = `{"${mediaType}":${body === null ? JSON.stringify(media) : withMember(media, 'example', body)}}`;
  const operation = {
    operationId: name,
    description: description ?? undefined,
    deprecated,
    parameters: Object.keys(HEADERS).map((header) => ({ $ref: `#/components/parameters/${header}` })),
    responses: RESPONSES,
    // The payload's own schema and example, as the text that was saved, for `hookwright import event-types`.
    'x-payload': { schema, example },
  };
  return withMember(operation, 'requestBody', withMember({ required: true }, 'content', content));
}

/** An OpenAPI 3.1 document, as JSON text in parts. */
export function* openApiOf(site: Site, version: string, types: EventType[]): Generator<string> {
  yield `{"openapi":"3.1.0","info":${JSON.stringify({ title: titleOf(site.brand), version })},"webhooks":{`;
  for (const [index, type] of types.entries()) {
    yield `${index > 0 ? ',' : ''}${JSON.stringify(type.name)}:{"post":${operationOf(site, type)}}`;
  }
  yield `},"components":{"parameters":${JSON.stringify(PARAMETERS)},"schemas":{`;
  let separator = '';
  for (const type of types) {
    for (const [key, schema] of type.schema === null ? [] : embedSchema(type.schema, keyOf(type))) {
      yield `${separator}"${key}":${JSON.stringify(schema)}`;
      separator = ',';
    }
  }
  yield '}}}';
}
