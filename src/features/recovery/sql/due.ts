import type { Session } from '../../../db/database.ts';
import { Recovery } from '../../../entities/recovery.ts';

const HAS_WORK = `recovery.stage is not null and (
  recovery.nextAt <= :now or (select status from webhook where id = recovery.webhookId) in ('DISABLED', 'DELETED'))`;

/** The unfinished recoveries whose next step is due, or which must be cancelled because their webhook has stopped. */
export function findDueRecoveries({ orm }: Session, now: Date): Promise<Recovery[]> {
  return orm.createQueryBuilder(Recovery, 'recovery').where(HAS_WORK, { now }).orderBy('recovery.nextAt').getMany();
}
