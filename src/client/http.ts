import { errorOf, HookwrightError, type ErrorEntry } from './errors.ts';

export interface HttpOptions {
  /** Where the service is, such as `https://webhooks.example.com`. */
  url: string;
  /** An API key. */
  key: string;
  /** How long one request may take. Default: 30 seconds. */
  timeoutMs?: number;
  /** How many times a call that is safe to repeat is sent again. Default: 6, which spans 6 to 13 seconds. */
  retries?: number;
  /** The longest wait before the first retry. It doubles each time, up to 10 seconds. Default: 200. */
  retryDelayMs?: number;
  fetch?: typeof fetch;
}

export interface CallOptions {
  signal?: AbortSignal;
}

const MAX_DELAY_MS = 10_000;

export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener('abort', wake);
    if (signal?.aborted) wake();
  });
}

/** Takes the address of the GraphQL endpoint too, since that is what people have at hand. */
function baseUrlOf(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url.origin + url.pathname.replace(/(\/graphql)?\/*$/, '');
  throw new HookwrightError('BAD_USER_INPUT', 'url: must start with http:// or https://, as in http://127.0.0.1:4000.');
}

/** Requests to one service with one key. */
export class Http {
  readonly url: string;
  readonly authorization: string;

  constructor(private readonly options: HttpOptions) {
    this.url = baseUrlOf(options.url);
    const key = options.key?.trim() ?? '';
    if (!/^[!-~]+$/.test(key)) {
      throw new HookwrightError('BAD_USER_INPUT', 'key: must be an API key, which is ASCII with no spaces.');
    }
    this.authorization = `Bearer ${key}`;
  }

  /** The `data` of one operation, sent once. */
  async post<Data>(query: string, variables: object | undefined, { signal }: CallOptions): Promise<Data> {
    const { status, text } = await this.exchange('/graphql', signal, JSON.stringify({ query, variables }));
    const { data, errors } = parseAnswer(text);
    if (errors?.[0] || !data) throw this.refusal(status, errors);
    return data as Data;
  }

  /** The JSON object at `path`, asked for once. */
  async getJson<Data>(path: string, { signal }: CallOptions): Promise<Data> {
    const { status, text } = await this.exchange(path, signal);
    const answer = parseAnswer(text);
    if (status !== 200 || Object.keys(answer).length === 0) throw this.refusal(status, answer.errors);
    return answer as Data;
  }

  get timeoutMs(): number {
    return this.options.timeoutMs ?? 30_000;
  }

  private exchange(path: string, signal?: AbortSignal, body?: string): Promise<{ status: number; text: string }> {
    const { timeoutMs } = this;
    // Not AbortSignal.timeout, whose timer outlives the call.
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(new Error(`waited ${timeoutMs} ms`)), timeoutMs);
    return this.reach(signal, async () => {
      const response = await this.fetch(path, signal ? AbortSignal.any([signal, late.signal]) : late.signal, body);
      return { status: response.status, text: await response.text() };
    }).finally(() => clearTimeout(timer));
  }

  /** A response whose body is still to be read, for as long as that takes. */
  async get(path: string, { signal }: CallOptions): Promise<Response> {
    const response = await this.reach(signal, () => this.fetch(path, signal));
    if (response.ok) return response;
    throw this.refusal(response.status, parseAnswer(await response.text()).errors);
  }

  /** Repeats `send` after a temporary failure. Unless it `isRepeatable`, only after a rate limit refused it. */
  async retrying<Result>(send: () => Promise<Result>, isRepeatable: boolean, { signal }: CallOptions): Promise<Result> {
    const { retries = 6, retryDelayMs = 200 } = this.options;
    for (let retry = 0; ; retry++) {
      try {
        return await send();
      } catch (error) {
        const mayRetry = error instanceof HookwrightError && (isRepeatable ? error.isTemporary : error.status === 429);
        if (!mayRetry || retry >= retries) throw error;
      }
      await sleep(Math.min(retryDelayMs * 2 ** retry, MAX_DELAY_MS) * (0.5 + Math.random() / 2), signal);
    }
  }

  private fetch(path: string, signal?: AbortSignal, body?: string): Promise<Response> {
    // A browser's fetch refuses to be called as a method of another object.
    const { fetch: send = fetch } = this.options;
    const headers = { authorization: this.authorization, ...(body && { 'content-type': 'application/json' }) };
    return send(this.url + path, { method: body ? 'POST' : 'GET', headers, body, signal });
  }

  private async reach<Result>(signal: AbortSignal | undefined, request: () => Promise<Result>): Promise<Result> {
    try {
      return await request();
    } catch (cause) {
      signal?.throwIfAborted();
      const { message, cause: inner } = cause as Error & { cause?: { message?: string; code?: string } };
      const reason = inner?.message || inner?.code || message;
      throw new HookwrightError('NETWORK_ERROR', `No answer from ${this.url} (${reason}).`, { cause });
    }
  }

  private refusal(status: number, errors?: ErrorEntry[]): HookwrightError {
    if (errors?.[0]) return errorOf(errors[0], status);
    // A proxy in front of the service answers in its own words.
    if (status >= 500) return new HookwrightError('UNAVAILABLE', `${this.url} answered ${status}.`, { status });
    const code = status === 413 || status === 429 ? 'LIMIT_EXCEEDED' : 'BAD_RESPONSE';
    const message = `${this.url} answered ${status}, and not as Hookwright's API does. Check the URL, and any proxy.`;
    return new HookwrightError(code, message, { status });
  }
}

function parseAnswer(text: string): { data?: unknown; errors?: ErrorEntry[] } {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}
