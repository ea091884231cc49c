import { GraphQLError, type GraphQLFormattedError } from 'graphql';
import type { Logger } from 'pino';
import { Refusal, type ErrorCode } from '../base/errors.ts';
import { isUnavailable } from '../db/errors.ts';
import type { Meters } from '../queue/index.ts';

const STATUS_BY_CODE: Record<string, number> = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  LIMIT_EXCEEDED: 429,
  INTERNAL_SERVER_ERROR: 500,
  UNAVAILABLE: 503,
};

const QUOTED_INPUT = /got invalid value .*?((?: at "[^"]*")?; (?=[A-Z"]))/s;
const INVALID_VARIABLE = /^Variable "\$(\w+)" is invalid(?: at "(?:input\.)?([^"]*)")?/;

export interface ErrorDeps {
  log: Logger;
  meters: Pick<Meters, 'refusals'>;
}

interface Explanation {
  code: ErrorCode | 'INTERNAL_SERVER_ERROR';
  message: string;
}

/** What a caller may be told of an error. The text of an unforeseen one could hold anything, so it is only logged. */
function explanationOf(error: unknown, { log }: ErrorDeps): Explanation {
  if (error instanceof Refusal) return { code: error.code, message: error.message };
  if (isUnavailable(error)) {
    const message =
      'The database is not available, and the outcome is unknown. Send again, with the same idempotency key if any.';
    return { code: 'UNAVAILABLE', message };
  }
  log.error({ err: error }, 'A request failed');
  return { code: 'INTERNAL_SERVER_ERROR', message: "Something went wrong on our side. The server's log says what." };
}

export function explain(error: unknown, deps: ErrorDeps): Explanation {
  const explanation = explanationOf(error, deps);
  deps.meters.refusals.inc({ code: explanation.code });
  return explanation;
}

export function statusOf(code: string): number {
  return STATUS_BY_CODE[code] ?? 400;
}

/** Names the input at fault, so that a form can show the error beside it. */
function withField(error: GraphQLFormattedError, field: string | undefined): GraphQLFormattedError {
  return field ? { ...error, extensions: { ...error.extensions, field } } : error;
}

/** Errors that GraphQL itself raises about the operation keep their code. */
export function formatError(formatted: GraphQLFormattedError, error: unknown, deps: ErrorDeps): GraphQLFormattedError {
  let cause = error;
  while (cause instanceof GraphQLError && cause.originalError) cause = cause.originalError;
  // GraphQL quotes a whole input in which one field is wrong, and that may hold a secret or a megabyte.
  if (cause instanceof GraphQLError) {
    const message = formatted.message.replace(QUOTED_INPUT, 'is invalid$1');
    const [, variable, path] = INVALID_VARIABLE.exec(message) ?? [];
    return withField({ ...formatted, message }, path ?? variable);
  }
  const { code, message } = explain(cause, deps);
  return withField({ ...formatted, message, extensions: { code } }, cause instanceof Refusal ? cause.field : undefined);
}
