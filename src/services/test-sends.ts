import { Refusal } from '../base/errors.ts';
import * as engine from '../delivery/index.ts';
import type { Attempt } from '../entities/attempt.ts';
import { audit } from './audit.ts';
import { found, perCore, type Call } from './call.ts';
import { refuseHeld, refuseHeldUrl } from './operator-holds.ts';
import { RateLimit } from './rate-limit.ts';
import { findWebhook, refuseDeleted } from './webhooks.ts';

const TESTS_PER_MINUTE = 60;

export type TestOutcome = Pick<
  Attempt,
  'isSuccessful' | 'responseStatus' | 'responseBody' | 'errorCode' | 'error' | 'latencyMs'
>;

const rateOf = perCore(({ clock }) => new RateLimit(clock, TESTS_PER_MINUTE, 60_000));

export async function sendTest(
  call: Call,
  webhookId: string,
  test: { type?: string | null; payload?: string | null },
): Promise<TestOutcome> {
  const { core } = call;
  const webhook = refuseDeleted(found(await findWebhook(call, webhookId), 'webhook'));
  refuseHeld(call, webhook);
  await refuseHeldUrl(call, core.db, webhook.url);
  if (!rateOf(core).allows(webhook.tenantId)) {
    throw new Refusal('LIMIT_EXCEEDED', `A tenant may send ${TESTS_PER_MINUTE} tests a minute. Wait a moment.`);
  }
  const { status, body, errorCode, error, latencyMs } = await engine.sendTest(core, webhook.id, test);
  await audit(call, core.db, 'sendTest', webhook, { url: webhook.url, responseStatus: status });
  return { isSuccessful: errorCode === null, responseStatus: status, responseBody: body, errorCode, error, latencyMs };
}
