import { Args, Ctx, ID, Resolver, Root } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import { IdOf, MayTake, Takes } from '../schema/fields.ts';
import { PageArgs } from '../schema/paging.ts';
import { RecoverInput, RecoveryConnection, RecoveryFilter, RecoveryPreview, RecoveryType } from '../schema/recovery.ts';
import { WebhookType } from '../schema/webhook.ts';
import { found, type Call } from '../services/call.ts';
import {
  cancelRecovery,
  findRecovery,
  listRecoveries,
  recover,
  recoveryPreview,
  watchRecoveries,
  type Preview,
  type Recovery,
} from '../services/recoveries.ts';
import { findWebhook, type Webhook } from '../services/webhooks.ts';
import { Changes, Finds, Gives, Reads, Watches } from './operations.ts';

@Resolver(() => RecoveryType)
export class RecoveryResolver {
  @Reads('WEBHOOKS_READ', () => RecoveryPreview, 'How many events `recover` would send.')
  recoveryPreview(
    @Ctx() call: Call,
    @Takes('input', () => RecoverInput, 'As for `recover`.') input: RecoverInput,
  ): Promise<Preview> {
    return recoveryPreview(call, input);
  }

  @Changes(
    'WEBHOOKS_WRITE',
    () => RecoveryType,
    'Enables the webhook and sends, at a set pace, everything that it has not received: failed, waiting or never queued.',
  )
  recover(
    @Ctx() call: Call,
    @Takes('input', () => RecoverInput, 'The webhook, the range and the pace.') input: RecoverInput,
  ): Promise<Recovery> {
    return recover(call, input);
  }

  @Changes(
    'WEBHOOKS_WRITE',
    () => RecoveryType,
    'Queues nothing more. Deliveries that were waiting go on as after `enable`, without the pace.',
  )
  cancelRecovery(@Ctx() call: Call, @IdOf('recovery') id: string): Promise<Recovery> {
    return cancelRecovery(call, id);
  }

  @Finds('WEBHOOKS_READ', () => RecoveryType, 'One recovery.')
  recovery(@Ctx() call: Call, @IdOf('recovery') id: string): Promise<Recovery | null> {
    return findRecovery(call, id);
  }

  @Reads('WEBHOOKS_READ', () => RecoveryConnection, "Recoveries, newest first. Each webhook's last 100 are kept.")
  recoveries(
    @Ctx() call: Call,
    @MayTake('filter', () => RecoveryFilter, 'Narrows the list.') filter: RecoveryFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Recovery>> {
    return listRecoveries(call, { ...page, filter });
  }

  @Watches('WEBHOOKS_READ', () => RecoveryType, 'Each new recovery, and its progress.', watchRecoveries)
  recoveryUpdated(
    @Root() recovery: Recovery,
    @MayTake('id', () => ID, 'Only this recovery.') _id: unknown,
    @MayTake('webhookId', () => ID, 'Only those of this webhook.') _webhookId: unknown,
  ): Recovery {
    return recovery;
  }

  @Gives(() => WebhookType, 'Where it sends.')
  async webhook(@Ctx() call: Call, @Root() { webhookId }: Recovery): Promise<Webhook> {
    return found(await findWebhook(call, webhookId), 'webhook');
  }
}
