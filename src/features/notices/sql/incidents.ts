import type { Health } from '../../../base/health.ts';
import type { Outcome } from '../../../base/outcome.ts';
import type { Session } from '../../../db/database.ts';
import type { Assignment } from '../../policy-store/index.ts';

export interface FailingWebhook extends Assignment {
  webhookId: string;
  health: Health;
}

const FAILING = `
  select id as "webhookId", tenant_id as "tenantId", health, policy_name as "webhookPolicy",
    (select policy_name from tenant where id = tenant_id) as "tenantPolicy"
  from webhook where status = 'FAILING'`;

/** One page of the enabled webhooks that have an open incident. */
export function readFailing(session: Session, afterId: string, limit: number): Promise<FailingWebhook[]> {
  return session.query(`${FAILING} and id > $1 order by status, id limit $2`, [afterId, limit]);
}

/** Takes the lock under which results change a webhook's health. Leaves out those for which it would have to wait. */
export function lockFailing(session: Session, ids: string[]): Promise<FailingWebhook[]> {
  return session.query(`${FAILING} and id = any($1) for no key update skip locked`, [ids]);
}

export interface LastRequest extends Pick<Outcome, 'status' | 'errorCode'> {
  /** The webhook's. */
  id: string;
  eventType: string;
}

/** Leaves out the webhooks whose attempts retention has removed. */
export function readLastRequests(session: Session, webhookIds: string[]): Promise<LastRequest[]> {
  return session.query(
    `select w.id, a.* from unnest($1::text[]) w (id), lateral (
       select response_status as status, error_code as "errorCode",
         (select event_type from delivery where id = delivery_id) as "eventType"
       from attempt where webhook_id = any(array[w.id]) and not is_halt order by webhook_id desc, created_at desc limit 1
     ) a`,
    [webhookIds],
  );
}
