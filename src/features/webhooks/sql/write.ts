import { snakeCase } from 'typeorm/util/StringUtils.js';
import { groupBy } from '../../../base/collections.ts';
import type { Session } from '../../../db/database.ts';
import type { Webhook } from '../../../entities/webhook.ts';

export type ChangedRow = Partial<Webhook> & Pick<Webhook, 'id'>;

const ROWS = 'json_populate_recordset(null::webhook, $1) as given';

/** Runs one statement for each set of columns, so that no trigger fires for a column that a row leaves alone. */
async function writeInSets(session: Session, rows: ChangedRow[], sqlFor: (columns: string[]) => string): Promise<void> {
  for (const set of groupBy(rows, (row) => Object.keys(row).join()).values()) {
    const columns = Object.keys(set[0]!).map(snakeCase);
    const records = set.map((row) =>
      Object.fromEntries(
        Object.values(row).map((value, index) => [
          columns[index]!,
          Buffer.isBuffer(value) ? `\\x${value.toString('hex')}` : value,
        ]),
      ),
    );
    await session.query(sqlFor(columns), [JSON.stringify(records)]);
  }
}

export function insertWebhooks(session: Session, rows: ChangedRow[]): Promise<void> {
  return writeInSets(
    session,
    rows,
    (columns) => `insert into webhook (${columns.join()}) select ${columns.join()} from ${ROWS}`,
  );
}

export function updateWebhooks(session: Session, rows: ChangedRow[]): Promise<void> {
  return writeInSets(session, rows, (columns) => {
    const assignments = columns.filter((column) => column !== 'id').map((column) => `${column} = given.${column}`);
    return `update webhook set ${assignments.join()} from ${ROWS} where webhook.id = given.id`;
  });
}

/** Leaves out the tenants that have none. */
export function countWebhooks(session: Session, tenantIds: string[]): Promise<{ tenantId: string; count: number }[]> {
  return session.query(
    `select tenant_id as "tenantId", count(*) from webhook
     where tenant_id = any($1) and deleted_at is null group by tenant_id`,
    [tenantIds],
  );
}

/**
 * Has the triggers and foreign keys planned anew, with indexes. A connection keeps the plan that it made while the
 * tables were small, which would scan them once for each row while an import makes them large.
 */
export async function planForGrowth(session: Session): Promise<void> {
  await session.query('set local enable_seqscan = off; discard plans');
}
