import type { Session } from '../../db/database.ts';

type Connection = Pick<Session, 'query'>;

export const LEASE_MS = 10_000;

const EXPIRY = `now() + interval '${LEASE_MS} milliseconds'`;

export async function registerWorker(connection: Connection, id: string): Promise<void> {
  await connection.query(`insert into worker (id, expires_at) values ($1, ${EXPIRY}) on conflict do nothing`, [id]);
}

const RENEW_WORKER = {
  name: 'renew-worker',
  text: `
    with reaped as (
      delete from worker
      where id in (select id from worker where $2 and id <> $1 and expires_at < now() for update skip locked)
      returning id
    )
    update worker set expires_at = ${EXPIRY} where id = $1
    returning array(select id from worker where not is_leaving and id not in (table reaped) order by id) as members,
      (select is_paused from setting where id) as "isPaused"`,
};

interface Renewal {
  /** The workers that share the lanes. */
  members: string[];
  isPaused: boolean;
}

/**
 * Extends the lease and, with `mayReap`, frees the lanes of workers whose lease has run out.
 * Null if this worker was itself taken for dead.
 */
export async function renewWorker(connection: Connection, id: string, mayReap: boolean): Promise<Renewal | null> {
  const [renewal] = await connection.query<Renewal>(RENEW_WORKER, [id, mayReap]);
  return renewal ?? null;
}

export async function markLeaving(connection: Connection, id: string): Promise<void> {
  await connection.query('update worker set is_leaving = true where id = $1', [id]);
}

export async function removeWorker(connection: Connection, id: string): Promise<void> {
  await connection.query('delete from worker where id = $1', [id]);
}
