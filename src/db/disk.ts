import { codeOf } from '../base/errors.ts';
import type { Session } from './database.ts';

const DISK_FULL = '53100';

/** Spills a megabyte to a temporary file beside the tables. That needs no right, and leaves no log or dead rows. */
const SPILL = `
  set local work_mem = '64kB';
  set local temp_tablespaces = '';
  select count(*) from unnest(array_fill(repeat('x', 1000), array[1000]))`;

/** Postgres has no function that tells the free space, so this tries to use some. */
export function isDiskFull(session: Pick<Session, 'query'>): Promise<boolean> {
  return session.query(SPILL).then(
    () => false,
    (error: unknown) => codeOf(error) === DISK_FULL,
  );
}
