export type ErrorCode =
  | 'UNAUTHENTICATED'
  | 'FORBIDDEN'
  | 'NOT_FOUND'
  | 'BAD_USER_INPUT'
  | 'CONFLICT'
  | 'LIMIT_EXCEEDED'
  | 'UNAVAILABLE'
  | 'CURSOR_LOST'
  | 'UPDATES_MISSED';

/** An operation that we decline. The message is written for the caller and says what to change. */
export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }

  /** The path of the input at fault, such as `notifyEmails[1]`. A message about one input begins with it. */
  get field(): string | undefined {
    return /^([a-z]\w*(?:[.[][^\s:]+)?): /.exec(this.message)?.[1];
  }
}

/** `problem` continues the sentence after the field's name, and gives the cure. */
export function badInput(field: string, problem: string): Refusal {
  return new Refusal('BAD_USER_INPUT', `${field}: ${problem}`);
}

/** A problem in the settings or environment that the operator must fix. Shown without a stack trace. */
export class SetupError extends Error {}

export function messageOf(error: unknown): string {
  return (error as Partial<Error> | null | undefined)?.message || String(error);
}

/** The SQLSTATE or system error code. TypeORM copies it onto the errors that it wraps. */
export function codeOf(error: unknown): string {
  return String((error as { code?: unknown } | null | undefined)?.code ?? 'UNKNOWN');
}
