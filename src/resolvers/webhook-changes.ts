import { Ctx, Resolver } from 'type-graphql';
import { TestResult } from '../schema/attempt.ts';
import { IdOf, MayTake, Takes } from '../schema/fields.ts';
import { CONFIRM_DELETION } from '../schema/policy.ts';
import { Duration, JSONText } from '../schema/scalars.ts';
import {
  CreateWebhookInput,
  SchemeEnum,
  UpdateWebhookInput,
  WebhookType,
  WebhookWithSecret,
  type Scheme,
} from '../schema/webhook.ts';
import type { Call } from '../services/call.ts';
import { sendTest, type TestOutcome } from '../services/test-sends.ts';
import { deleteWebhook, disable, enable } from '../services/webhook-status.ts';
import {
  createWebhook,
  revealSecret,
  rotateSecret,
  updateWebhook,
  type Webhook,
  type WithSecret,
} from '../services/webhooks.ts';
import { Changes } from './operations.ts';

@Resolver()
export class WebhookChangeResolver {
  @Changes('WEBHOOKS_WRITE', () => WebhookWithSecret, 'Makes a webhook. It receives what is published from now on.')
  createWebhook(
    @Ctx() call: Call,
    @Takes('input', () => CreateWebhookInput, 'The webhook.') input: CreateWebhookInput,
  ): Promise<WithSecret> {
    return createWebhook(call, input);
  }

  @Changes(
    'WEBHOOKS_WRITE',
    () => WebhookType,
    'A mask given back keeps the stored value. Moving the URL to another origin needs its credentials and headers given again.',
  )
  updateWebhook(
    @Ctx() call: Call,
    @IdOf('webhook') id: string,
    @Takes('input', () => UpdateWebhookInput, 'What to change.') input: UpdateWebhookInput,
    @MayTake('confirmDeletion', () => Boolean, CONFIRM_DELETION) confirmDeletion?: boolean | null,
  ): Promise<Webhook> {
    return updateWebhook(call, id, input, confirmDeletion);
  }

  @Changes(
    'WEBHOOKS_WRITE',
    () => WebhookType,
    'Halts its waiting deliveries. The log stays readable. Any later operation that would send is a CONFLICT.',
  )
  deleteWebhook(@Ctx() call: Call, @IdOf('webhook') id: string): Promise<Webhook> {
    return deleteWebhook(call, id);
  }

  @Changes(
    'WEBHOOKS_WRITE',
    () => WebhookType,
    'Does nothing to an enabled webhook. `retry`, `retryFailed`, `replay` and `recover` also do this.',
  )
  enable(@Ctx() call: Call, @IdOf('webhook', 'webhookId') id: string): Promise<Webhook> {
    return enable(call, id);
  }

  @Changes('WEBHOOKS_WRITE', () => WebhookType, 'Stops sending to it. Its policy says what becomes of its deliveries.')
  disable(@Ctx() call: Call, @IdOf('webhook', 'webhookId') id: string): Promise<Webhook> {
    return disable(call, id);
  }

  @Changes('WEBHOOKS_WRITE', () => WebhookWithSecret, 'Makes a new secret. Both sign until `overlap` has passed.')
  rotateSecret(
    @Ctx() call: Call,
    @IdOf('webhook', 'webhookId') id: string,
    @MayTake('overlap', () => Duration, 'Default: 24 hours. `0s` revokes every older secret at once.')
    overlapMs?: number | null,
    @MayTake('signatureScheme', () => SchemeEnum, 'Default: that of the current secret.')
    signatureScheme?: Scheme | null,
  ): Promise<WithSecret> {
    return rotateSecret(call, id, { overlapMs, signatureScheme });
  }

  @Changes('WEBHOOKS_WRITE', () => WebhookWithSecret, 'Shows the newest signing secret. The audit log records it.')
  revealSecret(@Ctx() call: Call, @IdOf('webhook', 'webhookId') id: string): Promise<WithSecret> {
    return revealSecret(call, id);
  }

  @Changes(
    'WEBHOOKS_WRITE',
    () => TestResult,
    'One signed request by the real sending path, also to a disabled webhook (see `DisabledBy`). Not retried, listed or counted; rate-limited.',
  )
  sendTest(
    @Ctx() call: Call,
    @IdOf('webhook', 'webhookId') id: string,
    @MayTake('type', () => String, 'Default: `hookwright.test`.') type?: string | null,
    @MayTake('payload', () => JSONText, 'Default: `{"test":true}`.') payload?: string | null,
  ): Promise<TestOutcome> {
    return sendTest(call, id, { type, payload });
  }
}
