import { expect } from '@jest/globals';
import { Relay } from '../../src/features/outbox/relay.ts';
import { ownSource, remoteSource } from '../../src/features/outbox/sources.ts';
import { installSql } from '../../src/features/outbox/sql/install.ts';
import { advanceRecoveries } from '../../src/features/recovery/run.ts';
import { Retention } from '../../src/features/retention/retention.ts';
import { updateStats } from '../../src/features/stats/upkeep.ts';
import { deleteTenant } from '../../src/features/tenants/sql/erasure.ts';
import { dispatchNotices, sendMail } from '../../src/jobs/notices.ts';
import { haltUndeliverable } from '../../src/queue/halting.ts';
import { Sender } from '../../src/queue/sending/sender.ts';
import { deferEvents } from '../../src/queue/sql/deferred.ts';
import { startMailServer } from '../features/notices/support.ts';
import { ended, recover } from '../features/recovery/support.ts';
import { saveTenant } from '../features/tenants/support.ts';
import { writeToOutbox } from '../resolvers/world.ts';
import { createDatabase, query } from '../support/database.ts';
import type { TestService } from '../support/service.ts';
import { until } from '../support/until.ts';
import { sendBodies } from './bodies.ts';
import { admitCallers, configure } from './configure.ts';
import { addIdle, addPolling } from './destinations.ts';
import { queryOf } from './readings.ts';
import { Scene, TRACEPARENT } from './scene.ts';

/* The service runs no job by itself here, so what a job would soon remove stays for as long as it is not called. */

/** Everything that takes a request. Returns the queries for what no list shows. */
async function send(service: TestService, scene: Scene, advance: (ms: number) => void) {
  const { api, deps } = service;
  const pruned = await scene.hook('pruned', 200, { policy: 'brief' });
  const [removedId] = Object.keys(await pruned.publish(1));
  await pruned.reach('DELIVERED');
  pruned.endpoint.answer = 500;
  await pruned.owe(1);
  await pruned.reach('DELIVERED', 'ATTEMPTING');
  advance(300_000);
  await new Retention(deps).run(10_000);

  const retried = await scene.hook('retried', 400, { tenantId: 'globex', filter: 'event.type != "other"' });
  await retried.publish(1, { idempotencyKey: 'once' });
  const [failed] = await retried.reach('FAILED');
  retried.endpoint.answer = (_, response) => void response.writeHead(201, { 'x-trace': 'abc' }).end('Thänks');
  await api.mutate('retry', { deliveryId: failed.id });
  await retried.reach('DELIVERED');

  const ordered = await scene.hook('ordered', 500, { ordered: true, format: 'RAW', maxConcurrency: 3 });
  await ordered.rotate({});
  await ordered.owe(2, { orderingKey: 'order-1' });
  await ordered.reach('ATTEMPTING', 'PENDING');

  const batched = await scene.hook('batched', 503, { format: 'BATCH', batchSize: 10, ratePerSecond: 50.5 });
  await batched.rotate({ signatureScheme: 'ED25519' });
  await batched.owe(2);
  await batched.reach('ATTEMPTING', 'ATTEMPTING');

  const gone = await scene.hook('gone', 410, { notifyEmails: ['waiting-too@example.com'] });
  await gone.publish(1);
  await until(async () => (await api.webhook(gone.id)).status === 'DISABLED');
  const [last] = await api.deliveries({ webhookId: gone.id }, 'id status');
  if (last.status !== 'FAILED') await api.mutate('cancelDelivery', { deliveryId: last.id });
  await gone.owe(1);

  await sendBodies(scene);
  await updateStats(deps, 10_000);
  await mailNotices(service);

  const dropping = await scene.hook('dropping', (_, response) => void response.destroy());
  await dropping.owe(1);
  await dropping.reach('ATTEMPTING');
  const refusing = await scene.hook('refusing', 400);
  await refusing.publish(1);
  await refusing.reach('FAILED');
  return [queryOf('whyNot', `webhookId: "${pruned.id}", eventId: "${removedId}"`).replace(' message', '')];
}

async function mailNotices({ deps }: TestService) {
  const smtp = await startMailServer();
  smtp.answer = (address) => (address.startsWith('waiting') ? 451 : address.startsWith('refused') ? 550 : undefined);
  const settings = { smtpUrl: smtp.url, mailFrom: 'webhooks@example.com' };
  await dispatchNotices(deps, settings).runOnce();
  await until(async () => {
    await sendMail(deps, settings).runOnce();
    return (await deps.db.query('select from mail where attempt_count = 0')).length === 0;
  }).finally(smtp.close);
}

/** Deliveries that are ready, halted or set aside, and recoveries in each state. */
async function queue(service: TestService, scene: Scene) {
  const { api, deps } = service;
  const ready = await scene.hook('ready', 200);
  await ended(service, (await recover(api, ready.id)).id);
  await api.mutate('cancelRecovery', { id: (await recover(api, ready.id)).id });
  await ready.owe(1);

  const undecided = await scene.hook('undecided', 200, { filter: 'payload.text > 1' });
  await undecided.publish(1);
  await undecided.reach('FAILED');

  const recovering = await scene.hook('recovering', 200);
  await api.mutate('disable', { webhookId: recovering.id });
  await recovering.owe(3);
  await recover(api, recovering.id, { ratePerSecond: 0.01, backfill: true });

  // Its last event waits for the missed ones with the same key, which the recovery has yet to queue.
  const inOrder = await scene.hook('recovering-in-order', 200, { ordered: true, policy: 'skipping' });
  await api.mutate('disable', { webhookId: inOrder.id });
  await inOrder.owe(3, { orderingKey: 'order-3' });
  await recover(api, inOrder.id, { ratePerSecond: 0.01 });
  await advanceRecoveries(deps, 10_000);
  await inOrder.owe(1, { orderingKey: 'order-3' });

  const held = await scene.hook('held', 200, { signatureScheme: 'ED25519' });
  await api.mutate('disable', { webhookId: held.id });
  await held.owe(1);

  const deleted = await scene.hook('deleted', 200);
  await deleted.publish(1);
  await api.mutate('deleteWebhook', { id: deleted.id });
  await haltUndeliverable(deps, 10_000);

  for (const id of ['erasing', 'erased']) {
    await saveTenant(api, id);
    await api.mutate('eraseTenant', { id });
  }
  await deleteTenant(deps.db, 'erased');
}

/** Rows that were relayed, refused, duplicates or are still waiting. Returns the query for the duplicate. */
async function relay({ deps }: TestService, scene: Scene) {
  const { owed } = (await scene.hook('relayed', 200)).receiving;
  const firstId = await writeToOutbox(deps, 'relayed', '[1]', 'acme', 'twice');
  const aliasId = await writeToOutbox(deps, 'relayed', '[1]', 'acme', 'twice');
  await writeToOutbox(deps, 'typed', '"no object"', 'acme', 'refused', 'order-2', 'refused-1', '{eu}', TRACEPARENT);
  const own = new Relay(deps, ownSource(deps));
  await until(async () => (await deps.db.query('select from outbox')).length === 0).finally(() => own.stop());
  Object.assign(owed, { [firstId]: '[1]', [await writeToOutbox(deps, 'relayed', '[2]', 'acme')]: '[2]' });
  await writeToOutbox(deps, 'relayed', '[6]', 'acme', null, null, 'waiting-1', '{eu}', TRACEPARENT);
  owed['waiting-1'] = '[6]';

  // A receipt stays when the other database fails to delete a row that has been imported.
  const shop = await createDatabase();
  await query(shop.url, installSql({ appRoles: [] }));
  await query(shop.url, 'create table pin (seq bigint references hookwright.outbox)');
  const [{ id }] = await query(shop.url, `select hookwright.publish('relayed', '[3]', 'acme') as id`);
  await query(shop.url, 'insert into pin select seq from hookwright.outbox');
  const remote = remoteSource(deps, shop.url);
  await expect(remote.relay()).rejects.toThrow('foreign key');
  await remote.close!();
  await shop.drop();
  owed[id] = '[3]';
  return queryOf('event', `id: "${aliasId}"`);
}

/** Stored directly, since an event is deferred only when routing happens to be slow. */
async function defer({ deps }: TestService, scene: Scene) {
  const { owed } = (await scene.hook('deferred', 200, { ordered: true })).receiving;
  const events = [true, false].map((isChecked, index) => ({
    id: deps.ids.next('evt'),
    tenantId: 'acme',
    type: 'deferred',
    idempotencyKey: `deferred-${index}`,
    orderingKey: 'order-4',
    messageId: `deferred-message-${index}`,
    channels: ['eu'],
    traceparent: TRACEPARENT,
    payload: `[${4 + index}]`,
    isChecked,
  }));
  await deferEvents(deps.db, events);
  for (const { messageId, payload } of events) owed[messageId] = payload;
}

/** Puts something in every table, and a delivery in every state. */
export async function fill(service: TestService, advance: (ms: number) => void) {
  const scene = new Scene(service);
  await configure(service);
  const callers = await admitCallers(service);
  const sender = Sender.start(service.deps);
  const queries = await send(service, scene, advance).finally(() => sender.stop());
  const polling = await addPolling(service);
  const idle = await addIdle(service);
  await queue(service, scene);
  queries.push(await relay(service, scene));
  await defer(service, scene);
  return { callers, queries, receivers: scene.receivers, idle, polling };
}
