import { newSessionToken, SESSION_COOKIE, startSession } from '../../src/features/keys/sessions.ts';
import { createLink } from '../features/portal/support.ts';
import { saveTenant } from '../features/tenants/support.ts';
import { addStrictType, mutate } from '../resolvers/world.ts';
import type { TestService } from '../support/service.ts';
import type { Reading } from './fixture.ts';

const PATIENT = {
  backoff: { use: 'table', delays: ['1h', '1h'] },
  responses: { use: 'status-rules', terminal: ['400'], disable: [410] },
  notify: { use: 'thresholds', afterAttempts: 1, recovered: true },
};

/** Policies, tenants and event types. */
export async function configure({ api }: TestService) {
  const save = (name: string, definition: object) =>
    mutate(api, 'savePolicy', { name, definition: JSON.stringify(definition) });
  await save('patient', PATIENT);
  await save('patient', { ...PATIENT, timeout: '20s' });
  await mutate(api, 'rollbackPolicy', { name: 'patient', version: 1 });
  await save('brief', { extends: 'patient', retention: { use: 'window', keep: '1m' }, selectable: true });
  await save('skipping', { extends: 'patient', whileDisabled: { waiting: 'hold', newEvents: 'skip' } });
  await save('dropped', {});
  await mutate(api, 'deletePolicy', { name: 'dropped' });
  await mutate(api, 'assignPolicy', { name: 'patient', asDefault: true });
  await saveTenant(api, 'acme', { name: 'Acme & Söhne', allowNetworks: ['127.0.0.0/8'], maxConcurrency: 50 });
  await saveTenant(api, 'globex', { contacts: ['sent@example.com', 'refused@example.com', 'waiting@example.com'] });
  await mutate(api, 'assignPolicy', { name: 'patient', tenantId: 'globex' });
  await addStrictType(api);
  await mutate(api, 'saveEventType', { input: { name: 'typed', description: 'Has a schema', example: '{"a": 1}' } });
  await mutate(api, 'saveEventType', { input: { name: 'granted.old', restricted: true, deprecated: true } });
  await mutate(api, 'saveEventType', { input: { name: 'withheld', restricted: true } });
  await saveTenant(api, 'acme', { grantedEvents: ['granted.*'] });
}

/** Keys, portal links and a session. */
export async function admitCallers({ api, deps }: TestService): Promise<Pick<Reading, 'token' | 'cookie'>[]> {
  const key = await api.withKey({ scopes: ['WEBHOOKS_WRITE', 'EVENTS_PUBLISH'], tenantId: 'acme' });
  const metrics = await api.withKey({ scopes: ['METRICS'] });
  const revoked = await api.withKey({ scopes: ['WEBHOOKS_READ'], expiresAt: '2100-01-01T00:00:00Z' });
  await mutate(api, 'revokeApiKey', { id: revoked.keyId });
  const link = await createLink(key, 'acme', { expiresIn: '7d' });
  const narrowed = await createLink(key, 'acme', { expiresIn: '7d', hide: ['EVENT_TYPES'], allow: ['SEND_TEST'] });

  const token = newSessionToken();
  const expiresAt = new Date(deps.clock.now() + 8 * 3_600_000);
  const secret = await startSession(deps, token, {
    person: 'ada@example.com',
    name: 'Ada',
    scopes: ['ADMIN'],
    expiresAt,
  });
  return [
    ...[key, metrics, revoked, link, narrowed].map((caller) => ({ token: caller.token })),
    { token, cookie: `${SESSION_COOKIE}=${secret}` },
  ];
}
