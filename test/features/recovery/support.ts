import { advanceRecoveries } from '../../../src/features/recovery/run.ts';
import type { Api } from '../../support/api.ts';
import type { Endpoint } from '../../support/receiver.ts';
import type { TestService } from '../../support/service.ts';
import { until } from '../../support/until.ts';

const RECOVERY = 'id status total queued cancelReason finishedAt';
const EVER = '2000-01-01T00:00:00Z';

export function recover(api: Api, webhookId: string, input: object = {}) {
  return api.call(`mutation ($input: RecoverInput!) { recover(input: $input) { ${RECOVERY} } }`, {
    input: { webhookId, since: EVER, ...input },
  });
}

export function preview(api: Api, webhookId: string, input: object = {}) {
  return api.call('query ($input: RecoverInput!) { recoveryPreview(input: $input) { total isEstimate } }', {
    input: { webhookId, since: EVER, ...input },
  });
}

export function recoveryOf(api: Api, id: string) {
  return api.call(`query ($id: ID!) { recovery(id: $id) { ${RECOVERY} } }`, { id });
}

/** Runs the job, with the clock moving by `stepMs` each time, until the recovery is no longer running. */
export function ended(service: TestService, id: string, stepMs = 0) {
  return until(async () => {
    await service.advance(stepMs);
    await advanceRecoveries(service.deps, 2000);
    const recovery = await recoveryOf(service.api, id);
    return recovery.status !== 'RUNNING' && recovery;
  });
}

/** Waits until the webhook has no unfinished delivery. */
export function drained({ deps }: TestService, webhookId: string) {
  return until(async () => (await deps.db.query('select from due where webhook_id = $1', [webhookId])).length === 0);
}

export function disable({ api }: TestService, webhookId: string) {
  return api.mutate('disable', { webhookId });
}

export function eventIdsAt({ requests }: Endpoint) {
  return requests.map(({ headers }) => headers['webhook-id']);
}

const hourly = { use: 'table', delays: ['1h', '1h'] };

/** Under `mixed` a 400 fails at once and a 500 waits an hour. A disabled webhook holds those, and skips new events. */
export const policies = {
  mixed: {
    backoff: hourly,
    responses: { use: 'status-rules', terminal: ['400'], retryAfterUpTo: '3h' },
    whileDisabled: { waiting: 'hold', newEvents: 'skip' },
    probe: null,
    resendWithin: '1m',
  },
  /** Retention takes its deliveries long before their events, which the tenant's policy keeps. */
  brief: { extends: 'mixed', retention: { use: 'window', keep: '10m' } },
  probing: { backoff: hourly, probe: { afterFailures: 1, every: '10m' } },
};
