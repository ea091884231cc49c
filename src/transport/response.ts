import { STATUS_CODES } from 'node:http';
import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import type { Outcome } from '../base/outcome.ts';
import { MASK } from './headers.ts';

export const MAX_BYTES_PER_CHAR = 4;
const MAX_LOGGED_HEADER_CHARS = 4096;
const MAX_VALUE_CHARS = 1024;
/** Kept however many others came first, because decisions rest on them. */
const NEEDED_HEADERS = new Set(['content-encoding', 'location', 'retry-after']);

// The input may be cut short, so the decoders are told to give what they can.
const unzip = (): Transform => zlib.createUnzip({ finishFlush: zlib.constants.Z_SYNC_FLUSH });
const DECODERS = new Map([
  ['gzip', unzip],
  ['x-gzip', unzip],
  ['deflate', unzip],
  ['br', (): Transform => zlib.createBrotliDecompress({ finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH })],
]);

/** Takes names and values in turn. The HTTP parser has already refused NUL. */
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

/** The start of a body, as text that Postgres can store. */
export function textOf(bytes: Buffer, maxChars: number): string | null {
  const text = bytes.toString('utf8', 0, maxChars * MAX_BYTES_PER_CHAR).slice(0, maxChars);
  return text.replace(/\0|\p{Cs}/gu, '\ufffd') || null;
}

/** Decodes little more than `maxBytes`, however far the body would expand. A body that does not decode stays as it is. */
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
