import { messageOf } from '../../base/errors.ts';
import { HookwrightError, type Hookwright } from '../../client/index.ts';
import { asCommandError, CommandError } from '../shared/errors.ts';
import { nameOfInput, readLines } from '../shared/input.ts';
import { count } from '../shared/output.ts';
import { withProgress } from '../shared/progress.ts';
import { Batcher, LineRefused } from './batcher.ts';
import { parseEventLine, parsePayloadLine, type LineEvent } from '../../base/event-lines.ts';

/** For the lines that do not have their own. */
export type SharedFields = Pick<LineEvent, 'tenantId' | 'orderingKey' | 'channels' | 'traceparent'>;

export interface FileJob extends SharedFields {
  path: string;
  /** With the place of an event in the file, it makes the idempotency key of one that has neither that nor a message id. */
  run: string;
  /** Given, each line is a payload of this type. */
  type?: string;
}

export interface FileResult {
  tally: Batcher['tally'];
  /** Why it stopped short, with what was published and how to go on. */
  failure?: CommandError;
}

async function readInto(batcher: Batcher, job: FileJob): Promise<void> {
  // Events are counted and not lines, so that a blank line added or removed changes no key.
  let place = 0;
  for await (const { number, text } of readLines(job.path)) {
    const line = text.trim();
    if (!line) continue;
    let event: LineEvent;
    try {
      event = job.type === undefined ? parseEventLine(line) : parsePayloadLine(line, job.type);
    } catch (error) {
      throw new LineRefused(number, messageOf(error));
    }
    place++;
    event.tenantId ??= job.tenantId;
    event.orderingKey ??= job.orderingKey;
    event.channels ??= job.channels;
    event.traceparent ??= job.traceparent;
    if (event.messageId === undefined) event.idempotencyKey ??= `${job.run}:${place}`;
    await batcher.add({ line: number, event });
  }
}

function explain(error: unknown, { path, run }: FileJob, lastLine: number): CommandError {
  const cause =
    error instanceof LineRefused
      ? new CommandError(`Line ${error.line} of ${nameOfInput(path)} ${error.message}`)
      : asCommandError(error);
  if (!cause) throw error;
  const isCertain = !(error instanceof HookwrightError) || error.code === 'UNAUTHENTICATED';
  if (lastLine === 0 && isCertain) return new CommandError(`${cause.message}\nNothing was published.`);
  const done = lastLine === 0 ? 'No line is known to be published' : `Everything up to line ${lastLine} is published`;
  const rest = isCertain ? 'nothing after it' : 'the batch that was under way may be';
  const again = `Leave the published lines as they are, and run this again with --run ${run}: it will skip them.`;
  return new CommandError(`${cause.message}\n${done}, and ${rest}. ${again}`, cause.exitCode);
}

/** Publishes a JSON Lines file in its order, up to the first line that cannot be published. */
export function publishFile(client: Hookwright, job: FileJob): Promise<FileResult> {
  return withProgress(async (report) => {
    const batcher = new Batcher(client, (events) => report(`${count(events, 'event')} done`));
    const { tally } = batcher;
    try {
      await Promise.race([readInto(batcher, job), batcher.failed]).finally(() => batcher.finish());
      return { tally };
    } catch (error) {
      return { tally, failure: explain(error, job, tally.lastLine) };
    }
  });
}
