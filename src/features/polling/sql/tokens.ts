import type DataLoader from 'dataloader';
import type { Session } from '../../../db/database.ts';
import { serialLoader } from '../../../db/serial-loader.ts';
import type { Webhook } from '../../../entities/webhook.ts';

type Owner = Pick<Webhook, 'id' | 'tenantId'>;

/** Finds the webhook of a token, by the token's hash in hex. */
export type PollTokens = DataLoader<string, Owner | null>;

export function newPollTokens(db: Session): PollTokens {
  return serialLoader(async (hashes) => {
    const rows = await db.query<Owner & { hash: string }>(
      `select id, tenant_id as "tenantId", encode(token_hash, 'hex') as hash
       from poller join webhook using (id) where token_hash = any($1) and deleted_at is null`,
      [hashes.map((hash) => Buffer.from(hash, 'hex'))],
    );
    const byHash = new Map(rows.map(({ hash, ...owner }) => [hash, owner]));
    return hashes.map((hash) => byHash.get(hash) ?? null);
  });
}
