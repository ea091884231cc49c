import { createSourceEventStream, execute, type ExecutionArgs, type ExecutionResult } from 'graphql';
import { Answer, type Quota } from '../api/index.ts';
import type { Context } from '../resolvers/context.ts';
import { SMALL_REQUEST_BYTES } from './json-limits.ts';

/** A parsed document takes about a hundred times the memory of its text, unless most of that is one string. */
const DOCUMENT_CHARS_PER_SUBSCRIPTION = 512;
const MOST_FOR_DOCUMENT = 500;

/** One query, mutation or subscription on a WebSocket, and its part of its tenant's quota. */
export class SocketOperation {
  private readonly quota: Quota;
  private readonly uncount: () => void;

  /** An operation keeps its message and its document for as long as it lasts, so a long one counts as several. */
  constructor(
    readonly context: Context,
    query: string,
    private readonly cost: number,
    messageBytes: number,
  ) {
    const forDocument = Math.min(MOST_FOR_DOCUMENT, Math.ceil(query.length / DOCUMENT_CHARS_PER_SUBSCRIPTION));
    this.quota = context.quota;
    this.uncount = this.quota.subscriptions.open(
      Math.max(1, forDocument, Math.ceil(messageBytes / SMALL_REQUEST_BYTES)),
    );
  }

  /** The answer counts against the tenant until the next is asked for or the operation ends, which is once it is sent. */
  async execute(args: ExecutionArgs): Promise<ExecutionResult> {
    const { context, quota } = this;
    const { answerBytes, requestBytes } = context.deps.limits;
    // A message is made in one piece, so it cannot be as large as an HTTP response.
    const answer = (context.answer = new Answer(quota, Math.min(answerBytes, requestBytes)));
    await answer.reserveFields(this.cost);
    const result = await execute(args);
    await answer.reserveCopies();
    if (answer.isLarge) await quota.throttle.wait();
    return result;
  }

  /** As graphql's own `subscribe`, but each update waits for its tenant's throttle and is an answer of its own. */
  async subscribe(args: ExecutionArgs): Promise<AsyncIterableIterator<ExecutionResult> | ExecutionResult> {
    const source = await createSourceEventStream(args);
    if (!(Symbol.asyncIterator in source)) return source;
    const rows = source[Symbol.asyncIterator]();
    const updates: AsyncIterableIterator<ExecutionResult> = {
      next: async () => {
        this.context.answer?.release();
        const row = await rows.next();
        if (row.done) return row;
        await this.quota.throttle.wait();
        return { done: false, value: await this.execute({ ...args, rootValue: row.value }) };
      },
      return: async () => {
        this.context.answer?.release();
        await rows.return?.();
        return { done: true, value: undefined };
      },
      [Symbol.asyncIterator]: () => updates,
    };
    return updates;
  }

  end(): void {
    this.context.answer?.release();
    this.uncount();
  }
}
