import type { ErrorCode } from '../base/errors.ts';

/** The service's codes, one for an answer that never came, and those that GraphQL gives a faulty operation. */
export type HookwrightErrorCode = ErrorCode | 'NETWORK_ERROR' | 'INTERNAL_SERVER_ERROR' | (string & {});

export class HookwrightError extends Error {
  override readonly name = 'HookwrightError';
  /** Of the HTTP response, if there was one. */
  readonly status?: number;

  constructor(
    readonly code: HookwrightErrorCode,
    message: string,
    { status, cause }: { status?: number; cause?: unknown } = {},
  ) {
    super(message, cause === undefined ? {} : { cause });
    this.status = status;
  }

  /** Whether the same call may succeed later. Of the limits, only that on the rate of requests answers 429. */
  get isTemporary(): boolean {
    return this.code === 'UNAVAILABLE' || this.code === 'NETWORK_ERROR' || this.status === 429;
  }
}

export interface ErrorEntry {
  message: string;
  extensions?: Record<string, unknown>;
}

export function errorOf({ message, extensions }: ErrorEntry, status?: number): HookwrightError {
  return new HookwrightError(String(extensions?.code ?? 'BAD_REQUEST'), message, { status });
}
