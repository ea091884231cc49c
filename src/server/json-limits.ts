import { Refusal } from '../base/errors.ts';
import { MAX_NAME_CHARS, type Limits } from '../base/limits.ts';

/** A request up to this size cannot cost much, so it is neither looked over nor counted in bytes. */
export const SMALL_REQUEST_BYTES = 16 * 1024;

/** No input type is nested nearly so deep, since payloads travel as strings. */
const MAX_DEPTH = 64;
/** For each event that a batch may hold, and at least for a thousand. */
const VALUES_PER_EVENT = 50;

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,:[]{}');

/** Told apart from other limits, for which HTTP's 429 invites the caller to send the same again. */
export class RequestTooLarge extends Refusal {}

/** Refuses JSON that would be slow to parse. That depends on its nesting and its number of values more than on its size. */
export function checkJsonShape(json: Uint8Array, { batchEvents }: Limits): void {
  if (json.length <= SMALL_REQUEST_BYTES) return;
  const mostValues = VALUES_PER_EVENT * Math.max(1000, batchEvents);
  for (let at = 0, depth = 0, values = 0, stringBytes = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) {
      const start = at + 1;
      for (at++; at < json.length && json[at] !== QUOTE; at++) if (json[at] === BACKSLASH) at++;
      stringBytes = at - start;
    } else if (byte === COLON) {
      if (stringBytes > MAX_NAME_CHARS)
        refuse(`has a field name of more than ${MAX_NAME_CHARS} bytes. Check its inputs.`);
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      depth--;
    } else if (byte === COMMA || byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (byte !== COMMA && ++depth > MAX_DEPTH) {
        refuse(`is nested deeper than ${MAX_DEPTH} levels. Send a payload as JSON in a string.`);
      }
      if (++values > mostValues) refuse(`has more than ${mostValues} values in its inputs. Send fewer at once.`);
    }
  }
}

function refuse(problem: string): never {
  throw new RequestTooLarge('LIMIT_EXCEEDED', `The request ${problem}`);
}
