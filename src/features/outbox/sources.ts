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
        const reading = await readRows(session);
        if (!reading?.rows.length) return false;
        await importRows(deps, session, reading.rows);
        await removeRows(session, reading);
        return true;
      }),
  };
}

/** The events are committed first, with a receipt. If the rows then stay in the outbox, the receipt marks them. */
export function remoteSource(deps: OutboxDeps, url: string): Source {
  const remote = new RemoteDatabase(url);
  return {
    name: remote.name,
    outbox: remote,
    async relay() {
      const receiptId = deps.ids.next('bat');
      const hadRows = await remote.transaction(async (outbox) => {
        const reading = await readRows(outbox);
        if (!reading?.rows.length) return false;
        await deps.hot.transaction(async (session) => {
          const receipted = await findReceipted(session, reading.rows);
          const fresh = reading.rows.filter(({ id }) => !receipted.has(id));
          if (fresh.length === 0) return;
          await importRows(deps, session, fresh);
          await insertReceipt(session, receiptId, fresh);
        });
        await removeRows(outbox, reading);
        return true;
      });
      if (hadRows) await deleteReceipt(deps.hot, receiptId, deps.clock.now());
      return hadRows;
    },
    close: () => remote.close(),
  };
}
