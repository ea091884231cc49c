import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import type { Throttle } from '../api/index.ts';

const CHUNK_CHARS = 256 * 1024;
/** An answer that nobody reads keeps its tenant's other large answers waiting. */
const STALLED_AFTER_MS = 30_000;

/** Valid JSON, which is written as it stands. */
export class RawJson {
  constructor(readonly text: string) {}
}

/** The text of `JSON.stringify(value)`, in pieces. */
function* piecesOf(value: unknown): Generator<string> {
  if (value instanceof RawJson) return yield value.text;
  if (typeof value !== 'object' || value === null || 'toJSON' in value) return yield JSON.stringify(value) ?? 'null';
  const isList = Array.isArray(value);
  let separator = '';
  yield isList ? '[' : '{';
  for (const [key, inner] of Object.entries(value)) {
    if (inner === undefined && !isList) continue;
    yield isList ? separator : `${separator}${JSON.stringify(key)}:`;
    yield* piecesOf(inner);
    separator = ',';
  }
  yield isList ? ']' : '}';
}

export function stringify(value: unknown): string {
  return [...piecesOf(value)].join('');
}

async function* chunksOf(value: unknown, throttle: Throttle): AsyncGenerator<string> {
  let chunk = '';
  for (const piece of piecesOf(value)) {
    if ((chunk += piece).length < CHUNK_CHARS) continue;
    yield chunk;
    chunk = '';
    await throttle.wait();
  }
  yield chunk;
}

/** Serialises only as fast as the stream is read, so a large answer is never in memory twice, nor written in one go. */
export function streamJson(value: unknown, throttle: Throttle): Readable {
  return Readable.from(chunksOf(value, throttle), { objectMode: false });
}

export function sendStreamed(reply: FastifyReply, value: unknown, throttle: Throttle): FastifyReply {
  reply.raw.setTimeout(STALLED_AFTER_MS, () => reply.raw.destroy());
  return reply.send(streamJson(value, throttle));
}
