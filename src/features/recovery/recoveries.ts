import { In, IsNull } from 'typeorm';
import {
  Broadcast,
  finderOf,
  found,
  inOrderOf,
  list,
  visibleTo,
  within,
  type BroadcastDeps,
  type Listing,
  type ListRequest,
  type RequestContext,
} from '../../api/index.ts';
import { badInput, Refusal } from '../../base/errors.ts';
import type { Page } from '../../base/pages.ts';
import type { Database, Session } from '../../db/database.ts';
import { Recovery, type RecoveryStatus } from '../../entities/recovery.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { audit } from '../audit/index.ts';
import { checkEnabling, findWebhook, lockWebhook, refuseDeleted, refusePolled } from '../webhooks/index.ts';
import type { RecoveryContext } from './deps.ts';
import { previewRecovery, type Preview } from './preview.ts';
import type { Range } from './range.ts';
import { prepareRecovery } from './run.ts';
import { cancelled } from './stages.ts';

const MOST_RUNNING = 5;
const MOST_KEPT = 100;

export interface RecoverInput {
  webhookId: string;
  since: Date;
  until?: Date | null;
  ratePerSecond?: number | null;
  backfill?: boolean | null;
}

export interface RecoveryFilter {
  tenantId?: string | null;
  webhookId?: string | null;
  status?: RecoveryStatus[] | null;
}

const checkRate = within('ratePerSecond', 0.001, 1_000_000);

function checkInput({
  since,
  until = null,
  ratePerSecond,
  backfill,
}: RecoverInput): Range & Pick<Recovery, 'ratePerSecond'> {
  if (until && until <= since) throw badInput('until', 'is not after since. Give a later time, or leave it out.');
  return {
    since,
    until,
    backfill: backfill ?? false,
    ratePerSecond: ratePerSecond == null ? null : checkRate(ratePerSecond),
  };
}

/** A count can take a second, so a tenant's are made one at a time and cannot take every connection. */
function countOneAtATime({ deps }: RecoveryContext, webhook: Webhook, range: Range): Promise<Preview> {
  return deps.previewMutex.run(webhook.tenantId, () => previewRecovery(deps, refusePolled(webhook), range));
}

export async function recoveryPreview(context: RecoveryContext, input: RecoverInput): Promise<Preview> {
  const range = checkInput(input);
  return countOneAtATime(context, refuseDeleted(found(await findWebhook(context, input.webhookId), 'webhook')), range);
}

async function makeRoom({ orm }: Session, webhookId: string): Promise<void> {
  if ((await orm.countBy(Recovery, { webhookId, status: 'RUNNING' })) >= MOST_RUNNING) {
    throw new Refusal('LIMIT_EXCEEDED', `The webhook has ${MOST_RUNNING} recoveries running. Wait, or cancel one.`);
  }
  const where = { webhookId, stage: IsNull() };
  const old = await orm.find(Recovery, { select: { id: true }, where, order: { id: 'DESC' }, skip: MOST_KEPT - 1 });
  if (old.length > 0) await orm.delete(Recovery, { id: In(old.map(({ id }) => id)) });
}

export async function recover(context: RecoveryContext, input: RecoverInput): Promise<Recovery> {
  const { deps } = context;
  const settings = checkInput(input);
  const seen = found(await findWebhook(context, input.webhookId), 'webhook');
  await checkEnabling(context, deps.db, seen);
  const { total } = await countOneAtATime(context, seen, settings);

  const recovery = await deps.db.transaction(async (session) => {
    const webhook = await lockWebhook(context, session, seen.id);
    await checkEnabling(context, session, webhook);
    await makeRoom(session, webhook.id);
    const id = deps.ids.next('rec');
    await session.orm.insert(Recovery, {
      ...settings,
      id,
      tenantId: webhook.tenantId,
      webhookId: webhook.id,
      status: 'RUNNING',
      total,
      queued: 0,
      lifts: webhook.disabledBy,
      stage: 'PREPARING',
      afterId: '',
      nextAt: new Date(deps.clock.now()),
    });
    await audit(context, session, 'recover', webhook, { recoveryId: id, ...settings });
    return session.orm.findOneByOrFail(Recovery, { id });
  });
  await prepareRecovery(deps, recovery);
  return recovery;
}

export function cancelRecovery(context: RequestContext, id: string): Promise<Recovery> {
  return context.deps.db.transaction(async (session) => {
    const where = { id: id.trim(), ...visibleTo(context.caller) };
    const lock = { mode: 'for_no_key_update' } as const;
    const recovery = found(await session.orm.findOne(Recovery, { where, lock }), 'recovery');
    if (recovery.status === 'CANCELLED') return recovery;
    if (recovery.status === 'DONE') {
      throw new Refusal(
        'CONFLICT',
        'The recovery has already queued everything. To stop sending, disable the webhook.',
      );
    }
    const changes = cancelled(context.deps, 'Cancelled on request');
    await session.orm.update(Recovery, recovery.id, changes);
    await audit(context, session, 'cancelRecovery', recovery);
    return Object.assign(recovery, changes);
  });
}

export const findRecovery = finderOf(Recovery);

const listing: Listing<Recovery, RecoveryFilter> = {
  entity: Recovery,
  narrow(where, { tenantId, webhookId, status }) {
    where.idIs('tenant_id', tenantId).idIs('webhook_id', webhookId);
    if (status?.length) where.given('status = any(?)', status);
  },
};

export function listRecoveries(context: RequestContext, request: ListRequest<RecoveryFilter>): Promise<Page<Recovery>> {
  return list(context, listing, request);
}

export function broadcastRecoveryChanges(deps: BroadcastDeps & { db: Database }): Broadcast<string, Recovery> {
  const broadcast = new Broadcast<string, Recovery>(deps, {
    topicOf: (id) => id,
    load: async (ids) => inOrderOf(ids, await deps.db.orm.findBy(Recovery, { id: In(ids) })),
  });
  deps.listener.on('recovery', (id: string) => broadcast.announce([id]));
  return broadcast;
}

export function watchRecoveries(
  { deps, caller, quota }: RecoveryContext,
  { id, webhookId }: { id?: string | null; webhookId?: string | null },
): AsyncIterableIterator<Recovery> {
  const select = (all: Recovery[]): Recovery[] =>
    all.filter((recovery) => webhookId == null || recovery.webhookId === webhookId.trim());
  return deps.recoveryChanges.subscribe({ caller, quota, topic: id?.trim(), select });
}
