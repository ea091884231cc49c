import type { OutboxDeps } from './deps.ts';
import { importRows } from './import-rows.ts';
import { deleteReceipt, findReceipted, insertReceipt } from './sql/imports.ts';
import { RemoteDatabase } from './sql/remote.ts';
import { readRows, removeRows, type Queries } from './sql/rows.ts';

/** A database with an outbox. */
export interface Source {
  /** For the log. */
  name: string;
  outbox: Queries;
  /** Moves the oldest rows into the service, and says whether there were any for this process. */
  relay(): Promise<boolean>;
  close?(): Promise<void>;
}

/** One transaction takes the rows and stores their events. */
export function ownSource(deps: OutboxDeps): Source {
  return {
    name: 'DATABASE_URL',
    outbox: deps.hot,
    relay: () =>
      deps.hot.transaction(async (session) => {
        const read = await readRows(session);
        if (!read?.rows.length) return false;
        await importRows(deps, session, read.rows);
        await removeRows(session, read);
        return true;
      }),
  };
}

/**
 * An outbox in another database, where no one transaction covers both sides. The events are committed first, with a
 * receipt that lists their ids. If deleting the rows then fails, the receipt keeps them from being imported twice.
 */
export function remoteSource(deps: OutboxDeps, url: string): Source {
  const remote = new RemoteDatabase(url);
  return {
    name: remote.name,
    outbox: remote,
    async relay() {
      const receiptId = deps.ids.next('bat');
      const hadRows = await remote.transaction(async (outbox) => {
        const read = await readRows(outbox);
        if (!read?.rows.length) return false;
        await deps.hot.transaction(async (session) => {
          const receipted = await findReceipted(session, read.rows);
          const fresh = read.rows.filter(({ id }) => !receipted.has(id));
          if (fresh.length === 0) return;
          await importRows(deps, session, fresh);
          await insertReceipt(session, receiptId, fresh);
        });
        await removeRows(outbox, read);
        return true;
      });
      if (hadRows) await deleteReceipt(deps.hot, receiptId, deps.clock.now());
      return hadRows;
    },
    close: () => remote.close(),
  };
}
