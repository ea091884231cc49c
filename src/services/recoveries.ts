import { In, IsNull } from 'typeorm';
import { badInput, Refusal } from '../base/errors.ts';
import type { Page } from '../base/pages.ts';
import type { Session } from '../db/database.ts';
import { previewRecovery, type Preview } from '../delivery/recovery/preview.ts';
import type { Range } from '../delivery/recovery/range.ts';
import { prepareRecovery } from '../delivery/recovery/run.ts';
import { cancelled } from '../delivery/recovery/stages.ts';
import { Recovery, type RecoveryStatus } from '../entities/recovery.ts';
import { audit } from './audit.ts';
import { finderOf, inOrderOf } from './batching.ts';
import { Broadcast } from './broadcast.ts';
import { found, perCore, visibleTo, type Call } from './call.ts';
import { list, type Listing, type ListRequest } from './listing.ts';
import { Turns } from './turns.ts';
import { within } from './webhook-settings.ts';
import { checkEnabling } from './webhook-status.ts';
import { findWebhook, lockWebhook, refuseDeleted, type Webhook } from './webhooks.ts';

export type { Preview, Recovery };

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

const previewTurns = perCore(() => new Turns());

/** A count can take a second, so a tenant's are made one at a time and cannot take every connection. */
function count({ core }: Call, webhook: Webhook, range: Range): Promise<Preview> {
  return previewTurns(core).take(webhook.tenantId, () => previewRecovery(core, webhook, range));
}

export async function recoveryPreview(call: Call, input: RecoverInput): Promise<Preview> {
  const range = checkInput(input);
  return count(call, refuseDeleted(found(await findWebhook(call, input.webhookId), 'webhook')), range);
}

async function makeRoom({ orm }: Session, webhookId: string): Promise<void> {
  if ((await orm.countBy(Recovery, { webhookId, status: 'RUNNING' })) >= MOST_RUNNING) {
    throw new Refusal('LIMIT_EXCEEDED', `The webhook has ${MOST_RUNNING} recoveries running. Wait, or cancel one.`);
  }
  const where = { webhookId, stage: IsNull() };
  const old = await orm.find(Recovery, { select: { id: true }, where, order: { id: 'DESC' }, skip: MOST_KEPT - 1 });
  if (old.length > 0) await orm.delete(Recovery, { id: In(old.map(({ id }) => id)) });
}

export async function recover(call: Call, input: RecoverInput): Promise<Recovery> {
  const { core } = call;
  const settings = checkInput(input);
  const seen = found(await findWebhook(call, input.webhookId), 'webhook');
  await checkEnabling(call, core.db, seen);
  const { total } = await count(call, seen, settings);

  const recovery = await core.db.transaction(async (session) => {
    const webhook = await lockWebhook(call, session, seen.id);
    await checkEnabling(call, session, webhook);
    await makeRoom(session, webhook.id);
    const id = core.ids.next('rec');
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
      nextAt: new Date(core.clock.now()),
    });
    await audit(call, session, 'recover', webhook, { recoveryId: id, ...settings });
    return session.orm.findOneByOrFail(Recovery, { id });
  });
  await prepareRecovery(core, recovery);
  return recovery;
}

export function cancelRecovery(call: Call, id: string): Promise<Recovery> {
  return call.core.db.transaction(async (session) => {
    const where = { id: id.trim(), ...visibleTo(call.caller) };
    const lock = { mode: 'for_no_key_update' } as const;
    const recovery = found(await session.orm.findOne(Recovery, { where, lock }), 'recovery');
    if (recovery.status === 'CANCELLED') return recovery;
    if (recovery.status === 'DONE') {
      throw new Refusal(
        'CONFLICT',
        'The recovery has already queued everything. To stop sending, disable the webhook.',
      );
    }
    const changes = cancelled(call.core, 'Cancelled on request');
    await session.orm.update(Recovery, recovery.id, changes);
    await audit(call, session, 'cancelRecovery', recovery);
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

export function listRecoveries(call: Call, request: ListRequest<RecoveryFilter>): Promise<Page<Recovery>> {
  return list(call, listing, request);
}

const recoveryChanges = perCore((core) => {
  const broadcast = new Broadcast<string, Recovery>(core, {
    topicOf: (id) => id,
    load: async (ids) => inOrderOf(ids, await core.db.orm.findBy(Recovery, { id: In(ids) })),
  });
  core.listener.on('recovery', (id: string) => broadcast.announce([id]));
  return broadcast;
});

export function watchRecoveries(
  { core, caller }: Call,
  { id, webhookId }: { id?: string | null; webhookId?: string | null },
): AsyncIterableIterator<Recovery> {
  const select = (all: Recovery[]): Recovery[] =>
    all.filter((recovery) => webhookId == null || recovery.webhookId === webhookId.trim());
  return recoveryChanges(core).subscribe({ caller, topic: id?.trim(), select });
}
