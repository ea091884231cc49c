import { found } from '../../api/index.ts';
import type { Clock } from '../../base/clock.ts';
import { Refusal } from '../../base/errors.ts';
import { checkEventType } from '../../base/event-types.ts';
import type { Outcome } from '../../base/outcome.ts';
import { RateLimit } from '../../base/rate-limit.ts';
import { SERVICE_FAULTS } from '../../base/service-faults.ts';
import type { Attempt } from '../../entities/attempt.ts';
import { Setting } from '../../entities/setting.ts';
import { ruleFor } from '../../policies/index.ts';
import {
  bodyOf,
  bodySettingsOf,
  checkPayload,
  identityOf,
  loadTargets,
  outcomeOfFailedTransform,
  prepareRequest,
} from '../../queue/index.ts';
import { ServiceFaultError } from '../../transport/index.ts';
import { audit } from '../audit/index.ts';
import type { WebhookContext, WebhookDeps } from './deps.ts';
import { refusePolled } from './destination.ts';
import { refuseHeld, refuseHeldUrl } from './operator-holds.ts';
import { findWebhook, refuseDeleted } from './webhooks.ts';

/** Sends one request as a delivery would be sent, and records nothing. */
export async function sendTestRequest(
  deps: WebhookDeps,
  webhookId: string,
  test: { type?: string | null; payload?: string | null },
): Promise<Outcome> {
  const { ids, db } = deps;
  const eventType = checkEventType('type', test.type ?? 'hookwright.test');
  const payload = test.payload ?? '{"test":true}';
  checkPayload('payload', payload, deps.limits);
  if (await db.orm.existsBy(Setting, { isPaused: true })) {
    throw new Refusal('CONFLICT', 'An operator has paused all sending. Try again once it is resumed.');
  }
  const [target] = await loadTargets(db, [webhookId]);
  if (!target) throw new Refusal('NOT_FOUND', 'No webhook has this id.');

  const settings = bodySettingsOf(target.webhook);
  const { format } = settings;
  const policy = deps.policies.inForce(target.webhook, target.tenant);
  const event = { eventId: ids.next('evt'), messageId: null, eventType, payload };
  const { body, error } = await bodyOf(settings, target.tenant.id, [event]);
  if (body === null) return outcomeOfFailedTransform(error);
  const batchId = format === 'BATCH' ? ids.next('bat') : null;
  try {
    const { destination, message } = prepareRequest(deps, target, {
      identity: identityOf({ ...event, deliveryId: ids.next('dlv'), batchId, cycle: 1 }, 1, format),
      body: Buffer.from(body),
      orderingKey: target.webhook.ordered ? '' : null,
      timeoutMs: ruleFor(policy, eventType).timeoutMs,
      responseBodyChars: policy.responseBodyChars,
    });
    return await destination.send(message);
  } catch (error) {
    if (!(error instanceof ServiceFaultError)) throw error;
    deps.log.error({ err: error, webhookId }, 'Could not send a test');
    throw new Refusal(
      'UNAVAILABLE',
      `The test could not leave, through no fault of the receiver. ${SERVICE_FAULTS[error.kind]}; the server's log says more.`,
    );
  }
}

const TESTS_PER_MINUTE = 60;

export type TestOutcome = Pick<
  Attempt,
  'isSuccessful' | 'responseStatus' | 'responseBody' | 'errorCode' | 'error' | 'latencyMs'
>;

export function newTestRate(clock: Clock): RateLimit {
  return new RateLimit(clock, TESTS_PER_MINUTE, 60_000);
}

export async function sendTest(
  context: WebhookContext,
  webhookId: string,
  test: { type?: string | null; payload?: string | null },
): Promise<TestOutcome> {
  const { deps } = context;
  const webhook = refuseDeleted(found(await findWebhook(context, webhookId), 'webhook'));
  refusePolled(webhook, 'To try it, publish an event and poll.');
  refuseHeld(context, webhook);
  await refuseHeldUrl(context, deps.db, webhook.url);
  if (!deps.testRate.allows(webhook.tenantId)) {
    throw new Refusal('LIMIT_EXCEEDED', `A tenant may send ${TESTS_PER_MINUTE} tests a minute. Wait a moment.`);
  }
  const { status, body, errorCode, error, latencyMs } = await sendTestRequest(deps, webhook.id, test);
  await audit(context, deps.db, 'sendTest', webhook, { url: webhook.url, responseStatus: status });
  return { isSuccessful: errorCode === null, responseStatus: status, responseBody: body, errorCode, error, latencyMs };
}
