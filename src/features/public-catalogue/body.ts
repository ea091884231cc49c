import { STANDARD_ENVELOPE } from '../../base/envelope.ts';
import { idBoundary } from '../../base/ids.ts';
import type { EventType } from '../../entities/event-type.ts';
import { bodySettingsOf, formatBody } from '../../queue/index.ts';
import type { WebhookRules } from '../webhooks/index.ts';

type Defaults = WebhookRules['defaults'];

/** The whole request body for the type's example, as it would have been sent when the type was saved. */
export function exampleBodyOf(defaults: Defaults, { name, example, updatedAt }: EventType): string | null {
  if (example === null) return null;
  const content = {
    eventId: idBoundary('evt', updatedAt.getTime()),
    messageId: null,
    eventType: name,
    payload: example,
  };
  return formatBody(bodySettingsOf({ ...defaults, id: '' }), 'example', [content]);
}

/** Where the payload is in the body, in words that follow "The payload is". */
export function placeOfPayload({ format, envelope }: Defaults): string {
  const field = JSON.stringify((envelope ?? STANDARD_ENVELOPE).data);
  return {
    RAW: 'the whole body',
    ENVELOPE: `the field ${field} of the body`,
    BATCH: `the field ${field} of each event in the body, which is a list`,
    CLOUDEVENTS: 'the field "data" of the body, which is a CloudEvent',
  }[format];
}

function objectOf(fields: [name: string | null, schema: object][]): object {
  const sent = fields.filter((field): field is [string, object] => field[0] !== null);
  return { type: 'object', required: sent.map(([name]) => name), properties: Object.fromEntries(sent) };
}

/** The JSON Schema of a request body around `payload`. */
export function bodySchemaOf({ format, envelope }: Defaults, type: string, payload: object): object {
  const id = { type: 'string', description: 'The same each time that the event is sent.' };
  const time = { type: 'string', format: 'date-time', description: 'When the event was published.' };
  const names = envelope ?? STANDARD_ENVELOPE;
  const enveloped = objectOf([
    [names.id, id],
    [names.type, { const: type }],
    [names.timestamp, time],
    [names.data, payload],
  ]);
  switch (format) {
    case 'RAW':
      return payload;
    case 'ENVELOPE':
      return enveloped;
    case 'BATCH':
      return { type: 'array', description: 'It may also hold events of other types.', contains: enveloped };
    case 'CLOUDEVENTS':
      return objectOf([
        ['specversion', { const: '1.0' }],
        ['id', id],
        ['source', { type: 'string' }],
        ['type', { const: type }],
        ['time', time],
        ['datacontenttype', { const: 'application/json' }],
        ['data', payload],
      ]);
  }
}
