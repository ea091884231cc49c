import { Pool, type Dispatcher } from 'undici';
import type { Lifetime } from './lifetime.ts';

/** Past this, calls wait in the load generator. That wait is still part of their latency. */
const MAX_CONNECTIONS = 256;

export interface Reply {
  status: number;
  /** Names and values in turn. */
  headers: Buffer[];
  text: string;
}

/** One request through undici's lowest and fastest interface, which makes no streams. */
export function exchange(dispatcher: Dispatcher, options: Dispatcher.DispatchOptions): Promise<Reply> {
  const reply: Reply = { status: 0, headers: [], text: '' };
  const chunks: Buffer[] = [];
  return new Promise((resolve, reject) =>
    dispatcher.dispatch(options, {
      onConnect() {},
      onHeaders(status, headers) {
        reply.status = status;
        reply.headers = headers;
        return true;
      },
      onData(chunk) {
        chunks.push(chunk);
        return true;
      },
      onComplete() {
        reply.text = Buffer.concat(chunks).toString();
        resolve(reply);
      },
      onError: reject,
    }),
  );
}

export class JsonClient {
  private readonly pool: Pool;
  private readonly headers: Record<string, string>;

  constructor(lifetime: Lifetime, origin: string, headers: Record<string, string> = {}) {
    this.pool = new Pool(origin, { connections: MAX_CONNECTIONS });
    this.headers = { 'content-type': 'application/json', ...headers };
    lifetime.defer(() => this.pool.destroy());
  }

  post<Answer>(path: string, value: unknown): Promise<Answer> {
    return this.postText(path, JSON.stringify(value), 200);
  }

  async postText<Answer>(path: string, body: string, expectedStatus: number): Promise<Answer> {
    const { pool, headers } = this;
    const { status, text } = await exchange(pool, { method: 'POST', path, headers, body });
    if (status !== expectedStatus) throw new Error(`${path} answered ${status}: ${text.slice(0, 300)}`);
    return JSON.parse(text) as Answer;
  }
}
