import { badInput, Refusal } from '../../../base/errors.ts';
import type { SaveEventTypeInput } from '../../../client/generated/schema.ts';
import { CommandError } from '../../shared/errors.ts';
import { nameOfInput } from '../../shared/input.ts';
import type { DesiredState, Entry, Problem } from '../state.ts';
import { readDocument } from './document.ts';
import { References, type Located } from './references.ts';
import { isFields, jsonOf, type Fields, type Value } from './values.ts';

/** The second is the custom of OpenAPI 3.0, which has no `webhooks`. */
const SECTIONS = ['webhooks', 'x-webhooks'];
const METHODS = ['post', 'put', 'patch', 'delete', 'get'];
const JSON_MEDIA_TYPE = /[/+]json\s*(;|$)|^\*\/\*$/i;

async function exampleOf(references: References, { value: media, file }: Located<Fields>): Promise<Value | undefined> {
  if (media.example !== undefined) return media.example;
  if (isFields(media.examples))
    return (await references.follow({ value: Object.values(media.examples)[0], file })).value.value;
  const { example, examples } = (await references.follow({ value: media.schema, file })).value;
  return Array.isArray(examples) ? examples[0] : example;
}

type Payload = Pick<SaveEventTypeInput, 'schema' | 'example'>;

/** The public catalogue's document describes whole bodies, and has each payload apart, as JSON text. */
function readExtension(payload: Value): Payload {
  const isText = (value: Value | undefined): value is string | null | undefined =>
    value == null || typeof value === 'string';
  if (isFields(payload) && isText(payload.schema) && isText(payload.example))
    return { schema: payload.schema, example: payload.example };
  throw badInput('x-payload', 'must have "schema" and "example", each JSON text or null.');
}

async function readBody(references: References, body: Located<Fields>): Promise<Payload> {
  const content = Object.entries(isFields(body.value.content) ? body.value.content : {});
  const [, found] = content.find(([mediaType]) => JSON_MEDIA_TYPE.test(mediaType)) ?? [];
  const media = await references.follow({ value: found, file: body.file });
  const { schema } = media.value;
  const example = await exampleOf(references, media);
  return {
    schema: schema == null ? undefined : jsonOf(await references.bundle({ ...media, value: schema })),
    example: example === undefined ? undefined : jsonOf(example),
  };
}

async function readEventType(references: References, name: string, item: Located): Promise<SaveEventTypeInput> {
  const { value: pathItem, file } = await references.follow(item);
  const operation = METHODS.map((method) => pathItem[method]).find(isFields);
  if (!operation) throw badInput(name, 'has no operation. Describe its request under "post".');
  const body = await references.follow({ value: operation.requestBody, file });
  const texts = [
    operation.description,
    operation.summary,
    pathItem.description,
    pathItem.summary,
    body.value.description,
  ];
  const restricted = operation['x-restricted'] ?? undefined;
  if (restricted !== undefined && typeof restricted !== 'boolean')
    throw badInput('x-restricted', 'must be true or false.');
  return {
    name,
    restricted,
    deprecated: typeof operation.deprecated === 'boolean' ? operation.deprecated : undefined,
    description: texts.find((text): text is string => typeof text === 'string' && text !== ''),
    ...(operation['x-payload'] ? readExtension(operation['x-payload']) : await readBody(references, body)),
  };
}

/** An event type for each of the document's webhooks, named by its key. */
export async function readOpenApiFile(file: string): Promise<DesiredState> {
  const { root, originOf } = await readDocument(file);
  const references = new References({ value: root, file });
  const eventTypes: Entry<SaveEventTypeInput>[] = [];
  const problems: Problem[] = [];
  for (const section of SECTIONS) {
    const items = await references.follow({ value: isFields(root) ? root[section] : null, file });
    for (const [name, value] of Object.entries(items.value)) {
      const origin = `${originOf(section, name)} (${name})`;
      try {
        eventTypes.push({ origin, input: await readEventType(references, name, { ...items, value }) });
      } catch (error) {
        if (!(error instanceof Refusal || error instanceof CommandError)) throw error;
        problems.push({ origin, message: error.message });
      }
    }
  }
  if (eventTypes.length + problems.length > 0) return { eventTypes, problems };
  throw new CommandError(
    `${nameOfInput(file)} has nothing under "webhooks" or "x-webhooks". Give an OpenAPI document that does.`,
  );
}
