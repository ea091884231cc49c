import { idBoundary } from '../../base/ids.ts';
import type { Session } from '../../db/database.ts';
import { Rowset } from '../../db/rowset.ts';
import type { Notice } from '../../entities/notice.ts';

export type NewNotice = Pick<Notice, 'tenantId' | 'webhookId' | 'kind' | 'message' | 'isQuiet'> & {
  haltedCount?: number;
};

const notices = new Rowset<NewNotice & { id: string }>({
  id: 'text',
  tenantId: 'text',
  webhookId: 'text',
  kind: 'text',
  message: 'text',
  haltedCount: 'integer',
  isQuiet: 'boolean',
});

export async function insertNotices(session: Session, rows: (NewNotice & { id: string })[]): Promise<void> {
  await session.query(`insert into notice (${notices.names}) select * from ${notices.as('n')}`, notices.values(rows));
}

/** Whether the operator has had a notice since `sinceMs` whose message begins with `subject`. */
export async function hasOperatorNotice(session: Session, subject: string, sinceMs: number): Promise<boolean> {
  const found = await session.query(
    'select from notice where tenant_id is null and id >= $1 and starts_with(message, $2) limit 1',
    [idBoundary('ntc', sinceMs), subject],
  );
  return found.length > 0;
}

/** Keeps other processes from raising a notice on this service fault until the transaction ends. */
export async function lockFaultSubject(session: Session, subject: string): Promise<void> {
  await session.query(`select pg_advisory_xact_lock(hashtext('hookwright.fault'), hashtext($1))`, [subject]);
}
