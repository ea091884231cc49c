import { pino, type DestinationStream, type Logger } from 'pino';
import { messageOf } from '../base/errors.ts';

/** Database errors carry their statement's values, such as payloads, so only these fields of an error are logged. */
function describe(error: unknown): object {
  const { name, code, stack } = (error ?? {}) as Partial<NodeJS.ErrnoException>;
  return { type: name, message: messageOf(error), code, stack };
}

/** JSON lines. They go to standard error, which leaves standard output to what a command prints. */
export function createLog(level: string, destination: DestinationStream = pino.destination(2)): Logger {
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino(
    { level, formatters, timestamp: pino.stdTimeFunctions.isoTime, serializers: { err: describe } },
    destination,
  );
}
