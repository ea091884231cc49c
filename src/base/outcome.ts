export type AttemptError =
  | 'HTTP_STATUS'
  | 'REDIRECT'
  | 'TIMEOUT'
  | 'DNS'
  | 'CONNECTION'
  | 'TLS'
  | 'PROTOCOL'
  | 'BLOCKED_ADDRESS'
  | 'HALTED'
  | 'FILTER';

/** What came of one request. A receiver's failure is an outcome, never an exception. */
export interface Outcome {
  /** 0 when there was no HTTP response. */
  status: number;
  /** Lower-case names. Safe to store: no NUL and no lone surrogate, here or in `body` and `error`. */
  headers: Record<string, string>;
  body: string | null;
  /** Null exactly when the status is 200 to 299. */
  errorCode: AttemptError | null;
  error: string | null;
  latencyMs: number;
}
