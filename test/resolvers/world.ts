import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { listTables, quoted } from '../../src/db/backup/catalog.ts';
import { writeBackup } from '../../src/db/backup/write.ts';
import { Database } from '../../src/db/database.ts';
import type { Deps } from '../../src/server/deps.ts';
import { recover } from '../features/recovery/support.ts';
import { saveTenant } from '../features/tenants/support.ts';
import type { Api } from '../support/api.ts';
import { createAuthority } from '../support/certificates.ts';
import type { TestService } from '../support/service.ts';
import { until } from '../support/until.ts';
import { documentOf } from './documents.ts';

/** One of each thing that a tenant can have. */
export type World = Awaited<ReturnType<typeof makeWorld>>;

/** A 400 fails a delivery at once and a 500 waits a day. Either raises a notice. */
export const CONFIG = {
  policies: {
    touchy: {
      backoff: { use: 'table', delays: ['1d'] },
      responses: { use: 'status-rules', terminal: ['400'] },
      notify: { use: 'thresholds', afterAttempts: 1 },
    },
  },
  defaultPolicy: 'touchy',
  tenantDestinations: ['rabbitmq'],
};

export function mutate(api: Api, name: string, args: object) {
  return api.call(
    documentOf(name, args, (field) => !/\.(deliveries|policy|schedule)$/.test(field)),
    args,
  );
}

/** Makes the outbox refuse an event of the type `typed` whose payload is no object. */
export function addStrictType(api: Api) {
  return mutate(api, 'saveEventType', { input: { name: 'typed', schema: '{"type":"object"}' } });
}

export async function writeToOutbox({ db }: Deps, ...values: (string | null)[]): Promise<string> {
  const places = values.map((_, index) => `$${index + 1}`);
  return (await db.query<{ id: string }>(`select hookwright.publish(${places.join()}) as id`, values))[0]!.id;
}

/** Needs a sender, and `addStrictType`. */
export async function makeWorld(service: TestService, tenantId: string) {
  const { api, deps } = service;
  await saveTenant(api, tenantId, { contacts: ['contact@example.com'] });
  const uid = `uid-${tenantId}`;
  const hook = await service.hook(({ body }) => (body.includes('"terminal"') ? 400 : 500), {
    tenantId,
    uid,
    subscribedEvents: ['order.*'],
    envelope: { id: 'id' },
    headers: [{ name: 'x-team', value: 'billing' }],
  });
  // Nothing is ever sent to it, so no broker is needed.
  const options = JSON.stringify({ server: '127.0.0.1:1', routingKey: 'idle', username: 'idle', password: 'unused' });
  const idle = await api.createWebhook({
    tenantId,
    subscribedEvents: ['never'],
    destination: { use: 'rabbitmq', options },
  });
  const secureUrl = hook.url.replace('http:', 'https:');
  await api.createWebhook({
    tenantId,
    url: secureUrl,
    subscribedEvents: ['never'],
    oauth2: { tokenUrl: secureUrl, clientId: 'idle', clientSecret: 'never-used' },
    tls: { trustedCa: (await createAuthority()).ca },
  });
  const polled = await api.createWebhook({ tenantId, destination: { use: 'poll' } });
  await api.mutate('rotatePollToken', { webhookId: polled.id }, 'token');
  const idempotencyKey = `once-${tenantId}`;
  const [eventId] = await api.publishMany(tenantId, [{ payload: '"terminal"', idempotencyKey }, {}]);
  const [failed, waiting] = await until(async () => {
    const deliveries = await api.deliveries({ webhookId: hook.id }, 'id attemptCount');
    return deliveries.every(({ attemptCount }) => attemptCount === 1) ? deliveries : null;
  });
  return {
    tenantId,
    uid,
    url: hook.url,
    webhookId: hook.id,
    pollId: polled.id,
    eventId: eventId!,
    idempotencyKey,
    failedId: failed.id as string,
    waitingId: waiting.id as string,
    recoveryId: (await recover(api, idle.id)).id as string,
    keyId: (await api.withKey({ scopes: ['EVENTS_PUBLISH'] })).keyId,
    refusedIds: [await writeToOutbox(deps, 'typed', '1', tenantId), await writeToOutbox(deps, 'typed', '2', tenantId)],
  };
}

/** Every row as text, by table. */
export async function dump({ db }: Deps, tables?: string[]): Promise<Record<string, string[]>> {
  const selects = (tables ?? (await listTables(db)).map(({ table }) => table)).map(
    (table) => `select '${table}' as name, array(select t::text from ${quoted(table)} t order by 1) as rows`,
  );
  const found = await db.query<{ name: string; rows: string[] }>(selects.join(' union all '));
  return Object.fromEntries(found.map(({ name, rows }) => [name, rows]));
}

/** On a connection of its own, as the command does: COPY leaves the timer of a query timeout running. */
export async function backUp({ databaseUrl, deps }: TestService) {
  const db = await Database.open(databaseUrl, deps.log);
  const output = new PassThrough();
  const [bytes, { rows }] = await Promise.all([buffer(output), writeBackup(db, output)]).finally(() => db.close());
  return { text: String(gunzipSync(bytes)), rows };
}
