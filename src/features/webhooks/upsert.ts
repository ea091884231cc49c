import { isVisibleTo, tenantFor } from '../../api/index.ts';
import { byId, distinct } from '../../base/collections.ts';
import { badInput, Refusal } from '../../base/errors.ts';
import { awaited, inSlices, type Work } from '../../base/time-slices.ts';
import type { Session } from '../../db/database.ts';
import { OPERATOR_TENANT, type Tenant } from '../../entities/tenant.ts';
import { Webhook, type UpsertOutcome } from '../../entities/webhook.ts';
import { auditAll, type AuditedAction } from '../audit/index.ts';
import { findTenants, lockTenants, refuseErasing } from '../tenants/index.ts';
import type { WebhookContext } from './deps.ts';
import type { NewWebhook, Owner } from './drafts.ts';
import { findMatches, type UpsertKey } from './sql/matches.ts';
import { planForGrowth } from './sql/write.ts';
import { keyOf, onlyMatch } from './upsert-keys.ts';
import { WebhookWriter } from './writer.ts';

const MAX_INPUTS = 1000;

export interface UpsertResult {
  outcome: UpsertOutcome;
  changedFields: string[];
  webhookId: string | null;
  /** Of a webhook that was created. */
  secret: string | null;
  /** How many more webhooks the tenant may have, after one that was created. */
  roomLeft?: number;
  /** Not the Refusal itself, which GraphQL would throw. */
  error: (Pick<Refusal, 'code' | 'message'> & { cause: Refusal }) | null;
}

export interface UpsertReport {
  applied: boolean;
  results: UpsertResult[];
}

export interface UpsertedWebhook extends Pick<UpsertResult, 'outcome' | 'changedFields' | 'secret'> {
  webhook: Webhook;
}

interface Options {
  isDryRun: boolean;
  confirmDeletion?: boolean | null;
}

/** One input on its way through the steps. */
interface Item {
  input: NewWebhook;
  result: UpsertResult;
  tenantId: string;
  key: UpsertKey;
  matches: Webhook[];
}

/** Thrown to roll the transaction back. */
class NotApplied extends Error {
  constructor(readonly results: UpsertResult[]) {
    super();
  }
}

/** The upsert of many inputs in one transaction. An input that a step refuses takes no part in the later ones. */
class Upsert {
  private readonly items: Item[];
  private readonly writer: WebhookWriter;
  private readonly actions: AuditedAction[] = [];
  private readonly claimed = new Set<string>();
  private tenants = new Map<string, Tenant>();

  constructor(
    private readonly context: WebhookContext,
    private readonly session: Session,
    inputs: NewWebhook[],
    private readonly options: Options,
  ) {
    this.writer = new WebhookWriter(context, session);
    this.items = inputs.map((input) => {
      const result = { outcome: 'UNCHANGED', changedFields: [], webhookId: null, secret: null, error: null };
      return { input, result } as unknown as Item;
    });
  }

  async run(): Promise<UpsertResult[]> {
    const { context, session, writer } = this;
    if (this.items.length > 1) await planForGrowth(session);
    await this.step((item) => void (item.tenantId = tenantFor(context.caller, item.input.tenantId)));
    this.tenants = byId(await findTenants(session, tenantIdsOf(this.accepted)));
    await this.step((item) => void (item.key = keyOf(context, this.ownerOf(item), item.input)));
    await this.match(this.accepted);
    if (!this.options.isDryRun) await this.lockTenants();
    await writer.count(tenantIdsOf(this.unmatched));
    await this.step((item) => this.check(item));

    const results = this.items.map(({ result }) => result);
    if (this.options.isDryRun || this.accepted.length < results.length) throw new NotApplied(results);
    await writer.write();
    await auditAll(context, session, this.actions);
    return results;
  }

  private get accepted(): Item[] {
    return this.items.filter(({ result }) => !result.error);
  }

  private get unmatched(): Item[] {
    return this.accepted.filter(({ matches }) => matches.length === 0);
  }

  private step(run: (item: Item) => void | Promise<void>): Promise<void> {
    function* work(items: Item[]): Work<void> {
      for (const item of items) {
        try {
          yield* awaited(run(item));
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          Object.assign(item.result, {
            outcome: 'REFUSED',
            error: { code: error.code, message: error.message, cause: error },
          });
        }
        yield;
      }
    }
    return inSlices(this.context.caller.tenantId ?? OPERATOR_TENANT, work(this.accepted));
  }

  private ownerOf({ tenantId }: Item): Owner {
    const tenant = this.tenants.get(tenantId);
    return tenant ? refuseErasing(tenant) : { id: tenantId, allowNetworks: [], policyName: null };
  }

  private async match(items: Item[]): Promise<void> {
    const keys = items.map(({ key }) => key);
    const matches = await findMatches(this.session, keys, !this.options.isDryRun);
    items.forEach((item, index) => (item.matches = matches[index]!));
  }

  /** Locks are taken in the order that `updateWebhook` takes them: webhooks, policies, tenants. */
  private async lockTenants(): Promise<void> {
    if (this.accepted.some(({ input }) => input.policy !== undefined)) await this.writer.holdPolicies();
    this.tenants = byId(await lockTenants(this.session, tenantIdsOf(this.accepted)));
    // Whoever had a tenant's lock may have made one of these meanwhile. From here on nobody can.
    await this.match(this.unmatched);
  }

  private async check(item: Item): Promise<void> {
    const { input, key, result, tenantId } = item;
    const { confirmDeletion } = this.options;
    const owner = this.ownerOf(item);
    const webhook = onlyMatch(item.matches);
    const claim = webhook?.id ?? JSON.stringify(key);
    if (this.claimed.has(claim)) {
      throw badInput(key.uid ? 'uid' : 'url', 'an earlier input is for the same webhook. Give each webhook once.');
    }
    this.claimed.add(claim);

    if (!webhook) {
      const { row, secret, roomLeft } = await this.writer.create(owner, input);
      Object.assign(result, { outcome: 'CREATED', webhookId: row.id, secret, roomLeft });
      this.actions.push({ action: 'createWebhook', subject: row, details: { url: row.url } });
      return;
    }
    const fields = await this.writer.update(owner, webhook, { ...input, uid: key.uid }, confirmDeletion);
    result.webhookId = webhook.id;
    if (fields.length === 0) return;
    Object.assign(result, { outcome: 'UPDATED', changedFields: fields });
    const subject = { id: webhook.id, tenantId };
    this.actions.push({ action: 'updateWebhook', subject, details: { fields, confirmDeletion } });
  }
}

function tenantIdsOf(items: Item[]): string[] {
  return distinct(items.map(({ tenantId }) => tenantId));
}

/** Creates or updates each webhook, or none if any is refused. */
export async function upsertWebhooks(
  context: WebhookContext,
  inputs: NewWebhook[],
  dryRun?: boolean | null,
  confirmDeletion?: boolean | null,
): Promise<UpsertReport> {
  if (inputs.length > MAX_INPUTS) {
    throw new Refusal('LIMIT_EXCEEDED', `inputs: has ${inputs.length} webhooks. Send at most ${MAX_INPUTS} at a time.`);
  }
  // A key that names a tenant beyond its reach is refused outright, as in every other operation.
  for (const { tenantId } of inputs) {
    if (tenantId != null && !isVisibleTo(context.caller, { tenantId })) tenantFor(context.caller, tenantId);
  }
  const { db, policies } = context.deps;
  if (inputs.some(({ policy }) => policy !== undefined)) await policies.refresh();
  const options = { isDryRun: dryRun === true, confirmDeletion };
  try {
    const results = await db.transaction((session) => new Upsert(context, session, inputs, options).run());
    return { applied: true, results };
  } catch (error) {
    if (!(error instanceof NotApplied)) throw error;
    const results = error.results.map((result) =>
      result.outcome === 'CREATED' ? { ...result, webhookId: null, secret: null } : result,
    );
    return { applied: false, results };
  }
}

export async function upsertWebhook(
  context: WebhookContext,
  input: NewWebhook,
  confirmDeletion?: boolean | null,
): Promise<UpsertedWebhook> {
  if (input.uid == null) throw badInput('uid', 'is what an upsert goes by. Give one, or use createWebhook.');
  const { results } = await upsertWebhooks(context, [input], false, confirmDeletion);
  const { error, webhookId, ...result } = results[0]!;
  if (error) throw error.cause;
  return { ...result, webhook: await context.deps.db.orm.findOneByOrFail(Webhook, { id: webhookId! }) };
}
