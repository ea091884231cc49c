import { messageOf } from './errors.ts';

const TEXT_FIELDS = ['type', 'tenantId', 'idempotencyKey', 'orderingKey', 'messageId', 'traceparent'] as const;

export interface LineEvent extends Partial<Record<(typeof TEXT_FIELDS)[number], string>> {
  type: string;
  payload: string;
  channels?: string[];
}

/** What `export events` adds, which the service gives anew. */
const IGNORED_FIELDS = ['id', 'createdAt'];
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]/g;

/** Each member of a valid JSON object, with its value as it is written. */
export function* membersOf(json: string): Generator<[name: string, text: string]> {
  let depth = 0;
  let name = '';
  let valueStart = -1;
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    if (depth === 1 && valueStart === -1) {
      if (token === ':') valueStart = index + 1;
      else if (token !== '}') name = JSON.parse(token) as string;
    } else if (depth === 1 && (token === ',' || token === '}')) {
      yield [name, json.slice(valueStart, index).trim()];
      valueStart = -1;
    } else if (token === '{' || token === '[') depth++;
    else if (token === '}' || token === ']') depth--;
  }
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch (error) {
    if (line.includes('\r')) throw new Error('is not JSON, and holds a lone CR. End each line with LF or CRLF.');
    throw new Error(`is not JSON (${messageOf(error)}). Write one whole JSON value on each line.`);
  }
}

export function parsePayloadLine(line: string, type: string): LineEvent {
  parse(line);
  return { type, payload: line };
}

/** Throws an Error whose message continues "Line N". */
export function parseEventLine(line: string): LineEvent {
  const value = parse(line) as Record<string, unknown>;
  if (!line.startsWith('{') || value.type == null || !('payload' in value)) {
    throw new Error(
      'is not an object with "type" and "payload". If each line is a payload, name the type (before --file, or as ?type=).',
    );
  }
  const event: Record<string, string | string[] | undefined> = {};
  for (const [name, text] of membersOf(line)) {
    if (Object.hasOwn(event, name)) throw new Error(`has "${name}" twice. Keep one.`);
    // As in the API and in an export, a string holds JSON text.
    if (name === 'payload') event.payload = typeof value.payload === 'string' ? value.payload : text;
    else if (name === 'channels') event.channels = channelsOf(value.channels);
    else if (TEXT_FIELDS.some((field) => field === name)) event[name] = textOf(name, text);
    else if (!IGNORED_FIELDS.includes(name)) {
      throw new Error(`has the unknown field "${name}". The fields are payload, ${TEXT_FIELDS.join(', ')}, channels.`);
    }
  }
  return event as unknown as LineEvent;
}

function channelsOf(value: unknown): string[] | undefined {
  if (value === null) return undefined;
  if (Array.isArray(value) && value.every((channel) => typeof channel === 'string')) return value;
  throw new Error('has "channels" that are not a list of texts. Write them as ["eu", "42"].');
}

/** An id that is written as a number keeps all its digits. */
function textOf(name: string, json: string): string | undefined {
  if (json === 'null') return undefined;
  if (/^\d+$/.test(json)) return json;
  if (json.startsWith('"')) return JSON.parse(json) as string;
  throw new Error(`has a "${name}" that is not text. Put it in quotes.`);
}
