import type { EntityManager } from 'typeorm';
import { Semaphore } from '../../base/semaphore.ts';
import type { Database } from '../../db/database.ts';

/** TypeORM's methods that run a statement. */
const RUNS_STATEMENT = /^(find|exists|count|insert|update|upsert|delete)/;

/**
 * The same pool, of which `most` connections are used at once for single statements, and as many for transactions. By
 * default that is just under half, so one is always left. They are counted apart because a transaction may wait for a single statement.
 */
export function withConnectionLimit(
  db: Database,
  most = Math.max(1, Math.floor((db.source.options.poolSize! - 1) / 2)),
): Database {
  const statements = new Semaphore(most);
  const transactions = new Semaphore(most);
  const limited: Pick<Database, 'orm' | 'query' | 'transaction'> = {
    query: (...args) => statements.run(() => db.query(...args)),
    transaction: (...args) => transactions.run(() => db.transaction(...args)),
    orm: new Proxy<EntityManager>(db.orm, {
      get(orm, name) {
        const member = Reflect.get(orm, name) as (...args: unknown[]) => Promise<unknown>;
        if (!RUNS_STATEMENT.test(String(name))) return member;
        return (...args: unknown[]) => statements.run(() => member.apply(orm, args));
      },
    }),
  };
  return Object.assign(Object.create(db) as Database, limited);
}
