import { createReadStream } from 'node:fs';
import { messageOf } from '../../base/errors.ts';
import { CommandError } from './errors.ts';

/* Each function takes the path that the user gave, in which `-` is standard input. */

const MAX_BYTES = 32 * 1024 * 1024;

export function nameOfInput(path: string): string {
  return path === '-' ? 'standard input' : path;
}

export async function* readBytes(path: string): AsyncGenerator<Buffer> {
  try {
    yield* path === '-' ? process.stdin : createReadStream(path);
  } catch (error) {
    throw new CommandError(`Cannot read ${nameOfInput(path)}: ${messageOf(error)}`);
  }
}

export interface Line {
  /** From 1. */
  number: number;
  text: string;
}

/** Every line, blank ones too, without its ending or a byte order mark. It holds one line in memory. */
export async function* readLines(path: string): AsyncGenerator<Line> {
  // Strict, because a payload in which a bad byte had been replaced would no longer be the user's.
  const utf8 = new TextDecoder('utf-8', { fatal: true });
  let number = 1;
  let parts: Buffer[] = [];
  let bytes = 0;
  const refuse = (problem: string): never => {
    throw new CommandError(`Line ${number} of ${nameOfInput(path)} ${problem}`);
  };
  const takeLine = (): Line => {
    const line = Buffer.concat(parts);
    [parts, bytes] = [[], 0];
    try {
      return { text: utf8.decode(line).replace(/\r+$/, ''), number: number++ };
    } catch {
      return refuse('is not UTF-8 text. Save the file as UTF-8.');
    }
  };
  for await (const chunk of readBytes(path)) {
    let start = 0;
    for (let end; (end = chunk.indexOf(0x0a, start)) !== -1; start = end + 1) {
      parts.push(chunk.subarray(start, end));
      yield takeLine();
    }
    parts.push(chunk.subarray(start));
    bytes += chunk.length - start;
    if (bytes > MAX_BYTES) refuse('is longer than 32 MB.');
  }
  if (bytes > 0) yield takeLine();
}

/** A whole file, unchanged but for a byte order mark. */
export async function readText(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of readBytes(path)) {
    chunks.push(chunk);
    if ((bytes += chunk.length) > MAX_BYTES) throw new CommandError(`${nameOfInput(path)} is larger than 32 MB.`);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new CommandError(`${nameOfInput(path)} is not UTF-8 text. Save it as UTF-8.`);
  }
}
