import type { CallOptions } from './http.ts';

export interface PollOptions extends CallOptions {
  /** The `cursor` of the last page that you dealt with. Default: the last that the service was given. */
  after?: string;
  /** In place of `after`: start over at this time. */
  since?: Date | string;
}

export interface PolledEvent {
  id: string;
  type: string;
  createdAt: string;
  messageId: string | null;
  orderingKey: string | null;
  channels: string[];
  /** JSON text, exactly as it was published. */
  payload: string;
}

export interface PollPage {
  events: PolledEvent[];
  /** Withheld, since the webhook's filter could not decide on them. */
  undecided: { id: string; type: string; error: string }[];
  cursor: string;
}

/** Below the client's default timeout, and that of most proxies. */
const WAIT_SECONDS = 25;

/** Waits for less than `timeoutMs`, so that having nothing to read is not taken for a lost connection. */
export function pollPath({ after, since }: PollOptions, timeoutMs: number): string {
  const wait = Math.min(WAIT_SECONDS, Math.floor(timeoutMs / 1200));
  const query = new URLSearchParams({ wait: String(wait), payloadAsText: 'true' });
  if (after) query.set('after', after);
  else if (since) query.set('since', typeof since === 'string' ? since : since.toISOString());
  return `/v1/poll?${query.toString()}`;
}
