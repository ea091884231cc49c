import { Arg, Authorized, Ctx, FieldResolver, ID, Mutation, Resolver, Root } from 'type-graphql';
import type { Webhook } from '../entities/webhook.ts';
import { pollingOf, rotatePollToken, type Polling, type PollToken } from '../features/polling/index.ts';
import { PollingType, PollTokenType } from '../schema/polling.ts';
import { WebhookType } from '../schema/webhooks.ts';
import type { Context } from './context.ts';

@Resolver(() => WebhookType)
export class PollingResolver {
  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => PollTokenType, {
    description: "Issues a poll webhook's token. Any earlier one stops at once. Needs WEBHOOKS_WRITE.",
  })
  rotatePollToken(
    @Ctx() context: Context,
    @Arg('webhookId', () => ID, { description: 'The id of the webhook.' }) webhookId: string,
  ): Promise<PollToken> {
    return rotatePollToken(context, webhookId);
  }

  @FieldResolver(() => PollingType, { description: 'Null unless its destination is `poll`.', nullable: true })
  polling(@Ctx() context: Context, @Root() webhook: Webhook): Promise<Polling | null> {
    return pollingOf(context, webhook);
  }
}
