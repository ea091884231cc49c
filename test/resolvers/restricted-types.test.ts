import { beforeAll, expect, jest, test } from '@jest/globals';
import { createLink } from '../features/portal/support.ts';
import { saveTenant } from '../features/tenants/support.ts';
import { Api } from '../support/api.ts';
import { useService } from '../support/service.ts';
import { until } from '../support/until.ts';
import { documentOf, OPERATIONS } from './documents.ts';
import { argsOf, FIELD_RULES, ROUTE_RULES, RULES } from './rules.ts';
import { addStrictType, CONFIG, makeWorld, mutate, type World } from './world.ts';

/* Tries every operation and route as a tenant whose grant has been withdrawn. */

jest.setTimeout(120_000);

const service = useService(CONFIG);
const TYPE = 'order.created';
const MARK = 'only-with-a-grant';
const wanted = (field: string) => FIELD_RULES[field] !== 'admin';
const OPEN = Object.keys(RULES).filter((name) => RULES[name]![0] !== 'admin');
const isSubscription = (name: string) => OPERATIONS[name]!.kind === 'subscription';

let world: World;
let key: Api;
let link: Api;
let hidden: string[];

const ask = (api: Api, name: string, args: object) => api.request(documentOf(name, args, wanted), args);
const shownIn = (answer: unknown) => hidden.filter((text) => JSON.stringify(answer).includes(text));
const grant = (grantedEvents: string[]) => saveTenant(service.api, world.tenantId, { grantedEvents });

async function readAll(api: Api) {
  const answers: Record<string, unknown> = {};
  for (const name of OPEN.filter((name) => OPERATIONS[name]!.kind === 'query')) {
    answers[name] = await ask(api, name, name === 'eventType' ? { name: TYPE } : argsOf(name, world));
  }
  const { paths } = (await (await fetch(`${service.url}/v1/openapi.json`)).json()) as { paths: object };
  const rest = Object.entries(paths).flatMap(([path, methods]) => ('get' in methods ? path : []));
  const exports = Object.keys(ROUTE_RULES).flatMap((route) => /^GET (\/export.*)/.exec(route)?.[1] ?? []);
  for (const path of [...rest, ...exports]) {
    answers[path] = await (
      await fetch(service.url + path, { headers: { authorization: `Bearer ${api.token}` } })
    ).text();
  }
  return Object.keys(answers).filter((name) => shownIn(answers[name]).length > 0);
}

beforeAll(async () => {
  const { api } = service;
  await addStrictType(api);
  await mutate(api, 'saveEventType', { input: { name: TYPE, description: MARK, restricted: true } });
  await saveTenant(api, 'acme', { grantedEvents: ['order.*'] });
  world = await makeWorld(service, 'acme');
  key = await api.withKey({ scopes: ['WEBHOOKS_WRITE', 'EVENTS_PUBLISH'], tenantId: 'acme' });
  link = new Api(service.url, (await createLink(api, 'acme')).token);
  hidden = [TYPE, MARK, world.eventId, world.failedId, world.waitingId, world.idempotencyKey];
});

test('with the grant, the search finds the type wherever events are read', async () => {
  expect(await readAll(key)).toEqual(
    expect.arrayContaining([
      ...['event', 'events', 'eventFeed', 'delivery', 'deliveries', 'attempts', 'whyNot', 'webhook', 'webhooks'],
      ...['eventTypes', 'eventType', '/export/events', '/export/deliveries', '/export/attempts'],
      ...['/v1/events/feed', '/v1/deliveries'],
    ]),
  );
});

test('without it, no query, export or route shows the type, its events or their deliveries', async () => {
  await grant(['orders', 'order_created', '*.deleted']);
  expect(await readAll(key)).toEqual([]);
  expect(await readAll(link)).toEqual([]);
  expect(await readAll(await service.api.withKey({ scopes: ['WEBHOOKS_READ'] }))).toContain('events');
});

test('no filter finds them', async () => {
  const { eventId, idempotencyKey } = world;
  const statuses = ['PENDING', 'ATTEMPTING', 'FAILED'].map((status) => ({ status: [status] }));
  const filters = {
    events: [{ type: TYPE }, { idempotencyKey }],
    eventFeed: [{ type: TYPE }],
    deliveries: [{ eventType: TYPE }, { eventId }, { idempotencyKey }, { responseStatus: 400 }, ...statuses],
    attempts: [{ responseStatus: 400 }, { isSuccessful: false }],
  };
  for (const [name, some] of Object.entries(filters)) {
    for (const filter of some) {
      expect([name, filter, (await ask(key, name, { filter })).data[name].nodes]).toEqual([name, filter, []]);
    }
  }
});

test('no subscription tells of them', async () => {
  const watching = await Promise.all(
    OPEN.filter(isSubscription).map((name) => key.subscribe(documentOf(name, {}, wanted))),
  );
  try {
    await service.deps.db.query('update delivery set cycle = cycle where id = $1', [world.failedId]);
    // Updates keep their order, so the hidden one has been offered by the time that this arrives.
    const eventId = await service.api.publish('acme', { type: 'order.plain', payload: '"terminal"' });
    await until(() => JSON.stringify(watching).includes(eventId));
    expect(watching.flatMap(({ error }) => error ?? [])).toEqual([]);
    expect(shownIn(watching)).toEqual([]);
  } finally {
    await Promise.all(watching.map(({ close }) => close()));
  }
});

test('no mutation shows them or sends them, and those that name one answer as for a missing one', async () => {
  const before = await service.api.deliveries({ eventType: TYPE });
  for (const name of OPEN.filter((name) => OPERATIONS[name]!.kind === 'mutation')) {
    const args = argsOf(name, world);
    const answer = await ask(key, name, args);
    const code = answer.errors?.[0].extensions.code;
    if (JSON.stringify(args).includes(TYPE)) expect([name, code]).toEqual([name, 'FORBIDDEN']);
    else expect([name, shownIn(answer)]).toEqual([name, []]);
    if ('deliveryId' in args) expect(answer).toEqual(await ask(key, name, { deliveryId: 'dlv_missing' }));
  }
  expect(await service.api.deliveries({ eventType: TYPE })).toEqual(before);
});
