import { randomUUID } from 'node:crypto';
import type { Session } from '../../db/database.ts';

/** A change that may have withheld a type: of a tenant's grants, or of a type's restriction. */
export interface Withdrawal {
  /** A later change of the same row replaces it, so that ending this one does not end that. */
  id: string;
  /** Null when it concerns every tenant. */
  tenantId: string | null;
}

/** Call it in the transaction that changes the grants. */
export async function beginTenantWithdrawal(session: Session, tenantId: string): Promise<Withdrawal> {
  const id = randomUUID();
  await session.query('update tenant set withdrawal_id = $1 where id = $2', [id, tenantId]);
  return { id, tenantId };
}

/** Call it in the transaction that restricts the type. */
export async function beginTypeWithdrawal(session: Session, type: string): Promise<Withdrawal> {
  const id = randomUUID();
  await session.query('update event_type set withdrawal_id = $1 where name = $2', [id, type]);
  return { id, tenantId: null };
}

export function findWithdrawals(session: Session): Promise<Withdrawal[]> {
  return session.query(
    `select withdrawal_id as id, id as "tenantId" from tenant where withdrawal_id is not null
     union all select withdrawal_id, null from event_type where withdrawal_id is not null`,
  );
}

export async function endWithdrawal(session: Session, { id, tenantId }: Withdrawal): Promise<void> {
  const table = tenantId === null ? 'event_type' : 'tenant';
  await session.query(`update ${table} set withdrawal_id = null where withdrawal_id = $1`, [id]);
}
