import { errorOf, HookwrightError, type ErrorEntry } from './errors.ts';
import type { CallOptions, Http } from './http.ts';

export interface SubscribeOptions extends CallOptions {
  /** Called once the service has taken the subscription up. What changes from then on is not missed. */
  onReady?(): void;
}

const NORMAL_CLOSE_CODE = 1000;
const FORBIDDEN_CLOSE_CODE = 4403;
const TRY_AGAIN_LATER_CLOSE_CODE = 1013;
/** A WebSocket cannot be told to wait, so updates pile up while the caller's loop is busy. */
const MAX_UNREAD_UPDATES = 100_000;
const MAX_UNREAD_CHARS = 64 * 1024 * 1024;
/** Proxies close a socket that stays silent. */
const PING_EVERY_MS = 20_000;
/** graphql-ws waits without end for a handshake, and for the answer to a ping. */
const LOST_AFTER_MS = 3 * PING_EVERY_MS;

function explain(error: unknown, url: string): HookwrightError {
  if (error instanceof HookwrightError) return error;
  if (Array.isArray(error)) return errorOf(error[0] as ErrorEntry);
  const { code, reason } = error as { code?: unknown; reason?: unknown };
  if (code === TRY_AGAIN_LATER_CLOSE_CODE)
    return new HookwrightError('LIMIT_EXCEEDED', String(reason), { status: 429 });
  if (code === FORBIDDEN_CLOSE_CODE) {
    return new HookwrightError('UNAUTHENTICATED', 'This key is not known, or no longer works.');
  }
  return new HookwrightError('NETWORK_ERROR', `The WebSocket to ${url} was lost, or never opened.`, { cause: error });
}

/**
 * The `data` of each update, over a socket of its own. It never reconnects, because that would hide a gap: it throws,
 * and the caller reads the current state and subscribes again. An abort ends it quietly.
 */
export async function* subscribe<Data>(
  http: Http,
  query: string,
  variables: object | undefined,
  { signal, onReady }: SubscribeOptions,
): AsyncGenerator<Data> {
  const { createClient } = await import('graphql-ws');
  // Node has no WebSocket of its own before version 22.
  const webSocketImpl = (globalThis as { WebSocket?: unknown }).WebSocket ?? (await import('ws')).default;
  if (signal?.aborted) return;
  const client = createClient({
    url: `${http.url.replace('http', 'ws')}/graphql`,
    connectionParams: { authorization: http.authorization },
    webSocketImpl,
    retryAttempts: 0,
    keepAlive: PING_EVERY_MS,
  });
  const updates = client.iterate<Data>({ query, variables: { ...variables } });
  // Unlike `return`, this also ends the wait for a socket that is still opening.
  const end = (cause: unknown): void => void updates.throw?.(cause);
  let silence: ReturnType<typeof setTimeout> | undefined;
  const awaitMessage = (): void => {
    clearTimeout(silence);
    silence = setTimeout(() => end(new Error(`Nothing came for ${LOST_AFTER_MS} ms`)), LOST_AFTER_MS);
  };
  awaitMessage();
  const unread = { updates: 0, chars: 0 };
  const count = (update: unknown, step: 1 | -1): void => {
    unread.updates += step;
    unread.chars += step * JSON.stringify(update).length;
  };
  const stopListening = client.on('message', (message) => {
    awaitMessage();
    if (message.type !== 'next') return;
    count(message.payload, 1);
    if (unread.updates <= MAX_UNREAD_UPDATES && unread.chars <= MAX_UNREAD_CHARS) return;
    const problem =
      'Updates came faster than your loop took them, and later ones are missed. Read again and resubscribe.';
    end(new HookwrightError('UPDATES_MISSED', problem));
  });
  client.on('closed', (event) => {
    // After this one code graphql-ws would connect again, whatever `retryAttempts` says.
    if ((event as { code: number }).code === NORMAL_CLOSE_CODE) end(event);
  });
  signal?.addEventListener('abort', end);
  // Operations on one socket start in order, so the answer to a second one shows that the first is in place.
  if (onReady) client.subscribe({ query: '{ me { id } }' }, { next: () => onReady(), error() {}, complete() {} });
  try {
    for await (const update of updates) {
      count(update, -1);
      const { data, errors } = update;
      if (errors?.[0]) throw errorOf(errors[0]);
      yield data as Data;
    }
  } catch (error) {
    if (!signal?.aborted) throw explain(error, http.url);
  } finally {
    signal?.removeEventListener('abort', end);
    stopListening();
    clearTimeout(silence);
    // Not awaited, since it waits for a handshake that may never end.
    void Promise.allSettled([client.dispose()]);
  }
}
