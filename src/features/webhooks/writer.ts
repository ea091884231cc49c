import { Refusal } from '../../base/errors.ts';
import { HardLimit } from '../../base/hard-limit.ts';
import type { Session } from '../../db/database.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { checkAssignable, moveRetention, type PolicySnapshot } from '../policy-store/index.ts';
import type { WebhookContext } from './deps.ts';
import { draftChanges, draftWebhook, type Changes, type NewRow, type NewWebhook, type Owner } from './drafts.ts';
import { checkChangeAgainstHolds, refuseHeldUrl } from './operator-holds.ts';
import { refusePastedLists } from './pasted-lists.ts';
import { PatternLimit } from './pattern-limit.ts';
import { countWebhooks, insertWebhooks, updateWebhooks, type ChangedRow } from './sql/write.ts';

/** Checks the new and changed webhooks of one transaction one at a time, and then writes them together. */
export class WebhookWriter {
  private readonly created: NewRow[] = [];
  private readonly changed: ChangedRow[] = [];
  private readonly counts = new Map<string, number>();
  private readonly patternLimit: PatternLimit;
  private policies?: PolicySnapshot;

  constructor(
    private readonly context: WebhookContext,
    private readonly session: Session,
  ) {
    this.patternLimit = new PatternLimit(session);
  }

  /** Keeps policies from being changed or deleted until the transaction ends. Take this lock before those on tenants. */
  async holdPolicies(): Promise<PolicySnapshot> {
    return (this.policies ??= await this.context.deps.policies.hold(this.session, 'shared'));
  }

  /** Must precede `create` in these tenants. The counts stay true only if the tenants are locked. */
  async count(tenantIds: string[]): Promise<void> {
    for (const { tenantId, count } of await countWebhooks(this.session, tenantIds)) this.counts.set(tenantId, count);
  }

  async create(owner: Owner, input: NewWebhook): Promise<{ row: NewRow; secret: string; roomLeft: number }> {
    const { context, session } = this;
    const { row, secret } = draftWebhook(context, owner, input);
    await refusePastedLists(
      session.orm,
      context.caller,
      row.subscribedEvents,
      context.deps.webhookRules.defaults.subscribedEvents,
    );
    if (row.policyName) await this.checkPolicy(row.policyName);
    await refuseHeldUrl(context, session, row.url);
    const count = this.counts.get(owner.id) ?? 0;
    const { webhooksPerTenant } = context.deps.limits;
    if (count >= webhooksPerTenant) {
      throw new HardLimit(`A tenant may have ${webhooksPerTenant} webhooks. Delete one first.`);
    }
    await this.patternLimit.add(owner.id, row.subscribedEvents);
    this.counts.set(owner.id, count + 1);
    this.created.push(row);
    return { row, secret, roomLeft: webhooksPerTenant - count - 1 };
  }

  /** Gives the fields that differ. If none does, nothing is written. */
  async update(owner: Owner, webhook: Webhook, input: Changes, confirmDeletion?: boolean | null): Promise<string[]> {
    const { context, session } = this;
    const { columns, fields } = draftChanges(context, owner, webhook, input);
    if (fields.length === 0) return fields;
    await refusePastedLists(session.orm, context.caller, columns.subscribedEvents, webhook.subscribedEvents);
    const { policyName } = columns;
    if (policyName !== undefined) {
      const policies = await this.checkPolicy(policyName);
      const [from, to] = [policies.inForce(webhook, owner), policies.inForce({ policyName }, owner)];
      await moveRetention(session, [{ tenantId: owner.id, webhookId: webhook.id, from, to }], confirmDeletion);
    }
    await checkChangeAgainstHolds(context, session, webhook, columns);
    await this.patternLimit.add(owner.id, columns.subscribedEvents, webhook.subscribedEvents);
    this.changed.push({ ...columns, id: webhook.id });
    return fields;
  }

  async write(): Promise<void> {
    try {
      await insertWebhooks(this.session, this.created);
      await updateWebhooks(this.session, this.changed);
    } catch (error) {
      if ((error as { constraint?: string }).constraint !== 'webhook_uid') throw error;
      throw new Refusal(
        'CONFLICT',
        'uid: another webhook of this tenant has it. Choose another, or use upsertWebhook.',
      );
    }
  }

  private async checkPolicy(name: string | null): Promise<PolicySnapshot> {
    const policies = await this.holdPolicies();
    if (name !== null) checkAssignable(this.context, 'policy', name, policies.catalog);
    return policies;
  }
}
