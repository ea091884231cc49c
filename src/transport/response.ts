import { STATUS_CODES } from 'node:http';
import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import type { Outcome } from '../base/outcome.ts';
import { MASK } from './headers.ts';

export const MAX_BYTES_PER_CHAR = 4;
const MAX_LOGGED_HEADER_CHARS = 4096;
const MAX_VALUE_CHARS = 1024;
/** Kept however many others came first, because decisions and decoding rest on them. */
const NEEDED_HEADERS = new Set(['content-encoding', 'content-type', 'location', 'retry-after']);
const GRAPHEMES = new Intl.Segmenter();

// The input may be cut short, so the decoders are told to give what they can.
const unzip = (): Transform => zlib.createUnzip({ finishFlush: zlib.constants.Z_SYNC_FLUSH });
const DECODERS = new Map([
  ['gzip', unzip],
  ['x-gzip', unzip],
  ['deflate', unzip],
  ['br', (): Transform => zlib.createBrotliDecompress({ finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH })],
]);

/** Takes names and values in turn. They must hold no NUL. */
export function readHeaders(raw: Buffer[]): Record<string, string> {
  const headers: Record<string, string> = {};
  let room = MAX_LOGGED_HEADER_CHARS;
  for (let i = 0; i + 1 < raw.length; i += 2) {
    const name = raw[i]!.toString('latin1').toLowerCase();
    const value = name === 'set-cookie' ? MASK : raw[i + 1]!.toString('latin1', 0, MAX_VALUE_CHARS);
    const isRepeat = Object.hasOwn(headers, name);
    const size = name.length + value.length;
    if (NEEDED_HEADERS.has(name)) {
      if (!isRepeat) headers[name] = value;
    } else if (size <= room) {
      room -= size;
      headers[name] = isRepeat ? `${headers[name]}, ${value}` : value;
    }
  }
  return headers;
}

function decodeText(bytes: Buffer, contentType: string): string {
  const charset = /;\s*charset\s*=\s*"?([\w.:-]+)/i.exec(contentType)?.[1];
  if (!charset || /^utf-?8$/i.test(charset)) return bytes.toString();
  try {
    // As a stream, so that a character that was cut is left out.
    return new TextDecoder(charset).decode(bytes, { stream: true });
  } catch {
    return bytes.toString(); // The charset is unknown.
  }
}

/** Cuts between characters as a reader sees them: an emoji or an accented letter can be many code points. */
function cut(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const isPlain = text.charCodeAt(maxChars) < 0x80;
  const end = isPlain ? maxChars : GRAPHEMES.segment(text).containing(maxChars)!.index;
  // A copy, since a slice would keep the whole text in memory.
  return Buffer.from(text.slice(0, end)).toString();
}

/** The start of a body, as text that Postgres can store. */
export function textOf(bytes: Buffer, maxChars: number, contentType = ''): string | null {
  const text = decodeText(bytes.subarray(0, (maxChars + 1) * MAX_BYTES_PER_CHAR), contentType);
  return cut(text, maxChars).replace(/\0|\p{Cs}/gu, '\ufffd') || null;
}

/**
 * Decodes little more than `maxBytes`, however far the body would expand. A body that does not decode stays as it is.
 */
export async function decompress(bytes: Buffer, encoding: string, maxBytes: number): Promise<Buffer> {
  const decoder = DECODERS.get(encoding.trim().toLowerCase())?.();
  if (!decoder) return bytes;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of decoder.end(bytes) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((size += chunk.length) >= maxBytes) break;
    }
  } catch {
    if (size === 0) return bytes;
  }
  return Buffer.concat(chunks);
}

export function outcomeOf(
  status: number,
  headers: Record<string, string>,
  body: string | null,
  latencyMs: number,
): Outcome {
  const outcome: Outcome = { status, headers, body, errorCode: null, error: null, latencyMs };
  if (status < 300) return outcome;
  const answer = `The receiver answered ${status} ${STATUS_CODES[status] ?? ''}`.trimEnd();
  if (status < 400) {
    const target = headers.location ? `, pointing to ${headers.location}` : '';
    outcome.errorCode = 'REDIRECT';
    outcome.error = `${answer}${target}; redirects are not followed, so give the webhook the final URL`;
  } else {
    outcome.errorCode = 'HTTP_STATUS';
    outcome.error = answer;
  }
  return outcome;
}
