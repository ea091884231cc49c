import { In } from 'typeorm';
import { byId } from '../../../base/collections.ts';
import type { Session } from '../../../db/database.ts';
import { Rowset } from '../../../db/rowset.ts';
import { Webhook } from '../../../entities/webhook.ts';

/** What an upsert goes by: exactly one of `uid` and `url` is set. */
export interface UpsertKey {
  tenantId: string;
  uid?: string;
  /** As it is stored. */
  url?: string;
}

const given = new Rowset<UpsertKey & { index: number }>({
  index: 'integer',
  tenantId: 'text',
  uid: 'text',
  url: 'text',
});

// Each lookup is spelled as `webhook_uid` or `webhook_url` is. Two rows are enough to show that a URL is ambiguous.
const FIND_MATCHES = `
  select given.index, found.id from ${given.as('given')}, lateral (
    (select id from webhook where uid = given.uid and tenant_id || '' = given.tenant_id and deleted_at is null limit 1)
    union all
    (select id from webhook
     where hashtextextended(url, 0) = hashtextextended(given.url, 0) and url = given.url
       and tenant_id || '' = given.tenant_id and deleted_at is null
     order by uid is not null limit 2)
  ) as found`;

/** For each key, up to two webhooks that have it, those with no uid first. */
export async function findMatches(session: Session, keys: UpsertKey[], isLocking: boolean): Promise<Webhook[][]> {
  const values = given.values(keys.map((key, index) => ({ ...key, index })));
  const found = await session.query<{ index: number; id: string }>(FIND_MATCHES, values);
  const matches = keys.map((): Webhook[] => []);
  if (found.length === 0) return matches;
  const webhooks = byId(
    await session.orm.find(Webhook, {
      where: { id: In(found.map(({ id }) => id)) },
      order: { id: 'ASC' },
      lock: isLocking ? { mode: 'for_no_key_update' } : undefined,
    }),
  );
  for (const { index, id } of found) {
    const [webhook, { uid, url }] = [webhooks.get(id), keys[index]!];
    // It may have changed between the two statements.
    if (webhook && !webhook.deletedAt && (webhook.uid === uid || webhook.url === url)) matches[index]!.push(webhook);
  }
  return matches;
}
