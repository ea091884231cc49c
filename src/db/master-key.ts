import { SetupError } from '../base/errors.ts';
import type { Session } from './database.ts';

const ROWS_AT_ONCE = 1000;

/** As much of a `Vault` as a rotation needs. */
interface Sealer {
  fingerprint: string;
  prefix: Buffer;
  seal(value: unknown, context: string): Buffer;
  open(sealed: Buffer, context: string): unknown;
}

/** Of the master key that sealed this database's secrets. Null before the first start. */
export async function fingerprintInUse(session: Session): Promise<string | null> {
  const [table] = await session.query(`select where to_regclass('hookwright.setting') is not null`);
  const [row] = table ? await session.query<{ key_fingerprint: string }>('select key_fingerprint from setting') : [];
  return row?.key_fingerprint ?? null;
}

/** Keeps every other process from starting until this transaction ends, and refuses if one is already connected. */
export async function lockOutOthers(session: Session): Promise<void> {
  const refuseOthers = async (): Promise<void> => {
    await session.query('select pg_stat_clear_snapshot()');
    const [other] = await session.query(
      `select from pg_stat_activity
       where datname = current_database() and pid <> pg_backend_pid()
         and (application_name like 'hookwright%' or application_name = current_setting('application_name'))`,
    );
    if (other) throw new SetupError('Another Hookwright process is connected to the database. Stop them all first.');
  };
  // Asked before locking too, so that a running service is not held up only to be told so.
  await refuseOthers();
  await session.query('lock table setting, webhook');
  await refuseOthers();
}

/** Seals every webhook's credentials with `next`, and makes that the database's key. Returns how many there were. */
export async function reseal(
  session: Session,
  current: Sealer,
  next: Sealer,
  onProgress: (webhooks: number) => void,
): Promise<number> {
  await session.query('alter table webhook drop constraint if exists sealed_with_master_key');
  let done = 0;
  for (let after = ''; ;) {
    const rows = await session.query<{ id: string; credentials: Buffer }>(
      `select id, credentials from webhook where id > $1 order by id limit ${ROWS_AT_ONCE}`,
      [after],
    );
    if (rows.length === 0) break;
    await session.query(
      `update webhook set credentials = sealed from unnest($1::text[], $2::bytea[]) as given (id, sealed)
       where webhook.id = given.id`,
      [rows.map(({ id }) => id), rows.map(({ id, credentials }) => next.seal(current.open(credentials, id), id))],
    );
    after = rows.at(-1)!.id;
    onProgress((done += rows.length));
  }
  // A process that was cut off from the database during the rotation may come back with the old key.
  await session.query(
    `alter table webhook add constraint sealed_with_master_key
     check (substring(credentials for ${next.prefix.length}) = decode('${next.prefix.toString('hex')}', 'hex'))`,
  );
  await session.query('update setting set key_fingerprint = $1', [next.fingerprint]);
  return done;
}
