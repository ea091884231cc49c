import { Refusal } from '../base/errors.ts';
import type { Outcome } from '../base/outcome.ts';
import { checkEventType } from '../base/event-types.ts';
import { SERVICE_FAULTS } from '../base/service-faults.ts';
import { Setting } from '../entities/setting.ts';
import { ruleFor } from '../policies/index.ts';
import { LocalFault } from '../transport/index.ts';
import type { Core } from './core.ts';
import { exchange } from './exchange.ts';
import { bodyOf, identityOf } from './message.ts';
import { checkPayload } from './publishing/check-event.ts';
import { loadTargets } from './target.ts';

/** Sends one request as a delivery would be sent, and records nothing. */
export async function sendTest(
  core: Core,
  webhookId: string,
  test: { type?: string | null; payload?: string | null },
): Promise<Outcome> {
  const { ids, db } = core;
  const eventType = checkEventType('type', test.type ?? 'hookwright.test');
  const payload = test.payload ?? '{"test":true}';
  checkPayload('payload', payload, core.limits);
  if (await db.orm.existsBy(Setting, { isPaused: true })) {
    throw new Refusal('CONFLICT', 'An operator has paused all sending. Try again once it is resumed.');
  }
  const [target] = await loadTargets(db, [webhookId]);
  if (!target) throw new Refusal('NOT_FOUND', 'No webhook has this id.');

  const { format } = target.webhook;
  const policy = core.policies.inForce(target.webhook, target.tenant);
  const event = { eventId: ids.next('evt'), eventType, payload };
  const batchId = format === 'BATCH' ? ids.next('bat') : null;
  try {
    const { outcome } = await exchange(core, target, {
      identity: identityOf({ ...event, deliveryId: ids.next('dlv'), batchId, cycle: 1 }, 1),
      body: Buffer.from(bodyOf(format, [event])),
      timeoutMs: ruleFor(policy, eventType).timeoutMs,
      responseBodyChars: policy.responseBodyChars,
    });
    return outcome;
  } catch (error) {
    if (!(error instanceof LocalFault)) throw error;
    core.log.error({ err: error, webhookId }, 'Could not send a test');
    throw new Refusal(
      'UNAVAILABLE',
      `The test could not leave, through no fault of the receiver. ${SERVICE_FAULTS[error.kind]}; the server's log says more.`,
    );
  }
}
