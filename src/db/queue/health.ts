import type { Webhook } from '../../entities/webhook.ts';
import type { Session } from '../database.ts';
import { Rowset } from '../rowset.ts';

export type Standing = Pick<Webhook, 'id' | 'url' | 'health' | 'status' | 'revision'>;

const STANDING = 'id, url, health, status, revision';

export const LOCK_STANDINGS = {
  name: 'lock-standings',
  text: `
    select w.* from (select from worker where id = $1 for key share) as lease left join (
      select ${STANDING} from webhook
      where id = any($2)
        and (id = any($3) or ordered or health->>'incident' is not null or health->>'isAwaitingSuccess' = 'true')
      order by id for no key update
    ) as w on true`,
};

/**
 * Keeps the worker's lease from being taken until the commit, and locks the webhooks whose health the results can
 * change: those that failed, and those that were unwell. Ordered ones too, or a halt and the freeing of the next event
 * could each wait for the other. Null when the lease is already gone.
 */
export async function lockStandings(
  session: Session,
  workerId: string,
  webhookIds: string[],
  failedIds: string[],
): Promise<Standing[] | null> {
  const rows = await session.query<Standing>(LOCK_STANDINGS, [workerId, webhookIds, failedIds]);
  return rows.length === 0 ? null : rows.filter(({ id }) => id !== null);
}

const healths = new Rowset<{ id: string; json: string }>({ id: 'text', json: 'text' });

export const SAVE_HEALTH = {
  name: 'save-health',
  text: `
    update webhook set health = h.json::jsonb from (select id as key, json from ${healths.as('h')}) h
    where id = any(${healths.array('id')}) and id = h.key
    returning ${STANDING}`,
};

export async function saveHealth(session: Session, standings: Standing[]): Promise<Standing[]> {
  if (standings.length === 0) return [];
  return session.query(
    SAVE_HEALTH,
    healths.values(standings.map(({ id, health }) => ({ id, json: JSON.stringify(health) }))),
  );
}

/** Makes all that is ready for these webhooks a backlog, which takes turns with the events that come after it. */
export async function markBacklog(session: Session, webhookIds: string[]): Promise<void> {
  if (webhookIds.length === 0) return;
  await session.query(`update webhook set backlog_seq = nextval('due_seq') where id = any($1)`, [webhookIds]);
}
