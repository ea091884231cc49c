import { createHash } from 'node:crypto';

/**
 * The first part of a webhook's path says how it is answered.
 *
 * - `quick`: 200 at once.
 * - `timed`: the same, and the time since the payload's stamp is noted.
 * - `slow`: 200 after `SLOW_MS`.
 * - `flaky`: 500 to the first attempt of each delivery, then 200. The time between the two is noted.
 * - `hanging`: never.
 */
export type Behaviour = 'quick' | 'timed' | 'slow' | 'flaky' | 'hanging';

export const SLOW_MS = 200;
export const STAMP = '"publishedMs":';

export interface ReceiverSettings {
  origins: number;
  tls?: { key: string; cert: string; ca: string; requestCert: boolean };
}

export interface Tally {
  /** Distinct pairs of webhook and `webhook-id` that were answered with 200. */
  delivered: number;
  lastDeliveredMs: number;
  duplicates: number;
  /** Requests that were left without an answer. */
  hung: number;
}

/** What the receiver is asked over IPC, and what it answers. */
export interface Answers {
  tally: Tally;
  timesMs: number[];
}

/** Derived, so that every webhook has its own and the receiver need not be told. */
export function secretOf(path: string): string {
  return `whsec_${createHash('sha256').update(path).digest('base64')}`;
}
