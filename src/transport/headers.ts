import { badInput } from '../base/errors.ts';

export { MASK } from '../base/url-secrets.ts';

const MAX_NAME_CHARS = 128;
const MAX_VALUE_CHARS = 8192;
const NAME = /^[a-z0-9][\w!#$%&'*+.^`|~-]*$/i;
const NOT_VALUE = /[^\t\x20-\x7e]/;
const RESERVED = new Set([
  'connection',
  'content-encoding',
  'content-length',
  'expect',
  'host',
  'http2-settings',
  'keep-alive',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

/**
 * Checks a custom header, and gives it trimmed, with its name in the case that it was given. No message repeats the
 * value.
 */
export function checkHeader(field: string, rawName: string, rawValue: string): { name: string; value: string } {
  if (rawName.length > MAX_NAME_CHARS || !NAME.test(rawName.trim())) {
    throw badInput(
      field,
      `a header name is 1 to ${MAX_NAME_CHARS} letters, digits and hyphens, with no colon, space or line break, such as X-Api-Key`,
    );
  }
  const name = rawName.trim();
  const value = rawValue.trim();
  if (RESERVED.has(name.toLowerCase()) || /^webhook-/i.test(name)) {
    throw badInput(
      field,
      `the header ${name} belongs to Hookwright or to HTTP itself; leave it out or use another name`,
    );
  }
  if (value.length > MAX_VALUE_CHARS) {
    throw badInput(field, `the value of ${name} is too long; use at most ${MAX_VALUE_CHARS} characters`);
  }
  if (NOT_VALUE.test(value)) {
    throw badInput(
      field,
      /[\r\n]/.test(value)
        ? `the value of ${name} has a line break; put it on one line`
        : `the value of ${name} has a character that a header cannot carry; use printable ASCII, or encode it (as base64, say)`,
    );
  }
  return { name, value };
}
