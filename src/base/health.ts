/** A webhook's run of failures. It opens at a failed attempt and closes at the next success or on `enable`. */
export interface Incident {
  sinceMs: number;
  lastFailureMs: number;
  /** Failed attempts in a row. */
  failures: number;
  /** Distinct deliveries that have failed in it. */
  deliveries: number;
  /** Whether a notice has told anyone of it. */
  isAnnounced: boolean;
}

/** What policies remember about a webhook from one attempt to the next. Plain JSON. */
export interface Health {
  incident: Incident | null;
  /** When the last "failing" notice was raised. */
  noticedMs: number | null;
  /** True from a "failing" notice until the next success; `enable` does not clear it. */
  isAwaitingSuccess: boolean;
  /** The receiver asked, with Retry-After, for no requests before this time. */
  slowedUntilMs: number | null;
}

export const HEALTHY: Health = { incident: null, noticedMs: null, isAwaitingSuccess: false, slowedUntilMs: null };
