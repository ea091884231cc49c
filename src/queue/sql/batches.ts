import { distinct } from '../../base/collections.ts';
import type { Session } from '../../db/database.ts';
import { dueColumns, EVENT_OF_DUE, type QueuedDelivery } from './read-ready.ts';

// The first member stands for the batch in the queue. The others are parked, so a batch comes due whole.
export const FORM_BATCH = {
  name: 'form-batch',
  text: `
    with members as (
      select delivery_id from due where delivery_id = any($3) and seq = any($5) and batch_id is null
      for update skip locked
    ), formed as (
      insert into batch (id, webhook_id, delivery_ids, event_ids)
      select $1, $2, $3, $4 where (select count(*) from members) = cardinality($3)
      returning id
    )
    update due set batch_id = $1, format = 'BATCH', at = case when delivery_id <> $3[1] then 'infinity'::timestamptz end
    where delivery_id = any($3) and exists (select from formed)
    returning 1`,
};

/**
 * Fixes a batch's members before it is first sent. False, with nothing changed, if one has left the queue or is locked.
 */
export async function formBatch(
  session: Session,
  id: string,
  webhookId: string,
  members: QueuedDelivery[],
): Promise<boolean> {
  const formed = await session.query(FORM_BATCH, [
    id,
    webhookId,
    members.map((due) => due.deliveryId),
    members.map((due) => due.eventId),
    members.map((due) => due.seq),
  ]);
  return formed.length > 0;
}

const readBatchStatement = (isTraced: boolean): { name: string; text: string } => ({
  name: isTraced ? 'read-batch-traced' : 'read-batch',
  text: `
    select ${dueColumns(isTraced)}
    from batch, unnest(batch.delivery_ids) with ordinality as member(id, place),
      lateral (select * from due where delivery_id = member.id and batch_id = batch.id limit 1) d, ${EVENT_OF_DUE}
    where batch.id = $1
    order by member.place`,
});

export const READ_BATCH = readBatchStatement(false);
const READ_BATCH_TRACED = readBatchStatement(true);

/** The members of an unfinished batch, in the order of its body. */
export function readBatch(session: Session, id: string, isTraced = false): Promise<QueuedDelivery[]> {
  return session.query(isTraced ? READ_BATCH_TRACED : READ_BATCH, [id]);
}

async function addBatchMembers(session: Session, deliveryIds: string[]): Promise<string[]> {
  const members = await session.query<{ id: string }>(
    `select unnest(delivery_ids) as id from batch
     where id = any(array(select batch_id from due where delivery_id = any($1)))`,
    [deliveryIds],
  );
  return distinct([...deliveryIds, ...members.map(({ id }) => id)]);
}

/** Locks and returns the deliveries given, and all that share an unfinished batch with one of them. */
export async function lockWithBatchMembers(session: Session, deliveryIds: string[]): Promise<string[]> {
  // All at once and in order, as the recorder takes them.
  const ids = await addBatchMembers(session, deliveryIds);
  await session.query('select from due where delivery_id = any($1) order by delivery_id for update', [ids]);
  // Only a statement that starts after the wait can see a batch that was formed during it.
  return addBatchMembers(session, ids);
}
