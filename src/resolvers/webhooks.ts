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
import { shownText, shownUrl } from '../api/index.ts';
import type { Page } from '../base/pages.ts';
import type { Delivery } from '../entities/delivery.ts';
import type { Webhook } from '../entities/webhook.ts';
import { deliveriesOfWebhook } from '../features/deliveries/index.ts';
import { policyInForce } from '../features/policy-store/index.ts';
import {
  createWebhook,
  deleteWebhook,
  disable,
  enable,
  findWebhook,
  listDestinationModules,
  listWebhooks,
  maskedHeaders,
  publicKey,
  revealSecret,
  rotateSecret,
  sendTest,
  serviceFaultOf,
  shownDestination,
  shownOAuth2,
  shownTls,
  showWebhookRules,
  updateWebhook,
  upsertWebhook,
  upsertWebhooks,
  watchWebhooks,
  type ShownOAuth2,
  type ShownRules,
  type ShownTls,
  type TestOutcome,
  type UpsertedWebhook,
  type UpsertReport,
  type WithSecret,
} from '../features/webhooks/index.ts';
import type { Policy } from '../policies/index.ts';
import { OAuth2Type, TlsType } from '../schema/authentication.ts';
import { DeliveryConnection, DeliveryFilter, TestResult } from '../schema/deliveries.ts';
import { DestinationModuleType, DestinationType } from '../schema/destinations.ts';
import { Header, headerList } from '../schema/header.ts';
import { PageArgs } from '../schema/paging.ts';
import { CONFIRM_DELETION, PolicyType } from '../schema/policy-store.ts';
import { Duration, JSONText } from '../schema/scalars.ts';
import { UpsertedWebhookType, UpsertReportType } from '../schema/webhook-upserts.ts';
import {
  CreateWebhookInput,
  SchemeEnum,
  UpdateWebhookInput,
  WebhookConnection,
  WebhookFilter,
  WebhookRules,
  WebhookType,
  WebhookWithSecret,
  type Scheme,
} from '../schema/webhooks.ts';
import type { Context } from './context.ts';

@Resolver(() => WebhookType)
export class WebhookResolver {
  @Authorized('WEBHOOKS_READ')
  @Query(() => WebhookType, { description: 'One webhook, even a deleted one. Needs WEBHOOKS_READ.', nullable: true })
  webhook(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'The id of the webhook.' }) id: string,
  ): Promise<Webhook | null> {
    return findWebhook(context, id);
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => WebhookConnection, { description: 'Webhooks, newest first. Needs WEBHOOKS_READ.' })
  webhooks(
    @Ctx() context: Context,
    @Arg('filter', () => WebhookFilter, { description: 'Narrows the list.', nullable: true })
    filter: WebhookFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Webhook>> {
    return listWebhooks(context, { ...page, filter });
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => WebhookRules, { description: 'The defaults, the locked fields and the signers. Needs WEBHOOKS_READ.' })
  webhookRules(@Ctx() context: Context): ShownRules {
    return showWebhookRules(context);
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => [DestinationModuleType], {
    description: 'The kinds of destination that this key may choose. Needs WEBHOOKS_READ.',
  })
  destinationModules(@Ctx() context: Context): DestinationModuleType[] {
    return listDestinationModules(context).map((module) => ({
      ...module,
      optionsSchema: JSON.stringify(module.optionsSchema),
    }));
  }

  @Authorized('WEBHOOKS_READ')
  @Subscription(() => WebhookType, {
    description:
      'Each change to a webhook. It ends with UPDATES_MISSED if it may have missed one. Needs WEBHOOKS_READ.',
    subscribe: ({ context, args: { id } }) => watchWebhooks(context, id),
  })
  webhookUpdated(
    @Root() webhook: Webhook,
    @Arg('id', () => ID, { description: 'Only this webhook.', nullable: true }) _id: unknown,
  ): Webhook {
    return webhook;
  }

  @FieldResolver(() => String, {
    description: 'With any password masked. Without WEBHOOKS_WRITE, also its user name, query values and tokens.',
  })
  url(@Ctx() context: Context, @Root() { url }: Webhook): string {
    return shownUrl(context, url);
  }

  @FieldResolver(() => DestinationType, {
    description: 'Null for a webhook that posts to its `url`. Otherwise `url` only describes this.',
    nullable: true,
  })
  destination(@Ctx() context: Context, @Root() webhook: Webhook): DestinationType | null {
    return shownDestination(context, webhook);
  }

  @FieldResolver(() => OAuth2Type, { description: 'How it gets bearer tokens, if it does.', nullable: true })
  oauth2(@Ctx() context: Context, @Root() webhook: Webhook): ShownOAuth2 | null {
    return shownOAuth2(context, webhook);
  }

  @FieldResolver(() => TlsType, { description: 'Its own TLS settings, if it has any.', nullable: true })
  tls(@Ctx() context: Context, @Root() webhook: Webhook): ShownTls | null {
    return shownTls(context, webhook);
  }

  @FieldResolver(() => String, { description: 'Why it was disabled.', nullable: true })
  disabledReason(@Ctx() context: Context, @Root() { disabledReason }: Webhook): string | null {
    return disabledReason && shownText(context, disabledReason);
  }

  @FieldResolver(() => String, {
    description: 'A fault of this service that keeps it from being sent to, in words.',
    nullable: true,
  })
  serviceFault(@Ctx() context: Context, @Root() { id }: Webhook): Promise<string | null> {
    return serviceFaultOf(context, id);
  }

  @FieldResolver(() => Date, { description: 'When its open incident began.', nullable: true })
  failingSince(@Root() { health }: Webhook): Date | null {
    return health.incident && new Date(health.incident.sinceMs);
  }

  @FieldResolver(() => [Header], { description: 'Its custom headers, with their values masked.' })
  headers(@Ctx() context: Context, @Root() webhook: Webhook): Header[] {
    return headerList(maskedHeaders(context, webhook));
  }

  @FieldResolver(() => String, {
    description: 'The `whpk_` key that verifies its requests, if they are signed with Ed25519.',
    nullable: true,
  })
  publicKey(@Ctx() context: Context, @Root() webhook: Webhook): string | null {
    return publicKey(context, webhook);
  }

  @FieldResolver(() => PolicyType, {
    description: "The policy in force: the webhook's own, else its tenant's, else the default.",
  })
  policy(@Ctx() context: Context, @Root() webhook: Webhook): Promise<Policy> {
    return policyInForce(context, webhook);
  }

  @FieldResolver(() => DeliveryConnection, { description: 'Its deliveries, newest first.' })
  deliveries(
    @Ctx() context: Context,
    @Root() { id }: Webhook,
    @Arg('filter', () => DeliveryFilter, { description: 'Narrows the list.', nullable: true })
    filter: DeliveryFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Delivery>> {
    return deliveriesOfWebhook(context, id, { ...page, filter });
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => WebhookWithSecret, {
    description: 'Makes a webhook. It receives what is published from now on. Needs WEBHOOKS_WRITE.',
  })
  createWebhook(
    @Ctx() context: Context,
    @Arg('input', () => CreateWebhookInput, { description: 'The webhook.' }) input: CreateWebhookInput,
  ): Promise<WithSecret> {
    return createWebhook(context, input);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => UpsertedWebhookType, {
    description:
      'Makes the webhook with this `uid`, or changes it as `updateWebhook` does. A new `secret` is rotated in. Needs WEBHOOKS_WRITE.',
  })
  upsertWebhook(
    @Ctx() context: Context,
    @Arg('input', () => CreateWebhookInput, { description: 'The webhook, with its `uid`.' }) input: CreateWebhookInput,
    @Arg('confirmDeletion', () => Boolean, { description: CONFIRM_DELETION, nullable: true })
    confirmDeletion?: boolean | null,
  ): Promise<UpsertedWebhook> {
    return upsertWebhook(context, input, confirmDeletion);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => UpsertReportType, {
    description:
      'As `upsertWebhook`, for all the inputs or none. One with no `uid` goes by its tenant and URL. Needs WEBHOOKS_WRITE.',
  })
  upsertWebhooks(
    @Ctx() context: Context,
    @Arg('inputs', () => [CreateWebhookInput], { description: 'Up to 1,000 webhooks.' }) inputs: CreateWebhookInput[],
    @Arg('dryRun', () => Boolean, { description: 'True only checks, and changes nothing.', nullable: true })
    dryRun?: boolean | null,
    @Arg('confirmDeletion', () => Boolean, { description: CONFIRM_DELETION, nullable: true })
    confirmDeletion?: boolean | null,
  ): Promise<UpsertReport> {
    return upsertWebhooks(context, inputs, dryRun, confirmDeletion);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => WebhookType, {
    description:
      'A mask given back keeps the stored value. Moving the URL to another origin needs its credentials and headers given again. Needs WEBHOOKS_WRITE.',
  })
  updateWebhook(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'The id of the webhook.' }) id: string,
    @Arg('input', () => UpdateWebhookInput, { description: 'What to change.' }) input: UpdateWebhookInput,
    @Arg('confirmDeletion', () => Boolean, { description: CONFIRM_DELETION, nullable: true })
    confirmDeletion?: boolean | null,
  ): Promise<Webhook> {
    return updateWebhook(context, id, input, confirmDeletion);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => WebhookType, {
    description:
      'Halts its waiting deliveries. The log stays readable. Any later operation that would send is a CONFLICT. Needs WEBHOOKS_WRITE.',
  })
  deleteWebhook(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'The id of the webhook.' }) id: string,
  ): Promise<Webhook> {
    return deleteWebhook(context, id);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => WebhookType, {
    description:
      'Does nothing to an enabled webhook. `retry`, `retryFailed`, `replay` and `recover` also do this. Needs WEBHOOKS_WRITE.',
  })
  enable(
    @Ctx() context: Context,
    @Arg('webhookId', () => ID, { description: 'The id of the webhook.' }) id: string,
  ): Promise<Webhook> {
    return enable(context, id);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => WebhookType, {
    description: 'Stops sending to it. Its policy says what becomes of its deliveries. Needs WEBHOOKS_WRITE.',
  })
  disable(
    @Ctx() context: Context,
    @Arg('webhookId', () => ID, { description: 'The id of the webhook.' }) id: string,
  ): Promise<Webhook> {
    return disable(context, id);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => WebhookWithSecret, {
    description: 'Makes a new secret. Both sign until `overlap` has passed. Needs WEBHOOKS_WRITE.',
  })
  rotateSecret(
    @Ctx() context: Context,
    @Arg('webhookId', () => ID, { description: 'The id of the webhook.' }) id: string,
    @Arg('overlap', () => Duration, {
      description: 'Default: 24 hours. `0s` revokes every older secret at once.',
      nullable: true,
    })
    overlapMs?: number | null,
    @Arg('signatureScheme', () => SchemeEnum, { description: 'Default: that of the current secret.', nullable: true })
    signatureScheme?: Scheme | null,
    @Arg('secret', () => String, {
      description: 'The text that the receiver already has, from 8 bytes up. Default: a new one.',
      nullable: true,
    })
    secret?: string | null,
  ): Promise<WithSecret> {
    return rotateSecret(context, id, { overlapMs, signatureScheme, secret });
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => WebhookWithSecret, {
    description: 'Shows the newest signing secret. The audit log records it. Needs WEBHOOKS_WRITE.',
  })
  revealSecret(
    @Ctx() context: Context,
    @Arg('webhookId', () => ID, { description: 'The id of the webhook.' }) id: string,
  ): Promise<WithSecret> {
    return revealSecret(context, id);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => TestResult, {
    description:
      'One signed request by the real sending path, also to a disabled webhook (see `DisabledBy`). Not retried, listed or counted; rate-limited. Needs WEBHOOKS_WRITE.',
  })
  sendTest(
    @Ctx() context: Context,
    @Arg('webhookId', () => ID, { description: 'The id of the webhook.' }) id: string,
    @Arg('type', () => String, { description: 'Default: `hookwright.test`.', nullable: true }) type?: string | null,
    @Arg('payload', () => JSONText, { description: 'Default: `{"test":true}`.', nullable: true })
    payload?: string | null,
  ): Promise<TestOutcome> {
    return sendTest(context, id, { type, payload });
  }
}
