import pg from 'pg';
import type { Session } from '../database.ts';
import type { Table } from './format.ts';

/** Made again by migrating, or by the processes that they describe. */
const LEFT_OUT = ['migration', 'agenda_jobs', 'worker', 'lane'];

/** Copying takes as long as it takes. */
export const COPY_SETTINGS = `
  set local statement_timeout = 0;
  set local idle_in_transaction_session_timeout = 0;`;

export const quoted = (name: string): string => `hookwright.${pg.escapeIdentifier(name)}`;

export function copyTarget({ table, columns }: Table): string {
  return `${quoted(table)} (${columns.map(pg.escapeIdentifier).join()})`;
}

/** Whatever tables the schema has, so that a later migration's are covered too. */
export function listTables(session: Session): Promise<Table[]> {
  return session.query<Table>(
    `select relname as table, array_agg(attname::text order by attnum) as columns
     from pg_class join pg_attribute on attrelid = pg_class.oid
     where relnamespace = to_regnamespace('hookwright') and relkind = 'r' and relname <> all($1)
       and attnum > 0 and not attisdropped and attgenerated = ''
     group by relname order by relname`,
    [LEFT_OUT],
  );
}

export async function readSequences(session: Session): Promise<Record<string, string>> {
  const rows = await session.query<{ name: string; value: string }>(
    `select sequencename as name, last_value::text as value from pg_sequences
     where schemaname = 'hookwright' and last_value is not null and sequencename <> 'migration_id_seq'`,
  );
  return Object.fromEntries(rows.map(({ name, value }) => [name, value]));
}

/** Rows arrive in any order, and triggers have had their effect already. Returns the way to put both checks back. */
export async function suspendChecks(session: Session, tables: Table[]): Promise<() => Promise<void>> {
  const keys = await session.query<{ add: string; drop: string }>(
    `select format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as add,
       format('alter table %s drop constraint %I', conrelid::regclass, conname) as drop
     from pg_constraint where connamespace = 'hookwright'::regnamespace and contype = 'f'`,
  );
  const triggers = (verb: string): string[] =>
    tables.map(({ table }) => `alter table ${quoted(table)} ${verb} trigger user`);
  for (const sql of [...keys.map(({ drop }) => drop), ...triggers('disable')]) await session.query(sql);
  return async () => {
    for (const sql of [...keys.map(({ add }) => add), ...triggers('enable')]) await session.query(sql);
  };
}

/** Runs a COPY on the transaction's own connection, which is closed if that fails: it may be stuck in mid-copy. */
export async function copying<Result>(session: Session, work: (client: pg.Client) => Promise<Result>): Promise<Result> {
  const client = (await session.orm.queryRunner!.connect()) as pg.Client;
  try {
    return await work(client);
  } catch (error) {
    client.connection.stream.destroy();
    throw error;
  }
}
