import { badInput, messageOf, Refusal } from '../../base/errors.ts';
import { parseEventLine, parsePayloadLine } from '../../base/event-lines.ts';
import type { Limits } from '../../base/limits.ts';
import type { Work } from '../../base/time-slices.ts';
import type { PublishInput } from '../../schema/events.ts';
import { decode } from '../admission.ts';
import { checkEnvelopeSize } from './publish-input.ts';

const NEWLINE = 0x0a;

export interface Batch {
  inputs: PublishInput[];
  /** The number of each input's line. */
  lines: number[];
}

function parseLine(name: string, line: string, type: string | undefined): PublishInput {
  try {
    return type === undefined ? parseEventLine(line) : parsePayloadLine(line, type);
  } catch (error) {
    throw badInput(name, messageOf(error));
  }
}

/**
 * Reads JSON Lines as `publish --file` does. `shared` fills in what a line leaves out. With a `type` in it each line is
 * a payload, and its `idempotencyKey`, with an event's place, makes the key of an event that has no id of its own.
 */
export function* readBatch(body: Buffer, shared: Partial<PublishInput>, limits: Limits): Work<Batch> {
  const { inputs, lines }: Batch = { inputs: [], lines: [] };
  const { idempotencyKey: run, ...defaults } = shared;
  for (let number = 1, start = 0, end; start < body.length; number++, start = end + 1) {
    yield;
    const name = `Line ${number}`;
    end = body.indexOf(NEWLINE, start);
    if (end === -1) end = body.length;
    checkEnvelopeSize(name, end - start, limits);
    const line = decode(name, body.subarray(start, end)).trim();
    if (!line) continue;
    if (inputs.length === limits.batchEvents)
      throw new Refusal(
        'LIMIT_EXCEEDED',
        `${name}: is past the limit of ${limits.batchEvents} events. Split the batch.`,
      );
    const own = Object.entries(parseLine(name, line, shared.type)).filter(([, value]) => value != null);
    const input = { ...defaults, ...Object.fromEntries(own) } as PublishInput;
    if (run != null && input.messageId == null) input.idempotencyKey ??= `${run}:${inputs.length + 1}`;
    inputs.push(input);
    lines.push(number);
  }
  return { inputs, lines };
}

/** A refusal of `publishBatch` names an input by its index, but the caller wrote lines. */
export function namingLine(error: unknown, { lines }: Batch): unknown {
  if (!(error instanceof Refusal)) return error;
  // The fields of a lone input are named without an index.
  const field = lines.length === 1 ? /^(?:inputs\[(0)\]\.)?(?=\S+: )/ : /^inputs\[(\d+)\]\./;
  return new Refusal(
    error.code,
    error.message.replace(field, (_, index = 0) => `Line ${lines[Number(index)]}: `),
  );
}
