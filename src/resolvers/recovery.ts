import {
  Arg,
  Args,
  Authorized,
  Ctx,
  FieldResolver,
  ID,
  Mutation,
  Query,
  Resolver,
  Root,
  Subscription,
} from 'type-graphql';
import { found } from '../api/index.ts';
import type { Page } from '../base/pages.ts';
import type { Recovery } from '../entities/recovery.ts';
import type { Webhook } from '../entities/webhook.ts';
import {
  cancelRecovery,
  findRecovery,
  listRecoveries,
  recover,
  recoveryPreview,
  watchRecoveries,
  type Preview,
} from '../features/recovery/index.ts';
import { findWebhook } from '../features/webhooks/index.ts';
import { PageArgs } from '../schema/paging.ts';
import { RecoverInput, RecoveryConnection, RecoveryFilter, RecoveryPreview, RecoveryType } from '../schema/recovery.ts';
import { WebhookType } from '../schema/webhooks.ts';
import type { Context } from './context.ts';

@Resolver(() => RecoveryType)
export class RecoveryResolver {
  @Authorized('WEBHOOKS_READ')
  @Query(() => RecoveryPreview, { description: 'How many events `recover` would send. Needs WEBHOOKS_READ.' })
  recoveryPreview(
    @Ctx() context: Context,
    @Arg('input', () => RecoverInput, { description: 'As for `recover`.' }) input: RecoverInput,
  ): Promise<Preview> {
    return recoveryPreview(context, input);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => RecoveryType, {
    description:
      'Enables the webhook and sends, at a set pace, everything that it has not received: failed, waiting or never queued. Needs WEBHOOKS_WRITE.',
  })
  recover(
    @Ctx() context: Context,
    @Arg('input', () => RecoverInput, { description: 'The webhook, the range and the pace.' }) input: RecoverInput,
  ): Promise<Recovery> {
    return recover(context, input);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => RecoveryType, {
    description:
      'Queues nothing more. Deliveries that were waiting go on as after `enable`, without the pace. Needs WEBHOOKS_WRITE.',
  })
  cancelRecovery(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'The id of the recovery.' }) id: string,
  ): Promise<Recovery> {
    return cancelRecovery(context, id);
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => RecoveryType, { description: 'One recovery. Needs WEBHOOKS_READ.', nullable: true })
  recovery(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'The id of the recovery.' }) id: string,
  ): Promise<Recovery | null> {
    return findRecovery(context, id);
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => RecoveryConnection, {
    description: "Recoveries, newest first. Each webhook's last 100 are kept. Needs WEBHOOKS_READ.",
  })
  recoveries(
    @Ctx() context: Context,
    @Arg('filter', () => RecoveryFilter, { description: 'Narrows the list.', nullable: true })
    filter: RecoveryFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Recovery>> {
    return listRecoveries(context, { ...page, filter });
  }

  @Authorized('WEBHOOKS_READ')
  @Subscription(() => RecoveryType, {
    description:
      'Each new recovery, and its progress. It ends with UPDATES_MISSED if it may have missed one. Needs WEBHOOKS_READ.',
    subscribe: ({ context, args }) => watchRecoveries(context, args),
  })
  recoveryUpdated(
    @Root() recovery: Recovery,
    @Arg('id', () => ID, { description: 'Only this recovery.', nullable: true }) _id: unknown,
    @Arg('webhookId', () => ID, { description: 'Only those of this webhook.', nullable: true }) _webhookId: unknown,
  ): Recovery {
    return recovery;
  }

  @FieldResolver(() => WebhookType, { description: 'Where it sends.' })
  async webhook(@Ctx() context: Context, @Root() { webhookId }: Recovery): Promise<Webhook> {
    return found(await findWebhook(context, webhookId), 'webhook');
  }
}
