export type AttemptError =
  | 'HTTP_STATUS'
  | 'REDIRECT'
  | 'TIMEOUT'
  | 'DNS'
  | 'CONNECTION'
  | 'TLS'
  | 'PROTOCOL'
  | 'BLOCKED_ADDRESS'
  | 'OAUTH2'
  | 'BROKER'
  | 'TOO_LARGE'
  | 'HALTED'
  | 'FILTER'
  | 'TRANSFORM';

/** Whether a log entry with this code stands for no request. */
export function isUnsent(errorCode: AttemptError | null): boolean {
  return errorCode === 'HALTED' || errorCode === 'FILTER' || errorCode === 'TRANSFORM';
}

/** What came of one request. A receiver's failure is an outcome, never an exception. */
export interface Outcome {
  /** 0 when there was no answer. A broker's answer has the HTTP status that means the same. */
  status: number;
  /** Lower-case names. Safe to store: no NUL and no lone surrogate, here or in `body` and `error`. */
  headers: Record<string, string>;
  body: string | null;
  /** Null exactly when the status is 200 to 299. */
  errorCode: AttemptError | null;
  error: string | null;
  latencyMs: number;
}
