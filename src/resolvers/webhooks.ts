import { Args, Ctx, ID, Resolver, Root } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import { DeliveryConnection, DeliveryFilter } from '../schema/delivery.ts';
import { IdOf, MayTake } from '../schema/fields.ts';
import { Header, headerList } from '../schema/header.ts';
import { PageArgs } from '../schema/paging.ts';
import { PolicyType } from '../schema/policy.ts';
import { WebhookConnection, WebhookFilter, WebhookType } from '../schema/webhook.ts';
import type { Call } from '../services/call.ts';
import { deliveriesOfWebhook, type Delivery } from '../services/deliveries.ts';
import { shownText, shownUrl } from '../services/masking.ts';
import { policyInForce, type Policy } from '../services/policies.ts';
import { watchWebhooks } from '../services/subscriptions.ts';
import { maskedHeaders, publicKey } from '../services/webhook-secrets.ts';
import { serviceFaultOf } from '../services/webhook-status.ts';
import { findWebhook, listWebhooks, type Webhook } from '../services/webhooks.ts';
import { Finds, Gives, MayGive, Reads, Watches } from './operations.ts';

@Resolver(() => WebhookType)
export class WebhookResolver {
  @Finds('WEBHOOKS_READ', () => WebhookType, 'One webhook, even a deleted one.')
  webhook(@Ctx() call: Call, @IdOf('webhook') id: string): Promise<Webhook | null> {
    return findWebhook(call, id);
  }

  @Reads('WEBHOOKS_READ', () => WebhookConnection, 'Webhooks, newest first.')
  webhooks(
    @Ctx() call: Call,
    @MayTake('filter', () => WebhookFilter, 'Narrows the list.') filter: WebhookFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Webhook>> {
    return listWebhooks(call, { ...page, filter });
  }

  @Watches('WEBHOOKS_READ', () => WebhookType, 'Each change to a webhook.', (call, { id }: { id?: string }) =>
    watchWebhooks(call, id),
  )
  webhookUpdated(@Root() webhook: Webhook, @MayTake('id', () => ID, 'Only this webhook.') _id: unknown): Webhook {
    return webhook;
  }

  @Gives(() => String, 'With any password masked. Without WEBHOOKS_WRITE, also its user name, query values and tokens.')
  url(@Ctx() call: Call, @Root() { url }: Webhook): string {
    return shownUrl(call, url);
  }

  @MayGive(() => String, 'Why it was disabled.')
  disabledReason(@Ctx() call: Call, @Root() { disabledReason }: Webhook): string | null {
    return disabledReason && shownText(call, disabledReason);
  }

  @MayGive(() => String, 'A fault of this service that keeps it from being sent to, in words.')
  serviceFault(@Ctx() call: Call, @Root() { id }: Webhook): Promise<string | null> {
    return serviceFaultOf(call, id);
  }

  @MayGive(() => Date, 'When its open incident began.')
  failingSince(@Root() { health }: Webhook): Date | null {
    return health.incident && new Date(health.incident.sinceMs);
  }

  @Gives(() => [Header], 'Its custom headers, with their values masked.')
  headers(@Ctx() call: Call, @Root() webhook: Webhook): Header[] {
    return headerList(maskedHeaders(call, webhook));
  }

  @MayGive(() => String, 'The `whpk_` key that verifies its requests, if they are signed with Ed25519.')
  publicKey(@Ctx() call: Call, @Root() webhook: Webhook): string | null {
    return publicKey(call, webhook);
  }

  @Gives(() => PolicyType, "The policy in force: the webhook's own, else its tenant's, else the default.")
  policy(@Ctx() call: Call, @Root() webhook: Webhook): Promise<Policy> {
    return policyInForce(call, webhook);
  }

  @Gives(() => DeliveryConnection, 'Its deliveries, newest first.')
  deliveries(
    @Ctx() call: Call,
    @Root() { id }: Webhook,
    @MayTake('filter', () => DeliveryFilter, 'Narrows the list.') filter: DeliveryFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Delivery>> {
    return deliveriesOfWebhook(call, id, { ...page, filter });
  }
}
