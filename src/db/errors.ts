import { codeOf, messageOf } from '../base/errors.ts';

export function isDeadlock(error: unknown): boolean {
  return codeOf(error) === '40P01';
}

export function isUniqueViolation(error: unknown): boolean {
  return codeOf(error) === '23505';
}

/** For an error while connecting. Postgres and PgBouncer say so, or a pooler keeps the first query waiting. */
export function isOutOfConnections(error: unknown): boolean {
  return (
    codeOf(error) === '53300' ||
    /no more connections allowed|max clients|query_wait_timeout|Query read timeout/i.test(messageOf(error))
  );
}

// Connection errors, lack of resources, shutdown, I/O errors, a read-only server, and the socket's own errors.
const UNAVAILABLE_CODE = /^(08|53|57|58|25006|25P03|E[A-Z_]{3,}$)/;
// pg and TypeORM give these no code.
const UNAVAILABLE_MESSAGE =
  /Connection terminated|timeout exceeded when trying to connect|timeout expired|Query read timeout|is not queryable|Query runner already released|pool after calling end/;

/** Whether the database is away or refuses work, as opposed to an error in the statement. */
export function isUnavailable(error: unknown): boolean {
  return UNAVAILABLE_CODE.test(codeOf(error)) || UNAVAILABLE_MESSAGE.test(messageOf(error));
}
