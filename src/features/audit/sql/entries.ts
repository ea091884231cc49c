import type { Session } from '../../../db/database.ts';
import { Rowset } from '../../../db/rowset.ts';
import type { AuditEntry } from '../../../entities/audit-entry.ts';

type NewEntry = Partial<AuditEntry>;

const entries = new Rowset<NewEntry>({
  id: 'text',
  tenantId: 'text',
  keyId: 'text',
  keyName: 'text',
  person: 'text',
  action: 'text',
  subjectId: 'text',
  details: 'text',
});

export async function insertEntries(session: Session, rows: NewEntry[]): Promise<void> {
  const sql = `insert into audit_entry (${entries.names}) select * from ${entries.as('entry')}`;
  await session.query(sql, entries.values(rows));
}
